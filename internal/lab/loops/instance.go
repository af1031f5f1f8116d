package loops

import (
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// trialConstants are the values that a constant variable may get. The first is the usual one.
var trialConstants = []int64{3, 4, 1, 0, -1, -3, -4, 2, 8, 31, 255, 65535}

const (
	maxCombinations = 2000 // of constants that are tried for one rule
	maxSuitable     = 4    // of those that are kept for a rule with conditions, or of a user's
)

// suitableConstants returns some choices of constants, by variable, that meet a rule's conditions on them.
func suitableConstants(r *saturate.Rewrite) (suitable []map[int]int64) {
	wanted := maxSuitable
	if r.Builtin && r.Conditions == nil {
		wanted = 1
	}
	for combination := 0; combination < maxCombinations && len(suitable) < wanted; combination++ {
		constants, rest := map[int]int64{}, combination
		for i, v := range r.Scope.Variables {
			if v.Name[0] == '#' {
				constants[i], rest = trialConstants[rest%len(trialConstants)], rest/len(trialConstants)
			}
		}
		in := newInstantiation(r, r.From, ir.Type{}, constants)
		if rest > 0 || in == nil {
			break
		}
		if r.Conditions == nil || slices.ContainsFunc(r.Conditions, in.mayHold) {
			suitable = append(suitable, constants)
		}
	}
	return suitable
}

// An instantiation turns the terms of a rule into code.
type instantiation struct {
	rule       *saturate.Rewrite
	types      []ir.Type
	predicates pattern.Predicates
	values     map[int]*node
	constants  map[int]int64 // by variable; the others get the usual one
}

// newInstantiation gives one term a type, unless that is zero, and the rest the plainest that suit.
// It returns nil if none do.
func newInstantiation(r *saturate.Rewrite, term *pattern.Term, want ir.Type, constants map[int]int64) *instantiation {
	given := make([]ir.Type, len(r.Scope.Types))
	given[term.Type] = want
	types := instance.Plainest(&r.Scope, r.Terms(), given, ir.IntType(32))
	if types == nil {
		return nil
	}
	in := &instantiation{rule: r, types: types, values: map[int]*node{}, constants: constants}
	for i, variable := range r.Scope.Predicates {
		isBarred := func(p ir.Predicate) bool { return !variable.Allowed.Has(p) }
		allowed := slices.DeleteFunc(slices.Clone(ir.Predicates(variable.Op)), isBarred)
		in.predicates.Set(i+1, allowed[max(0, slices.IndexFunc(allowed, ir.Predicate.Orders))])
	}
	return in
}

// instantiate returns a rule's left side, or the part of it under its sign, as code, or nil if no types
// suit. If want is not zero it is the type of the result. The variables that fill gives are those with
// a sign on the left or, under the sign, on the right.
func instantiate(r *saturate.Rewrite, term *pattern.Term, want ir.Type, constants map[int]int64, fill filler) *node {
	in := newInstantiation(r, term, want, constants)
	if in == nil {
		return nil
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

// mayHold reports whether all the conditions on constants alone are true.
func (in *instantiation) mayHold(conditions []rules.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c rules.Condition) bool {
		if !c.IsConstant() {
			return false
		}
		value, isConstant := in.code(c.Term).value()
		return !isConstant || !value.IsSplat() || value.Lanes[0].Bits.Sign() == 0
	})
}

func (in *instantiation) code(t *pattern.Term) *node {
	typ := in.types[t.Type]
	switch {
	case t.Kind == pattern.Number:
		value, _ := t.Literal.Constant(typ)
		return &node{typ: typ, constant: &value}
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
		value, isChosen := in.constants[t.Variable]
		if !isChosen {
			value = trialConstants[0]
		}
		in.values[t.Variable] = constantOf(typ, value)
	default:
		in.values[t.Variable] = &node{op: ir.Argument, typ: typ, noUndef: in.rule.NeedsFacts()}
	}
	return in.values[t.Variable]
}

func constantOf(t ir.Type, value int64) *node {
	constant := ir.Splat(t, big.NewInt(value))
	if t.IsFloat() {
		constant, _ = ir.FloatConstant(t, float64(value))
	}
	return &node{typ: t, constant: &constant}
}
