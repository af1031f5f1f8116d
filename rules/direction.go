package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// An obstacle is why a rule cannot be applied in some direction.
type obstacle struct {
	term          *pattern.Term
	message, help string
}

// known is what matching one side tells.
type known struct {
	variables, types []bool
	pointers         []bool // by type variable: the data layout is known to suit getelementptr and ptrtoint
	predicates       [pattern.MaxPredicateVariables + 1]bool
	carried          ir.Flags
}

func (d Direction) obstacle() *obstacle {
	if d.From.Kind != pattern.Operation {
		return &obstacle{d.From, "the left side must be an operation", ""}
	}
	k := known{
		variables: make([]bool, len(d.Scope.Variables)),
		types:     make([]bool, len(d.Scope.Types)),
		pointers:  make([]bool, len(d.Scope.Types)),
	}
	k.predicates[0] = true
	for t := range d.From.All() {
		if t.Predicate.Other != nil || t.Kind == pattern.Operation && t.IsConstant() {
			return &obstacle{t, "a computed constant or predicate cannot be matched", "match a #variable, and test it"}
		}
		k.types[t.Type], k.predicates[t.Predicate.Variable] = true, true
		k.carried |= t.Carried
		if t.IsVariable() {
			k.variables[t.Variable] = true
		}
		if t.Address() != nil {
			k.pointers[t.Args[0].Type] = true
		}
	}
	d.Scope.MarkDerivable(k.types)
	built := slices.Collect(d.To.All())
	for _, condition := range d.Terms()[2:] {
		built = slices.AppendSeq(built, condition.All())
	}
	for _, t := range built {
		if found := d.unknownIn(t, &k); found != nil {
			return found
		}
	}
	for _, t := range built {
		if !k.types[t.Type] {
			return &obstacle{t, "the left side does not tell the type of this", "name one, as in a:T and (trunc:T b)"}
		}
	}
	return nil
}

func (d Direction) unknownIn(t *pattern.Term, k *known) *obstacle {
	switch other := t.Predicate.Other; {
	case t.IsVariable() && !k.variables[t.Variable]:
		var bound []string
		for i, v := range d.Scope.Variables {
			if k.variables[i] {
				bound = append(bound, v.Name)
			}
		}
		return &obstacle{
			t, fmt.Sprintf("%s appears only on the right side of %s", d.Scope.Variables[t.Variable].Name, d.Name),
			"use a variable from the left side: " + strings.Join(bound, " or "),
		}
	case !k.predicates[t.Predicate.Variable] || other != nil && !k.predicates[other.Variable]:
		return &obstacle{t, "this predicate variable is not on the left side", ""}
	case t.Carried&^k.carried != 0:
		return &obstacle{t, "nothing on the left side passes on " + (t.Carried &^ k.carried).String(), ""}
	case t.Address() != nil && !k.pointers[t.Args[0].Type]:
		return &obstacle{
			t, "the left side does not tell how wide this pointer is", "match a getelementptr or ptrtoint of it",
		}
	}
	return nil
}
