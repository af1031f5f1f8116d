// Package facts works out what is known of a value: its bits, its ranges, and whether it may be undef
// or poison.
//
// A fact holds wherever its value is defined. So none comes from a branch, an assume or a use, and no
// bit or bound comes from a flag such as nsw, which a rewrite may drop.
package facts

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/ir"
)

// maxWidth is the widest integer whose bits and bounds are followed.
const maxWidth = 64

// A Fact describes one value. Its bits and bounds hold in every lane that is not poison, and for each
// value that an undef may take. They mean nothing unless [Fact.HasBounds].
type Fact struct {
	Zeros, Ones uint64 // the bits known to be clear, and to be set
	UMin, UMax  uint64
	SMin, SMax  int64

	NotUndef bool // all uses see one value, which may be poison
	Defined  bool // neither undef nor poison, in any lane

	width      uint8 // of a lane, or 0 if it has no bounds
	allPoison  bool  // it is the constant poison, which adds nothing to a union
	narrowings uint8 // how often Meet has narrowed it

	// The bounds of an overflow intrinsic's result are those of its first field.
	isPair, neverOverflows bool
}

// Unknown returns the fact that holds of every value of a type.
func Unknown(t ir.Type) Fact {
	switch {
	case t.IsInt() && t.Bits <= maxWidth:
		return anyOf(uint8(t.Bits))
	case t.Kind == ir.Pair:
		fact := Unknown(t.Field())
		fact.isPair = true
		return fact
	default:
		return Fact{}
	}
}

func anyOf(width uint8) Fact {
	mask := lowMask(int(width))
	return Fact{UMax: mask, SMin: ^int64(mask >> 1), SMax: int64(mask >> 1), width: width}
}

func exactly(width uint8, value uint64) Fact {
	f := Fact{width: width}
	value &= f.mask()
	f.Zeros, f.Ones = ^value&f.mask(), value
	f.UMin, f.UMax = value, value
	f.SMin, f.SMax = f.signed(value), f.signed(value)
	return f
}

// HasBounds reports whether the value's lanes are integers of at most 64 bits.
func (f Fact) HasBounds() bool { return f.width != 0 && !f.isPair }

// Constant returns the bits that every lane has unless it is poison, if they are all known.
func (f Fact) Constant() (uint64, bool) { return f.UMin, f.HasBounds() && f.UMin == f.UMax }

// IsTrue reports whether the value is an i1 that is true in every lane that is not poison.
func (f Fact) IsTrue() bool { return f.width == 1 && f.Ones == 1 && !f.isPair }

// maxNarrowings bounds how often the ranges of one value may shrink. Around a cycle of an e-graph they
// could otherwise shrink by one at a time, 2^64 times.
const maxNarrowings = 8

// Meet adds what was learned about a value to what was known. It returns known itself if that says
// as much, and any series of calls reaches such a point within about a hundred changes.
// Bounds that contradict each other show that the value is poison, and then the known ones will do.
func Meet(known, learned Fact) Fact {
	known.NotUndef = known.NotUndef || learned.NotUndef
	known.Defined = known.Defined || learned.Defined
	known.neverOverflows = known.neverOverflows || learned.neverOverflows
	if known.width == 0 || known.width != learned.width {
		return known
	}
	both := known
	both.Zeros |= learned.Zeros
	both.Ones |= learned.Ones
	if known.narrowings < maxNarrowings {
		both.boundUnsigned(learned.UMin, learned.UMax)
		both.boundSigned(learned.SMin, learned.SMax)
	}
	if both == known {
		return known
	}
	both.tighten()
	if both.contradictory() {
		return known
	}
	both.narrowings = min(known.narrowings+1, maxNarrowings)
	return both
}

// Union returns what holds of a value that is one of two others, such as a phi of them.
func Union(a, b Fact) Fact {
	notUndef, defined := a.NotUndef && b.NotUndef, a.Defined && b.Defined
	switch {
	case a.allPoison:
		a = b
	case b.allPoison:
	case a.width != b.width:
		a = Fact{}
	default:
		a.neverOverflows = a.neverOverflows && b.neverOverflows
		a.Zeros, a.Ones = a.Zeros&b.Zeros, a.Ones&b.Ones
		a.UMin, a.UMax = min(a.UMin, b.UMin), max(a.UMax, b.UMax)
		a.SMin, a.SMax = min(a.SMin, b.SMin), max(a.SMax, b.SMax)
	}
	a.NotUndef, a.Defined, a.narrowings = notUndef, defined, 0
	return a
}

func lowMask(count int) uint64 { return 1<<uint(count) - 1 }

func (f *Fact) mask() uint64 { return lowMask(int(f.width)) }

func (f *Fact) signBit() uint64 { return 1 << (f.width - 1) }

// signed reads the low bits of a word as a signed lane.
func (f *Fact) signed(value uint64) int64 {
	spare := (maxWidth - f.width) % maxWidth
	return int64(value<<spare) >> spare
}

func (f *Fact) boundUnsigned(low, high uint64) { f.UMin, f.UMax = max(f.UMin, low), min(f.UMax, high) }

func (f *Fact) boundSigned(low, high int64) { f.SMin, f.SMax = max(f.SMin, low), min(f.SMax, high) }

// boundWrapped says that the value is at most span above low, modulo 2^width.
func (f *Fact) boundWrapped(low, span uint64) {
	mask := f.mask()
	if span >= mask {
		return
	}
	low, high := low&mask, (low+span)&mask
	if low <= high {
		f.boundUnsigned(low, high)
	}
	if f.signed(low) <= f.signed(high) {
		f.boundSigned(f.signed(low), f.signed(high))
	}
}

// tighten lets the bits and the two ranges improve each other.
func (f *Fact) tighten() {
	mask, sign := f.mask(), f.signBit()
	most := ^f.Zeros & mask
	f.boundUnsigned(f.Ones, most)
	f.boundSigned(f.signed(f.Ones|most&sign), f.signed(most&^sign|f.Ones&sign))
	// A range that keeps to one sign is the same range read the other way.
	if f.SMin^f.SMax >= 0 {
		f.boundUnsigned(uint64(f.SMin)&mask, uint64(f.SMax)&mask)
	}
	if (f.UMin^f.UMax)&sign == 0 {
		f.boundSigned(f.signed(f.UMin), f.signed(f.UMax))
	}
	shared := mask &^ lowMask(bits.Len64(f.UMin^f.UMax))
	f.Zeros |= shared &^ f.UMin
	f.Ones |= shared & f.UMin
}

func (f *Fact) contradictory() bool { return f.Zeros&f.Ones != 0 || f.UMin > f.UMax || f.SMin > f.SMax }
