// Package rules reads the rule language, and holds the built-in rules.
//
// A rule says that two forms are equal, or that one may replace the other. None says what is cheaper.
package rules

import (
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Rule is one line of a rule file.
//
// It claims, for every choice of types, predicates, values that meet the conditions, and carried
// flags, that Right refines Left; and if it is an equivalence, also the reverse. A carried flag
// is then either on every operator that names it or on none.
type Rule struct {
	Name   string
	Family string
	Text   string // what follows the name
	// Step is set if the line declares a step. It then has no sides, and no directions.
	Step        *Step
	Left, Right *pattern.Term
	Equivalence bool
	// Conditions are alternatives: if there are any, the rule applies where all the conditions of one hold.
	Conditions [][]Condition
	OldNSZ     bool // it relies on nsz freeing the sign of a result, as it does up to LLVM 22
	// NeedsDenormals keeps the rule out of functions that may flush denormals to zero.
	NeedsDenormals bool
	// NeedsLittleEndian keeps the rule to modules in which a vector's first lane is its lowest bits.
	NeedsLittleEndian bool
	Scope             pattern.Scope

	File    diag.File
	Offset  int
	Builtin bool
}

// LastOldNSZ is the last LLVM in which nsz frees the sign of a zero result.
const LastOldNSZ = 22

// Errorf describes a fault of the rule, at its name.
func (r *Rule) Errorf(format string, args ...any) *diag.Error {
	return r.File.Errorf(r.Offset, format, args...)
}

// Terms returns the left side, the right side, and the term of each condition but oneuse, whose
// term is a part of the left side.
func (r *Rule) Terms() []*pattern.Term {
	terms := []*pattern.Term{r.Left, r.Right}
	for _, all := range r.Conditions {
		for _, c := range all {
			if c.Kind != OneUse {
				terms = append(terms, c.Term)
			}
		}
	}
	return terms
}

// Needs returns the flags that the rule asks of what it matches.
func (r *Rule) Needs() ir.Flags {
	var flags ir.Flags
	for t := range r.Left.All() {
		flags |= t.Flags
	}
	return flags
}

// A Direction is a rule as it is applied: where From matches, To is built.
type Direction struct {
	*Rule
	From, To *pattern.Term
}

// Reversed reports whether d runs from right to left.
func (d Direction) Reversed() bool { return d.From != d.Left }

// Directions returns left to right, and for an equivalence right to left too, if the right side
// tells all that the left side needs. A right side that is at most a sign on a variable would match
// everything, and is never matched.
func (r *Rule) Directions() []Direction {
	if r.Step != nil {
		return nil
	}
	forward, backward := Direction{r, r.Left, r.Right}, Direction{r, r.Right, r.Left}
	matchesAll := r.Right.IsSign() && r.Right.Args[0].Kind == pattern.Variable
	if r.Equivalence && !matchesAll && backward.obstacle() == nil {
		return []Direction{forward, backward}
	}
	return []Direction{forward}
}
