package errno

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// maxSteps bounds the values and conditions that are visited for one call.
const maxSteps = 400

// An analysis bounds the argument of one call.
type analysis struct {
	f       *ir.Function
	flow    *ir.Flow
	steps   int          // that are left
	assumed []ir.ValueID // the phis that are being visited, and are meanwhile taken not to be negative
}

// of bounds an operand, at a place where some guards hold.
func (a *analysis) of(operand ir.Operand, guards []guard) interval {
	if operand.Value == ir.NoValue {
		x, _ := ofLiteral(a.f, operand)
		return x
	}
	a.steps--
	if kind := operand.Type.Kind; a.steps < 0 || kind != ir.Float && kind != ir.Double {
		return whole
	}
	computed := a.computed(operand.Value, guards)
	if both := computed.and(a.guarded(operand.Value, guards)); !both.isEmpty() {
		return both
	}
	return computed // the place cannot be reached, and nothing is gained by relying on that
}

// computed returns the bounds that follow from how a value is defined.
func (a *analysis) computed(v ir.ValueID, guards []guard) interval {
	in, operands := &a.f.Instrs[v], a.f.Operands(v)
	if in.Flags&ir.Approximate != 0 || in.Accuracy != 0 {
		return whole
	}
	if in.Flags.Has(ir.Contract) {
		guards = nil // they saw a product rounded, which this operation may take exact
	}
	f := format(in.Type.Kind)
	of := func(i int) interval { return a.of(operands[i], guards) }
	switch in.Op {
	case ir.FNeg:
		return of(0).negated()
	case ir.FAbs:
		return of(0).magnitude()
	case ir.FAdd:
		return f.sum(of(0), of(1))
	case ir.FSub:
		return f.sum(of(0), of(1).negated())
	case ir.FMul:
		return a.ofProduct(f, operands, guards)
	case ir.FMA, ir.FMulAdd:
		return f.sum(a.ofProduct(f, operands, guards), of(2))
	case ir.FDiv:
		return f.quotient(of(0), of(1))
	case ir.Sqrt, ir.UIToFP:
		return notNegative
	case ir.FPExt, ir.Extract:
		return of(0)
	case ir.FPTrunc:
		return f.rounded(of(0))
	case ir.Insert, ir.Shuffle, ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum:
		return of(0).or(of(1))
	case ir.Select:
		whenTrue, whenFalse := a.assume(guards, operands[0], true), a.assume(guards, operands[0], false)
		return a.of(operands[1], whenTrue).or(a.of(operands[2], whenFalse))
	case ir.Phi:
		return a.ofPhi(v)
	default:
		return a.ofCall(v, guards)
	}
}

func (a *analysis) ofProduct(f format, factors []ir.Operand, guards []guard) interval {
	x := a.of(factors[0], guards)
	if factors[0].Value != ir.NoValue && factors[0].Value == factors[1].Value {
		return f.product(x.magnitude(), x.magnitude())
	}
	return f.product(x, a.of(factors[1], guards))
}

// ofPhi argues by induction over a loop's turns. Each input is judged on its own edge: a guard further
// down may be about a later turn.
func (a *analysis) ofPhi(phi ir.ValueID) interval {
	if slices.Contains(a.assumed, phi) {
		return notNegative
	}
	outer := len(a.assumed)
	a.assumed = append(a.assumed, phi)
	defer func() { a.assumed = a.assumed[:outer] }()
	x := empty
	for _, input := range a.f.Operands(phi) {
		if a.steps < 0 || !a.flow.Reachable(input.From) {
			return whole
		}
		x = x.or(a.of(input, a.follow(a.guardsOf(input.From), input.From, a.f.Instrs[phi].Block)))
		if x.mayBeNegative() {
			return whole
		}
	}
	return x
}

func (a *analysis) ofCall(v ir.ValueID, guards []guard) interval {
	mayBeNegative := func(argument ir.Operand) bool { return a.of(argument, guards).mayBeNegative() }
	routine := a.f.Routine(v)
	if routine == ir.SqrtRoutine || routine == ir.SumRoutine && !slices.ContainsFunc(a.f.Operands(v)[1:], mayBeNegative) {
		return notNegative
	}
	return whole
}
