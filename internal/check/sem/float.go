package sem

import "github.com/eqsat-go/eqsat/ir"

// IsNaN is the condition that a float is a NaN.
func (m *Machine[B, C]) IsNaN(kind ir.Kind, x B) C {
	return m.Less(m.Literal(formats[kind].infinity), m.magnitude(kind, x), false)
}

// IsInf is the condition that a float is an infinity.
func (m *Machine[B, C]) IsInf(kind ir.Kind, x B) C {
	return m.Equal(m.magnitude(kind, x), m.Literal(formats[kind].infinity))
}

// IsZero is the condition that a float is a zero.
func (m *Machine[B, C]) IsZero(kind ir.Kind, x B) C {
	return m.Equal(m.magnitude(kind, x), m.like(x, 0))
}

// IsDenormal is the condition that a float is a denormal.
func (m *Machine[B, C]) IsDenormal(kind ir.Kind, x B) C {
	return m.And(m.Less(m.magnitude(kind, x), m.Literal(formats[kind].leastNormal), false), m.Not(m.IsZero(kind, x)))
}

// IsSignaling is the condition that a float is a signaling NaN.
func (m *Machine[B, C]) IsSignaling(kind ir.Kind, x B) C {
	return m.And(m.IsNaN(kind, x), m.Less(m.magnitude(kind, x), m.Literal(formats[kind].preferredNaN), false))
}

// magnitude orders floats by their distance from zero when it is read as an unsigned number.
func (m *Machine[B, C]) magnitude(kind ir.Kind, x B) B {
	return m.Binary(ir.And, x, m.Literal(formats[kind].magnitude))
}

// Negate flips the sign of a float.
func (m *Machine[B, C]) Negate(kind ir.Kind, x B) B {
	return m.Binary(ir.Xor, x, m.Literal(formats[kind].sign))
}

func (m *Machine[B, C]) negateIf(c C, kind ir.Kind, x B) B {
	if m.Never(c) {
		return x
	}
	return m.If(c, m.Negate(kind, x), x)
}

// Flagged applies nnan, ninf and nsz to a lane that passes through an instruction, as it does a
// select or a phi.
func (m *Machine[B, C]) Flagged(flags ir.Flags, kind ir.Kind, x Lane[B, C]) Lane[B, C] {
	if flags.Has(ir.NNaN) {
		x = m.poisonIf(x, m.IsNaN(kind, x.Bits))
	}
	if flags.Has(ir.NInf) {
		x = m.poisonIf(x, m.IsInf(kind, x.Bits))
	}
	if flags.Has(ir.NSZ) {
		x.Bits = m.negateIf(m.maybe(ZeroSign, m.IsZero(kind, x.Bits)), kind, x.Bits)
	}
	return x
}

// floatOperation wraps the value of any operator on floats in its flags, the denormal mode and the
// rules for NaN results.
func (m *Machine[B, C]) floatOperation(o *Operation, x, y, z Lane[B, C]) Lane[B, C] {
	kind, arithmetic := o.Operand.Kind, o.Op.Is(ir.Arithmetic)
	in, poison := [3]B{x.Bits, y.Bits, z.Bits}, m.no
	floats := o.Op.Arity()
	if o.Op == ir.Ldexp {
		floats, poison = 1, y.Poison
	}
	operands := [3]Lane[B, C]{x, y, z}
	onOperands := o.Flags
	if m.LateNSZ && isExtremum(o.Op) {
		onOperands &^= ir.NSZ
	}
	for i, operand := range operands[:floats] {
		if onOperands != 0 {
			operand = m.Flagged(onOperands, kind, operand)
		}
		if m.FlushDenormals && (arithmetic || o.Op == ir.FCmp) {
			operand.Bits = m.mayFlush(kind, operand.Bits)
		}
		in[i], poison = operand.Bits, m.Or(poison, operand.Poison)
	}
	if o.Op == ir.FCmp {
		return Lane[B, C]{m.boolean(m.floatCompare(o.Predicate, kind, in[0], in[1])), poison}
	}
	result := m.floatValue(o, in[0], in[1], in[2])
	if arithmetic {
		result = m.settle(o, result, in[:floats])
	}
	flags := o.Flags
	if m.LateNSZ {
		flags &^= ir.NSZ
	}
	return m.Flagged(flags, o.Result.Kind, Lane[B, C]{result, poison})
}

