package loops

import (
	"math/big"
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
	slices.SortStableFunc(carriers, func(a, b *saturate.Rewrite) int { return len(signedVariables(a.To)) - len(signedVariables(b.To)) })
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

// trialConstants are tried in turn for a rule with conditions.
var trialConstants = []int64{3, 4, 1, 0, -1}

// instances returns functions in which a fold's left side occurs.
func (w writer) instances(fold *saturate.Rewrite) []*node {
	var all []*node
	constants := trialConstants
	if len(fold.Conditions) == 0 {
		constants = constants[:1]
	}
	for _, constant := range constants {
		plain := instance(fold, fold.From, ir.Type{}, constant, nil)
		if plain == nil {
			continue
		}
		all = append(all, plain)
		if len(signedVariables(fold.From)) > 0 {
			all = append(all, instance(fold, fold.From, ir.Type{}, constant, func(sign ir.Op, t ir.Type) *node {
				value, _ := w.neutral(sign, t)
				return value
			}))
		} else if !plain.op.IsSign() { // lifting looks only where a sign can reach
			all = append(all, plain.signed())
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
		value := instance(carrier, carrier.From.Args[0], t, trialConstants[0], constant)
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
	function = instance(fold, fold.From, ir.Type{}, trialConstants[0], func(sign ir.Op, t ir.Type) *node {
		if sign == carrier.From.Op && !slices.Contains(needs, carrier.Name) {
			if value := instance(carrier, carrier.From.Args[0], t, trialConstants[0], fill); value != nil {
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

// An instantiation turns one term into code.
type instantiation struct {
	types      []ir.Type
	predicates pattern.Predicates
	values     map[int]*node
	constant   int64
}

// instance returns a rule's left side, or the part of it under its sign, as code, or nil if no types
// suit. If want is not zero it is the type of the result. The variables that fill gives are those with
// a sign on the left or, under the sign, on the right.
func instance(r *saturate.Rewrite, term *pattern.Term, want ir.Type, constant int64, fill filler) *node {
	in := instantiation{types: make([]ir.Type, len(r.Scope.Types)), values: map[int]*node{}, constant: constant}
	if in.types[term.Type] = want; !chooseTypes(r, in.types) {
		return nil
	}
	for i, variable := range r.Scope.Predicates {
		allowed := slices.DeleteFunc(slices.Clone(ir.Predicates(variable.Op)), func(p ir.Predicate) bool { return !variable.Allowed.Has(p) })
		in.predicates.Set(i+1, allowed[max(0, slices.IndexFunc(allowed, ir.Predicate.Orders))])
	}
	signs := signedVariables(r.From)
	if term != r.From {
		signs = signedVariables(r.To)
	}
	for variable := range r.Scope.Variables {
		if sign, signed := signs[variable]; signed && fill != nil {
			in.values[variable] = fill(sign, in.types[r.Scope.Variables[variable].Type])
		}
	}
	return in.code(term)
}

func (in *instantiation) code(t *pattern.Term) *node {
	typ := in.types[t.Type]
	switch {
	case t.Kind == pattern.Number:
		value, _ := t.Literal.Constant(typ)
		return &node{typ: typ, constant: value.String()}
	case t.Kind == pattern.Operation:
		n := &node{op: t.Op, flags: t.Flags, typ: typ}
		if t.Op == ir.ICmp || t.Op == ir.FCmp {
			n.predicate = in.predicates.Value(&t.Predicate, t.Op)
		}
		for _, arg := range t.Args {
			n.args = append(n.args, in.code(arg))
		}
		return n
	case in.values[t.Variable] != nil:
	case t.Kind == pattern.ConstantVariable:
		in.values[t.Variable] = constantOf(typ, in.constant)
	default:
		in.values[t.Variable] = &node{op: ir.Argument, typ: typ}
	}
	return in.values[t.Variable]
}

func constantOf(t ir.Type, value int64) *node {
	constant := ir.Splat(t, big.NewInt(value))
	if t.IsFloat() {
		constant, _ = ir.FloatConstant(t, float64(value))
	}
	return &node{typ: t, constant: constant.String()}
}
