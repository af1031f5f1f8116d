package instance

import (
	"iter"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// maxTries bounds a search for types, for a scope with many free ones.
const maxTries = 1 << 18

// Typings yields each way to complete some types, one for each type variable of a scope and zero
// where it is open, so that LLVM accepts the terms. An open type that does not follow from the others
// is each of its candidates in turn. The caller may keep what is yielded.
func Typings(
	scope *pattern.Scope, terms []*pattern.Term, given []ir.Type, candidates func(variable int) []ir.Type,
) iter.Seq[[]ir.Type] {
	return func(yield func([]ir.Type) bool) {
		tries := 0
		var search func(types []ir.Type) bool
		search = func(types []ir.Type) bool {
			tries++
			scope.Derive(types)
			if !isAllowed(scope, types) || !Suit(types, terms...) {
				return tries < maxTries
			}
			open := nextOpen(scope, types)
			if open < 0 {
				return yield(types)
			}
			for _, t := range candidates(open) {
				next := slices.Clone(types)
				next[open] = t
				if !search(next) {
					return false
				}
			}
			return true
		}
		search(slices.Clone(given))
	}
}

// nextOpen returns a type variable that is still zero, or -1. It leaves pairs to the last, since
// they follow from what they are made of.
func nextOpen(scope *pattern.Scope, types []ir.Type) int {
	for i, t := range types {
		if t == (ir.Type{}) && scope.Types[i].Is&pattern.Paired == 0 {
			return i
		}
	}
	return slices.Index(types, ir.Type{})
}

// Plainest returns the first of [Typings] among the types that are most like a given one, or nil.
func Plainest(scope *pattern.Scope, terms []*pattern.Term, given []ir.Type, like ir.Type) []ir.Type {
	for types := range Typings(scope, terms, given, func(v int) []ir.Type { return resembling(like, scope.Types[v]) }) {
		return types
	}
	return nil
}

func resembling(like ir.Type, r pattern.Restriction) []ir.Type {
	elements := []ir.Type{
		like.Element(), ir.IntType(like.Bits), ir.IntType(32), ir.IntType(64), ir.FloatType(ir.Float),
		ir.FloatType(ir.Double), ir.IntType(8), ir.Bool, ir.IntType(16), {Kind: ir.Pointer},
	}
	switch {
	case r.Element != ir.Type{}:
		elements = []ir.Type{r.Element}
	case like.Element() == ir.Bool || !like.IsNumber():
		elements = elements[2:]
	}
	var all []ir.Type
	for _, lanes := range []uint32{like.Lanes, 0, 4} {
		for _, element := range elements {
			all = append(all, element.Vector(lanes))
		}
	}
	return all
}

func isAllowed(scope *pattern.Scope, types []ir.Type) bool {
	for i, t := range types {
		if t != (ir.Type{}) && !scope.Types[i].Allows(t) {
			return false
		}
	}
	return scope.Accepts(types)
}

// Suit reports whether the types that are not zero can hold the constants of some terms, and have the
// flags that they ask of a select. A scope checks the rest.
func Suit(types []ir.Type, terms ...*pattern.Term) bool {
	for _, term := range terms {
		for t := range term.All() {
			if own := types[t.Type]; own != (ir.Type{}) && !suits(own, t) {
				return false
			}
		}
	}
	return true
}

func suits(own ir.Type, t *pattern.Term) bool {
	switch t.Kind {
	case pattern.ConstantVariable:
		return own.IsNumber()
	case pattern.Number:
		_, fits := t.Literal.Constant(own)
		return fits
	default:
		return t.Op != ir.Select || t.Flags == 0 || own.IsFloat()
	}
}
