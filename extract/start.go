package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// startShare is how many passes the search for the cheapest choice among the caller's nodes may take.
const startShare = 96

// offerStart offers the caller's nodes as they stand, with the cheapest of them for each class.
func (s *Solver) offerStart() {
	p := s.problem
	s.trial = filled(s.trial, len(p.newest), None)
	for _, n := range s.start {
		if n == None {
			continue
		}
		node := &p.nodes[n]
		if other := s.trial[node.class]; other == None || node.cost < p.nodes[other].cost {
			s.trial[node.class] = n
		}
	}
	s.offerTrial()
}

// improveStart finds the cheapest choice among the caller's nodes, and descends from the best so far.
// If there is none, it fills the gaps in those nodes with as few others as it can.
func (s *Solver) improveStart() {
	inner := s.innerSolver()
	inner.reset(s.problem, Options{Grain: s.builder.grain})
	inner.builder.keepOnly(s.start)
	inner.settle(startShare)
	s.steps += inner.steps
	if inner.found {
		s.trial = append(s.trial[:0], inner.best...)
		s.offerTrial()
	}
	if s.found {
		s.restartFrom(s.best)
	} else {
		s.restartFrom(s.start)
	}
	s.descend()
}

// restartFrom gives the annealer a choice that has the given nodes of the problem wherever it can.
func (s *Solver) restartFrom(nodes []Node) {
	g := &s.graph
	s.favoured = scratch.Zeroed(s.favoured, len(s.problem.nodes))
	for _, n := range nodes {
		if n != None {
			s.favoured[s.builder.standIn(n)] = true
		}
	}
	// Any number of favoured nodes are cheaper than one other, even one that costs nothing.
	s.restart(func(n int) float64 {
		if s.favoured[g.nodes[n].source] {
			return 0
		}
		return max(0x1p-900, g.nodes[n].cost)
	})
}
