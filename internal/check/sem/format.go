package sem

import (
	"math"
	"math/big"

	"github.com/eqsat-go/eqsat/ir"
)

// A format is the layout of a float: from the top, the sign, the exponent, x86_fp80's integer bit,
// the fraction, and ppc_fp128's trailing double.
type format struct {
	width, exponent, integer, fraction, padding uint32

	sign, magnitude                     Bits // masks
	leastNormal, infinity, preferredNaN Bits
}

var formats = [...]format{
	ir.Float8:   newFormat(4, 0, 3, 0),
	ir.Half:     newFormat(5, 0, 10, 0),
	ir.BFloat:   newFormat(8, 0, 7, 0),
	ir.Float:    newFormat(8, 0, 23, 0),
	ir.Double:   newFormat(11, 0, 52, 0),
	ir.X86FP80:  newFormat(15, 1, 63, 0),
	ir.FP128:    newFormat(15, 0, 112, 0),
	ir.PPCFP128: newFormat(11, 0, 52, 64),
}

func newFormat(exponent, integer, fraction, padding uint32) format {
	f := format{exponent: exponent, integer: integer, fraction: fraction, padding: padding}
	f.width = 1 + exponent + integer + fraction + padding
	ones := func(low, end uint32) *big.Int { return new(big.Int).Sub(powerOfTwo(end), powerOfTwo(low)) }
	sign := powerOfTwo(f.width - 1)
	if padding > 0 {
		sign.SetBit(sign, int(padding-1), 1)
	}
	f.sign = FromBig(f.width, sign)
	f.magnitude = FromBig(f.width, ones(padding, f.width-1))
	f.leastNormal = FromBig(f.width, powerOfTwo(padding+fraction+integer))
	f.infinity = FromBig(f.width, ones(padding+fraction, f.width-1))
	f.preferredNaN = FromBig(f.width, ones(padding+fraction-1, f.width-1))
	return f
}

func (f *format) bias() int { return 1<<(f.exponent-1) - 1 }

// leastExponent is that of the last place of a denormal.
func (f *format) leastExponent() int { return 1 - f.bias() - int(f.fraction) }

// fitsDouble reports whether float64 holds every value.
func (f *format) fitsDouble() bool { return f.width <= wordBits }

const doubleFraction = 52

// FromFloat64 rounds a number to the nearest float of a kind.
func FromFloat64(kind ir.Kind, value float64) Bits {
	switch f := &formats[kind]; {
	case value != value:
		return f.preferredNaN
	case kind == ir.Double:
		return word(f.width, math.Float64bits(value))
	case kind == ir.Float:
		return word(f.width, uint64(math.Float32bits(float32(value))))
	case !f.fitsDouble():
		return f.fromBig(big.NewFloat(value))
	default:
		return word(f.width, math.Float64bits(value)>>63<<(f.width-1)|f.narrow(math.Abs(value)))
	}
}

// narrow rounds a magnitude to a format shorter than float.
func (f *format) narrow(value float64) uint64 {
	exponent := int(math.Float64bits(value)>>doubleFraction) - 1023
	if exponent > f.bias() {
		return f.infinity.low
	}
	lastPlace := max(exponent-int(f.fraction), f.leastExponent())
	// The significand's leading one, and any carry out of it, add themselves to the exponent field.
	return uint64(lastPlace-f.leastExponent())<<f.fraction + uint64(math.RoundToEven(value*twoToThe(-lastPlace)))
}

func twoToThe(exponent int) float64 {
	return math.Float64frombits(uint64(exponent+1023) << doubleFraction)
}

