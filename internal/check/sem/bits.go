package sem

import (
	"fmt"
	"math/big"
)

// Bits is an immutable bit-vector. Up to 64 bits wide it needs no allocation, and == compares it.
type Bits struct {
	low   uint64   // the value, up to 64 bits
	wide  *big.Int // the value, beyond that
	width uint32
}

const wordBits = 64

// Uint returns the low bits of a value, extended with zeros if need be.
func Uint(width uint32, value uint64) Bits {
	if width > wordBits {
		return Bits{wide: new(big.Int).SetUint64(value), width: width}
	}
	return word(width, value)
}

func word(width uint32, value uint64) Bits {
	return Bits{low: value & (1<<width - 1), width: width}
}

// Int returns a value modulo 2^width.
func Int(width uint32, value int64) Bits {
	if width > wordBits {
		return FromBig(width, big.NewInt(value))
	}
	return word(width, uint64(value))
}

// FromBig returns a value modulo 2^width. The value must not be changed afterwards.
func FromBig(width uint32, value *big.Int) Bits {
	if width <= wordBits && value.IsUint64() {
		return word(width, value.Uint64())
	}
	if width > wordBits && value.Sign() >= 0 && value.BitLen() <= int(width) {
		return Bits{wide: value, width: width}
	}
	kept := powerOfTwo(width)
	kept.And(kept.Sub(kept, big.NewInt(1)), value)
	if width <= wordBits {
		return word(width, kept.Uint64())
	}
	return Bits{wide: kept, width: width}
}

// Random draws each bit from a source of random words.
func Random(width uint32, next func() uint64) Bits {
	if width <= wordBits {
		return word(width, next())
	}
	bytes := make([]byte, (width+7)/8)
	for i := range bytes {
		bytes[i] = byte(next())
	}
	return FromBig(width, new(big.Int).SetBytes(bytes))
}

// SignBit returns the least signed number of a width.
func SignBit(width uint32) Bits {
	if width > wordBits {
		return Bits{wide: powerOfTwo(width - 1), width: width}
	}
	return word(width, 1<<(width-1))
}

func powerOfTwo(exponent uint32) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

// Width is the number of bits.
func (b Bits) Width() uint32 { return b.width }

// Uint64 returns the low 64 bits.
func (b Bits) Uint64() uint64 {
	if b.wide != nil {
		return FromBig(wordBits, b.wide).low
	}
	return b.low
}

// Big returns the value, which the caller must not change.
func (b Bits) Big(signed bool) *big.Int {
	value := b.wide
	if value == nil {
		value = new(big.Int).SetUint64(b.low)
	}
	if signed && b.negative() {
		return new(big.Int).Sub(value, powerOfTwo(b.width))
	}
	return value
}

// Equal reports whether two bit-vectors have the same width and value.
func (b Bits) Equal(other Bits) bool {
	if b.wide == nil || other.wide == nil {
		return b == other
	}
	return b.width == other.width && b.wide.Cmp(other.wide) == 0
}

// String gives every digit in hexadecimal.
func (b Bits) String() string { return fmt.Sprintf("0x%0*X", (b.width+3)/4, b.Big(false)) }

func (b Bits) negative() bool {
	if b.wide != nil {
		return b.wide.Bit(int(b.width-1)) != 0
	}
	return b.low>>(b.width-1) != 0
}

// signed is the value of at most 64 bits.
func (b Bits) signed() int64 { return int64(b.low<<(wordBits-b.width)) >> (wordBits - b.width) }
