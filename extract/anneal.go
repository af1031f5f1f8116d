package extract

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// An annealer improves a choice by changing one class's node at a time.
//
// It keeps a node for every class, used or not, with no cycle among them. A
// change may therefore bring in or let go of a whole subterm, which reference
// counts price exactly. Now and then it derives the unused classes afresh, so
// that they make the most of the used ones.
type annealer struct {
	graph  *graph
	choice []int32 // by class
	refs   []int32 // by class: the roots and used nodes that use it
	loads  []int32 // by group: its nodes in use
	cost   float64
	excess int // nodes in use beyond one for each group

	movable  []int32 // the used classes with more than one node, and some no longer used
	listed   []bool  // by class: it is in movable
	best     []int32 // the cheapest valid choice since it was last offered
	bestCost float64

	guests []int32 // classes held in use for a while, whether or not anything uses them
	stack  []int32
	walker walker
	random rand.PCG
	steps  int // taken and not yet charged
}

// start takes up a choice that has a node for every class and no cycle.
func (a *annealer) start(g *graph, choice []int32) {
	a.choice = append(a.choice[:0], choice...)
	a.graph, a.cost, a.excess = g, 0, 0
	a.refs, a.loads = scratch.Zeroed(a.refs, g.classes()), scratch.Zeroed(a.loads, g.groups)
	a.movable, a.listed = a.movable[:0], scratch.Zeroed(a.listed, g.classes())
	a.count(g.roots, 1)
}

// count adds a reference (sign 1) to each of classes or takes one away (-1), and follows the consequences.
func (a *annealer) count(classes []int32, sign int32) {
	g, edge := a.graph, (sign+1)/2
	for {
		a.steps += 1 + len(classes)
		for _, c := range classes {
			a.refs[c] += sign
			if a.refs[c] == edge {
				a.stack = append(a.stack, c)
			}
		}
		if len(a.stack) == 0 {
			return
		}
		c := scratch.Pop(&a.stack)
		a.pay(a.choice[c], sign)
		classes = g.uses(a.choice[c])
		if !a.listed[c] && g.first[c+1]-g.first[c] > 1 {
			a.listed[c], a.movable = true, append(a.movable, c)
		}
	}
}

func (a *annealer) pay(n, sign int32) {
	node := &a.graph.nodes[n]
	a.cost += float64(float64(sign) * node.cost)
	if node.group != absent {
		load := &a.loads[node.group]
		a.excess += int(max(*load+sign, 1) - max(*load, 1))
		*load += sign
	}
}

// swap gives the used class of n that node, and returns the node that it had.
func (a *annealer) swap(n int32) int32 {
	g := a.graph
	c := g.nodes[n].class
	old := a.choice[c]
	a.refs[c]++ // a cycle through c must not release it halfway
	a.choice[c] = n
	a.pay(n, 1)
	a.count(g.uses(n), 1)
	a.pay(old, -1)
	a.count(g.uses(old), -1)
	a.refs[c]--
	return old
}

// discard lets go of classes that only keep each other in use, through needs.
func (a *annealer) discard(classes []int32) {
	for _, c := range classes {
		a.refs[c]++ // so that count does not release it too
	}
	for _, c := range classes {
		a.pay(a.choice[c], -1)
		a.count(a.graph.uses(a.choice[c]), -1)
	}
	for _, c := range classes {
		a.refs[c]--
	}
}

// try keeps a change to node n if it makes no cycle and costs less than tolerance more.
func (a *annealer) try(n int32, tolerance float64) {
	cost, excess := a.cost, a.excess
	old := a.swap(n)
	if a.excess < excess || a.excess == excess && a.cost-cost < tolerance {
		closes, steps := a.walker.closesCycle(a.graph, a.choice, n)
		a.steps += steps
		if !closes {
			return
		}
	}
	a.swap(old)
	a.cost = cost
}

func (a *annealer) intN(n int) int { return int(a.random.Uint64() >> 32 * uint64(n) >> 32) }

func (a *annealer) uniform() float64 { return float64(a.random.Uint64()>>11+1) / (1 << 53) }

// wander tries random changes for so many steps.
func (a *annealer) wander(steps int, temperature float64) {
	g := a.graph
	for end := a.steps + steps; a.steps < end && len(a.movable) > 0; a.steps += 4 {
		i := a.intN(len(a.movable))
		c := a.movable[i]
		if a.refs[c] == 0 {
			a.movable[i], a.listed[c] = a.movable[len(a.movable)-1], false
			scratch.Pop(&a.movable)
			continue
		}
		n := g.first[c] + int32(a.intN(int(g.first[c+1]-g.first[c]-1)))
		if n >= a.choice[c] {
			n++
		}
		// Each further unit of temperature is half as likely to be tolerated.
		a.try(n, temperature*(float64(bits.LeadingZeros64(a.random.Uint64()))+a.uniform()))
		a.remember()
	}
}

// descend tries every change once, and keeps those that gain. It stops after so many steps.
func (a *annealer) descend(steps int) {
	g, end := a.graph, a.steps+steps
	for c := int32(g.classes()) - 1; c >= 0; c-- {
		for n := g.first[c]; n < g.first[c+1] && a.refs[c] > 0 && a.steps < end; n++ {
			if n != a.choice[c] {
				a.try(n, 0)
			}
		}
	}
	a.remember()
}

func (a *annealer) remember() {
	if a.excess == 0 && below(a.cost, a.bestCost) {
		a.best, a.bestCost = append(a.best[:0], a.choice...), a.cost
		a.steps += len(a.best) / 16
	}
}

// refresh derives the unused classes again, with the used ones free.
// Noise, a power of two or zero, is how much it may overstate a cost.
func (a *annealer) refresh(d *deriver, noise float64) {
	g := a.graph
	a.steps += d.derive(g, func(n int) float64 {
		switch node := &g.nodes[n]; {
		case a.refs[node.class] == 0:
			return max(0, node.cost) * (1 + noise*a.uniform())
		case a.choice[node.class] == int32(n):
			return 0
		}
		return infinity
	})
	copy(a.choice, d.choice)
}

// invite holds some random classes in use while the others adapt to them. That
// finds a subterm which pays off only when several users turn to it at once.
func (a *annealer) invite(d *deriver, steps int) {
	g := a.graph
	a.guests = a.guests[:0]
	for range 1<<a.intN(6) - 1 {
		// Drawing an edge favours the classes with many users.
		if uses := g.uses(int32(a.intN(len(g.nodes)))); len(uses) > 0 {
			a.guests = append(a.guests, uses[a.intN(len(uses))])
		}
	}
	a.count(a.guests, 1)
	a.refresh(d, 0.25)
	a.descend(steps)
	a.count(a.guests, -1)
}

// cool anneals through so many stages, from a temperature near the cost of some node in use.
// It breaks off after so many steps, and reports whether it got to the end.
func (a *annealer) cool(d *deriver, stages, steps int) bool {
	g, heat, seen := a.graph, 0.0, 0
	for c, n := range a.choice {
		if cost := math.Abs(g.nodes[n].cost); a.refs[c] > 0 && cost > 0 {
			seen++
			if a.intN(seen) == 0 {
				heat = cost
			}
		}
	}
	heat *= a.uniform() / 3
	for left := stages; left > 0; left-- {
		if a.steps >= steps {
			return false
		}
		a.invite(d, 2*g.size())
		a.wander(3*g.size(), heat*float64(left)/float64(stages))
	}
	a.descend(4 * g.size())
	return true
}
