package facts

import "github.com/eqsat-go/eqsat/ir"

// Apply returns what holds of a pure operator's result, given a fact for each operand. The operand
// type is the first operand's. An instruction that is [ir.Instr.Annotated] may be poison where this
// says that it is defined.
func Apply(op ir.Op, predicate ir.Predicate, flags ir.Flags, result, operandType ir.Type, operands ...Fact) Fact {
	fact := Unknown(result)
	if op == ir.Freeze {
		// Poison freezes to any value at all, and an annotation may make poison of any operand.
		fact.NotUndef, fact.Defined = true, true
		return fact
	}
	if !op.Pure() {
		return fact
	}
	if fact.width != 0 {
		fact.compute(op, predicate, operands)
		fact.tighten()
		if fact.contradictory() {
			fact = Unknown(result)
		}
	}
	fact.NotUndef, fact.Defined = true, flags&ir.Poisoning == 0 && !makesPoison(op, operandType, operands)
	for i := range operands {
		fact.NotUndef = fact.NotUndef && operands[i].NotUndef
		fact.Defined = fact.Defined && operands[i].Defined
	}
	// Before LLVM 17, a lane that the mask leaves open is undef.
	if op == ir.Shuffle && !operands[2].Defined {
		return Unknown(result)
	}
	return fact
}

// makesPoison reports whether an operator without flags may give poison for defined operands.
func makesPoison(op ir.Op, operandType ir.Type, operands []Fact) bool {
	last := &operands[len(operands)-1]
	switch op {
	case ir.Shl, ir.LShr, ir.AShr:
		return !last.HasBounds() || last.UMax >= uint64(operandType.Bits)
	case ir.Extract, ir.Insert:
		return !last.HasBounds() || last.UMax >= uint64(operandType.Lanes)
	case ir.FPToSI, ir.FPToUI, ir.Inverse:
		return true
	default:
		return false
	}
}

// compute narrows f, which knows nothing yet, to the result of an operator.
func (f *Fact) compute(op ir.Op, predicate ir.Predicate, operands []Fact) {
	a := &operands[0]
	switch op {
	case ir.Select:
		f.choose(a, &operands[1], &operands[2])
		return
	case ir.Shuffle, ir.Insert:
		f.include(Union(*a, operands[1]))
		return
	case ir.BitCast, ir.PairResult, ir.Extract, ir.ReduceSMin, ir.ReduceSMax, ir.ReduceUMin, ir.ReduceUMax:
		f.include(*a)
		return
	case ir.PairOverflow:
		f.decide(!a.neverOverflows, true)
		return
	case ir.UCmp, ir.SCmp:
		f.threeWay(op, a, &operands[1])
		return
	}
	for i := range operands {
		if !operands[i].HasBounds() {
			return
		}
	}
	switch len(operands) {
	case 1:
		f.unary(op, a)
	case 2:
		f.binary(op, predicate, a, &operands[1])
		f.neverOverflows = f.isPair && fits(op, a, &operands[1])
	default:
		f.funnelShift(op, a, &operands[1], &operands[2])
	}
}

// include adds the bits and bounds of another fact about the same value.
func (f *Fact) include(other Fact) {
	if other.width == f.width {
		f.Zeros, f.Ones = f.Zeros|other.Zeros, f.Ones|other.Ones
		f.boundUnsigned(other.UMin, other.UMax)
		f.boundSigned(other.SMin, other.SMax)
	}
}

func (f *Fact) choose(condition, ifTrue, ifFalse *Fact) {
	switch {
	case condition.Ones == 1:
		f.include(*ifTrue)
	case condition.Zeros == 1:
		f.include(*ifFalse)
	default:
		f.include(Union(*ifTrue, *ifFalse))
	}
}

func (f *Fact) unary(op ir.Op, a *Fact) {
	switch op {
	case ir.Not:
		f.include(a.inverted())
	case ir.Neg:
		f.negate(a)
	case ir.Abs:
		f.abs(a)
	case ir.Trunc, ir.ZExt, ir.SExt:
		f.resize(op, a)
	case ir.BSwap, ir.BitReverse:
		f.reverse(op, a)
	case ir.CtPop, ir.CtTZ, ir.CtLZ:
		f.count(op, a)
	case ir.ReduceAnd, ir.ReduceOr:
		f.Zeros, f.Ones = a.Zeros, a.Ones
	}
}

func (f *Fact) binary(op ir.Op, predicate ir.Predicate, a, b *Fact) {
	switch op {
	case ir.Add, ir.UAddOverflow, ir.SAddOverflow:
		f.add(a, b, 0)
	case ir.Sub, ir.USubOverflow, ir.SSubOverflow:
		f.subtract(a, b)
	case ir.Mul, ir.UMulOverflow, ir.SMulOverflow:
		f.multiply(a, b)
	case ir.UDiv, ir.URem:
		f.divideUnsigned(op, a, b)
	case ir.SDiv:
		f.divideSigned(a, b)
	case ir.SRem:
		f.remainderSigned(a, b)
	case ir.And, ir.Or, ir.Xor:
		f.bitwise(op, a, b)
	case ir.Shl, ir.LShr, ir.AShr:
		f.shift(op, a, b)
	case ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		f.extreme(op, a, b)
	case ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat:
		f.saturate(op, a, b)
	case ir.ICmp:
		f.compare(predicate, a, b)
	}
}

// outcomes returns those of less, equal and greater that a comparison may find.
func outcomes(signed bool, a, b *Fact) ir.Predicate {
	less, greater := a.UMin < b.UMax, a.UMax > b.UMin
	if signed {
		less, greater = a.SMin < b.SMax, a.SMax > b.SMin
	}
	var possible ir.Predicate
	if less {
		possible |= ir.Less
	}
	if greater {
		possible |= ir.Greater
	}
	overlap := a.UMin <= b.UMax && b.UMin <= a.UMax && a.SMin <= b.SMax && b.SMin <= a.SMax
	if overlap && a.Zeros&b.Ones == 0 && a.Ones&b.Zeros == 0 {
		possible |= ir.Equal
	}
	return possible
}

func (f *Fact) compare(predicate ir.Predicate, a, b *Fact) {
	possible := outcomes(predicate&ir.Signed != 0, a, b)
	f.decide(possible&predicate != 0, possible&^predicate != 0)
}

// decide narrows an i1.
func (f *Fact) decide(mayBeTrue, mayBeFalse bool) {
	if !mayBeTrue {
		f.Zeros = 1
	} else if !mayBeFalse {
		f.Ones = 1
	}
}

func (f *Fact) threeWay(op ir.Op, a, b *Fact) {
	f.boundSigned(-1, 1)
	if !a.HasBounds() || !b.HasBounds() {
		return
	}
	possible := outcomes(op == ir.SCmp, a, b)
	if possible&ir.Less == 0 {
		f.boundSigned(0, 1)
	}
	if possible&ir.Greater == 0 {
		f.boundSigned(-1, 0)
	}
	if possible&ir.Equal == 0 {
		f.Ones = 1
	}
}
