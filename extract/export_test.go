package extract

// Methods holds the parts of the search, for RunAlone.
var Methods = map[string]func(*Solver){
	"narrow sweep": func(s *Solver) { s.sweep(1) },
	"wide sweep":   func(s *Solver) { s.sweep(1 << 12) },
	"branch":       func(s *Solver) { s.branch(s.steps) },
	"anneal":       func(s *Solver) { s.anneal(200 * s.graph.size()) },
	"tighten":      func(s *Solver) { s.greedy(); s.tighten() },
}

// RunAlone returns the cost and the bound that one method reaches after the dual ascent.
func (s *Solver) RunAlone(p *Problem, method func(*Solver)) (cost, bound float64) {
	s.reset(p, Options{Steps: DefaultSteps})
	if s.prepare() {
		s.ascent.raise(&s.graph, s.shifter.required, s.steps)
		s.prove(s.ascent.bound)
		method(s)
	}
	return s.limit, min(s.bound, s.limit)
}

// Looped reports whether the last problem kept a cycle of any kind.
func (s *Solver) Looped() bool { return s.graph.looped }
