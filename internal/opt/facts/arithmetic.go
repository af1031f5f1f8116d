package facts

import (
	"math"
	"math/bits"

	"github.com/eqsat-go/eqsat/ir"
)

// Each method here and in bitwise.go narrows f to the result of an operator. Its operands have bounds.

func (f *Fact) unsignedSpan() uint64 { return f.UMax - f.UMin }

func (f *Fact) signedSpan() uint64 { return uint64(f.SMax - f.SMin) }

// add takes a carry of 0 or 1 into the lowest bit.
func (f *Fact) add(a, b *Fact, carry uint64) {
	// Carries only grow with the operands, so one that the least and the greatest sum agree on is known.
	least, greatest := a.Ones+b.Ones+carry, ^a.Zeros+^b.Zeros+carry
	known := (a.Zeros | a.Ones) & (b.Zeros | b.Ones) &^ (least ^ greatest)
	f.Zeros, f.Ones = known&^least, known&least
	f.boundWrapped(a.UMin+b.UMin+carry, addClamped(a.unsignedSpan(), b.unsignedSpan()))
	f.boundWrapped(uint64(a.SMin+b.SMin)+carry, addClamped(a.signedSpan(), b.signedSpan()))
}

func addClamped(a, b uint64) uint64 { return a + min(b, ^a) }

func (f *Fact) subtract(a, b *Fact) {
	inverted := b.inverted()
	f.add(a, &inverted, 1)
}

func (f *Fact) negate(a *Fact) {
	zero := exactly(f.width, 0)
	f.subtract(&zero, a)
}

// magnitude returns the greatest absolute value.
func (f *Fact) magnitude() uint64 { return max(-uint64(min(f.SMin, 0)), uint64(max(f.SMax, 0))) }

func (f *Fact) trailingZeros() int { return bits.TrailingZeros64(^f.Zeros) }

func (f *Fact) abs(a *Fact) {
	switch {
	case a.SMin >= 0:
		f.include(*a)
	case a.SMax <= 0:
		f.negate(a)
	default:
		f.UMax, f.Zeros = a.magnitude(), lowMask(a.trailingZeros())
	}
}

func (f *Fact) multiply(a, b *Fact) {
	// The low bits of a product depend on the low bits of its factors alone.
	low := lowMask(bits.TrailingZeros64(^((a.Zeros | a.Ones) & (b.Zeros | b.Ones))))
	f.Ones = a.Ones * b.Ones & low
	f.Zeros = (low&^f.Ones | lowMask(a.trailingZeros()+b.trailingZeros())) & f.mask()
	if overflow, greatest := bits.Mul64(a.UMax, b.UMax); overflow == 0 {
		f.boundWrapped(a.UMin*b.UMin, greatest-a.UMin*b.UMin)
	}
	if least, greatest, ok := signedProducts(a, b); ok {
		f.boundWrapped(uint64(least), uint64(greatest-least))
	}
}

// signedProducts returns the least and the greatest product, if they surely fit an int64.
func signedProducts(a, b *Fact) (least, greatest int64, ok bool) {
	overflow, largest := bits.Mul64(a.magnitude(), b.magnitude())
	p, q, r, s := a.SMin*b.SMin, a.SMin*b.SMax, a.SMax*b.SMin, a.SMax*b.SMax
	return min(p, q, r, s), max(p, q, r, s), overflow == 0 && largest <= math.MaxInt64
}

// fits reports whether an overflow intrinsic surely finds none.
func fits(op ir.Op, a, b *Fact) bool {
	whole := anyOf(a.width)
	switch op {
	case ir.UAddOverflow:
		return a.UMax <= whole.UMax-b.UMax
	case ir.USubOverflow:
		return a.UMin >= b.UMax
	case ir.SAddOverflow:
		return a.SMin >= whole.SMin-min(b.SMin, 0) && a.SMax <= whole.SMax-max(b.SMax, 0)
	case ir.SSubOverflow:
		return a.SMin >= whole.SMin+max(b.SMax, 0) && a.SMax <= whole.SMax+min(b.SMin, 0)
	case ir.UMulOverflow:
		overflow, greatest := bits.Mul64(a.UMax, b.UMax)
		return overflow == 0 && greatest <= whole.UMax
	default:
		least, greatest, ok := signedProducts(a, b)
		return ok && least >= whole.SMin && greatest <= whole.SMax
	}
}

func (f *Fact) divideUnsigned(op ir.Op, a, b *Fact) {
	if b.UMax == 0 {
		return
	}
	least, greatest := a.UMin/b.UMax, a.UMax/max(b.UMin, 1)
	switch {
	case op == ir.UDiv:
		f.boundUnsigned(least, greatest)
	case least == greatest:
		f.boundUnsigned(a.UMin-least*b.UMax, min(a.UMax-least*b.UMin, b.UMax-1))
	default:
		f.UMax = min(a.UMax, b.UMax-1)
		f.keepLowBits(a, b)
	}
}

// keepLowBits gives a remainder the dividend's bits below the divisor's lowest.
func (f *Fact) keepLowBits(a, b *Fact) {
	low := lowMask(b.trailingZeros())
	f.Zeros, f.Ones = a.Zeros&low, a.Ones&low
}

func (f *Fact) divideSigned(a, b *Fact) {
	switch {
	case b.SMin > 0 || b.SMax < -1:
		p, q, r, s := a.SMin/b.SMin, a.SMin/b.SMax, a.SMax/b.SMin, a.SMax/b.SMax
		f.boundSigned(min(p, q, r, s), max(p, q, r, s))
	case b.SMin == 0:
		f.boundSigned(min(a.SMin, 0), max(a.SMax, 0))
	case a.magnitude() <= math.MaxInt64:
		f.boundSigned(-int64(a.magnitude()), int64(a.magnitude()))
	}
}

func (f *Fact) remainderSigned(a, b *Fact) {
	if b.UMax == 0 {
		return
	}
	most := int64(b.magnitude() - 1)
	f.boundSigned(max(min(a.SMin, 0), -most), min(max(a.SMax, 0), most))
	f.keepLowBits(a, b)
}

func (f *Fact) extreme(op ir.Op, a, b *Fact) {
	f.include(Union(*a, *b))
	switch op {
	case ir.UMin:
		f.UMax = min(a.UMax, b.UMax)
	case ir.UMax:
		f.UMin = max(a.UMin, b.UMin)
	case ir.SMin:
		f.SMax = min(a.SMax, b.SMax)
	default:
		f.SMin = max(a.SMin, b.SMin)
	}
}

func (f *Fact) saturate(op ir.Op, a, b *Fact) {
	// The clamps are written so that nothing overflows at 64 bits.
	least, greatest := f.SMin, f.SMax
	add := func(x, y int64) int64 { return min(max(x, least-min(y, 0)), greatest-max(y, 0)) + y }
	subtract := func(x, y int64) int64 { return min(max(x, least+max(y, 0)), greatest+min(y, 0)) - y }
	switch op {
	case ir.UAddSat:
		f.boundUnsigned(min(addClamped(a.UMin, b.UMin), f.mask()), addClamped(a.UMax, b.UMax))
	case ir.USubSat:
		f.boundUnsigned(a.UMin-min(a.UMin, b.UMax), a.UMax-min(a.UMax, b.UMin))
	case ir.SAddSat:
		f.boundSigned(add(a.SMin, b.SMin), add(a.SMax, b.SMax))
	default:
		f.boundSigned(subtract(a.SMin, b.SMax), subtract(a.SMax, b.SMin))
	}
}
