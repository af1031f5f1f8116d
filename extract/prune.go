package extract

// prepare builds the graph from the nodes not dropped so far, such that every
// class has a finite term, and sets the first bound. It reports whether the roots survive.
func (s *Solver) prepare() bool {
	g := &s.graph
	for {
		if !s.builder.build() {
			s.prove(infinity)
			return false
		}
		s.steps -= 4 * g.size()
		bypassed := g.cyclic && s.steps > 0 && s.builder.bypassPairs()
		if changed := bypassed || (g.cyclic || g.hollow) && s.dropInfinite(); !changed {
			break
		}
	}
	if s.effort == Exact && g.classes() > fewClasses && !g.cyclic {
		s.steps -= s.arranger.arrange(g)
	}
	allowance := 8 * g.size()
	if s.effort == Exact {
		allowance = max(allowance, s.steps/8)
	}
	s.steps -= s.shifter.shift(g, allowance)
	s.sweeper.prepare(g, &s.shifter)
	s.ascent.start(g, &s.shifter)
	s.prove(s.ascent.bound)
	return true
}

// dropInfinite drops the classes that have no finite term, and reports whether there were any.
func (s *Solver) dropInfinite() bool {
	s.steps -= s.deriver.derive(&s.graph, func(int) float64 { return 0 })
	found := false
	for c, place := range s.builder.place {
		if place >= 0 && s.deriver.choice[place] == absent {
			s.builder.dropClass(Class(c))
			found = true
		}
	}
	return found
}

// dropDear drops the nodes that the bound shows to be in no choice of interest, and counts them.
func (s *Solver) dropDear() int {
	g, a := &s.graph, &s.ascent
	count := 0
	for n := range g.nodes {
		if !s.wanted(a.bound + a.reduced[n]) {
			s.builder.dropped[g.nodes[n].source] = true
			count++
		}
	}
	return count
}

// tighten raises the bound and shrinks the graph by turns, while that pays.
func (s *Solver) tighten() {
	g := &s.graph
	for s.steps > 0 && !s.proved() {
		s.steps -= s.ascent.raise(g, s.shifter.required, min(s.steps/8, 64*g.size()))
		if s.prove(s.ascent.bound) || s.dropDear() <= len(g.nodes)/16 || !s.prepare() {
			return
		}
	}
}
