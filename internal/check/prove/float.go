package prove

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// instruction adds an operation, and the steps that flush its denormals.
func (b *builder) instruction(s step) int {
	if !seesDenormals(s.op) || b.flush == (flushing{}) {
		return b.add(s)
	}
	if s.op == ir.FMulAdd { // unless it fuses, its product is flushed too
		product, sum, fused := s, s, s
		product.op, product.args, fused.op = ir.FMul, s.args[:2], ir.FMA
		sum.op, sum.args = ir.FAdd, []int{b.instruction(product), s.args[2]}
		arms := []int{b.instruction(sum), b.instruction(fused)}
		return b.add(step{kind: fusionStep, typ: s.typ, flags: ir.Contract, args: arms})
	}
	s.args = slices.Clone(s.args)
	for i, arg := range s.args {
		s.args[i] = b.flushIf(b.flush.operands, arg)
	}
	return b.flushIf(b.flush.results, b.add(s))
}

func (b *builder) flushIf(wanted bool, value int) int {
	typ := b.steps[value].typ
	if !wanted || !b.flush.reaches(typ) {
		return value
	}
	return b.add(step{kind: flushStep, typ: typ, args: []int{value}})
}

// fuse lets a sum be one fma with the product that is one of its operands, if both may have contract.
func (b *builder) fuse(unfused int, sum step, operand int) int {
	product, negated := b.sources[sum.args[operand]], sum.op == ir.FSub && operand == 1
	for product.op == ir.FNeg {
		product, negated = b.sources[product.args[0]], !negated
	}
	flags := sum.flags & product.flags
	carried := (sum.flags | sum.carried) & (product.flags | product.carried) &^ flags
	if product.op != ir.FMul || !(flags | carried).Has(ir.Contract) {
		return unfused
	}
	signed := func(value int, negate bool) int {
		if !negate {
			return value
		}
		return b.add(step{kind: operationStep, typ: sum.typ, op: ir.FNeg, args: []int{value}})
	}
	factor, addend := signed(product.args[0], negated), signed(sum.args[1-operand], sum.op == ir.FSub && operand == 0)
	fma := step{kind: operationStep, typ: sum.typ, op: ir.FMA, flags: flags, carried: carried}
	fma.args = []int{factor, product.args[1], addend}
	arms := []int{unfused, b.instruction(fma)}
	return b.add(step{kind: fusionStep, typ: sum.typ, flags: flags, carried: carried, args: arms})
}
