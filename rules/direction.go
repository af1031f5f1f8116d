package rules

import (
	"fmt"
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
	predicates       [pattern.MaxPredicateVariables + 1]bool
	carried          ir.Flags
}

func (d Direction) obstacle() *obstacle {
	if d.From.Kind != pattern.Operation {
		return &obstacle{d.From, "the left side must be an operation", ""}
	}
	k := known{variables: make([]bool, len(d.Scope.Variables)), types: make([]bool, len(d.Scope.Types))}
	k.predicates[0] = true
	for t := range d.From.All() {
		if t.Predicate.Other != nil || t.Kind == pattern.Operation && t.IsConstant() {
			return &obstacle{t, "a computed constant or predicate cannot be matched", "match a #variable, and test it with if"}
		}
		k.types[t.Type], k.predicates[t.Predicate.Variable] = true, true
		k.carried |= t.Carried
		if isVariable(t) {
			k.variables[t.Variable] = true
		}
	}
	for _, built := range append([]*pattern.Term{d.To}, d.Guards...) {
		for t := range built.All() {
			if found := d.unknownIn(t, &k); found != nil {
				return found
			}
		}
	}
	return nil
}

func (d Direction) unknownIn(t *pattern.Term, k *known) *obstacle {
	if t.Kind == pattern.Operation && derivesType(t.Op) {
		k.types[t.Type] = true
	}
	switch other := t.Predicate.Other; {
	case isVariable(t) && !k.variables[t.Variable]:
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
	case !k.types[t.Type]:
		return &obstacle{t, "the left side does not tell the type of this", ""}
	}
	return nil
}

func isVariable(t *pattern.Term) bool {
	return t.Kind == pattern.Variable || t.Kind == pattern.ConstantVariable
}

// derivesType reports whether op's first operand tells the type of its result, which differs.
func derivesType(op ir.Op) bool {
	_, ok := resultType(op, ir.Type{})
	return ok
}

func resultType(op ir.Op, first ir.Type) (ir.Type, bool) {
	switch op.Info().Signature {
	case ir.IntCompare, ir.FloatCompare:
		return first.WithElement(ir.Bool), true
	case ir.ReadLane, ir.IntReduce, ir.FloatReduce:
		return first.Element(), true
	default:
		return ir.Type{}, false
	}
}
