// Package code holds pure LLVM code in the two forms that rewriting needs: a [Program] is one way
// to compute some values, placed in blocks, and a [Graph] is an e-graph of many.
//
// Two nodes of a Graph are one only if they agree in operator, type, predicate, flags and accuracy,
// and two classes are merged only if either may replace the other.
package code

import (
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// Leaves borrow the numbers of operators that are not pure. Besides these two, there are
// [ir.Load], for a load that its one user might absorb, and [ir.Phi].
const (
	Constant = ir.Unknown  // its payload is a [ConstantID]
	Input    = ir.Argument // a value that is computed elsewhere
)

// A Label is all of a node but its operands: an operator, and the payload of its e-node.
// For a pure operator, the payload packs the flags, predicate, accuracy and type.
type Label struct {
	Op   ir.Op
	Data uint32
}

// An Accuracy numbers a function's distinct !fpmath nodes from 1; 0 is full accuracy.
type Accuracy uint8

const (
	predicateShift = 15
	accuracyShift  = 19
	typeShift      = 22

	// MaxAccuracy is the greatest Accuracy that a label holds.
	MaxAccuracy Accuracy = 1<<(typeShift-accuracyShift) - 1
	// MaxTypes is the most types that labels can tell apart.
	MaxTypes = 1 << (32 - typeShift)
)

// NewLabel returns the label of a pure operator.
func NewLabel(op ir.Op, t TypeID, predicate ir.Predicate, flags ir.Flags, accuracy Accuracy) Label {
	return Label{op, uint32(flags) | uint32(predicate)<<predicateShift | uint32(accuracy)<<accuracyShift | uint32(t)<<typeShift}
}

// Flags returns the flags of a pure operator.
func (l Label) Flags() ir.Flags { return ir.Flags(l.Data & (1<<predicateShift - 1)) }

// Predicate returns the predicate of a comparison.
func (l Label) Predicate() ir.Predicate {
	return ir.Predicate(l.Data & (1<<accuracyShift - 1) >> predicateShift)
}

// Accuracy returns the accuracy of a pure operator.
func (l Label) Accuracy() Accuracy { return Accuracy(l.Data>>accuracyShift) & MaxAccuracy }

// Type returns the result type of a pure operator.
func (l Label) Type() TypeID { return TypeID(l.Data >> typeShift) }

// WithFlags returns l with other flags.
func (l Label) WithFlags(flags ir.Flags) Label {
	return Label{l.Op, l.Data ^ uint32(l.Flags()^flags)}
}

// IsBareSign reports whether l is a not, neg or fneg without flags, which undoes itself exactly.
func (l Label) IsBareSign() bool { return l.Op.IsSign() && l.Flags() == 0 }

// IsOpen reports whether LLVM leaves part of a pure operator's result open: the sign of a NaN or
// of a zero, or how it is rounded. All users of such a value must derive from one computation of it.
func (l Label) IsOpen() bool {
	return l.Op.Is(ir.Arithmetic) || l.Flags().Has(ir.NSZ) && l.Op != ir.FCmp && l.Op.Pure()
}

// String spells a pure operator as patterns do, such as fcmp.olt.nnan.
func (l Label) String() string {
	parts := []string{l.Op.String()}
	if l.Op == ir.ICmp || l.Op == ir.FCmp {
		parts = append(parts, l.Predicate().Name(l.Op))
	}
	if l.Op.Pure() {
		parts = append(parts, l.Op.FlagNames(l.Flags())...)
	}
	return strings.Join(parts, ".")
}

// A Sign is one of the three operators that undo themselves, numbered for use as an index.
type Sign uint8

// The signs.
const (
	Not Sign = iota
	Neg
	FNeg
	NumSigns
)

var signOps = [NumSigns]ir.Op{ir.Not, ir.Neg, ir.FNeg}

// Op returns the sign's operator.
func (s Sign) Op() ir.Op { return signOps[s] }

// SignOf returns the sign that op is, given that it is one.
func SignOf(op ir.Op) Sign {
	switch op {
	case ir.Not:
		return Not
	case ir.Neg:
		return Neg
	default:
		return FNeg
	}
}

// Signs is a set of signs.
type Signs uint8

// Set returns the set that holds only s.
func (s Sign) Set() Signs { return 1 << s }

// Has reports whether s is in the set.
func (set Signs) Has(s Sign) bool { return set&s.Set() != 0 }
