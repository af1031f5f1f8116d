package lift

import (
	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A probe is one operation on its own. Lifting has the cost model price a few, to leave out the
// signs that are free already: in real code those are most, and following them is most of the work.
// A probe only ever bounds the search; extraction makes every choice.
type probe struct {
	model     *cost.Model
	op        ir.Op
	predicate ir.Predicate
	flags     ir.Flags
	signs     [code.MaxOperands]ir.Op // over each operand, or ir.Unknown
	result    ir.Type
	types     [code.MaxOperands]ir.Type
	constants [code.MaxOperands]code.ConstantID
}

// A prober is the memory that pricing probes reuses.
type prober struct {
	prices   map[probe]float64
	selector cost.Selector
	sample   code.Program
}

func (l *Lifter) probeOf(v ir.ValueID) probe {
	in := &l.f.Instrs[v]
	p := probe{model: l.model, op: in.Op, predicate: in.Predicate, flags: in.Flags, result: in.Type}
	for i, operand := range l.f.Operands(v) {
		p.types[i] = operand.Type
	}
	return p
}

func (l *Lifter) price(p probe) float64 {
	if price, known := l.prices[p]; known {
		return price
	}
	s := &l.sample
	s.Reset(&code.Context{Pool: &l.pool, Flow: &l.flow, Weights: []float64{1}})
	result := code.Value{Type: l.pool.TypeID(p.result)}
	result.Label = code.NewLabel(p.op, result.Type, p.predicate, p.flags, 0)
	for i := range p.op.Arity() {
		operand := code.Value{Label: code.Label{Op: code.Input}, Type: l.pool.TypeID(p.types[i])}
		if p.constants[i] != 0 {
			operand.Label = code.Label{Op: code.Constant, Data: uint32(p.constants[i])}
		}
		if result.Args[i] = s.Add(operand); p.signs[i] != ir.Unknown {
			operand.Label, operand.Args[0] = code.NewLabel(p.signs[i], operand.Type, 0, 0, 0), result.Args[i]
			result.Args[i] = s.Add(operand)
		}
	}
	s.Uses = append(s.Uses, code.Use{Value: s.Add(result)})
	if l.prices == nil {
		l.prices = map[probe]float64{}
	}
	l.prices[p] = l.selector.Price(p.model, s)
	return l.prices[p]
}

// absorbs reports whether an instruction takes a sign for nothing, on every operand that has one or
// may come to. Integers are not asked: one of their signs that is free often blocks another fusion.
func (l *Lifter) absorbs(v ir.ValueID, sign code.Sign) bool {
	if sign != code.FNeg || !l.model.Fuses(l.f.Instrs[v].Op, sign.Op()) || l.Thorough || !l.canLift(v) {
		return false
	}
	plain := l.probeOf(v)
	signed := plain
	for i, operand := range l.f.Operands(v) {
		if o := operand.Value; o != ir.NoValue && (l.f.Instrs[o].Op == sign.Op() || l.values[o].travels.Has(sign)) {
			signed.signs[i] = sign.Op()
		}
	}
	return l.price(signed) <= l.price(plain)
}

// isFree reports whether every user of a sign absorbs it.
func (l *Lifter) isFree(v ir.ValueID) bool {
	in := &l.f.Instrs[v]
	if l.isDoubleSign(v) {
		return false
	}
	for _, u := range l.usesOf(v) {
		if user := &l.f.Instrs[u.user]; !user.Op.Pure() || user.Block != in.Block || !l.absorbs(u.user, code.SignOf(in.Op)) {
			return false
		}
	}
	return true
}

// isDoubleSign reports whether a sign applies to another, or to a constant, so that it simply folds.
func (l *Lifter) isDoubleSign(v ir.ValueID) bool {
	operand := l.f.Operands(v)[0]
	return operand.Value == ir.NoValue || l.signOf(operand) != 0
}

// hasCheaperOpposite reports whether the opposite of a constant operand is easier to come by.
func (l *Lifter) hasCheaperOpposite(v ir.ValueID, operand int) bool {
	constant := l.pool.Operand(l.f, l.f.Operands(v)[operand])
	opposite := l.pool.Opposite(constant, code.FNeg)
	if opposite == 0 || !l.canLift(v) {
		return false
	}
	loaded := l.probeOf(v)
	negative, positive := loaded, loaded
	negative.constants[operand], positive.constants[operand] = constant, opposite
	if int(opposite) < len(l.context.Held) && l.context.Held[opposite] > 0 {
		positive = loaded
	}
	return l.Thorough || l.price(positive) < l.price(negative)
}

// hasCheaperInverse reports whether a comparison costs more than its inverse.
func (l *Lifter) hasCheaperInverse(v ir.ValueID) bool {
	compare := l.probeOf(v)
	inverse := compare
	inverse.predicate = compare.predicate.Inverse(compare.op)
	return l.canLift(v) && (l.Thorough || l.price(inverse) < l.price(compare))
}
