package matches

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A finding is what came of a rewrite at one instruction.
type finding struct {
	outcome    Outcome
	detail     string
	prices     *Prices
	mismatches int
}

func findingOf(m saturate.Match) finding {
	switch {
	case m.Obstacle == saturate.FalseCondition:
		_, conditions, _ := strings.Cut(strings.Join(strings.Fields(m.Rewrite.Text), " "), " if ")
		return finding{outcome: FalseCondition, detail: "not known to hold: " + conditions}
	case m.Obstacle == saturate.SharedChoice:
		return finding{outcome: Unsafe, detail: "it looks through a nondeterministic value that has other users"}
	case m.Obstacle == saturate.Unbuildable:
		return finding{outcome: Unsafe, detail: "a constant has no value, or an operation might become a library call"}
	case m.Obstacle == saturate.Unproved:
		return finding{outcome: Unproved, detail: m.Refusal}
	case m.Limit != saturate.NoLimit:
		return finding{outcome: HeldBack, detail: "by " + string(m.Limit)}
	default:
		return finding{outcome: NotChosen}
	}
}

func (w *watcher) findings(task *pipeline.Task, limit saturate.Limit) map[place]finding {
	findings, isLoaded := map[place]finding{}, false
	for at, prices := range w.taken {
		findings[at] = finding{outcome: Taken, prices: prices}
	}
	for i := range task.Program.Values {
		v := &task.Program.Values[i]
		for _, r := range w.byRoot[v.Op] {
			at := place{r, v.Source}
			found, isKnown := w.seen[nodeMatch{r, v.Node}]
			switch {
			case w.taken[at] != nil:
				continue
			case !isKnown:
				found, isKnown = w.unmatched(task.Program, code.Ref(i), r, limit)
			case found.outcome == NotChosen:
				if !isLoaded {
					w.weigher.Load(task)
				}
				found, isLoaded = w.weigh(code.Ref(i), at), true
			}
			if isKnown {
				findings[at] = found
			}
		}
	}
	return findings
}

// weigh says why a right side that the graph had was not chosen.
func (w *watcher) weigh(v code.Ref, at place) finding {
	before, after, applies := w.weigher.Weigh(v, at.rewrite)
	found := finding{outcome: NotChosen}
	if applies {
		found.prices = &Prices{before, after}
	}
	switch rivals := w.changed[at.instruction]; {
	case applies && after > before:
		found.outcome = Dearer
	case applies && after == before:
		found.outcome = Tied
	case slices.Contains(rivals, at.rewrite.Name): // offering a view applies its canceller, and logs nothing
		found.outcome = Taken
	case rivals != nil:
		found.outcome, found.detail = Outdone, "by "+strings.Join(rivals, ", ")
	case applies:
		found.outcome, found.detail = HeldBack, "by the search for the cheapest form"
	}
	return found
}

// unmatched says why a user's rule did not match an instruction that has all its operators.
func (w *watcher) unmatched(p *code.Program, v code.Ref, r *saturate.Rewrite, limit saturate.Limit) (finding, bool) {
	if r.Builtin || r.Reversed() {
		return finding{}, false
	}
	mismatches, fits := compare(p, v, r)
	switch {
	case len(mismatches) > 0:
		return finding{outcome: NearMiss, detail: strings.Join(mismatches, "; "), mismatches: len(mismatches)}, true
	case w.Graph.ConstantOf(w.Graph.Find(p.Values[v].Class)) != 0:
		return finding{outcome: Outdone, detail: "another rule made it a constant"}, fits
	case limit == saturate.NodeLimit || limit == saturate.MatchLimit:
		return finding{outcome: HeldBack, detail: "by " + string(limit)}, fits
	default:
		return finding{outcome: NearMiss, detail: "fast-math flags or denormals rule it out here", mismatches: 1}, fits
	}
}

func newSite(f *ir.Function, at place, found finding) Site {
	span := f.Instrs[at.instruction].Span
	text, _, _ := strings.Cut(strings.Join(strings.Fields(f.Text(span)), " "), ", !")
	site := Site{
		Rule: at.rewrite.Name, Reversed: at.rewrite.Reversed(), Function: f.Definition.Name, Instruction: text,
		Outcome: found.outcome, Detail: found.detail, Prices: found.prices,
		offset: int(span.Start), mismatches: found.mismatches,
	}
	if file, line := f.Source(at.instruction); line > 0 {
		site.Source = fmt.Sprintf("%s:%d", file, line)
	}
	return site
}
