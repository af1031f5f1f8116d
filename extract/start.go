package extract

// offerStart offers the caller's nodes as they stand, with the cheapest of them for each class.
func (s *Solver) offerStart(start []Node) {
	p := s.problem
	s.trial = filled(s.trial, len(p.newest), None)
	for _, n := range start {
		s.builder.started[n] = true
		node := &p.nodes[n]
		if other := s.trial[node.class]; other == None || node.cost < p.nodes[other].cost {
			s.trial[node.class] = n
		}
	}
	s.offerTrial()
}

// descendFromStart makes a choice with as few other nodes than the caller's as it can, and improves it.
func (s *Solver) descendFromStart() {
	g := &s.graph
	s.descendFrom(func(n int) float64 {
		cost := max(0, g.nodes[n].cost)
		if g.nodes[n].started {
			return cost * 0x1p-200
		}
		return max(0x1p-100, cost)
	})
}
