package ir

import "fmt"

// A Kind is what one lane of a type holds.
type Kind uint8

// The kinds.
const (
	Void   Kind = iota
	Opaque      // aggregates, tokens, labels and whatever else eqsat does not compute with
	Pair        // { iN, i1 }, which the overflow intrinsics give; it has N+1 bits
	Pointer
	Int
	Half
	BFloat
	Float
	Double
	X86FP80
	FP128
	PPCFP128
	Float8 // not one of LLVM's: an IEEE format with 4 exponent bits, small enough to try every value
)

// A Type is a scalar or a vector. Within one function, equal types compare equal.
type Type struct {
	Kind     Kind
	Scalable bool
	Bits     uint32 // of one lane; for Opaque and Pointer, the number of its spelling in the function
	Lanes    uint32 // 0 for a scalar
}

// Bool is i1.
var Bool = IntType(1)

var floatFormats = [...]struct {
	name string
	bits uint32
}{
	Half: {"half", 16}, BFloat: {"bfloat", 16}, Float: {"float", 32}, Double: {"double", 64},
	X86FP80: {"x86_fp80", 80}, FP128: {"fp128", 128}, PPCFP128: {"ppc_fp128", 128}, Float8: {"float8", 8},
}

// IntType returns the scalar integer type of a width.
func IntType(bits uint32) Type { return Type{Kind: Int, Bits: bits} }

// PairOf returns the type that an overflow intrinsic gives for a scalar integer type.
func PairOf(t Type) Type { return Type{Kind: Pair, Bits: t.Bits + 1} }

// Field returns the type of a pair's first field.
func (t Type) Field() Type { return IntType(t.Bits - 1) }

// FloatType returns the scalar type of a float kind.
func FloatType(kind Kind) Type { return Type{Kind: kind, Bits: floatFormats[kind].bits} }

// IsInt reports whether t's lanes are integers.
func (t Type) IsInt() bool { return t.Kind == Int }

// IsFloat reports whether t's lanes are floats.
func (t Type) IsFloat() bool { return t.Kind >= Half }

// IsNumber reports whether t's lanes are integers or floats.
func (t Type) IsNumber() bool { return t.Kind >= Int }

// IsVector reports whether t is a vector.
func (t Type) IsVector() bool { return t.Lanes != 0 }

// Element returns the type of one lane.
func (t Type) Element() Type { return Type{Kind: t.Kind, Bits: t.Bits} }

// WithElement returns the type with t's count of lanes and other's kind of lane.
func (t Type) WithElement(other Type) Type {
	t.Kind, t.Bits = other.Kind, other.Bits
	return t
}

// Vector returns a vector of t's kind of lane.
func (t Type) Vector(lanes uint32) Type { return Type{Kind: t.Kind, Bits: t.Bits, Lanes: lanes} }

// TotalBits is the size of a number type; of a scalable one, its least size.
func (t Type) TotalBits() uint64 { return uint64(t.Bits) * uint64(max(t.Lanes, 1)) }

// String spells a number type or a pair as LLVM does. For the others, see [Function.TypeText].
func (t Type) String() string {
	switch {
	case t.IsVector():
		return vectorText(t, t.Element().String())
	case t.IsInt():
		return fmt.Sprintf("i%d", t.Bits)
	case t.Kind == Pair:
		return fmt.Sprintf("{ %v, i1 }", t.Field())
	case t.IsFloat():
		return floatFormats[t.Kind].name
	default:
		return [...]string{Void: "void", Opaque: "opaque", Pointer: "ptr"}[t.Kind]
	}
}

func vectorText(t Type, element string) string {
	if t.Scalable {
		return fmt.Sprintf("<vscale x %d x %s>", t.Lanes, element)
	}
	return fmt.Sprintf("<%d x %s>", t.Lanes, element)
}
