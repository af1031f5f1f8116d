// Package pattern holds what rules, targets and lifting share: the syntax of patterns, and the
// encoding of LLVM's operators, types, flags and constants as the nodes of an e-graph.
package pattern

import (
	"iter"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A Kind says what a term is.
type Kind uint8

// The kinds of term.
const (
	Operation        Kind = iota // (add x y)
	Variable                     // x: any value
	ConstantVariable             // #k: any constant
	Number                       // -1, 2.0, signbit, poison
)

// A Term is a pattern. Its variables and types are numbered in the [Scope] that it was read in.
type Term struct {
	Kind   Kind
	Type   int // the type variable
	Offset int // in the file

	Op        ir.Op
	Predicate Predicate
	Flags     ir.Flags // needed where the term is matched, set where it is built
	Carried   ir.Flags // optional where the term is matched, passed on where it is built
	Args      []*Term

	Variable int
	Form     string // in a target, the operand form or set of constants that the variable must be
	Literal  Literal
}

// All yields t and its subterms in preorder.
func (t *Term) All() iter.Seq[*Term] {
	return func(yield func(*Term) bool) { t.walk(yield) }
}

func (t *Term) walk(yield func(*Term) bool) bool {
	if !yield(t) {
		return false
	}
	for _, arg := range t.Args {
		if !arg.walk(yield) {
			return false
		}
	}
	return true
}

// Equal reports whether two terms of one scope are written alike, their types aside.
func (t *Term) Equal(other *Term) bool {
	return t.Kind == other.Kind && t.Op == other.Op && t.Predicate == other.Predicate &&
		t.Flags == other.Flags && t.Carried == other.Carried && t.Variable == other.Variable &&
		t.Literal == other.Literal && slices.EqualFunc(t.Args, other.Args, (*Term).Equal)
}

// FlagsGiven returns the flags that an operation stands for, given the optional ones that are carried.
func (t *Term) FlagsGiven(carried ir.Flags) ir.Flags {
	flags := t.Flags | t.Carried&carried
	if flags.Has(ir.InBounds) {
		flags |= ir.NUSW
	}
	return flags
}

// IsVariable reports whether t is a variable or a constant variable.
func (t *Term) IsVariable() bool { return t.Kind == Variable || t.Kind == ConstantVariable }

// Address returns the operand or the result of t that is an integer as wide as t's first operand,
// a pointer. It returns nil unless t is a getelementptr or a ptrtoint.
func (t *Term) Address() *Term {
	switch t.Op {
	case ir.GetElementPtr:
		return t.Args[1]
	case ir.PtrToInt:
		return t
	default:
		return nil
	}
}

// IsSign reports whether t is a not, a neg or an fneg.
func (t *Term) IsSign() bool { return t.Kind == Operation && t.Op.IsSign() }

// IsConstant reports whether t is computed from constants alone.
func (t *Term) IsConstant() bool {
	for sub := range t.All() {
		if sub.Kind == Variable || sub.Kind == Operation && !sub.Op.Pure() {
			return false
		}
	}
	return true
}
