package prove

import (
	"fmt"
	"iter"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Hint is a more general form of a rule in which [Prover.Check] finds no fault.
type Hint struct {
	Message string `json:"message"`
	Text    string `json:"text"` // the rule with this one change
}

// Hints looks for flags that a true rule asks for but does not need, and for flags that it drops but
// could keep. It gives at most one hint of each sort for a flag.
func (p *Prover) Hints(rule *rules.Rule) []Hint {
	var hints []Hint
	for _, candidates := range []func(*rules.Rule, ir.Flags) iter.Seq2[string, *rules.Rule]{withoutFlag, keepingFlag} {
		for flag := range eachFlag(ir.Poisoning | ir.FastMath) {
			for message, candidate := range candidates(rule, flag) {
				if candidate != nil && candidate.Text != rule.Text && p.isPlausible(candidate) {
					hints = append(hints, Hint{message, candidate.Text})
					break
				}
			}
		}
	}
	return hints
}

func (p *Prover) isPlausible(rule *rules.Rule) bool {
	return objection(rule)+beyondLimits(rule) == "" && p.Check(rule).Verdict != Refuted
}

func filter(all []*pattern.Term, keep func(*pattern.Term) bool) []*pattern.Term {
	return slices.DeleteFunc(slices.Clone(all), func(t *pattern.Term) bool { return !keep(t) || t.IsConstant() })
}

// withoutFlag yields the rule without a flag anywhere, and then without it on each operation that is matched.
func withoutFlag(rule *rules.Rule, flag ir.Flags) iter.Seq2[string, *rules.Rule] {
	has := func(t *pattern.Term) bool { return t.Flags.Has(flag) }
	matched := filter(operations(rule.Left.All()), has)
	all := filter(operations(terms(rule)), has)
	if rule.Equivalence {
		matched = all
	}
	return func(yield func(string, *rules.Rule) bool) {
		if len(matched) == 0 || !yield(fmt.Sprintf("%v is not needed", flag), withHeads(rule, dropping(flag), all...)) {
			return
		}
		for _, t := range matched {
			if !yield(fmt.Sprintf("%v is not needed on %v", flag, t.Op), withHeads(rule, dropping(flag), t)) {
				return
			}
		}
	}
}

// keepingFlag yields the rule with a flag that its right side lacks on one operation there. The flag
// is carried from one operation on the left or from all, or set if the left side needs it.
func keepingFlag(rule *rules.Rule, flag ir.Flags) iter.Seq2[string, *rules.Rule] {
	canHave := func(t *pattern.Term) bool {
		onSelect := t.Op == ir.Select && !rule.Scope.Types[t.Type].Allows(ir.FloatType(ir.Float))
		return t.Op.Info().Flags.Has(flag) && !onSelect
	}
	names := func(t *pattern.Term) bool { return (t.Flags | t.Carried).Has(flag) }
	left, right := filter(operations(rule.Left.All()), canHave), filter(operations(rule.Right.All()), canHave)
	word, sources := flag.String()+"?", append(slices.Collect(slices.Chunk(left, 1)), left)
	if slices.ContainsFunc(left, names) {
		sources = [][]*pattern.Term{nil}
	}
	if rule.Needs().Has(flag) {
		word = flag.String()
	}
	return func(yield func(string, *rules.Rule) bool) {
		if len(left) == 0 || permissions.Has(flag) || slices.ContainsFunc(right, names) {
			return
		}
		for _, built := range right {
			for _, from := range sources {
				candidate := withHeads(rule, adding(word), append([]*pattern.Term{built}, from...)...)
				if !yield(fmt.Sprintf("%v could keep %v", built.Op, flag), candidate) {
					return
				}
			}
		}
	}
}
