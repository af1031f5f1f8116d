package ir

import (
	"math/big"
	"slices"
)

// A LaneState says whether a lane of a constant has a value.
type LaneState uint8

// The states.
const (
	Defined LaneState = iota
	Undef
	Poison
)

// A Lane is one element of a constant.
type Lane struct {
	State LaneState
	// Bits is the unsigned bit pattern of a defined lane, and is never changed once set.
	// A float's sign is its top bit; ppc_fp128 has its leading double in the top half.
	Bits *big.Int
}

// Equal reports whether two lanes have the same state and bits.
func (l Lane) Equal(other Lane) bool {
	return l.State == other.State && (l.State != Defined || l.Bits.Cmp(other.Bits) == 0)
}

// A Constant is a literal of a number type.
type Constant struct {
	Type  Type
	Lanes []Lane // just one for a scalar, and for a vector whose lanes are all the same
}

// NewConstant returns the constant with these lanes, or with one lane repeated.
func NewConstant(t Type, lanes ...Lane) Constant {
	if !slices.ContainsFunc(lanes, func(l Lane) bool { return !l.Equal(lanes[0]) }) {
		lanes = lanes[:1]
	}
	return Constant{t, lanes}
}

// Splat returns the constant with bits, taken modulo 2^width, in every lane.
func Splat(t Type, bits *big.Int) Constant {
	if bits.Sign() >= 0 && bits.BitLen() <= int(t.Bits) {
		return NewConstant(t, Lane{Bits: new(big.Int).Set(bits)})
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits))
	return NewConstant(t, Lane{Bits: new(big.Int).Mod(bits, modulus)})
}

// Lane returns lane i.
func (c Constant) Lane(i int) Lane { return c.Lanes[min(i, len(c.Lanes)-1)] }

// IsSplat reports whether every lane has one defined value.
func (c Constant) IsSplat() bool { return len(c.Lanes) == 1 && c.Lanes[0].State == Defined }

// Has reports whether some lane is in a state.
func (c Constant) Has(state LaneState) bool {
	return slices.ContainsFunc(c.Lanes, func(l Lane) bool { return l.State == state })
}

// Equal reports whether two constants have the same type and lanes.
func (c Constant) Equal(other Constant) bool {
	return c.Type == other.Type && slices.EqualFunc(c.Lanes, other.Lanes, Lane.Equal)
}
