package facts

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/ir"
)

// inverted returns the bits and bounds of the value's complement.
func (f *Fact) inverted() Fact {
	return Fact{
		Zeros: f.Ones, Ones: f.Zeros,
		UMin: f.mask() - f.UMax, UMax: f.mask() - f.UMin,
		SMin: ^f.SMax, SMax: ^f.SMin,
		width: f.width,
	}
}

// significantBits returns how many low bits may differ from the sign.
func (f *Fact) significantBits() int { return bits.Len64(uint64(max(^f.SMin, f.SMax))) }

func (f *Fact) bitwise(op ir.Op, a, b *Fact) {
	// Where both operands have copies of their signs, so has the result.
	most := int64(lowMask(max(a.significantBits(), b.significantBits())))
	f.boundSigned(^most, most)
	switch op {
	case ir.And:
		f.Zeros, f.Ones = a.Zeros|b.Zeros, a.Ones&b.Ones
		f.UMax = min(a.UMax, b.UMax)
	case ir.Or:
		f.Zeros, f.Ones = a.Zeros&b.Zeros, a.Ones|b.Ones
		f.boundUnsigned(max(a.UMin, b.UMin), addClamped(a.UMax, b.UMax))
	default:
		f.Zeros, f.Ones = a.Zeros&b.Zeros|a.Ones&b.Ones, a.Zeros&b.Ones|a.Ones&b.Zeros
	}
}

func (f *Fact) shift(op ir.Op, a, amount *Fact) {
	// A greater amount gives poison.
	least, most := amount.UMin, min(amount.UMax, uint64(f.width-1))
	if least > most {
		return
	}
	if least == most {
		f.shiftBits(op, a, least)
	}
	switch op {
	case ir.Shl:
		f.Zeros |= lowMask(a.trailingZeros()+int(least)) & f.mask()
		if bits.Len64(a.UMax)+int(most) <= maxWidth {
			f.boundWrapped(a.UMin<<least, a.UMax<<most-a.UMin<<least)
		}
		if a.significantBits()+int(most) < maxWidth {
			low, high := min(a.SMin<<least, a.SMin<<most), max(a.SMax<<least, a.SMax<<most)
			f.boundWrapped(uint64(low), uint64(high-low))
		}
	case ir.LShr:
		f.boundUnsigned(a.UMin>>most, a.UMax>>least)
	default:
		f.boundSigned(min(a.SMin>>least, a.SMin>>most), max(a.SMax>>least, a.SMax>>most))
	}
}

// shiftBits moves the known bits. Those that are shifted in are left to the caller.
func (f *Fact) shiftBits(op ir.Op, a *Fact, amount uint64) {
	if op == ir.Shl {
		f.Zeros, f.Ones = a.Zeros<<amount&f.mask(), a.Ones<<amount&f.mask()
	} else {
		f.Zeros, f.Ones = a.Zeros>>amount, a.Ones>>amount
	}
}

func (f *Fact) funnelShift(op ir.Op, high, low, amount *Fact) {
	if amount.UMin != amount.UMax || op != ir.FShl && op != ir.FShr {
		return
	}
	width := uint64(f.width)
	left := amount.UMin % width
	if op == ir.FShr {
		left = width - left
	}
	f.Zeros = (high.Zeros<<left | low.Zeros>>(width-left)) & f.mask()
	f.Ones = (high.Ones<<left | low.Ones>>(width-left)) & f.mask()
}

func (f *Fact) resize(op ir.Op, a *Fact) {
	f.Zeros, f.Ones = a.Zeros&f.mask(), a.Ones&f.mask()
	if op != ir.SExt {
		f.boundWrapped(a.UMin, a.unsignedSpan())
	}
	if op != ir.ZExt {
		f.boundWrapped(uint64(a.SMin), a.signedSpan())
	}
}

func (f *Fact) reverse(op ir.Op, a *Fact) {
	reverse := bits.Reverse64
	if op == ir.BSwap {
		reverse = bits.ReverseBytes64
	}
	f.Zeros, f.Ones = reverse(a.Zeros)>>(maxWidth-f.width), reverse(a.Ones)>>(maxWidth-f.width)
}

func (f *Fact) count(op ir.Op, a *Fact) {
	width := int(f.width)
	var least, most int
	switch op {
	case ir.CtPop:
		least, most = max(bits.OnesCount64(a.Ones), int(min(a.UMin, 1))), width-bits.OnesCount64(a.Zeros)
	case ir.CtLZ:
		least, most = width-bits.Len64(a.UMax), width-bits.Len64(a.UMin)
	default:
		least, most = a.trailingZeros(), min(bits.TrailingZeros64(a.Ones), width)
		if a.UMin > 0 {
			most = min(most, bits.Len64(a.UMax)-1)
		}
	}
	f.boundUnsigned(uint64(least), uint64(most))
}
