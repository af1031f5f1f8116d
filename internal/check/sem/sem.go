// Package sem defines, once, what each pure operator of package ir computes.
//
// A [Machine] holds the definitions: flags, poison, immediate undefined behaviour and the choices
// that LLVM leaves open. It computes with the primitives of an [Algebra], so the same definitions
// give numbers over [Concrete] and solver terms over [Symbolic].
//
// A value is a slice of lanes, and a lane is a bit pattern that may be poison. Undef is not a
// value: it belongs to a use, so the caller picks bits for each use. A pair has its overflow bit
// on top of its result, and [PointerType] describes the bits of a pointer.
package sem

import "github.com/eqsat-go/eqsat/ir"

// An Algebra supplies bit-vectors B and conditions C. Its operations are total, and know nothing
// of poison or flags.
type Algebra[B, C any] interface {
	Literal(Bits) B
	// Known returns the value of x if it does not depend on anything.
	Known(x B) (Bits, bool)
	Width(x B) uint32
	// Binary computes add, sub, mul, a division, a remainder, a shift, and, or or xor.
	// Its result is arbitrary for a zero divisor; a long shift moves every bit out.
	Binary(op ir.Op, x, y B) B
	MulOverflows(x, y B, signed bool) C
	Extract(x B, low, width uint32) B
	Concat(high, low B) B
	Extend(x B, width uint32, signed bool) B
	Equal(x, y B) C
	Less(x, y B, signed bool) C
	// Negative reports whether the top bit is set.
	Negative(x B) C
	If(c C, then, otherwise B) B

	Truth(bool) C
	Not(c C) C
	And(c, d C) C
	Or(c, d C) C
	Xor(c, d C) C
	// Never reports whether c is certainly false, so that work for that case can be left out.
	Never(c C) bool
	// Choose makes an open choice between two ways.
	Choose(Choice) C

	// Float computes fadd, fmul, fdiv, frem, fma, sqrt, floor, ceil, ftrunc, round, roundeven or a
	// library function, rounding to nearest even. It ignores spare operands, and may give any NaN for a NaN.
	Float(op ir.Op, kind ir.Kind, x, y, z B) B
	FloatToFloat(x B, from, to ir.Kind) B
	IntToFloat(x B, signed bool, to ir.Kind) B
	// FloatToInt rounds towards zero, and reports whether the result fits.
	FloatToInt(x B, from ir.Kind, width uint32, signed bool) (B, C)
}

// A Choice is a kind of decision that LLVM leaves open. The kinds are bits, so they form sets.
type Choice uint8

// The kinds of choice. Answering false to all gives what plain IEEE hardware could compute.
const (
	NaNSign    Choice = 1 << iota // of an arithmetic result
	NaNPayload                    // the preferred one or an operand's, quieted or not
	Signaling                     // whether minnum and maxnum pass over a signaling NaN
	ZeroSign                      // under nsz, and of minnum and maxnum of unlike zeros
	Fusion                        // whether fmuladd, or a contract pair, rounds once
	Flush                         // whether a denormal becomes a zero, and which
	Frozen                        // each bit that freeze gives for poison
)

// A Lane is one element of a value. Its bits mean nothing where it is poison.
type Lane[B, C any] struct {
	Bits   B
	Poison C
}

// An Operation is a pure operator with all that its meaning depends on but its operands.
type Operation struct {
	Op        ir.Op
	Predicate ir.Predicate
	Flags     ir.Flags
	Result    ir.Type
	Operand   ir.Type // of the first operand
}

// Exact reports whether a machine computes the very bits that LLVM defines. Otherwise it computes
// a stand-in that is right about signs alone: for libm functions, which LLVM leaves to the
// platform, and for the value and the layout of a ppc_fp128.
func (o *Operation) Exact() bool {
	if o.Operand.Kind != ir.PPCFP128 && o.Result.Kind != ir.PPCFP128 {
		return !o.Op.Is(ir.Library)
	}
	switch o.Op {
	case ir.FNeg, ir.FAbs, ir.CopySign, ir.Select, ir.Freeze, ir.Shuffle, ir.Extract, ir.Insert:
		return true
	default:
		return false
	}
}

// HeedsZeroOrder reports whether [Environment.OrderedZeros] bears on an operator.
func HeedsZeroOrder(op ir.Op) bool {
	return op == ir.MinNum || op == ir.MaxNum || op == ir.ReduceFMin || op == ir.ReduceFMax
}

// isExtremum reports whether op is one of the six minima and maxima of two floats.
func isExtremum(op ir.Op) bool { return op >= ir.MinNum && op <= ir.MaximumNum }

// An Environment is what the meaning of an operator depends on outside its instruction.
type Environment struct {
	// LateNSZ gives nsz its meaning after LLVM 22: it frees the sign of zero operands, and no
	// longer that of a zero result. On a minimum or a maximum it frees only the order of two zeros.
	LateNSZ bool
	// OrderedZeros makes minnum and maxnum take -0 to be below +0. LLVM 22 folds them so, but its
	// x86 code may give either zero, so a claim about them must hold with this and without.
	OrderedZeros bool
	// FlushDenormals lets arithmetic replace a denormal operand or result by +0 or a zero of its sign.
	FlushDenormals bool
	BigEndian      bool
}

// A Machine evaluates operations over one algebra.
type Machine[B, C any] struct {
	Algebra[B, C]
	Environment
	// UB holds where some operation so far had immediate undefined behaviour.
	UB C

	no C
}

