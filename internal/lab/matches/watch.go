package matches

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A watcher is the saturation engine, taking notes on the rules of a census.
type watcher struct {
	pipeline.Saturation
	watched map[*saturate.Rewrite]int // each one's place in the set
	byRoot  map[ir.Op][]*saturate.Rewrite
	weigher greedy.Weigher
	report  func([]Site)

	// These are about the function at hand.
	applies bool // some watched rule does
	seen    map[nodeMatch]finding
	taken   map[place]*Prices
	changed map[ir.ValueID][]string // the rules behind the change to each instruction's region
}

// A nodeMatch is a rewrite at a node, which stands for all the instructions that are alike.
type nodeMatch struct {
	rewrite *saturate.Rewrite
	root    egraph.NodeID
}

// A place is a rewrite at an instruction.
type place struct {
	rewrite     *saturate.Rewrite
	instruction ir.ValueID
}

func newWatcher(c *Census, set *saturate.Set, strategy *greedy.Strategy, report func([]Site)) *watcher {
	w := &watcher{
		watched: map[*saturate.Rewrite]int{}, byRoot: map[ir.Op][]*saturate.Rewrite{},
		weigher: greedy.NewWeigher(strategy), report: report, seen: map[nodeMatch]finding{},
	}
	for i, r := range set.Rewrites {
		if c.tallies[r.Name] != nil {
			w.watched[r], w.byRoot[r.From.Op] = i+1, append(w.byRoot[r.From.Op], r)
		}
	}
	w.Saturator.OnMatch = w.see
	w.Saturator.OnIteration = func(iteration int) {
		if iteration == 0 {
			clear(w.seen)
			w.seeCancellations(set)
		}
	}
	return w
}

// seeCancellations notes the matches of the rules that offering a view applies, without any search.
func (w *watcher) seeCancellations(set *saturate.Set) {
	values := w.Graph.Program.Values
	for i := range values {
		for _, r := range w.byRoot[values[i].Op] {
			inner := &values[values[i].Args[0]]
			if !r.Reversed() && r.Rule == set.Canceller(inner.Op) {
				w.see(saturate.Match{Rewrite: r, Nodes: []egraph.NodeID{values[i].Node, inner.Node}})
			}
		}
	}
}

// see keeps the best that came of a rewrite at a node, among the matches on the function's own code.
func (w *watcher) see(m saturate.Match) {
	isAdded := func(n egraph.NodeID) bool { return !w.Graph.IsLoaded(n) && w.Graph.Label(n).Op != code.Constant }
	if w.watched[m.Rewrite] == 0 {
		return
	}
	w.applies = w.applies || m.Obstacle == saturate.NoObstacle
	if slices.ContainsFunc(m.Nodes, isAdded) {
		return
	}
	key, found := nodeMatch{m.Rewrite, m.Nodes[0]}, findingOf(m)
	if old, known := w.seen[key]; !known || found.outcome.rank() < old.outcome.rank() {
		w.seen[key] = found
	}
}

// Propose implements [pipeline.Engine].
func (w *watcher) Propose(
	ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool,
) saturate.Limit {
	w.applies, w.taken, w.changed = false, map[place]*Prices{}, map[ir.ValueID][]string{}
	limit := w.Saturate(ctx, task, task.Effort)
	if w.applies { // in most functions none does, and those need no extraction
		limit = w.Saturation.Propose(ctx, task, func(p pipeline.Proposal) bool {
			accepted := decide(p)
			if accepted {
				w.noteChange(ctx, task.Rules, p)
			}
			return accepted
		})
	}
	findings := w.findings(task, limit)
	places := slices.SortedFunc(maps.Keys(findings), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.instruction, b.instruction), w.watched[a.rewrite]-w.watched[b.rewrite])
	})
	var sites []Site
	for _, at := range places {
		sites = append(sites, newSite(task.Program.Function, at, findings[at]))
	}
	w.report(sites)
	return limit
}

func (w *watcher) noteChange(ctx context.Context, set *saturate.Set, p pipeline.Proposal) {
	prices, isWatched := &Prices{p.Price, p.NewPrice}, false
	for r := range w.watched {
		isWatched = isWatched || slices.Contains(p.Rules, r.Name)
	}
	for i := range p.Before.Values {
		if v := &p.Before.Values[i]; v.IsInstruction() {
			w.changed[v.Source] = p.Rules
		}
	}
	if !isWatched {
		return
	}
	for _, a := range explain.Chain(ctx, &w.Saturation, set, p.Before, p.After) {
		if w.watched[a.Rewrite] == 0 {
			continue
		}
		for _, instruction := range w.instructionsOf(a, p.Before) {
			w.taken[place{a.Rewrite, instruction}] = prices
		}
	}
}

// instructionsOf returns the instructions of a region at which a rule was applied. If it matched what
// other rules had built, that is the one instruction which comes nearest.
func (w *watcher) instructionsOf(a saturate.Application, region *code.Program) (found []ir.ValueID) {
	g := w.Graph
	related := g.WithOpposites(g.ClassOf(a.Matched[0]))
	nearest, least := ir.NoValue, 0
	for i := range region.Values {
		v, distance := &region.Values[i], 3
		switch {
		case !v.IsInstruction():
			continue
		case v.Node == a.Matched[0]:
			found = append(found, v.Source)
		case slices.Contains(related, g.Find(v.Class)):
			distance = 1
		case slices.Contains(a.Matched, v.Node):
			distance = 2
		}
		if nearest == ir.NoValue || distance <= least {
			nearest, least = v.Source, distance
		}
	}
	if found == nil {
		return []ir.ValueID{nearest}
	}
	return found
}
