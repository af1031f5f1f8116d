// Package pattern holds what rules, targets and lifting share: the syntax of patterns, and the
// encoding of LLVM's operators, types, flags and constants as the nodes of an e-graph.
package pattern

import (
	"iter"

	"github.com/eqsat-go/eqsat/ir"
)

// A Kind says what a term is.
type Kind uint8

// The kinds of term.
const (
	Operation        Kind = iota // (add x y)
	Variable                     // x: any value
	ConstantVariable             // #k: any constant
	Number                       // -1, 2.0, signbit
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
