package explain

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// maxWork bounds the nodes of all the replays of one region. Past it, the chain stays as it is.
const maxWork = 200_000

// Chain returns applications that are enough for a change, and of which none can be left out.
// It drops late ones first, since an early form is the nearest to the input.
func Chain(
	ctx context.Context, engine *pipeline.Saturation, set *saturate.Set, before, after *code.Program,
) []saturate.Application {
	derivation := engine.Saturator.Derivation(before, after)
	r := newReplay(engine.Graph, before, after)
	chain := derivation
	r.use(chain, viewRules(set))
	if !r.reaches(ctx, chain) {
		chain = slices.Clone(engine.Saturator.Applications())
		chain = slices.DeleteFunc(chain, func(a saturate.Application) bool { return a.Rule == nil })
		r.use(chain, viewRules(set))
		if !r.reaches(ctx, chain) {
			return derivation
		}
	}
	for size := max(len(chain)/2, 1); r.work < maxWork; size = max(size/2, 1) {
		shorter := r.dropRuns(ctx, chain, size)
		if size == 1 && len(shorter) == len(chain) {
			break
		}
		chain = shorter
	}
	if len(chain) > len(derivation) && r.work >= maxWork {
		return derivation
	}
	return chain
}

// dropRuns leaves out each run of so many applications that the others can do without.
func (r *replay) dropRuns(ctx context.Context, chain []saturate.Application, size int) []saturate.Application {
	for end := len(chain); end > 0 && r.work < maxWork; end -= size {
		without := slices.Concat(chain[:max(end-size, 0)], chain[end:])
		if r.reaches(ctx, without) {
			chain = without
		}
	}
	return chain
}

// viewRules returns the steps that offer views, and the rules by which those cancel.
func viewRules(set *saturate.Set) (all []*rules.Rule) {
	for view := range ir.NumOps {
		if canceller := set.Canceller(view); canceller != nil {
			all = append(all, set.Step(rules.Offer, view), canceller)
		}
	}
	return all
}

// unloggedRules returns the rules and steps that a change needs beside its chain. The saturator names
// every view that may have helped, so the change is replayed without each.
func unloggedRules(
	ctx context.Context, engine *pipeline.Saturation, set *saturate.Set, before, after *code.Program,
	chain []saturate.Application,
) []*rules.Rule {
	needed := engine.Saturator.Unlogged(before, after, chain)
	r := newReplay(engine.Graph, before, after)
	for view := range ir.NumOps {
		at := slices.Index(needed, set.Canceller(view))
		// The replay shows only what the graph holds. Extraction also relies on a new sign's being an involution.
		if at < 0 || view.IsSign() && builds(chain, view) {
			continue
		}
		without := slices.Delete(slices.Clone(needed), at, at+1)
		r.use(chain, without)
		if r.reaches(ctx, chain) {
			needed = without
		}
	}
	cancels := func(view ir.Op) bool { return slices.Contains(needed, set.Canceller(view)) }
	return slices.DeleteFunc(slices.Clone(needed), func(rule *rules.Rule) bool {
		return rule.Step != nil && rule.Step.Action == rules.Offer && !slices.ContainsFunc(rule.Step.Views, cancels)
	})
}

// builds reports whether the right side of some application has an operator.
func builds(chain []saturate.Application, op ir.Op) bool {
	for _, a := range chain {
		if a.Rewrite == nil {
			continue
		}
		for t := range a.Rewrite.To.All() {
			if t.Kind == pattern.Operation && t.Op == op {
				return true
			}
		}
	}
	return false
}
