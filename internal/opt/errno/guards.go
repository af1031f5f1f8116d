package errno

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A guard is a comparison of floats that is known to be true.
type guard struct {
	predicate   ir.Predicate
	left, right ir.Operand
}

// maxDominators bounds how far up the dominator tree guards are sought.
const maxDominators = 24

// guardsOf returns what the branches on every way to a block have established.
func (a *analysis) guardsOf(b ir.BlockID) (guards []guard) {
	for from, to := range a.flow.EdgesAbove(b, maxDominators) {
		guards = a.follow(guards, from, to)
	}
	return guards
}

// follow adds what taking an edge establishes.
func (a *analysis) follow(guards []guard, from, to ir.BlockID) []guard {
	block := &a.f.Blocks[from]
	branch := block.End - 1
	if a.f.Instrs[branch].Op != ir.Br || len(block.Successors) != 2 || block.Successors[0] == block.Successors[1] {
		return guards
	}
	return a.assume(guards, a.f.Operands(branch)[0], block.Successors[0] == to)
}

// assume returns some guards together with those that a condition's value implies.
// A vector's lanes may each go their own way, so it implies none.
func (a *analysis) assume(guards []guard, condition ir.Operand, value bool) []guard {
	if condition.Value == ir.NoValue || condition.Type != ir.Bool || a.steps < 0 {
		return guards
	}
	in, operands := &a.f.Instrs[condition.Value], a.f.Operands(condition.Value)
	switch {
	case in.Op == ir.FCmp && value:
		return append(slices.Clip(guards), guard{in.Predicate, operands[0], operands[1]})
	case in.Op == ir.FCmp:
		return append(slices.Clip(guards), guard{in.Predicate.Inverse(ir.FCmp), operands[0], operands[1]})
	case in.Op == ir.Not:
		a.steps--
		return a.assume(guards, operands[0], !value)
	case in.Op == ir.And && value, in.Op == ir.Or && !value, in.Op == ir.Select && value && a.is(operands[2], false):
		return a.assumeBoth(guards, operands[0], operands[1], value)
	case in.Op == ir.Select && !value && a.is(operands[1], true):
		return a.assumeBoth(guards, operands[0], operands[2], value)
	default:
		return guards
	}
}

func (a *analysis) assumeBoth(guards []guard, first, second ir.Operand, value bool) []guard {
	a.steps--
	return a.assume(a.assume(guards, first, value), second, value)
}

// is reports whether an operand is a literal truth value.
func (a *analysis) is(operand ir.Operand, value bool) bool {
	c, isLiteral := a.f.Constant(operand)
	return isLiteral && c.IsSplat() && (c.Lanes[0].Bits.Sign() != 0) == value
}

// guarded returns the bounds that some guards put on a value, or on its magnitude.
func (a *analysis) guarded(v ir.ValueID, guards []guard) interval {
	x := whole
	for _, g := range guards {
		for _, g := range [...]guard{g, {g.predicate.Swapped(), g.right, g.left}} {
			switch tested := g.left.Value; {
			case tested == v:
				x = x.and(a.boundsOfLeft(g))
			case tested != ir.NoValue && a.f.Instrs[tested].Op == ir.FAbs && a.f.Operands(tested)[0].Value == v:
				most := a.boundsOfLeft(g).high
				x = x.and(interval{-most, most})
			}
		}
	}
	return x
}

func (a *analysis) boundsOfLeft(g guard) interval {
	if _, isNumber := ofLiteral(a.f, g.right); g.predicate&ir.Unordered != 0 && !isNumber {
		return whole // the right side may be the NaN
	}
	return format(g.left.Type.Kind).satisfying(g.predicate, a.of(g.right, nil))
}