func (m *Machine[B, C]) floatValue(o *Operation, x, y, z B) B {
	switch kind := o.Operand.Kind; o.Op {
	case ir.FNeg:
		return m.Negate(kind, x)
	case ir.FAbs:
		return m.negateIf(m.Negative(x), kind, x)
	case ir.CopySign:
		return m.negateIf(m.Xor(m.Negative(x), m.Negative(y)), kind, x)
	case ir.FSub:
		return m.Float(ir.FAdd, kind, x, m.Negate(kind, y), z)
	case ir.FMulAdd:
		fused, product := m.Float(ir.FMA, kind, x, y, z), m.Float(ir.FMul, kind, x, y, z)
		return m.fuseOrNot(kind, fused, m.Float(ir.FAdd, kind, product, z, z))
	case ir.MinNum, ir.Minimum, ir.MinimumNum:
		return m.extremum(o, x, y, m.below(kind, x, y))
	case ir.MaxNum, ir.Maximum, ir.MaximumNum:
		return m.extremum(o, x, y, m.below(kind, y, x))
	case ir.Rint, ir.NearbyInt:
		return m.Float(ir.RoundEven, kind, x, y, z)
	case ir.Canonicalize:
		return x
	case ir.FPExt, ir.FPTrunc:
		return m.FloatToFloat(x, kind, o.Result.Kind)
	default:
		return m.Float(o.Op, kind, x, y, z)
	}
}

func (m *Machine[B, C]) fuseOrNot(kind ir.Kind, fused, unfused B) B {
	bothNaN := m.And(m.IsNaN(kind, fused), m.IsNaN(kind, unfused))
	return m.If(m.maybe(Fusion, m.And(m.differ(fused, unfused), m.Not(bothNaN))), fused, unfused)
}

// Contract gives the value of an fadd or fsub and an fmul that both have the flag contract: either
// unfused, the value that they have apart, or x*y + z rounded once.
func (m *Machine[B, C]) Contract(kind ir.Kind, unfused, x, y, z Lane[B, C]) Lane[B, C] {
	fused := m.Float(ir.FMA, kind, x.Bits, y.Bits, z.Bits)
	fuses := m.maybe(Fusion, m.Or(m.IsNaN(kind, fused), m.differ(fused, unfused.Bits)))
	if m.Never(fuses) {
		return unfused
	}
	fma := Operation{Op: ir.FMA, Result: ir.FloatType(kind), Operand: ir.FloatType(kind)}
	return Lane[B, C]{m.If(fuses, m.settle(&fma, fused, []B{x.Bits, y.Bits, z.Bits}), unfused.Bits), unfused.Poison}
}

// below orders numbers with -0 before +0.
func (m *Machine[B, C]) below(kind ir.Kind, x, y B) C {
	xNegative, yNegative := m.Negative(x), m.Negative(y)
	xSize, ySize := m.magnitude(kind, x), m.magnitude(kind, y)
	return m.Or(
		m.And(xNegative, m.Or(m.Not(yNegative), m.Less(ySize, xSize, false))),
		m.And(m.Not(yNegative), m.Less(xSize, ySize, false)))
}

func (m *Machine[B, C]) floatCompare(p ir.Predicate, kind ir.Kind, x, y B) C {
	sameSign := m.Not(m.Xor(m.Negative(x), m.Negative(y)))
	equal := m.And(m.Equal(m.magnitude(kind, x), m.magnitude(kind, y)), m.Or(sameSign, m.IsZero(kind, x)))
	ordered := m.holds(p, equal, m.And(m.below(kind, x, y), m.Not(equal)))
	unordered := m.Or(m.IsNaN(kind, x), m.IsNaN(kind, y))
	if p&ir.Unordered != 0 {
		return m.Or(unordered, ordered)
	}
	return m.And(m.Not(unordered), ordered)
}

