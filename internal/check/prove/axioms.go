package prove

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/axiom"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// appealToAxioms lets a rule that is not proved pass, if the flags that it asks for allow it.
func (r *Result) appealToAxioms(all []*trial) {
	if r.Verdict == Proved || r.Verdict == NeverApplies || len(all) == 0 || r.Rule.Needs()&(ir.Reassoc|ir.ARcp) == 0 {
		return
	}
	used, allowed := axiomsAllow(all, leniency{})
	switch {
	case allowed && !r.Rule.Equivalence && objection(r.Rule) == "":
		r.Verdict, r.Reason, r.Counterexample, r.Checks = ByAxioms, "", nil, nil
		r.Axioms = axiom.Statements(used)
		for _, t := range all {
			if t.programs[0].count(isFloat8) == 0 {
				r.Checks = append(r.Checks, Check{t.label, Axiomatic})
			}
		}
	case r.Verdict != Refuted:
	case allowed:
		r.Counterexample.Remedy = "reassoc and arcp allow a rewrite one way at a time: write a rule with => for each"
	default:
		r.Counterexample.Remedy = cmp.Or(whatIsMissing(all), r.Counterexample.Remedy)
	}
}

// A leniency is a requirement that is added to a rule on trial. If the rule then passes, its author
// is told to add it.
type leniency struct {
	extra   ir.Flags // on each operation on the left
	noUndef bool
}

// whatIsMissing says what would let the axioms allow a rule, if it can.
func whatIsMissing(all []*trial) string {
	if _, allowed := axiomsAllow(all, leniency{noUndef: true}); allowed {
		return "the axioms allow this unless a variable that the right side repeats is undef; add: if (notundef NAME)"
	}
	for _, extra := range []ir.Flags{ir.Reassoc, ir.ARcp, ir.Reassoc | ir.NSZ, ir.Reassoc | ir.NSZ | ir.ARcp} {
		if _, allowed := axiomsAllow(all, leniency{extra: extra}); allowed {
			return "the axioms allow this if each operation on the left has " + extra.String()
		}
	}
	return ""
}

// axiomsAllow asks about the left-to-right direction in every trial and setting. It returns the flags
// whose axioms that takes.
func axiomsAllow(all []*trial, lenient leniency) (used ir.Flags, ok bool) {
	for _, t := range all {
		p := t.programs[0]
		if p.mayRoundTwoWays() {
			return 0, false
		}
		for _, assumed := range p.types.alternatives(p.rule) {
			for _, set := range withPermissions(p, t.settings) {
				flags, ok := appeal{p, lenient, set, assumed}.decide()
				if !ok {
					return 0, false
				}
				used |= flags
			}
		}
	}
	return used, used != 0
}

// mayRoundTwoWays reports whether a rule matches twice some arithmetic that the axioms may rewrite, beside
// an operation that they may not. Package axiom takes each use apart, but all users must see one value.
func (p *program) mayRoundTwoWays() bool {
	const licences = ir.Reassoc | ir.ARcp
	all := operations(p.rule.Left.All())
	repeats, hasOthers := false, false
	for i, t := range all {
		isSame := func(other *pattern.Term) bool { return p.types.same(t, other) }
		repeats = repeats || (t.Flags|t.Carried)&licences != 0 && slices.ContainsFunc(all[:i], isSame)
		hasOthers = hasOthers || t.Flags&licences == 0 && t.Op != ir.FNeg && !t.IsConstant()
	}
	return repeats && hasOthers
}

// withPermissions varies the optional flags that have no bearing on values, and so on no other check.
func withPermissions(p *program, settings []setting) []setting {
	settings = slices.DeleteFunc(slices.Clone(settings), func(s setting) bool {
		return s.environment != settings[0].environment
	})
	if p.match != nil {
		return settings
	}
	for flag := range eachFlag(optionalFlags(p.rule) & permissions) {
		settings = doubled(settings, func(s *setting) bool { s.carried |= flag; return true })
	}
	return settings
}

// An appeal puts a rule to package axiom under one setting.
type appeal struct {
	*program
	leniency
	setting    setting
	conditions []rules.Condition
}

// maxPicks bounds the search for the values that the left side's uses of undef are to see.
const maxPicks = 1 << 8

// decide gives each use of an undef on the right a value of its own. The left side may then pick any
// of them for each of its uses: a pick is a number with a digit for each.
func (a appeal) decide() (used ir.Flags, ok bool) {
	seen := make([]int, len(a.rule.Scope.Variables))
	after := a.convert(a.rule.Right, 0, func(variable int) int {
		seen[variable]++
		return seen[variable] - 1
	})
	for pick := range maxPicks {
		rest := pick
		before := a.convert(a.rule.Left, a.extra, func(variable int) int {
			values := max(seen[variable], 1)
			digit := rest % values
			rest /= values
			return digit
		})
		if rest > 0 {
			break
		}
		if used, ok := axiom.Allows(before, after); ok {
			return used, true
		}
	}
	return 0, false
}

// convert takes a function that says which of its values each use of an undef sees.
func (a appeal) convert(t *pattern.Term, extra ir.Flags, valueOf func(variable int) int) *axiom.Term {
	converted := &axiom.Term{Type: a.types[t.Type]}
	switch t.Kind {
	case pattern.Number:
		converted.Constant, _ = t.Literal.Constant(converted.Type)
	case pattern.Operation:
		converted.Op, converted.Flags = t.Op, t.Flags|t.Carried&a.setting.carried|extra&t.Op.Info().Flags
		if t.Op == ir.ICmp || t.Op == ir.FCmp {
			converted.Predicate = a.setting.predicates.Value(&t.Predicate, t.Op)
		}
		for _, arg := range t.Args {
			converted.Args = append(converted.Args, a.convert(arg, extra, valueOf))
		}
	default:
		converted.Input = t.Variable
		if t.Kind == pattern.Variable && !a.noUndef && mayBeUndef(t.Variable, a.conditions) {
			converted.Input += valueOf(t.Variable) * pattern.MaxTerms
		}
	}
	return converted
}
