package sem

import (
	"fmt"

	"github.com/eqsat-go/eqsat/ir"
)

// Float splits each operation into its effect on signs and a function of magnitudes. Two terms that
// differ only in where their signs are then share their arithmetic, which a solver cannot discover
// by itself in a wide format.
func (s *Symbolic) Float(op ir.Op, kind ir.Kind, x, y, z Term) Term {
	f := s.format(kind)
	switch size, negative := f.magnitude(kind, x), s.Negative(x); op {
	case ir.FAdd:
		return f.add(x, y)
	case ir.FMul:
		greater, lesser := f.sorted(x, y)
		product := f.byOne(greater, lesser, f.byOne(lesser, greater, f.core(op, greater, lesser)))
		return f.signed(s.Xor(negative, s.Negative(y)), product)
	case ir.FDiv:
		divisor := f.magnitude(kind, y)
		return f.signed(s.Xor(negative, s.Negative(y)), f.byOne(size, divisor, f.core(op, size, divisor)))
	case ir.FRem:
		return f.signed(negative, f.core(op, size, f.magnitude(kind, y)))
	case ir.FMA:
		return f.fusedMultiplyAdd(x, y, z)
	case ir.Sqrt:
		return f.core(op, x)
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven:
		return f.signed(negative, s.If(negative, f.core(mirrored(op, true), size), f.core(op, size)))
	case ir.Ldexp:
		scaled := s.function(fmt.Sprintf("ldexp.%d.%d", kind, s.Width(y)), s.Width(x), size, y)
		return f.signed(negative, f.nanWith(scaled, size))
	default:
		return f.negateIf(s.And(negative, s.Truth(!Even(op))), kind, f.core(op, size))
	}
}

// A symbolicFormat builds terms about floats of one kind.
type symbolicFormat struct {
	*Machine[Term, Term]
	s    *Symbolic
	kind ir.Kind
}

func (f symbolicFormat) signed(negative, size Term) Term {
	return f.negateIf(negative, f.kind, f.magnitude(f.kind, size))
}

func (f symbolicFormat) sorted(x, y Term) (greater, lesser Term) {
	x, y = f.magnitude(f.kind, x), f.magnitude(f.kind, y)
	swap := f.Less(x, y, false)
	return f.If(swap, y, x), f.If(swap, x, y)
}

// byOne tells an uninterpreted product or quotient that a factor of one changes nothing.
func (f symbolicFormat) byOne(x, factor, otherwise Term) Term {
	if f.interpreted() {
		return otherwise
	}
	return f.If(f.Equal(factor, f.Literal(FromFloat64(f.kind, 1))), x, otherwise)
}

func (f symbolicFormat) add(x, y Term) Term {
	greater, lesser := f.sorted(x, y)
	unlike := f.Xor(f.Negative(x), f.Negative(y))
	size := f.If(f.IsZero(f.kind, lesser), greater, f.core(ir.FAdd, greater, f.negateIf(unlike, f.kind, lesser)))
	negative := f.If(f.Equal(greater, f.magnitude(f.kind, x)), f.Negative(x), f.Negative(y))
	cancels := f.And(unlike, f.Equal(greater, lesser))
	isFinite := f.Less(greater, f.Literal(formats[f.kind].infinity), false)
	nothing := f.If(isFinite, f.like(x, 0), f.Literal(formats[f.kind].preferredNaN))
	return f.If(cancels, nothing, f.signed(negative, size))
}

// fusedMultiplyAdd computes with a positive product. Negating both terms negates the result unless
// they cancel exactly, when it is +0 either way.
func (f symbolicFormat) fusedMultiplyAdd(x, y, z Term) Term {
	greater, lesser := f.sorted(x, y)
	negative := f.Xor(f.Negative(x), f.Negative(y))
	addend := f.negateIf(negative, f.kind, z)
	result := f.core(ir.FMA, greater, lesser, addend)
	mirror := f.core(ir.FMA, f.Negate(f.kind, greater), lesser, f.Negate(f.kind, addend))
	cancels := f.And(f.Equal(result, f.like(x, 0)), f.Not(f.Negative(mirror)))
	return f.negateIf(f.And(negative, f.Not(cancels)), f.kind, result)
}

var floatHeads = [ir.NumOps]string{
	ir.FAdd: "fp.add RNE", ir.FMul: "fp.mul RNE", ir.FDiv: "fp.div RNE", ir.FMA: "fp.fma RNE", ir.Sqrt: "fp.sqrt RNE",
	ir.Floor: "fp.roundToIntegral RTN", ir.Ceil: "fp.roundToIntegral RTP", ir.FTrunc: "fp.roundToIntegral RTZ",
	ir.Round: "fp.roundToIntegral RNA", ir.RoundEven: "fp.roundToIntegral RNE",
}