// NewMachine returns a machine that has met no undefined behaviour.
func NewMachine[B, C any](algebra Algebra[B, C], env Environment) *Machine[B, C] {
	no := algebra.Truth(false)
	return &Machine[B, C]{Algebra: algebra, Environment: env, UB: no, no: no}
}

// Defined returns the lane that holds x and is not poison.
func (m *Machine[B, C]) Defined(x B) Lane[B, C] { return Lane[B, C]{x, m.no} }

// Refines is the condition that after may stand in for before.
func (m *Machine[B, C]) Refines(before, after Lane[B, C]) C {
	return m.Or(before.Poison, m.And(m.Not(after.Poison), m.Equal(before.Bits, after.Bits)))
}

// Apply evaluates any pure operation into result, which has a place for each lane and does not
// overlap an operand. A lanewise operation repeats an operand that has just one lane.
func (m *Machine[B, C]) Apply(o *Operation, result []Lane[B, C], operands ...[]Lane[B, C]) {
	if !o.Op.Info().Signature.Lanewise() {
		m.acrossLanes(o, result, operands)
		return
	}
	var in [3]Lane[B, C]
	for i := range result {
		for j, operand := range operands {
			in[j] = operand[min(i, len(operand)-1)]
		}
		result[i] = m.Scalar(o, in[0], in[1], in[2])
	}
}

// Scalar evaluates one lane of a lanewise operation. It ignores operands beyond the arity.
func (m *Machine[B, C]) Scalar(o *Operation, x, y, z Lane[B, C]) Lane[B, C] {
	switch o.Op.Info().Signature {
	case ir.IntUnary, ir.BytesUnary, ir.IntNarrow, ir.IntWiden:
		return m.poisonIf(m.intUnary(o, x.Bits), x.Poison)
	case ir.IntBinary:
		if o.Op.Is(ir.MayTrap) {
			m.UB = m.Or(m.UB, m.divisionTraps(o.Op, x, y))
		}
		return m.poisonIf(m.intBinary(o.Op, o.Flags, x.Bits, y.Bits), m.Or(x.Poison, y.Poison))
	case ir.IntTernary:
		return Lane[B, C]{m.funnelShift(o.Op, x.Bits, y.Bits, z.Bits), m.Or(x.Poison, m.Or(y.Poison, z.Poison))}
	case ir.IntCompare, ir.ThreeWay:
		return m.poisonIf(m.intCompare(o, x.Bits, y.Bits), m.Or(x.Poison, y.Poison))
	case ir.Choice:
		return m.Flagged(o.Flags, o.Result.Kind, m.poisonIf(m.Pick(m.Negative(x.Bits), y, z), x.Poison))
	case ir.AnyUnary:
		return m.freeze(x)
	case ir.Checked:
		return Lane[B, C]{m.checked(o.Op, x.Bits, y.Bits), m.Or(x.Poison, y.Poison)}
	case ir.FirstField, ir.AddressOf:
		return Lane[B, C]{m.Extract(x.Bits, 0, o.Result.Bits), x.Poison}
	case ir.SecondField:
		return Lane[B, C]{m.Extract(x.Bits, m.Width(x.Bits)-1, 1), x.Poison}
	case ir.Offset:
		return m.poisonIf(m.offset(o, x.Bits, y.Bits, z.Bits), m.Or(x.Poison, m.Or(y.Poison, z.Poison)))
	case ir.SameLanes:
		return x
	case ir.IntToFloat:
		bits := m.IntToFloat(x.Bits, o.Op == ir.SIToFP, o.Result.Kind)
		return m.poisonIf(Lane[B, C]{bits, m.breaksNNeg(o.Flags, x.Bits)}, x.Poison)
	case ir.FloatToInt:
		bits, fits := m.FloatToInt(x.Bits, o.Operand.Kind, o.Result.Bits, o.Op == ir.FPToSI)
		return Lane[B, C]{bits, m.Or(x.Poison, m.Not(fits))}
	default:
		return m.floatOperation(o, x, y, z)
	}
}

// freeze chooses each bit of a poison lane.
func (m *Machine[B, C]) freeze(x Lane[B, C]) Lane[B, C] {
	if m.Never(x.Poison) {
		return x
	}
	chosen := m.boolean(m.Choose(Frozen))
	for range m.Width(x.Bits) - 1 {
		chosen = m.Concat(m.boolean(m.Choose(Frozen)), chosen)
	}
	return m.Defined(m.If(x.Poison, chosen, x.Bits))
}

func (m *Machine[B, C]) poisonIf(x Lane[B, C], c C) Lane[B, C] {
	return Lane[B, C]{x.Bits, m.Or(x.Poison, c)}
}

// Pick is If for whole lanes.
func (m *Machine[B, C]) Pick(c C, then, otherwise Lane[B, C]) Lane[B, C] {
	poison := m.Or(m.And(c, then.Poison), m.And(m.Not(c), otherwise.Poison))
	return Lane[B, C]{m.If(c, then.Bits, otherwise.Bits), poison}
}

// maybe is an open choice that can be true only where when is, and is not made unless it matters.
func (m *Machine[B, C]) maybe(kind Choice, when C) C {
	if m.Never(when) {
		return when
	}
	return m.And(when, m.Choose(kind))
}

// like returns a number of x's width.
func (m *Machine[B, C]) like(x B, value int64) B { return m.Literal(Int(m.Width(x), value)) }

func (m *Machine[B, C]) differ(x, y B) C { return m.Not(m.Equal(x, y)) }

func (m *Machine[B, C]) boolean(c C) B { return m.If(c, m.Literal(Int(1, 1)), m.Literal(Int(1, 0))) }
