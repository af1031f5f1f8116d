package extract

// maxBypasses bounds how often prepare builds the graph again for the sake of bypassPairs.
const maxBypasses = 4

// prepare builds the graph from the nodes not dropped so far, such that every
// class has a finite term, and sets the first bound. It reports whether anything is left to search.
func (s *Solver) prepare() bool {
	g := &s.graph
	for builds := 0; ; builds++ {
		if !s.builder.build() {
			s.prove(infinity)
			return false
		}
		s.steps -= 4 * g.size()
		bypassed := g.cyclic && builds < maxBypasses && s.builder.bypassPairs()
		changed := bypassed || (g.cyclic || g.hollow) && s.dropInfinite()
		if !changed {
			break
		}
	}
	if len(g.nodes) == g.classes() { // there is nothing to choose
		s.offer(g.first[:g.classes()])
		s.prove(infinity)
		return false
	}
	s.survey()
	return true
}

// survey starts every method afresh on a graph that is new or renumbered.
func (s *Solver) survey() {
	s.steps -= s.shifter.shift(&s.graph)
	s.ascent.start(&s.graph, &s.shifter)
	s.prove(s.ascent.bound)
	s.encoder.stage, s.sweeper.ready = unencoded, false
}

// arrange puts the classes in the order that suits a sweep.
func (s *Solver) arrange() {
	if g := &s.graph; g.classes() > fewClasses && !g.cyclic {
		s.steps -= s.arranger.arrange(g)
		s.survey()
	}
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

// tighten raises the bound and shrinks the graph by turns, while that pays and for about so many steps.
func (s *Solver) tighten(steps int) {
	g := &s.graph
	for end := s.steps - steps; s.steps > end && !s.over(); {
		s.steps -= s.ascent.raise(g, s.shifter.required, 64*g.size())
		if s.prove(s.ascent.bound) || s.dropDear() <= len(g.nodes)/16 || !s.prepare() {
			return
		}
		s.arrange()
	}
}
