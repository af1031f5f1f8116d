package pattern

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/eqsat-go/eqsat/ir"
)

// Mirrors reports whether renaming variables, and commuting operands, turns each of two terms into the
// other. A rule between such terms is its own reverse.
func (s *Scope) Mirrors(a, b *Term) bool {
	const maxVariables = 4 // every order of them is tried
	if a.Op != b.Op || len(s.Variables) > maxVariables {
		return false
	}
	for _, names := range combin.Permutations(len(s.Variables), len(s.Variables)) {
		for _, swaps := range []bool{false, true} {
			r := renaming{s, names, swaps}
			if r.turns(a, b) && r.turns(b, a) {
				return true
			}
		}
	}
	return false
}

// A renaming permutes variables, and may swap the predicate variables.
type renaming struct {
	scope *Scope
	names []int
	swaps bool
}

func (r renaming) turns(from, to *Term) bool {
	renamed := *from
	renamed.Args = to.Args
	if from.IsVariable() {
		renamed.Variable = r.names[from.Variable]
	}
	if variable := from.Predicate.Variable; variable != 0 && r.swaps {
		renamed.Predicate.Swapped = !from.Predicate.Swapped
		if r.scope.Predicates[variable-1].Allowed != everyPredicate(from.Op) {
			return false
		}
	}
	if !renamed.Equal(to) || from.Type != to.Type {
		return false
	}
	if slices.EqualFunc(from.Args, to.Args, r.turns) {
		return true
	}
	return from.Op.Is(ir.Commutative) && r.turns(from.Args[0], to.Args[1]) && r.turns(from.Args[1], to.Args[0]) &&
		slices.EqualFunc(from.Args[2:], to.Args[2:], r.turns)
}