// extremum is any of the six minima and maxima, given whether x is the better of two numbers.
func (m *Machine[B, C]) extremum(o *Operation, x, y B, better C) B {
	kind := o.Operand.Kind
	xNaN, yNaN, givesNaN := m.IsNaN(kind, x), m.IsNaN(kind, y), m.no
	switch o.Op {
	case ir.Minimum, ir.Maximum:
		givesNaN = m.Or(xNaN, yNaN)
	case ir.MinNum, ir.MaxNum:
		givesNaN = m.maybe(Signaling, m.Or(m.IsSignaling(kind, x), m.IsSignaling(kind, y)))
	}
	if HeedsZeroOrder(o.Op) && !m.OrderedZeros || m.LateNSZ && o.Flags.Has(ir.NSZ) {
		unlikeZeros := m.And(m.And(m.IsZero(kind, x), m.IsZero(kind, y)), m.differ(x, y))
		better = m.Xor(better, m.maybe(ZeroSign, unlikeZeros))
	}
	number := m.If(m.Or(yNaN, m.And(m.Not(xNaN), better)), x, y)
	return m.If(givesNaN, m.Literal(formats[kind].preferredNaN), number)
}

// Flushed gives the zero of its sign for a denormal, and any other float as it is.
func (m *Machine[B, C]) Flushed(kind ir.Kind, x B) B {
	return m.If(m.IsDenormal(kind, x), m.negateIf(m.Negative(x), kind, m.like(x, 0)), x)
}

// mayFlush leaves open whether a denormal becomes a zero, and whether that keeps its sign.
func (m *Machine[B, C]) mayFlush(kind ir.Kind, x B) B {
	flushed := m.maybe(Flush, m.IsDenormal(kind, x))
	return m.If(flushed, m.negateIf(m.maybe(Flush, m.And(flushed, m.Negative(x))), kind, m.like(x, 0)), x)
}

// settle makes the choices that are open in the result of arithmetic.
func (m *Machine[B, C]) settle(o *Operation, result B, operands []B) B {
	kind := o.Result.Kind
	if m.FlushDenormals {
		result = m.mayFlush(kind, result)
	}
	isNaN := m.IsNaN(kind, result)
	if m.Never(isNaN) || o.Flags.Has(ir.NNaN) {
		return result
	}
	preferred := m.Literal(formats[kind].preferredNaN)
	nan := preferred
	for _, x := range operands {
		hasPayload := m.IsNaN(o.Operand.Kind, x)
		if m.Never(hasPayload) {
			continue
		}
		unchanged := m.movePayload(x, o.Operand.Kind, kind)
		quieted := m.Binary(ir.Or, unchanged, preferred)
		nan = m.If(m.maybe(NaNPayload, m.And(hasPayload, m.differ(quieted, nan))), quieted, nan)
		if o.Op != ir.Canonicalize {
			nan = m.If(m.maybe(NaNPayload, m.And(hasPayload, m.IsSignaling(kind, unchanged))), unchanged, nan)
		}
	}
	return m.If(isNaN, m.negateIf(m.Choose(NaNSign), kind, nan), result)
}

// movePayload returns the positive NaN of another format whose fraction starts as that of x does.
// It is an infinity if no set bit is left.
func (m *Machine[B, C]) movePayload(x B, from, to ir.Kind) B {
	if from == to {
		return m.magnitude(from, x)
	}
	source, target := &formats[from], &formats[to]
	kept := min(source.fraction, target.fraction)
	payload := m.Extend(m.Extract(x, source.padding+source.fraction-kept, kept), target.width, false)
	payload = m.Binary(ir.Shl, payload, m.like(payload, int64(target.padding+target.fraction-kept)))
	return m.Binary(ir.Or, payload, m.Literal(target.infinity))
}
