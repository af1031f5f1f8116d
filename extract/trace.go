package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A visit is how far a depth-first walk has got with a class.
type visit uint8

const (
	unseen visit = iota
	open
	closed
)

// A tracer follows a choice from the roots of the problem as the caller gave it.
// Every result passes through it, so no search has to be trusted about validity or cost.
type tracer struct {
	order  []Class // the classes reached, each after its operands
	visits []visit // by class
	taken  []bool  // by group
	stack  []Class // ^c closes c
	later  []Class // roots and needs not yet walked
}

// trace returns the cost of choice, or infinity if it is not valid. It fills in the classes that were bypassed.
func (t *tracer) trace(v *view, choice []Node) float64 {
	p := v.problem
	t.visits = scratch.Zeroed(t.visits, len(p.newest))
	t.taken = scratch.Zeroed(t.taken, p.groups)
	t.order, t.stack = t.order[:0], t.stack[:0]
	t.later = append(t.later[:0], p.roots...)
	cost := 0.0
	for i := 0; i < len(t.later); i++ {
		for t.stack = append(t.stack, t.later[i]); len(t.stack) > 0; {
			switch c := scratch.Pop(&t.stack); {
			case c < 0:
				t.visits[^c] = closed
				t.order = append(t.order, ^c)
				cost += p.nodes[choice[^c]].cost
			case t.visits[c] == closed:
			case t.visits[c] == open || choice[c] == None || !t.enter(v, choice, choice[c]):
				return infinity
			}
		}
	}
	return cost
}

// enter opens the class of n, and reports whether the group of n was still free.
func (t *tracer) enter(v *view, choice []Node, n Node) bool {
	p, node := v.problem, &v.problem.nodes[n]
	if m := v.bypass[n]; m != None && t.visits[p.nodes[m].class] == unseen {
		choice[p.nodes[m].class] = m
	}
	if node.group != absent {
		if t.taken[node.group] {
			return false
		}
		t.taken[node.group] = true
	}
	t.visits[node.class] = open
	t.stack = append(t.stack, ^node.class)
	for i := node.hi - 1; i >= node.lo; i-- {
		t.stack = append(t.stack, p.operands[i])
	}
	for i := node.need; i != absent; i = p.needs[i].next {
		t.later = append(t.later, p.needs[i].class)
	}
	return true
}
