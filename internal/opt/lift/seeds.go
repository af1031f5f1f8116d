package lift

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A seed is a place to grow a piece from. Most functions have none, and cost no more than this search.
type seed struct {
	kind  seedKind
	signs code.Signs
	joins bool
	value ir.ValueID
	other ir.ValueID
}

type seedKind uint8

const (
	signSeed     seedKind = iota // a not, neg or fneg
	constantSeed                 // the user of a negative float, which is its operand number other
	compareSeed                  // a comparison that logic separates from its select or branch
	matchSeed                    // part of a rule's match or of twins; other, if a value, must be shared
)

func (l *Lifter) findSeeds() {
	l.twins = append(l.twins[:0], make([]twinSlot, 1<<bits.Len(uint(len(l.f.Instrs)*5/4)))...)
	for v := range ir.ValueID(len(l.f.Instrs)) {
		op := l.f.Instrs[v].Op
		if !op.Pure() {
			continue
		}
		for _, start := range l.guide.starts[op] {
			l.seedStart(v, start)
		}
		if op.IsSign() {
			l.seeds = append(l.seeds, seed{kind: signSeed, value: v, signs: code.SignOf(op).Set()})
			continue
		}
		l.seedNegativeConstants(v)
		l.seedCondition(v)
		l.seedTwins(v)
	}
}

func isCompare(op ir.Op) bool { return op == ir.ICmp || op == ir.FCmp }

// seedNegativeConstants treats a negative float as the negation of one that may be easier to load.
func (l *Lifter) seedNegativeConstants(v ir.ValueID) {
	for i, operand := range l.f.Operands(v) {
		if l.negativeConstant(operand) != 0 {
			l.seeds = append(l.seeds, seed{kind: constantSeed, value: v, other: ir.ValueID(i)})
		}
	}
}

// negativeConstant returns the constant that an operand is, if that is a float with its sign set.
func (l *Lifter) negativeConstant(operand ir.Operand) code.ConstantID {
	if operand.Value != ir.NoValue || !operand.Type.IsFloat() {
		return 0
	}
	if id := l.pool.Operand(l.f, operand); id != 0 {
		if c := l.pool.Constant(id); c.IsSplat() && c.Lanes[0].Bits.Bit(int(c.Type.Bits)-1) == 1 {
			return id
		}
	}
	return 0
}

// seedCondition treats a comparison as the inverse of one that machines do have, where logic
// separates it from the select or branch that would otherwise absorb the inversion.
func (l *Lifter) seedCondition(v ir.ValueID) {
	in := &l.f.Instrs[v]
	if in.Type.Element() != ir.Bool || in.Op != ir.And && in.Op != ir.Or && in.Op != ir.Select {
		return
	}
	for _, operand := range l.f.Operands(v) {
		if o := operand.Value; o != ir.NoValue && isCompare(l.f.Instrs[o].Op) {
			l.seeds = append(l.seeds, seed{kind: compareSeed, value: o, signs: code.Not.Set()})
		}
	}
}
