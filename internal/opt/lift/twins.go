package lift

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A twinKey is the same for instructions of one block whose operands differ only in their signs and
// in the order of the first two.
type twinKey struct {
	block            ir.BlockID
	low, high, third int32
}

// A twinSlot is an entry of an open-addressed table, which is never full.
type twinSlot struct {
	value ir.ValueID // plus one
	hash  uint32
}

// maxAlike keeps the search linear where many instructions have one key. Mere collisions do not
// count: they depend on how constants are numbered, and so on the functions that came before.
const maxAlike = 16

// seedTwins pairs an instruction with each earlier one that may compute the same value or its opposite.
func (l *Lifter) seedTwins(v ir.ValueID) {
	if op := l.f.Instrs[v].Op; !op.Is(ir.Commutative|ir.Arithmetic) && op != ir.Sub && !isCompare(op) {
		return
	}
	key, ok := l.twinKey(v)
	if !ok {
		return
	}
	const mixer = 0x9E3779B97F4A7C15
	hash := uint32((((uint64(key.low)*mixer+uint64(key.high))*mixer+uint64(key.third))*mixer + uint64(key.block)) * mixer >> 32)
	for at, alike := hash, 0; alike < maxAlike; at++ {
		slot := &l.twins[at&uint32(len(l.twins)-1)]
		if slot.value == 0 {
			*slot = twinSlot{v + 1, hash}
			return
		}
		if slot.hash != hash {
			continue
		}
		if other, _ := l.twinKey(slot.value - 1); other == key {
			if alike++; l.pair(slot.value-1, v) {
				return
			}
		}
	}
}

func (l *Lifter) twinKey(v ir.ValueID) (twinKey, bool) {
	var ids [code.MaxOperands]int32
	for i, operand := range l.f.Operands(v) {
		if ids[i], _ = l.unsigned(operand); ids[i] == 0 {
			return twinKey{}, false
		}
	}
	return twinKey{l.f.Instrs[v].Block, min(ids[0], ids[1]), max(ids[0], ids[1]), ids[2]}, true
}

// unsigned returns the identity of an operand without its sign, and that sign.
func (l *Lifter) unsigned(operand ir.Operand) (int32, code.Signs) {
	if sign := l.signOf(operand); sign != 0 {
		return l.identity(l.f.Operands(operand.Value)[0]), sign
	}
	if constant := l.negativeConstant(operand); constant != 0 {
		return -int32(l.pool.Opposite(constant, code.FNeg)), code.FNeg.Set()
	}
	return l.identity(operand), 0
}

// signOf returns the sign that an operand is, if any.
func (l *Lifter) signOf(operand ir.Operand) code.Signs {
	if operand.Value == ir.NoValue || !l.f.Instrs[operand.Value].Op.IsSign() {
		return 0
	}
	return code.SignOf(l.f.Instrs[operand.Value].Op).Set()
}

// identity is the same for operands that are the same value or constant, and 0 for any other.
func (l *Lifter) identity(operand ir.Operand) int32 {
	if operand.Value != ir.NoValue {
		return int32(operand.Value) + 1
	}
	return -int32(l.pool.Operand(l.f, operand))
}

// pair seeds two instructions with one key if they may be twins, and reports whether it did.
func (l *Lifter) pair(first, second ir.ValueID) bool {
	if l.f.Instrs[first].Type != l.f.Instrs[second].Type {
		return false
	}
	signs, related := l.relation(first, second)
	if related {
		l.pairs = append(l.pairs, [2]ir.ValueID{first, second})
		for _, v := range [...]ir.ValueID{first, second} {
			l.seeds = append(l.seeds, seed{kind: matchSeed, value: v, other: ir.NoValue, signs: signs, joins: true})
		}
	}
	return related
}

// relation says by which signs two instructions with one key may differ.
func (l *Lifter) relation(first, second ir.ValueID) (signs code.Signs, related bool) {
	a, b := &l.f.Instrs[first], &l.f.Instrs[second]
	var own code.Signs
	var ids [2][code.MaxOperands]int32
	for side, v := range [...]ir.ValueID{first, second} {
		for i, operand := range l.f.Operands(v) {
			_, sign := l.unsigned(operand)
			own, ids[side][i] = own|sign, l.identity(operand)
		}
	}
	crossed, predicate := ids[0] != ids[1], b.Predicate
	if crossed {
		ids[1][0], ids[1][1], predicate = ids[1][1], ids[1][0], predicate.Swapped()
	}
	switch {
	case ids[0] != ids[1]: // a sum with another sign on one term is unrelated, and common
		isSum := a.Op == ir.FMA || a.Op == ir.FMulAdd || a.Op == b.Op && (a.Op == ir.FAdd || a.Op == ir.FSub)
		return own, a.Op.Info().Signature == b.Op.Info().Signature && (!isSum || a.Flags.Has(ir.NSZ))
	case a.Op != b.Op:
		return 0, false
	case crossed && a.Op == ir.Sub:
		return code.Neg.Set(), true
	case crossed && a.Op == ir.FSub:
		return code.FNeg.Set(), true
	case isCompare(a.Op) && predicate == a.Predicate.Inverse(a.Op):
		return code.Not.Set(), true
	case predicate != a.Predicate: // logic may merge two tests of floats
		return 0, a.Op == ir.FCmp
	default: // llc merges those that are alike to the letter
		return 0, (crossed && (a.Op.Is(ir.Commutative) || isCompare(a.Op)) || !crossed && a.Flags != b.Flags) && l.guide.Rules.Has(rules.ShareTwins)
	}
}
