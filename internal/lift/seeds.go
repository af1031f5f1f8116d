package lift

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A seed is a place to grow a piece from. Most functions have none, and cost no more than this search.
type seed struct {
	value ir.ValueID
	port  int        // 0 for the value's result, else one of its operands
	signs code.Signs // that arrive there; with none, the value merely joins
	// If shared is a value, the seed counts only if that has several users.
	shared ir.ValueID
}

func (l *Lifter) addSeed(v ir.ValueID, port int, signs code.Signs) {
	l.seeds = append(l.seeds, seed{v, port, signs, ir.NoValue})
}

func (l *Lifter) findSeeds() {
	l.pairs = l.pairs[:0]
	l.twins = append(l.twins[:0], make([]ir.ValueID, 2<<bits.Len(uint(len(l.f.Instrs))))...)
	for v := range ir.ValueID(len(l.f.Instrs)) {
		in := &l.f.Instrs[v]
		if !in.Op.Pure() {
			continue
		}
		if in.Op.IsSign() {
			l.addSeed(v, 0, code.SignOf(in.Op).Set())
		}
		for _, start := range l.guide.starts[in.Op] {
			l.seedStart(v, start)
		}
		l.seedNegativeConstants(v)
		l.seedCondition(v)
		if in.Op.Is(ir.Commutative) || in.Op == ir.Sub || in.Op == ir.FSub || isCompare(in.Op) {
			if twin := l.earlierTwin(v); twin != ir.NoValue {
				l.seedTwins(twin, v)
			}
		}
	}
}

func isCompare(op ir.Op) bool { return op == ir.ICmp || op == ir.FCmp }

// seedNegativeConstants treats a negative float as the negation of one that may be easier to load.
func (l *Lifter) seedNegativeConstants(v ir.ValueID) {
	for i, operand := range l.f.Operands(v) {
		if operand.Value != ir.NoValue || !operand.Type.IsFloat() {
			continue
		}
		if id := l.pool.Operand(l.f, operand); id != 0 {
			if c := l.pool.Constant(id); c.IsSplat() && c.Lanes[0].Bits.Bit(int(c.Type.Bits)-1) == 1 {
				l.addSeed(v, 1+i, code.FNeg.Set())
			}
		}
	}
}

// seedCondition treats a comparison as the inverse of one that machines do have, where logic
// separates it from the select or branch that would otherwise absorb the inversion.
func (l *Lifter) seedCondition(v ir.ValueID) {
	in := &l.f.Instrs[v]
	if in.Type.Element() != ir.Bool || in.Op != ir.And && in.Op != ir.Or && in.Op != ir.Select {
		return
	}
	for _, operand := range l.f.Operands(v) {
		if operand.Value == ir.NoValue {
			continue
		}
		compare := &l.f.Instrs[operand.Value]
		isComposite := compare.Predicate&ir.Equal != 0 == compare.Predicate.Orders()
		if compare.Op == ir.FCmp && compare.Predicate&ir.Unordered != 0 || compare.Op == ir.ICmp && in.Type.IsVector() && isComposite {
			l.addSeed(operand.Value, 0, code.Not.Set())
		}
	}
}

// earlierTwin returns an instruction of the same block with the same operator and operands, the
// first two in either order.
func (l *Lifter) earlierTwin(v ir.ValueID) ir.ValueID {
	key, ok := l.twinKey(v)
	if !ok {
		return ir.NoValue
	}
	const mixer = 0x9E3779B97F4A7C15
	hash := ((uint64(key.low)*mixer+uint64(key.high))*mixer + uint64(key.third)<<40 + uint64(key.block)<<8 + uint64(key.op)) * mixer
	for at := int(hash >> 33); ; at++ {
		slot := &l.twins[at&(len(l.twins)-1)]
		if *slot == 0 {
			*slot = v + 1
			return ir.NoValue
		}
		if earlier := *slot - 1; l.f.Instrs[earlier].Op == key.op {
			if other, _ := l.twinKey(earlier); other == key {
				return earlier
			}
		}
	}
}

type twinKey struct {
	op               ir.Op
	block            ir.BlockID
	low, high, third int32
}

func (l *Lifter) twinKey(v ir.ValueID) (twinKey, bool) {
	var ids [code.MaxOperands]int32
	for i, operand := range l.f.Operands(v) {
		if ids[i] = l.identity(operand); ids[i] == 0 {
			return twinKey{}, false
		}
	}
	return twinKey{l.f.Instrs[v].Op, l.f.Instrs[v].Block, min(ids[0], ids[1]), max(ids[0], ids[1]), ids[2]}, true
}

// identity is the same for operands that are the same value or constant, and 0 for any other.
func (l *Lifter) identity(operand ir.Operand) int32 {
	if operand.Value != ir.NoValue {
		return int32(operand.Value) + 1
	}
	return -int32(l.pool.Operand(l.f, operand))
}

// seedTwins seeds two instructions if they compute the same value or opposite ones, or if they are
// tests of floats that logic might merge.
func (l *Lifter) seedTwins(first, second ir.ValueID) {
	a, b := &l.f.Instrs[first], &l.f.Instrs[second]
	crossed := l.identity(l.f.Operands(first)[0]) != l.identity(l.f.Operands(second)[0])
	predicate := b.Predicate
	if crossed {
		predicate = predicate.Swapped()
	}
	var signs code.Signs
	switch {
	case crossed && a.Op == ir.Sub:
		signs = code.Neg.Set()
	case crossed && a.Op == ir.FSub:
		signs = code.FNeg.Set()
	case isCompare(a.Op) && predicate == a.Predicate.Inverse(a.Op):
		signs = code.Not.Set()
	case predicate != a.Predicate && a.Op == ir.FCmp:
	case predicate != a.Predicate || !l.guide.Rules.Has(rules.ShareTwins):
		return
	}
	pair := [2]ir.ValueID{first, second}
	l.pairs = append(l.pairs, pair)
	for _, v := range pair {
		l.addSeed(v, 0, 0)
		l.addSeed(v, 0, signs)
	}
}
