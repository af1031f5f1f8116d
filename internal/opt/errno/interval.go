package errno

import (
	"math"
	"math/big"

	"github.com/eqsat-go/eqsat/ir"
)

// An interval bounds the lanes of a float. Any lane may also be a NaN or poison, and a zero may have
// either sign. It is empty if low is above high.
type interval struct{ low, high float64 }

var (
	whole       = interval{math.Inf(-1), math.Inf(1)}
	notNegative = interval{0, math.Inf(1)}
	empty       = interval{math.Inf(1), math.Inf(-1)}
)

func (x interval) isEmpty() bool           { return x.low > x.high }
func (x interval) mayBeNegative() bool     { return !x.isEmpty() && x.low < 0 }
func (x interval) negated() interval       { return interval{-x.high, -x.low} }
func (x interval) and(y interval) interval { return interval{max(x.low, y.low), min(x.high, y.high)} }
func (x interval) or(y interval) interval  { return interval{min(x.low, y.low), max(x.high, y.high)} }

func (x interval) magnitude() interval {
	return interval{max(0, x.low, -x.high), max(x.high, -x.low)}
}

// A format is float or double. Its arithmetic rounds outwards, so the bounds hold whether or not llc
// fuses an operation with the next.
type format ir.Kind

func (f format) sum(x, y interval) interval {
	return f.corners(x, y, (*big.Float).Add, func(a, b float64) bool { return math.IsInf(a, 0) && a == -b })
}

func (f format) product(x, y interval) interval {
	return f.corners(x, y, (*big.Float).Mul, func(a, b float64) bool { return math.IsNaN(a * b) })
}

func (f format) quotient(x, y interval) interval {
	if y.low <= 0 && y.high >= 0 {
		return whole
	}
	return f.corners(x, y, (*big.Float).Quo, func(a, b float64) bool { return math.IsNaN(a / b) })
}

// corners bounds an operation that is monotonic in each operand. Where a corner is a NaN, what lies
// beside it is between the other corners and zero.
func (f format) corners(x, y interval, op func(z, a, b *big.Float) *big.Float, isNaN func(a, b float64) bool) interval {
	if x.isEmpty() || y.isEmpty() {
		return empty
	}
	bounds := empty
	for _, a := range [...]float64{x.low, x.high} {
		for _, b := range [...]float64{y.low, y.high} {
			if isNaN(a, b) {
				bounds = bounds.or(interval{})
				continue
			}
			low := op(new(big.Float).SetMode(big.ToNegativeInf), big.NewFloat(a), big.NewFloat(b))
			high := op(new(big.Float).SetMode(big.ToPositiveInf), big.NewFloat(a), big.NewFloat(b))
			bounds = bounds.or(interval{f.around(low).low, f.around(high).high})
		}
	}
	return bounds
}

// around returns the numbers of the format on either side of any number, or that number twice.
func (f format) around(x *big.Float) interval {
	nearest, accuracy := x.Float64()
	if ir.Kind(f) == ir.Float {
		var narrow float32
		narrow, accuracy = x.Float32()
		nearest = float64(narrow)
	}
	switch accuracy {
	case big.Below:
		return interval{nearest, f.next(nearest, whole.high)}
	case big.Above:
		return interval{f.next(nearest, whole.low), nearest}
	default:
		return interval{nearest, nearest}
	}
}

func (f format) next(x, towards float64) float64 {
	if ir.Kind(f) == ir.Float {
		return float64(math.Nextafter32(float32(x), float32(towards)))
	}
	return math.Nextafter(x, towards)
}

func (f format) rounded(x interval) interval {
	return interval{f.around(big.NewFloat(x.low)).low, f.around(big.NewFloat(x.high)).high}
}

// satisfying returns the numbers for which a comparison with one of some bounds is true.
func (f format) satisfying(p ir.Predicate, bounds interval) interval {
	x := empty
	if p&ir.Less != 0 {
		x = x.or(interval{whole.low, f.next(bounds.high, whole.low)})
	}
	if p&ir.Equal != 0 {
		x = x.or(bounds)
	}
	if p&ir.Greater != 0 {
		x = x.or(interval{f.next(bounds.low, whole.high), whole.high})
	}
	return x
}

// ofLiteral also reports whether an operand is a literal without NaNs.
func ofLiteral(f *ir.Function, operand ir.Operand) (x interval, isNumber bool) {
	c, isLiteral := f.Constant(operand)
	if !isLiteral {
		return whole, false
	}
	x, isNumber = empty, true
	for i, lane := range c.Lanes {
		number, isExact := c.Float64(i)
		switch {
		case lane.State == ir.Poison:
		case !isExact:
			return whole, false
		case math.IsNaN(number):
			isNumber = false
		default:
			x = x.or(interval{number, number})
		}
	}
	return x, isNumber
}
