package egraph

import (
	"math"
	"slices"
)

// A Term is a tree of operators. One that holds variables, or nodes that match
// any payload, is a pattern. Build terms with [Node], [Any] and [Var], or read
// them with [Symbols.Parse].
type Term struct {
	Op       Op
	Data     uint32
	Operands []Term

	form     form
	zero     bool // marks Node(0, 0), which would otherwise look like a term that was left out
	variable int32
	mask     uint32 // of a pattern for any payload: the bits that must be as in Data
	name     name
}

type form uint8

const (
	exactNode form = iota
	anyPayload
	variable
)

// Node returns the term with the given operator, payload and operands.
func Node(op Op, data uint32, operands ...Term) Term {
	return Term{Op: op, Data: data, Operands: operands, zero: op == 0 && data == 0 && len(operands) == 0}
}

// Any returns a pattern that matches the operator with any payload.
func Any(op Op, operands ...Term) Term {
	return Term{Op: op, Operands: operands, form: anyPayload}
}

// Masked is like [Any], but matches only the payloads that equal data in the bits of mask.
func Masked(op Op, data, mask uint32, operands ...Term) Term {
	return Term{Op: op, Data: data & mask, Operands: operands, form: anyPayload, mask: mask}
}

// Var returns pattern variable i, which matches any class, and the same class
// wherever it appears in a rule. Number a rule's variables densely from zero.
func Var(i int) Term { return Term{form: variable, variable: int32(i)} }

// Variable returns the number of t, if t is a variable.
func (t Term) Variable() (int, bool) { return int(t.variable), t.form == variable }

// Equal reports whether two terms are the same tree. Variables are compared by number.
func (t Term) Equal(u Term) bool {
	return t.form == u.form && t.variable == u.variable && t.Op == u.Op && t.Data == u.Data && t.mask == u.mask &&
		slices.EqualFunc(t.Operands, u.Operands, Term.Equal)
}

// missing reports whether t is the zero value, and no term that somebody made.
func (t *Term) missing() bool { return !t.zero && t.Equal(Term{}) }

// exact reports whether the variables of t determine the class that it matches.
func (t *Term) exact() bool {
	for i := range t.Operands {
		if !t.Operands[i].exact() {
			return false
		}
	}
	return t.form != anyPayload
}

// narrow reports whether no node of t is wide.
func (t *Term) narrow() bool {
	for i := range t.Operands {
		if !t.Operands[i].narrow() {
			return false
		}
	}
	return len(t.Operands) <= inline
}

// height returns the most operators on a way down t.
func (t *Term) height() int {
	if t.form == variable {
		return 0
	}
	below := 0
	for i := range t.Operands {
		below = max(below, t.Operands[i].height())
	}
	return below + 1
}

// payloadMask returns the bits of a payload that t tests.
func (t *Term) payloadMask() uint32 {
	if t.form == exactNode {
		return math.MaxUint32
	}
	return t.mask
}

func (t *Term) head() head {
	if t.form == variable {
		return everyClass
	}
	return headOf(t.Op, len(t.Operands))
}
