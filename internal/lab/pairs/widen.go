package pairs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/rules"
)

// A widener looks for the most general rule that covers one fold.
type widener struct {
	prover  *prove.Prover
	checked map[string]*prove.Result // by claim
}

// widen returns the result of the most general rule that passes. Its fault is why there is none.
func widen(ctx context.Context, prover *prove.Prover, f *fold) (Result, error) {
	w := widener{prover, map[string]*prove.Result{}}
	literal := f.matchable()
	if unbound := literal.unbound(literal.right); unbound != "" {
		return Result{Fault: f.errorf("the target needs %s, which matching the source does not tell", unbound)}, nil
	}
	exact, err := newDraft(literal, sameTypes).rule()
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return Result{Fault: literal.errorf("a rule cannot state this: %s, in %v", fault.Message, literal)}, nil
	}
	proof := w.check(exact)
	var candidates []*draft
	if proof.Verdict != prove.Refuted { // or else the pair itself is wrong
		candidates = drafts(f)
	}
	for _, d := range candidates {
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		if !w.mayHold(d) {
			continue
		}
		proof, err = w.prove(ctx, d)
		if err != nil {
			return Result{}, err
		}
		if proof.Passed() {
			return Result{Proof: proof, Notes: notes(d.fold, proof)}, nil
		}
	}
	return Result{Fault: failure(literal, proof)}, nil
}

// failure blames the rule and not the pair, which may hold by what the rule leaves out.
func failure(f *fold, proof *prove.Result) error {
	if proof.Verdict == prove.Refuted {
		return f.errorf("the rule %v is wrong: %v", f, proof.Counterexample)
	}
	return f.errorf("the rule %v cannot be proved: %s", f, cmp.Or(proof.Reason, string(proof.Verdict)))
}

// notes says where a rule differs from its pair, other than by being more general.
func notes(f *fold, proof *prove.Result) (all []string) {
	if proof.Verdict != prove.Proved {
		all = append(all, fmt.Sprintf("The verdict is %q; eqsat rules prove says more.", proof.Verdict))
	}
	for _, what := range f.leftOut {
		all = append(all, "This leaves out "+what+".")
	}
	for _, name := range f.left.variables() {
		if !slices.Contains(f.defined, name) && strings.Contains(proof.Rule.Text, notUndef(name)) {
			all = append(all, "The pair does not say that "+name+" is not undef, and is wrong without that.")
		}
	}
	return all
}

// drafts returns the rules to try, the most general first.
func drafts(f *fold) (all []*draft) {
	spellings := f.spellings()
	for tight := range sameTypes + 1 {
		for _, spelling := range spellings {
			all = append(all, newDraft(spelling.matchable(), tight))
			if tight == sameTypes { // every spelling then says the same
				break
			}
		}
	}
	return all
}

// prove gives up as many of a draft's limits as it can. The quick checks that guide it have no
// solver, so if the loosened rule fails after all, it keeps those that change its claim.
func (w *widener) prove(ctx context.Context, d *draft) (*prove.Result, error) {
	original, _ := d.rule()
	loosened, _ := loosen(d, w.mayHold).rule()
	proof, err := w.prover.Prove(ctx, loosened)
	if err != nil || proof.Passed() || claim(loosened) == claim(original) {
		return proof, err
	}
	tidied, _ := loosen(d, func(next *draft) bool {
		rule, err := next.rule()
		return err == nil && claim(rule) == claim(original)
	}).rule()
	return w.prover.Prove(ctx, tidied)
}

// loosen gives up or weakens each limit in turn, where the draft is still acceptable.
func loosen(d *draft, accepts func(*draft) bool) *draft {
	for i, l := range d.limits {
		for _, text := range append([]string{""}, l.weaker...) {
			if next := d.with(i, text); accepts(next) {
				d = next
				break
			}
		}
	}
	return d
}

// mayHold reports whether a draft is a rule in which the quick checks find no fault.
func (w *widener) mayHold(d *draft) bool {
	rule, err := d.rule()
	return err == nil && w.check(rule).Verdict != prove.Refuted
}

func (w *widener) check(rule *rules.Rule) *prove.Result {
	key := claim(rule)
	if w.checked[key] == nil {
		w.checked[key] = w.prover.Check(rule)
	}
	return w.checked[key]
}

// claim is the same for two drafts that differ only in notes that follow from the rest.
func claim(rule *rules.Rule) string {
	text := fmt.Sprint(rule.Scope.Types, rule.Scope.Halvings, rule.OldNSZ)
	for _, root := range rule.Terms() {
		for t := range root.All() {
			text += fmt.Sprint(t.Op, t.Type, t.Variable, t.Literal, ";")
		}
	}
	for _, all := range rule.Conditions {
		for _, condition := range all {
			text += fmt.Sprint(condition.Kind, ";")
		}
	}
	return text
}
