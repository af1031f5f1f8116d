package errno

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// maxSteps bounds the values and conditions that are visited for one call.
const maxSteps = 400

// An analysis works out the signs of one call's argument.
type analysis struct {
	f       *ir.Function
	flow    *ir.Flow
	steps   int          // that are left
	assumed []ir.ValueID // the phis that are being visited, and are meanwhile taken not to be negative
}

// of returns the signs of an operand, at a place where some guards hold.
func (a *analysis) of(operand ir.Operand, guards []guard) signs {
	if operand.Value == ir.NoValue {
		s, _ := signsOfLiteral(a.f, operand)
		return s
	}
	if a.steps--; a.steps < 0 {
		return anySign
	}
	return a.guarded(operand.Value, guards) & a.computed(operand.Value, guards)
}

// computed returns the signs that follow from how a value is defined.
func (a *analysis) computed(v ir.ValueID, guards []guard) signs {
	in, operands := &a.f.Instrs[v], a.f.Operands(v)
	if in.Flags&ir.Approximate != 0 || in.Accuracy != 0 {
		return anySign
	}
	of := func(i int) signs { return a.of(operands[i], guards) }
	switch in.Op {
	case ir.FNeg:
		return of(0).negated()
	case ir.FAbs:
		return of(0).magnitude()
	case ir.FAdd:
		return of(0).plus(of(1))
	case ir.FSub:
		return of(0).plus(of(1).negated())
	case ir.FMul:
		return a.ofProduct(operands, guards)
	case ir.FMA, ir.FMulAdd:
		return a.ofProduct(operands, guards).plus(of(2))
	case ir.FDiv:
		return of(0).over(of(1))
	case ir.Sqrt, ir.UIToFP:
		return notNegative
	case ir.FPExt, ir.Extract:
		return of(0)
	case ir.FPTrunc:
		return of(0) | zero
	case ir.Insert, ir.Shuffle, ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum:
		return of(0) | of(1)
	case ir.Select:
		whenTrue, whenFalse := a.assume(guards, operands[0], true), a.assume(guards, operands[0], false)
		return a.of(operands[1], whenTrue) | a.of(operands[2], whenFalse)
	case ir.Phi:
		return a.ofPhi(v)
	default:
		return a.ofCall(v, guards)
	}
}

func (a *analysis) ofProduct(factors []ir.Operand, guards []guard) signs {
	if factors[0].Value != ir.NoValue && factors[0].Value == factors[1].Value {
		return notNegative
	}
	return a.of(factors[0], guards).times(a.of(factors[1], guards))
}

// ofPhi argues by induction over a loop's turns. Each input is judged on its own edge: a guard further
// down may be about a later turn.
func (a *analysis) ofPhi(phi ir.ValueID) signs {
	if slices.Contains(a.assumed, phi) {
		return notNegative
	}
	outer := len(a.assumed)
	a.assumed = append(a.assumed, phi)
	defer func() { a.assumed = a.assumed[:outer] }()
	for _, input := range a.f.Operands(phi) {
		if a.steps < 0 || !a.flow.Reachable(input.From) {
			return anySign
		}
		if a.of(input, a.follow(a.guardsOf(input.From), input.From, a.f.Instrs[phi].Block)).has(negative) {
			return anySign
		}
	}
	return notNegative
}

func (a *analysis) ofCall(v ir.ValueID, guards []guard) signs {
	mayBeNegative := func(argument ir.Operand) bool { return a.of(argument, guards).has(negative) }
	switch a.f.Routine(v) {
	case ir.SqrtRoutine:
		return notNegative
	case ir.SumRoutine:
		return notNegative | negative.only(slices.ContainsFunc(a.f.Operands(v)[1:], mayBeNegative))
	default:
		return anySign
	}
}