// interpreted reports whether the solver's own floats are to be used.
func (f symbolicFormat) interpreted() bool {
	return !f.s.Abstract && f.kind != ir.X86FP80 && f.kind != ir.PPCFP128
}

// core is the arithmetic itself. SMT-LIB has no frem: its fp.rem rounds the quotient to nearest.
func (f symbolicFormat) core(op ir.Op, args ...Term) Term {
	if !f.interpreted() || floatHeads[op] == "" {
		return f.nanWith(f.s.function(fmt.Sprintf("%v.%d", op, f.kind), formats[f.kind].width, args...), args...)
	}
	floats := make([]Term, len(args))
	for i, arg := range args {
		floats[i] = f.float(arg)
	}
	return f.bits(f.s.apply(floatHeads[op], 0, floats...))
}

// nanWith makes a result NaN where an operand is.
func (f symbolicFormat) nanWith(result Term, operands ...Term) Term {
	for _, x := range operands {
		result = f.If(f.IsNaN(f.kind, x), f.Literal(formats[f.kind].preferredNaN), result)
	}
	return result
}

// toFloat is the SMT-LIB function that converts to this format.
func (f symbolicFormat) toFloat(suffix string) string {
	return fmt.Sprintf("(_ to_fp%s %d %d)", suffix, formats[f.kind].exponent, formats[f.kind].fraction+1)
}

func (f symbolicFormat) float(x Term) Term { return f.s.apply(f.toFloat(""), 0, x) }

func (f symbolicFormat) bits(float Term) Term {
	format := &formats[f.kind]
	isNaN := f.s.apply("fp.isNaN", 0, float)
	return f.If(isNaN, f.Literal(format.preferredNaN), f.s.apply("fp.to_ieee_bv", format.width, float))
}

func (s *Symbolic) format(kind ir.Kind) symbolicFormat {
	return symbolicFormat{s.Machine(Environment{}), s, kind}
}

// FloatToFloat converts the magnitude and copies the sign.
func (s *Symbolic) FloatToFloat(x Term, from, to ir.Kind) Term {
	source, target := s.format(from), s.format(to)
	size := source.magnitude(from, x)
	if source.interpreted() && target.interpreted() {
		return target.signed(s.Negative(x), target.bits(s.apply(target.toFloat("")+" RNE", 0, source.float(size))))
	}
	converted := target.magnitude(to, s.function(fmt.Sprintf("convert.%d.%d", from, to), formats[to].width, size))
	// The result is NaN just where the operand is, and a zero or an infinity stays one.
	infinity := s.Literal(formats[to].infinity)
	converted = s.If(s.Or(target.IsNaN(to, converted), source.IsInf(from, x)), infinity, converted)
	converted = s.If(source.IsZero(from, x), target.like(converted, 0), converted)
	return target.signed(s.Negative(x), s.If(source.IsNaN(from, x), s.Literal(formats[to].preferredNaN), converted))
}

// IntToFloat converts the magnitude and copies the sign.
func (s *Symbolic) IntToFloat(x Term, signed bool, to ir.Kind) Term {
	f, negative := s.format(to), s.And(s.Truth(signed), s.Negative(x))
	size := s.If(negative, s.Binary(ir.Sub, f.like(x, 0), x), x)
	if f.interpreted() {
		return f.signed(negative, f.bits(s.apply(f.toFloat("_unsigned")+" RNE", 0, size)))
	}
	return f.signed(negative, s.function(fmt.Sprintf("float.%d.%d", s.Width(x), to), formats[to].width, size))
}

// FloatToInt converts the magnitude and applies the sign.
func (s *Symbolic) FloatToInt(x Term, from ir.Kind, width uint32, signed bool) (bits, fits Term) {
	f := s.format(from)
	size, negative := f.magnitude(from, x), s.Negative(x)
	fits = s.Less(size, s.Literal(s.concrete.IntToFloat(SignBit(width+1), false, from)), false)
	if f.interpreted() {
		bits = s.apply(fmt.Sprintf("(_ fp.to_ubv %d) RTZ", width), width, f.float(size))
	} else {
		bits = s.function(fmt.Sprintf("whole.%d.%d", from, width), width, size)
	}
	isZero := s.Equal(bits, f.like(bits, 0))
	bits = s.If(negative, s.Binary(ir.Sub, f.like(bits, 0), bits), bits)
	wrongSign := negative
	if signed {
		wrongSign = s.Xor(negative, s.Negative(bits))
	}
	return bits, s.And(fits, s.Or(isZero, s.Not(wrongSign)))
}