// ToFloat64 returns the float64 nearest to a float of a kind.
func ToFloat64(kind ir.Kind, x Bits) float64 {
	f := &formats[kind]
	switch {
	case kind == ir.Double:
		return math.Float64frombits(x.low)
	case kind == ir.Float:
		return float64(math.Float32frombits(uint32(x.low)))
	case !f.fitsDouble():
		if exact := f.toBig(x); exact != nil {
			value, _ := exact.Float64()
			return value
		}
		return math.NaN()
	}
	value, magnitude := math.Inf(1), x.low&f.magnitude.low
	if magnitude > f.infinity.low {
		return math.NaN()
	}
	if magnitude < f.infinity.low {
		binade := max(magnitude>>f.fraction, 1) - 1
		value = float64(magnitude-binade<<f.fraction) * twoToThe(f.leastExponent()+int(binade))
	}
	if x.negative() {
		return -value
	}
	return value
}

// toBig returns the exact value of a float, or nil for a NaN.
func (f *format) toBig(x Bits) *big.Float {
	var a Concrete
	magnitude := a.Binary(ir.And, x, f.magnitude)
	if a.Less(f.infinity, magnitude, false) {
		return nil
	}
	if magnitude.Equal(f.infinity) {
		return new(big.Float).SetInf(x.negative())
	}
	field := int(a.Extract(x, f.width-1-f.exponent, f.exponent).low)
	significand := a.Extract(x, f.padding, f.fraction+f.integer)
	if f.integer == 0 {
		significand = a.Concat(word(1, uint64(min(field, 1))), significand)
	}
	value := new(big.Float).SetInt(significand.Big(false))
	value.SetMantExp(value, f.leastExponent()+max(field, 1)-1)
	if x.negative() {
		value.Neg(value)
	}
	if trailing := math.Float64frombits(x.Uint64()); f.padding > 0 && trailing != 0 && trailing-trailing == 0 {
		value.SetPrec(workingPrecision).Add(value, big.NewFloat(trailing))
	}
	return value
}

// fromBig rounds a number to the format; nil stands for NaN.
func (f *format) fromBig(value *big.Float) Bits {
	if value == nil {
		return f.preferredNaN
	}
	result := f.infinity
	if exponent := value.MantExp(nil) - 1; value.Sign() == 0 {
		result = Uint(f.width, 0)
	} else if !value.IsInf() && exponent <= f.bias() {
		lastPlace := max(exponent-int(f.fraction), f.leastExponent())
		scaled := new(big.Float).Abs(value)
		packed := roundMagnitude(ir.RoundEven, scaled.SetMantExp(scaled, -lastPlace))
		packed.Add(packed, new(big.Int).Lsh(big.NewInt(int64(lastPlace-f.leastExponent())), uint(f.fraction)))
		result = f.spread(FromBig(f.exponent+f.fraction, packed))
		if leading := f.toBig(result); f.padding > 0 && !leading.IsInf() {
			trailing, _ := scaled.Abs(value).Sub(scaled, leading).Float64()
			result = new(Concrete).Binary(ir.Or, result, Uint(f.width, math.Float64bits(trailing)))
		}
	}
	if value.Signbit() {
		return new(Concrete).Binary(ir.Xor, result, f.sign)
	}
	return result
}

// spread lays out an exponent and a fraction that are packed as IEEE packs them.
func (f *format) spread(packed Bits) Bits {
	var a Concrete
	if f.integer > 0 {
		field := a.Extract(packed, f.fraction, f.exponent)
		packed = a.Concat(a.Concat(field, word(1, min(field.low, 1))), a.Extract(packed, 0, f.fraction))
	}
	return a.Binary(ir.Shl, a.Extend(packed, f.width, false), Uint(f.width, uint64(f.padding)))
}

// roundMagnitude rounds a finite number that is not negative as floor, ceil, ftrunc, round or roundeven does.
func roundMagnitude(op ir.Op, value *big.Float) *big.Int {
	whole, accuracy := value.Int(nil)
	if accuracy == big.Exact {
		return whole
	}
	rest := new(big.Float).SetPrec(value.Prec()).Sub(value, new(big.Float).SetInt(whole))
	half := rest.Cmp(big.NewFloat(0.5))
	if op == ir.Ceil || op == ir.Round && half >= 0 || op == ir.RoundEven && half+int(whole.Bit(0)) > 0 {
		whole.Add(whole, big.NewInt(1))
	}
	return whole
}
