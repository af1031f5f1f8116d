package sem

import (
	"math"
	"math/big"

	"github.com/eqsat-go/eqsat/ir"
)

// Float works in float64 where it can. That has over twice the precision of the shorter formats,
// so rounding its sum, product, quotient or root again gives the correctly rounded result.
func (a *Concrete) Float(op ir.Op, kind ir.Kind, x, y, z Bits) Bits {
	f := &formats[kind]
	if op == ir.Ldexp {
		return f.fromBig(scale(f.toBig(x), y))
	}
	if !f.fitsDouble() && !op.Is(ir.Library) {
		return f.wideFloat(op, x, y, z)
	}
	result := ToFloat64(kind, x)
	switch op {
	case ir.FAdd:
		result += ToFloat64(kind, y)
	case ir.FMul:
		result *= ToFloat64(kind, y)
	case ir.FDiv:
		result /= ToFloat64(kind, y)
	case ir.FRem:
		result = math.Mod(result, ToFloat64(kind, y))
	case ir.FMA:
		result = fusedMultiplyAdd(f, result, ToFloat64(kind, y), ToFloat64(kind, z))
	default:
		result = unaryFloat(op, result)
	}
	return FromFloat64(kind, result)
}

var unaryFunctions = [ir.NumOps]func(float64) float64{
	ir.Sqrt: math.Sqrt, ir.Floor: math.Floor, ir.Ceil: math.Ceil, ir.FTrunc: math.Trunc,
	ir.Round: math.Round, ir.RoundEven: math.RoundToEven,
	ir.Sin: math.Sin, ir.Cos: math.Cos, ir.Tan: math.Tan, ir.Asin: math.Asin, ir.Atan: math.Atan,
	ir.Sinh: math.Sinh, ir.Cosh: math.Cosh, ir.Tanh: math.Tanh,
}

// Even reports whether op is a library function with f(-x) = f(x). The others have f(-x) = -f(x).
// That symmetry is all that is assumed of them.
func Even(op ir.Op) bool { return op == ir.Cos || op == ir.Cosh }

func unaryFloat(op ir.Op, x float64) float64 {
	switch function := unaryFunctions[op]; {
	case !op.Is(ir.Library) || !math.Signbit(x):
		return function(x)
	case Even(op):
		return function(-x)
	default:
		return -function(-x)
	}
}

// fusedMultiplyAdd rounds to odd for the shorter formats, which makes the second rounding harmless.
func fusedMultiplyAdd(f *format, x, y, z float64) float64 {
	if f.fraction == doubleFraction {
		return math.FMA(x, y, z)
	}
	product := float64(x * y) // exact
	sum := product + z
	zPart := sum - product
	lost := (product - (sum - zPart)) + (z - zPart)
	if lost != 0 && lost == lost && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}

func scale(value *big.Float, exponent Bits) *big.Float {
	if value == nil {
		return nil
	}
	const beyondEveryFormat = 1 << 16
	by, _ := exponent.Big(true).Float64()
	return value.SetMantExp(value, int(min(max(by, -beyondEveryFormat), beyondEveryFormat)))
}

// wideFloat computes in the formats that float64 cannot hold.
func (f *format) wideFloat(op ir.Op, x, y, z Bits) Bits {
	var in [3]*big.Float
	// Whether the result is a NaN does not depend on the size of a finite operand, so float64 can tell.
	var signs [3]Bits
	for i, operand := range []Bits{x, y, z}[:op.Arity()] {
		in[i] = f.toBig(operand)
		if in[i] == nil {
			return f.preferredNaN
		}
		sign := float64(in[i].Sign())
		if in[i].IsInf() || sign == 0 {
			sign, _ = in[i].Float64()
		}
		signs[i] = FromFloat64(ir.Double, sign)
	}
	if math.IsNaN(ToFloat64(ir.Double, new(Concrete).Float(op, ir.Double, signs[0], signs[1], signs[2]))) {
		return f.preferredNaN
	}
	return f.fromBig(bigFloat(op, in[0], in[1], in[2]))
}

