package extract

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// An arranger reorders the classes so that a sweep has few of them pending at once.
//
// It goes from the roots down, as the sweep will. Of the classes whose users
// are all placed, it takes the one that does most to close pending classes and
// least to open new ones.
type arranger struct {
	used      []int32 // for each class, the earlier classes that it uses, end to end
	firstUsed []int32 // by class, and one more
	users     []int32 // by class: how many later classes use it
	waiting   []int32 // by class: how many of those are not yet placed
	ready     []int32
	order     []int32 // last class first
	place     []int32 // by class: its new number
	first     []int32 // spare memory for the graph
	nodes     []node
}

const (
	fewClasses = 24 // any order will do for these
	lookBack   = 64 // only so many classes compete for a place: those that became ready last
)

func (a *arranger) arrange(g *graph) (steps int) {
	a.link(g)
	a.waiting = append(a.waiting[:0], a.users...)
	a.ready, a.order = a.ready[:0], a.order[:0]
	for c, users := range a.users {
		if users == 0 {
			a.ready = append(a.ready, int32(c))
		}
	}
	for len(a.ready) > 0 {
		best, bestScore := 0, -infinity
		for i := max(0, len(a.ready)-lookBack); i < len(a.ready); i++ {
			if score := a.score(a.ready[i]); score >= bestScore {
				best, bestScore = i, score
			}
			steps++
		}
		c := a.ready[best]
		a.ready, a.order = slices.Delete(a.ready, best, best+1), append(a.order, c)
		for _, d := range a.usedBy(c) {
			a.waiting[d]--
			if a.waiting[d] == 0 {
				a.ready = append(a.ready, d)
			}
		}
	}
	a.renumber(g)
	return steps + g.size()
}

func (a *arranger) usedBy(c int32) []int32 { return a.used[a.firstUsed[c]:a.firstUsed[c+1]] }

func (a *arranger) link(g *graph) {
	a.used, a.firstUsed = a.used[:0], append(a.firstUsed[:0], 0)
	a.users, a.place = scratch.Zeroed(a.users, g.classes()), filled(a.place, g.classes(), absent)
	lastUser := a.place
	for c := range int32(g.classes()) {
		for n := g.first[c]; n < g.first[c+1]; n++ {
			for _, d := range g.uses(n) {
				if d < c && lastUser[d] != c {
					lastUser[d], a.used = c, append(a.used, d)
					a.users[d]++
				}
			}
		}
		a.firstUsed = append(a.firstUsed, int32(len(a.used)))
	}
}

func (a *arranger) score(c int32) (score float64) {
	if a.users[c] > 0 { // it is pending, and placing it ends that
		score = 2
	}
	for _, d := range a.usedBy(c) {
		score += 1 / float64(a.waiting[d])
		if a.waiting[d] == a.users[d] {
			score--
		}
	}
	// A slight pull to the top keeps it from starting on a second front.
	return score + float64(c)/800
}

func (a *arranger) renumber(g *graph) {
	slices.Reverse(a.order)
	for i, c := range a.order {
		a.place[c] = int32(i)
	}
	first, nodes := scratch.Zeroed(a.first, 1), a.nodes[:0]
	for _, c := range a.order {
		for _, n := range g.nodes[g.first[c]:g.first[c+1]] {
			n.class = a.place[c]
			a.translate(g.edges[n.lo:n.hi])
			nodes = append(nodes, n)
		}
		first = append(first, int32(len(nodes)))
	}
	a.translate(g.roots)
	a.first, a.nodes, g.first, g.nodes, g.indexed = g.first, g.nodes, first, nodes, false
}

func (a *arranger) translate(classes []int32) {
	for i, c := range classes {
		classes[i] = a.place[c]
	}
}
