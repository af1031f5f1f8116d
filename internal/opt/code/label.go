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

// Nodes that are not operations borrow the numbers of operators that are not pure. Besides these,
// there are [ir.Load], for a load that its one user might absorb, and [ir.Phi].
const (
	Constant = ir.Unknown  // its payload is a [ConstantID]
	Input    = ir.Argument // a value that is computed elsewhere
	// The first operand of a Refinement may replace its class, but not the reverse. The second is that
	// class itself, so that two classes with one refinement are not merged.
	Refinement = ir.Alloca
	// A Weakening is a Refinement that only drops flags and regroups. Rules do not look through one:
	// they match an operation whatever further flags it has, and so reach the same forms without.
	Weakening = ir.Unreachable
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
	predicateShift = 16
	accuracyShift  = 20
	typeShift      = 23

	// MaxAccuracy is the greatest Accuracy that a label holds.
	MaxAccuracy Accuracy = 1<<(typeShift-accuracyShift) - 1
	// MaxTypes is the most types that labels can tell apart.
	MaxTypes = 1 << (32 - typeShift)
)

// NewLabel returns the label of a pure operator.
func NewLabel(op ir.Op, t TypeID, predicate ir.Predicate, flags ir.Flags, accuracy Accuracy) Label {
	data := uint32(flags) | uint32(predicate)<<predicateShift | uint32(accuracy)<<accuracyShift | uint32(t)<<typeShift
	return Label{op, data}
}

// Bare returns the label of a pure operator without flags.
func Bare(op ir.Op, t TypeID) Label { return NewLabel(op, t, 0, 0, 0) }

// Flags returns the flags of a pure operator.
func (l Label) Flags() ir.Flags { return ir.Flags(l.Data) }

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

// IsNondeterministic reports whether LLVM leaves part of a pure operator's result to choice: the sign
// of a NaN or of a zero, how it is rounded, or what a poison freezes to.
func (l Label) IsNondeterministic() bool {
	return l.Op.Pure() && (l.Op.Is(ir.Arithmetic|ir.Nondeterministic) || l.Flags().Has(ir.NSZ) && l.Op != ir.FCmp)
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