// workingPrecision holds a product of two fp128 exactly, and makes a second rounding of a sum,
// quotient or root harmless.
const workingPrecision = 256

// bigFloat takes operands whose result is not a NaN.
func bigFloat(op ir.Op, x, y, z *big.Float) *big.Float {
	result := new(big.Float).SetPrec(workingPrecision)
	switch {
	case op == ir.FAdd:
		return result.Add(x, y)
	case op == ir.FMul:
		return result.Mul(x, y)
	case op == ir.FDiv:
		return result.Quo(x, y)
	case op == ir.FMA:
		result.Mul(x, y)
		gap := result.MantExp(nil) - z.MantExp(nil)
		return result.SetPrec(uint(2*workingPrecision+max(gap, -gap))).Add(result, z)
	case op == ir.Sqrt:
		return result.Sqrt(x)
	case x.IsInf() || x.Sign() == 0 || op == ir.FRem && y.IsInf():
		return x
	case op == ir.FRem:
		unit := min(x.MantExp(nil), y.MantExp(nil)) - workingPrecision
		dividend, _ := new(big.Float).SetMantExp(x, -unit).Int(nil)
		divisor, _ := new(big.Float).SetMantExp(y, -unit).Int(nil)
		result.SetMantExp(result.SetInt(dividend.Rem(dividend.Abs(dividend), divisor)), unit)
	default:
		result.SetInt(roundMagnitude(mirrored(op, x.Signbit()), new(big.Float).Abs(x)))
	}
	if x.Signbit() {
		result.Neg(result)
	}
	return result
}

// mirrored returns the rounding that op applies to the magnitude of a number.
func mirrored(op ir.Op, negative bool) ir.Op {
	switch {
	case negative && op == ir.Floor:
		return ir.Ceil
	case negative && op == ir.Ceil:
		return ir.Floor
	default:
		return op
	}
}

// FloatToFloat rounds once.
func (*Concrete) FloatToFloat(x Bits, from, to ir.Kind) Bits {
	if formats[from].fitsDouble() {
		return FromFloat64(to, ToFloat64(from, x))
	}
	return formats[to].fromBig(formats[from].toBig(x))
}

// IntToFloat rounds once.
func (*Concrete) IntToFloat(x Bits, signed bool, to ir.Kind) Bits {
	if x.wide != nil || !formats[to].fitsDouble() {
		return formats[to].fromBig(new(big.Float).SetInt(x.Big(signed)))
	}
	magnitude, sign := x.low, 1.0
	if signed && x.negative() {
		magnitude, sign = -uint64(x.signed()), -1
	}
	// Fold the bits that float64 would round away into one, unless its rounding is the only one.
	const dropped = 1<<(wordBits-doubleFraction-1) - 1
	if formats[to].fraction < doubleFraction && magnitude>>(doubleFraction+1) != 0 && magnitude&dropped != 0 {
		magnitude = magnitude&^dropped | (dropped + 1)
	}
	return FromFloat64(to, sign*float64(magnitude))
}

// FloatToInt gives arbitrary bits where the result does not fit.
func (*Concrete) FloatToInt(x Bits, from ir.Kind, width uint32, signed bool) (Bits, bool) {
	if width > wordBits || !formats[from].fitsDouble() {
		value := formats[from].toBig(x)
		if value == nil || value.IsInf() {
			return Uint(width, 0), false
		}
		whole, _ := value.Int(nil)
		result := FromBig(width, whole)
		return result, result.Big(signed).Cmp(whole) == 0
	}
	switch whole, limit := math.Trunc(ToFloat64(from, x)), twoToThe(int(width)); {
	case signed && whole >= -limit/2 && whole < limit/2:
		return Int(width, int64(whole)), true
	case !signed && whole >= 0 && whole < limit:
		return word(width, uint64(whole)), true
	default:
		return word(width, 0), false
	}
}
