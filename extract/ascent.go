package extract

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// An ascent proves a lower bound, by dual ascent.
//
// Take a zone: a set of classes that includes one which every choice uses.
// Choices have no cycles, so in each of them some class of the zone has a node
// with no operand in the zone. Those nodes are the zone's cut. Every choice pays
// at least the least cost in the cut, so that much moves from each of them to the
// bound. A node with no cost left then draws one of its operands into the zone,
// which gives the next cut. It ends when the class can be had for nothing.
//
// Throughout, a choice costs at least bound plus the reduced costs of its nodes.
type ascent struct {
	bound   float64
	reduced []float64 // by node; never negative

	free    []bool  // by class: it has a term with no reduced cost
	waiting []int32 // by node: its operands that are not free
	zone    []int32 // by class: the last zone that it was in
	zones   int32
	seeds   []int32 // classes that every choice uses and that are not yet free
	steps   int
	cut     []int32
	freed   []int32
}

// start sets the bound that needs no search: what is due, less the most that each class may gain.
func (a *ascent) start(g *graph, s *shifter) {
	a.bound, a.reduced = s.base, scratch.Zeroed(a.reduced, len(g.nodes))
	for n := range g.nodes {
		a.reduced[n] = g.nodes[n].whole - s.due[g.nodes[n].item]
	}
	for c := 0; c < g.classes() && g.negative; c++ {
		reduced := a.reduced[g.first[c]:g.first[c+1]]
		gain := max(0, -slices.Min(reduced))
		a.bound -= gain
		for n := range reduced {
			reduced[n] += gain
		}
	}
}

// raise lifts the bound until no cut is left or it has taken allowance steps, and returns the steps.
// Every class must have a finite term.
func (a *ascent) raise(g *graph, required []bool, allowance int) (steps int) {
	g.indexUsers()
	a.free, a.waiting = scratch.Zeroed(a.free, g.classes()), scratch.Zeroed(a.waiting, len(g.nodes))
	a.zone, a.zones = scratch.Zeroed(a.zone, g.classes()), 0
	for n := range g.nodes {
		a.waiting[n] = g.nodes[n].mid - g.nodes[n].lo
	}
	for n := range g.nodes {
		a.release(g, int32(n))
	}
	// Lower classes go first, which keeps the zones of higher ones small.
	a.seeds = a.seeds[:0]
	for c := range int32(g.classes()) {
		if required[c] {
			a.seeds = append(a.seeds, c)
		}
	}
	a.seeds = append(a.seeds, g.roots...)
	a.steps = g.size()
	// Small cuts go first too: they use up less cost for what they add to the bound.
	for maxCut := 2; len(a.seeds) > 0 && a.steps < allowance; maxCut *= 2 {
		for _, seed := range a.seeds {
			for more := true; more && !a.free[seed]; {
				more = a.exhaust(g, seed, maxCut, allowance)
			}
		}
		a.seeds = slices.DeleteFunc(a.seeds, func(c int32) bool { return a.free[c] })
	}
	return a.steps
}

// exhaust grows one zone from seed and pays for its cuts. It reports whether one
// of its classes came free before the cut or the steps grew too large.
func (a *ascent) exhaust(g *graph, seed int32, maxCut, allowance int) (freed bool) {
	a.zones++
	a.cut = a.cut[:0]
	a.draw(g, seed)
	for !freed && a.steps < allowance {
		least := a.nextCut(g)
		if len(a.cut) > maxCut {
			break
		}
		a.bound += least
		for _, n := range a.cut {
			a.reduced[n] -= least
			freed = a.release(g, n) || freed
		}
	}
	return freed
}

// nextCut grows the zone until every node of its cut has some cost left, and returns the least.
func (a *ascent) nextCut(g *graph) float64 {
	for i := 0; i < len(a.cut); i++ {
		if n := a.cut[i]; a.reduced[n] == 0 && !a.inside(g, n) {
			a.draw(g, a.dearest(g, n))
		}
	}
	least, kept := infinity, a.cut[:0]
	for _, n := range a.cut {
		a.steps += 2 + len(g.operands(n))
		if !a.inside(g, n) {
			least, kept = min(least, a.reduced[n]), append(kept, n)
		}
	}
	a.cut = kept
	return least
}

func (a *ascent) draw(g *graph, c int32) {
	a.zone[c] = a.zones
	for n := g.first[c]; n < g.first[c+1]; n++ {
		a.cut = append(a.cut, n)
	}
}

// inside reports whether n has an operand in the zone.
func (a *ascent) inside(g *graph, n int32) bool {
	for _, c := range g.operands(n) {
		if a.zone[c] == a.zones {
			return true
		}
	}
	return false
}

// dearest guesses which operand of n is furthest from free: the one highest in the graph.
func (a *ascent) dearest(g *graph, n int32) int32 {
	best := int32(absent)
	for _, c := range g.operands(n) {
		if !a.free[c] {
			best = max(best, c)
		}
	}
	return best
}

// release reports whether n makes its class free, and if so passes that on to its users.
func (a *ascent) release(g *graph, n int32) bool {
	if a.reduced[n] > 0 || a.waiting[n] > 0 {
		return false
	}
	for a.freed = append(a.freed, g.nodes[n].class); len(a.freed) > 0; {
		c := scratch.Pop(&a.freed)
		if a.free[c] {
			continue
		}
		a.free[c] = true
		for _, user := range g.usersOf(c) {
			if user < 0 {
				continue
			}
			a.waiting[user]--
			if a.waiting[user] == 0 && a.reduced[user] == 0 {
				a.freed = append(a.freed, g.nodes[user].class)
			}
		}
	}
	return true
}
