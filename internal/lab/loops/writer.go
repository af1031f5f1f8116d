package loops

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A writer makes functions out of patterns.
//
// A recursive combiner takes any value that is neutral to negate for a sign, so a fold that absorbs a
// sign may fire for ever on such a value. The writer puts one under each sign that a fold looks for.
type writer struct {
	carriers []*saturate.Rewrite // the folds that take a sign into an operation; those that need no more first
}

func newWriter(folds []*saturate.Rewrite) writer {
	carriers := slices.DeleteFunc(slices.Clone(folds), func(r *saturate.Rewrite) bool {
		return !isBareSign(r.From) || r.From.Args[0].Kind != pattern.Operation || r.From.Args[0].IsSign()
	})
	slices.SortStableFunc(carriers, func(a, b *saturate.Rewrite) int {
		return len(signedVariables(a.To)) - len(signedVariables(b.To))
	})
	return writer{carriers}
}

func isBareSign(t *pattern.Term) bool { return t.IsSign() && t.Flags == 0 }

// signedVariables returns the sign that a term puts on each variable that has one.
func signedVariables(term *pattern.Term) map[int]ir.Op {
	signs := map[int]ir.Op{}
	for t := range term.All() {
		if isBareSign(t) && t.Args[0].Kind == pattern.Variable {
			signs[t.Args[0].Variable] = t.Op
		}
	}
	return signs
}

// A filler returns a value to put under a sign, or nil for a parameter.
type filler func(sign ir.Op, t ir.Type) *node

// instances returns functions in which a fold's left side occurs.
func (w writer) instances(fold *saturate.Rewrite) []*node {
	neutral := func(sign ir.Op, t ir.Type) *node {
		value, _ := w.neutral(sign, t)
		return value
	}
	var all []*node
	for _, constants := range suitableConstants(fold) {
		all = append(all, instantiate(fold, fold.From, ir.Type{}, constants, nil))
		if len(signedVariables(fold.From)) > 0 {
			all = append(all, instantiate(fold, fold.From, ir.Type{}, constants, neutral))
		}
	}
	return all
}

// neutral returns an operation on parameters that one rule can negate at no cost, and that rule.
func (w writer) neutral(sign ir.Op, t ir.Type) (*node, *saturate.Rewrite) {
	constant := func(_ ir.Op, t ir.Type) *node { return constantOf(t, trialConstants[0]) }
	for _, carrier := range w.carriers {
		if carrier.From.Op != sign || !carrier.Equivalence || len(carrier.Conditions) > 0 {
			continue
		}
		value := instantiate(carrier, carrier.From.Args[0], t, nil, constant)
		if value != nil && value.args[0].typ.Lanes == t.Lanes && slices.ContainsFunc(value.args, isParameter) {
			return value, carrier
		}
	}
	return nil, nil
}

func isParameter(n *node) bool { return n.op == ir.Argument }

// through returns a function in which a fold's signs must pass through a carrier to values that are
// neutral to negate, and the rules for all that. It returns nil if the carrier suits none of them.
func (w writer) through(fold, carrier *saturate.Rewrite) (function *node, needs []string) {
	fill := func(sign ir.Op, t ir.Type) *node {
		value, rule := w.neutral(sign, t)
		if value != nil {
			needs = append(needs, rule.Name)
		}
		return value
	}
	function = instantiate(fold, fold.From, ir.Type{}, nil, func(sign ir.Op, t ir.Type) *node {
		if sign == carrier.From.Op && !slices.Contains(needs, carrier.Name) {
			if value := instantiate(carrier, carrier.From.Args[0], t, nil, fill); value != nil {
				needs = append(needs, carrier.Name)
				return value
			}
		}
		return fill(sign, t)
	})
	if !slices.Contains(needs, carrier.Name) {
		return nil, nil
	}
	return function, needs
}
