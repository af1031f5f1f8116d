package axiom

import (
	"math"
	"math/big"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A coefficient is the exact result of combining some constants. A compiler rounds as it combines
// them, in an order of its own, so it also holds what is needed to bound that error.
type coefficient struct {
	negative  bool // a zero has a sign too
	magnitude *big.Rat
	scale     *big.Rat // what the magnitude would be if nothing had cancelled
	roundings int
}

var one = exactly(1)

// precisions has the bits in each format's significand.
var precisions = [...]uint{
	ir.Float8: 4, ir.BFloat: 8, ir.Half: 11, ir.Float: 24, ir.Double: 53,
	ir.X86FP80: 64, ir.PPCFP128: 106, ir.FP128: 113,
}

func exactly(value float64) coefficient {
	magnitude := new(big.Rat).SetFloat64(math.Abs(value))
	return coefficient{math.Signbit(value), magnitude, magnitude, 0}
}

// number returns the normal form of a constant that has one finite double in every lane.
// Any other constant is as opaque as an input.
func number(t *Term) (polynomial, bool) {
	if !t.Constant.IsSplat() || !t.Type.IsFloat() {
		return nil, false
	}
	bits := sem.Numbers(t.Constant, 1)[0].Bits
	value := sem.ToFloat64(t.Type.Kind, bits)
	if math.IsNaN(value) || math.IsInf(value, 0) || !sem.FromFloat64(t.Type.Kind, value).Equal(bits) {
		return nil, false
	}
	return polynomial{{coefficient: exactly(value)}}, true
}

func (c coefficient) isZero() bool { return c.magnitude.Sign() == 0 }

// isUnit reports whether c is 1 or -1, with no error.
func (c coefficient) isUnit() bool { return c.roundings == 0 && c.magnitude.Cmp(one.magnitude) == 0 }

func (c coefficient) value() *big.Rat {
	if c.negative {
		return new(big.Rat).Neg(c.magnitude)
	}
	return c.magnitude
}

func (c coefficient) plus(d coefficient) coefficient {
	sum := new(big.Rat).Add(c.value(), d.value())
	negative := sum.Sign() < 0 || c.negative && d.negative
	return coefficient{negative, sum.Abs(sum), new(big.Rat).Add(c.scale, d.scale), c.roundings + d.roundings + 1}
}

func (c coefficient) times(d coefficient) coefficient {
	roundings := c.roundings + d.roundings
	if !c.isUnit() && !d.isUnit() {
		roundings++
	}
	magnitude := new(big.Rat).Mul(c.magnitude, d.magnitude)
	return coefficient{c.negative != d.negative, magnitude, new(big.Rat).Mul(c.scale, d.scale), roundings}
}

// reciprocal takes a coefficient that is not zero, and keeps its relative error.
func (c coefficient) reciprocal() coefficient {
	if c.isUnit() {
		return c
	}
	magnitude := new(big.Rat).Inv(c.magnitude)
	scale := new(big.Rat).Mul(magnitude, magnitude)
	return coefficient{c.negative, magnitude, scale.Mul(scale, c.scale), c.roundings + 1}
}

// matches reports whether rounding can account for the difference between two coefficients.
func (c coefficient) matches(d coefficient, precision uint) bool {
	if c.isZero() && d.isZero() {
		return c.negative == d.negative
	}
	difference := new(big.Rat).Sub(c.value(), d.value())
	bound := new(big.Rat).Add(c.errorBound(precision), d.errorBound(precision))
	return difference.Abs(difference).Cmp(bound) <= 0
}

// errorBound allows half a unit in the last place for each rounding. The last one rounds the result
// itself, which may be far smaller than the constants that cancelled in it.
func (c coefficient) errorBound(precision uint) *big.Rat {
	if c.roundings == 0 {
		return new(big.Rat)
	}
	rounded := new(big.Rat).Mul(big.NewRat(int64(c.roundings-1), 1), c.scale)
	rounded.Add(rounded, c.magnitude)
	return rounded.Quo(rounded, new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), precision)))
}
