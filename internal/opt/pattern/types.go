package pattern

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A Restriction narrows the types that a type variable stands for. The zero value allows any.
type Restriction struct {
	Element ir.Type // if not zero, the type of each lane
	Is      Quality // all of these hold
}

// A Quality is a property of a type.
type Quality uint8

// The qualities.
const (
	Integral Quality = 1 << iota
	Floating
	Wide // more than one bit in a lane
	Scalar
	Vector
	Pointing // a pointer
	Paired   // what an overflow intrinsic gives

	// A type has at most one of these.
	sorts = Integral | Floating | Pointing | Paired
)

var qualityNames = map[string]Quality{
	"int": Integral, "fp": Floating, "wide": Wide, "scalar": Scalar, "vector": Vector,
}

// Allows reports whether t meets the restriction.
func (r Restriction) Allows(t ir.Type) bool {
	return r == Restriction{} || (r.Element == ir.Type{} || r.Element == t.Element()) && r.Is&^qualities(t) == 0
}

func qualities(t ir.Type) Quality {
	is := Scalar
	if t.IsVector() {
		is = Vector
	}
	if t.IsInt() {
		is |= Integral
	}
	if t.IsFloat() {
		is |= Floating
	}
	if t.Kind == ir.Pointer {
		is |= Pointing
	}
	if t.Kind == ir.Pair {
		is |= Paired
	}
	if t.Element() != ir.Bool {
		is |= Wide
	}
	return is
}

// meet returns what both restrictions allow, and whether any type is left.
func (r Restriction) meet(other Restriction) (Restriction, bool) {
	none := ir.Type{}
	if r.Element != none && other.Element != none && r.Element != other.Element {
		return r, false
	}
	if r.Element == none {
		r.Element = other.Element
	}
	r.Is |= other.Is
	if r.Element != none && r.Is&^(qualities(r.Element)|Vector) != 0 {
		return r, false
	}
	return r, bits.OnesCount8(uint8(r.Is&sorts)) <= 1 && ^r.Is&(Scalar|Vector) != 0
}

func restrictionNamed(word string) (Restriction, bool) {
	if quality, ok := qualityNames[word]; ok {
		return Restriction{Is: quality}, true
	}
	t, ok := ParseType(word)
	return Restriction{Element: t}, ok && !t.IsVector()
}

// ParseType reads a type written as one word: i32, float, ptr, or 4xfloat for a vector.
func ParseType(word string) (ir.Type, bool) {
	if count, element, ok := strings.Cut(word, "x"); ok && count != "" && count[0] <= '9' {
		lanes, err := strconv.ParseUint(count, 10, 16)
		t, ok := ParseType(element)
		return t.Vector(uint32(lanes)), ok && err == nil && lanes > 0 && !t.IsVector()
	}
	if digits, ok := strings.CutPrefix(word, "i"); ok {
		bits, err := strconv.ParseUint(digits, 10, 23)
		return ir.IntType(uint32(bits)), err == nil && bits > 0
	}
	for kind := ir.Half; kind <= ir.PPCFP128; kind++ {
		if t := ir.FloatType(kind); t.String() == word {
			return t, true
		}
	}
	return ir.Type{}, false
}

// roleRestriction is what a signature alone says of the type in a role: 0 is the result.
// It gives early messages; [ir.Signature.Accepts] has the last word.
func roleRestriction(s ir.Signature, role int) Restriction {
	of := func(result, operands Restriction) Restriction {
		if role == 0 {
			return result
		}
		return operands
	}
	ints, floats, bools := Restriction{Is: Integral}, Restriction{Is: Floating}, Restriction{Element: ir.Bool}
	word, pair := Restriction{Is: Integral | Scalar}, Restriction{Is: Paired | Scalar}
	pointer := Restriction{Is: Pointing | Scalar}
	switch s {
	case ir.Checked:
		return of(pair, word)
	case ir.FirstField:
		return of(word, pair)
	case ir.SecondField:
		return of(Restriction{Element: ir.Bool, Is: Scalar}, pair)
	case ir.Offset:
		return [...]Restriction{pointer, pointer, word, word}[role]
	case ir.AddressOf:
		return of(word, pointer)
	case ir.ReadLane:
		return [...]Restriction{{}, {}, word}[role]
	case ir.WriteLane:
		return [...]Restriction{{}, {}, {}, word}[role]
	case ir.Permute:
		return [...]Restriction{{}, {}, {}, {Element: ir.IntType(32)}}[role]
	case ir.IntUnary, ir.IntBinary, ir.IntTernary, ir.BytesUnary, ir.ThreeWay, ir.IntNarrow, ir.IntWiden, ir.IntReduce:
		return ints
	case ir.FloatUnary, ir.FloatBinary, ir.FloatTernary, ir.FloatNarrow, ir.FloatWiden, ir.FloatReduce:
		return floats
	case ir.IntCompare:
		return of(bools, Restriction{})
	case ir.FloatCompare:
		return of(bools, floats)
	case ir.FloatToInt:
		return of(ints, floats)
	case ir.IntToFloat:
		return of(floats, ints)
	case ir.Scale:
		return [...]Restriction{floats, floats, ints}[role]
	case ir.Choice:
		if role == 1 {
			return bools
		}
	}
	return Restriction{}
}

// Meets reports whether some type suits both restrictions.
func (r Restriction) Meets(other Restriction) bool {
	_, ok := r.meet(other)
	return ok
}
