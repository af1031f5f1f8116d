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
	ZeroPoison // llvm.cttz or llvm.ctlz with its second operand true
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	InBounds // always together with NUSW, which it implies

	// NUSW is what getelementptr calls NSW.
	NUSW = NSW
	// Approximate lets arithmetic give a result other than the correctly rounded one.
	Approximate = Reassoc | ARcp | AFn
	// FastMath is what LLVM spells "fast".
	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// Poisoning are the flags whose only effect is to make some results poison.
	Poisoning = NUW | NSW | Exact | Disjoint | NNeg | SameSign | MinPoison | ZeroPoison | NNaN | NInf | InBounds

	// operandFlags are written as a last operand of type i1, not as words.
	operandFlags = MinPoison | ZeroPoison
)

var flagNames = []string{
	"nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "minpoison", "zeropoison",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "inbounds",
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

// FlagNamed returns the flags of op that a word stands for, or 0.
func (op Op) FlagNamed(word string) Flags {
	flags := FlagNamed(word)
	if op == GetElementPtr {
		flags = addressFlag(word)
	}
	if !op.Info().Flags.Has(flags) {
		return 0
	}
	return flags
}

func addressFlag(word string) Flags {
	switch word {
	case "inbounds":
		return InBounds | NUSW
	case "nusw":
		return NUSW
	case "nuw":
		return NUW
	default:
		return 0
	}
}

// FlagNames returns the words for some flags of op, as LLVM prints them.
func (op Op) FlagNames(flags Flags) []string {
	if op != GetElementPtr {
		return flags.Names()
	}
	var names []string
	if flags.Has(InBounds) {
		names = append(names, "inbounds")
	} else if flags.Has(NUSW) {
		names = append(names, "nusw")
	}
	return append(names, (flags & NUW).Names()...)
}

// flagsSince returns the first LLVM in which op may carry all its flags.
func flagsSince(op Op) int {
	switch op {
	case Or, ZExt:
		return 18
	case Trunc, UIToFP, GetElementPtr:
		return 19
	case ICmp, FPExt, FPTrunc:
		return 20
	default:
		return 0
	}
}

// oldFlags returns those of op's flags that an LLVM before flagsSince(op) reads.
func oldFlags(op Op, flags Flags) Flags {
	if op == GetElementPtr && flags.Has(InBounds) {
		return InBounds | NUSW
	}
	return 0
}

func (f Flags) String() string { return strings.Join(f.Names(), " ") }
