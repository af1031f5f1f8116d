package ir

import (
	"slices"
	"strings"
)

// Flags are the promises and permissions that an instruction carries.
type Flags uint16

// The flags, in the order that LLVM prints them.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	MinPoison  // llvm.abs with its second operand true
	ZeroPoison // llvm.cttz with its second operand true
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn

	// Approximate lets arithmetic give a result other than the correctly rounded one.
	Approximate = Reassoc | ARcp | AFn
	// FastMath is what LLVM spells "fast".
	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// Poisoning are the flags whose only effect is to make some results poison.
	Poisoning = NUW | NSW | Exact | Disjoint | NNeg | SameSign | MinPoison | ZeroPoison | NNaN | NInf

	// operandFlags are written as a last operand of type i1, not as words.
	operandFlags = MinPoison | ZeroPoison
)

var flagNames = []string{
	"nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "minpoison", "zeropoison",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
}

// FlagNamed returns the flags that a word stands for, or 0.
func FlagNamed(word string) Flags {
	if word == "fast" {
		return FastMath
	}
	if i := slices.Index(flagNames, word); i >= 0 {
		return 1 << i
	}
	return 0
}

// Has reports whether f includes all of other.
func (f Flags) Has(other Flags) bool { return f&other == other }

// Names returns the word for each flag, with "fast" for all the fast-math ones together.
func (f Flags) Names() []string {
	if f.Has(FastMath) {
		return append((f &^ FastMath).Names(), "fast")
	}
	var names []string
	for i, name := range flagNames {
		if f&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (f Flags) String() string { return strings.Join(f.Names(), " ") }
