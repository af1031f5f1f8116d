package extract

// Methods holds the parts of the search, for RunAlone.
var Methods = map[string]func(*Solver){
	"narrow sweep": func(s *Solver) { s.sweep(1) },
	"wide sweep":   func(s *Solver) { s.sweep(1 << 12) },
	"cores":        func(s *Solver) { s.seekCores(s.steps) },
	"patch":        func(s *Solver) { s.greedy(); s.patch(s.steps) },
	"branch":       func(s *Solver) { s.branch(s.steps) },
	"anneal":       func(s *Solver) { s.anneal(200 * s.graph.size()) },
	"tighten":      func(s *Solver) { s.greedy(); s.tighten(s.steps) },
}

// RunAlone returns the cost and the bound that one method reaches after the dual ascent.
func (s *Solver) RunAlone(p *Problem, method func(*Solver)) (cost, bound float64) {
	s.reset(p, Options{Steps: DefaultSteps})
	s.floor = 0
	if s.prepare() {
		s.ascent.raise(&s.graph, s.shifter.required, s.steps)
		s.prove(s.ascent.bound)
		method(s)
	}
	return s.limit, min(s.bound, s.limit)
}

// Relaxed reports whether the last problem was one that a sweep cannot always settle.
func (s *Solver) Relaxed() bool { return s.graph.cyclic || s.graph.negative }
