package ir

import (
	"math"
	"math/big"
)

// A floatLayout is how a binary float format divides the bits below its sign.
type floatLayout struct {
	exponent, fraction int
	explicit           bool // the integer bit is stored, between the two
}

// floatLayouts has no row for ppc_fp128, which is a pair of doubles.
var floatLayouts = [...]floatLayout{
	Half: {5, 10, false}, BFloat: {8, 7, false}, Float: {8, 23, false}, Double: {11, 52, false},
	X86FP80: {15, 63, true}, FP128: {15, 112, false}, Float8: {4, 3, false},
}

// An exactFloat is a float apart from any format: significand × 2^exponent. If it is not finite,
// that product is the fraction field read as a number below 1: zero for an infinity.
type exactFloat struct {
	negative, finite bool
	significand      *big.Int
	exponent         int
}

func (l floatLayout) bias() int { return 1<<(l.exponent-1) - 1 }

func (l floatLayout) exponentShift() int {
	if l.explicit {
		return l.fraction + 1
	}
	return l.fraction
}

func lowBits(n *big.Int, count int) *big.Int { return new(big.Int).Mod(n, powerOfTwo(count)) }

// decodeFloat returns the value of a bit pattern. It returns false for a ppc_fp128 that is not one
// double, and for an x86_fp80 whose integer bit contradicts its exponent.
func decodeFloat(bits *big.Int, kind Kind) (exactFloat, bool) {
	if kind == PPCFP128 {
		x, _ := decodeFloat(new(big.Int).Rsh(bits, 64), Double)
		return x, lowBits(bits, 63).Sign() == 0
	}
	l := floatLayouts[kind]
	top := int(new(big.Int).Rsh(bits, uint(l.exponentShift())).Int64())
	most := 1<<l.exponent - 1
	biased := top & most
	x := exactFloat{negative: top > most, finite: biased != most}
	x.significand, x.exponent = lowBits(bits, l.fraction), -l.fraction
	if x.finite {
		x.exponent += max(biased, 1) - l.bias()
		if biased != 0 {
			x.significand.SetBit(x.significand, l.fraction, 1)
		}
	}
	return x, !l.explicit || (bits.Bit(l.fraction) == 1) == (biased != 0)
}

// encode returns the bit pattern of x in a format, or nil if the format cannot hold it exactly.
func (x exactFloat) encode(kind Kind) *big.Int {
	if kind == PPCFP128 {
		leading := x.encode(Double)
		if leading == nil {
			return nil
		}
		return leading.Lsh(leading, 64)
	}
	l := floatLayouts[kind]
	most := 1<<l.exponent - 1
	biased, unit := most, -l.fraction // unit is the exponent of the fraction's last bit
	if x.finite {
		biased = max(0, x.exponent+x.significand.BitLen()-1+l.bias())
		if x.significand.Sign() == 0 {
			biased = 0
		}
		unit += max(biased, 1) - l.bias()
	}
	bits := new(big.Int)
	switch shift := x.exponent - unit; {
	case x.significand.Sign() == 0:
	case x.finite && biased >= most, -shift > int(x.significand.TrailingZeroBits()):
		return nil
	case shift < 0:
		bits.Rsh(x.significand, uint(-shift))
	default:
		bits.Lsh(x.significand, uint(shift))
	}
	bits = lowBits(bits, l.fraction)
	if l.explicit && biased != 0 {
		bits.SetBit(bits, l.fraction, 1)
	}
	if x.negative {
		biased += most + 1
	}
	top := big.NewInt(int64(biased))
	return bits.Or(bits, top.Lsh(top, uint(l.exponentShift())))
}

// round returns the nearest float to a number that is not negative, with ties to even, and whether
// that is exact. The result may be too large for the format.
func (l floatLayout) round(value *big.Rat) (x exactFloat, exact bool) {
	// quotient returns value / 2^unit as a fraction.
	quotient := func(unit int) (numerator, denominator *big.Int) {
		return new(big.Int).Lsh(value.Num(), uint(max(-unit, 0))), new(big.Int).Lsh(value.Denom(), uint(max(unit, 0)))
	}
	leading := value.Num().BitLen() - value.Denom().BitLen() // the exponent of the top bit, or one more
	if numerator, denominator := quotient(leading); numerator.Cmp(denominator) < 0 {
		leading--
	}
	unit := max(leading, 1-l.bias()) - l.fraction
	numerator, denominator := quotient(unit)
	significand, rest := new(big.Int).QuoRem(numerator, denominator, new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(denominator); half > 0 || half == 0 && significand.Bit(0) == 1 {
		significand.Add(significand, big.NewInt(1))
	}
	return exactFloat{finite: true, significand: significand, exponent: unit}, rest.Sign() == 0
}

// convertFloat returns the same value in another format, or nil if that cannot hold it exactly.
func convertFloat(bits *big.Int, from, to Kind) *big.Int {
	if from == to {
		return bits
	}
	if from == Double && to == Float { // nearly every literal, and the hardware is far quicker
		double := math.Float64frombits(bits.Uint64())
		if single := float32(double); float64(single) == double {
			return big.NewInt(int64(math.Float32bits(single)))
		}
	}
	x, ok := decodeFloat(bits, from)
	if !ok {
		return nil
	}
	return x.encode(to)
}

func doubleBits(v float64) *big.Int { return new(big.Int).SetUint64(math.Float64bits(v)) }

// FloatConstant returns the constant of a float type with v in every lane, or false if the type
// cannot hold v exactly. Any NaN stands for the quiet NaN of its sign without a payload.
func FloatConstant(t Type, v float64) (Constant, bool) {
	if !t.IsFloat() {
		return Constant{}, false
	}
	if math.IsNaN(v) {
		v = math.Copysign(math.Float64frombits(0x7FF8<<48), v)
	}
	bits := convertFloat(doubleBits(v), Double, t.Kind)
	if bits == nil {
		return Constant{}, false
	}
	return NewConstant(t, Lane{Bits: bits}), true
}

// Float64 returns a lane of a float constant, or false if it is not defined or no float64 is exactly it.
func (c Constant) Float64(lane int) (float64, bool) {
	if !c.Type.IsFloat() || c.Lane(lane).State != Defined {
		return 0, false
	}
	bits := convertFloat(c.Lane(lane).Bits, c.Type.Kind, Double)
	if bits == nil {
		return 0, false
	}
	return math.Float64frombits(bits.Uint64()), true
}
