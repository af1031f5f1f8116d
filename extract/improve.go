package extract

import "math"

const (
	maxStages      = 16 // of one cooling
	passesPerStage = 6  // roughly
)

// greedy offers the cheapest trees, improved by descent.
func (s *Solver) greedy() {
	s.restart(func(n int) float64 { return max(0, s.graph.nodes[n].cost) })
	s.descend()
}

// descend makes the changes to the annealer's choice that gain at once, and offers it.
func (s *Solver) descend() {
	g, a := &s.graph, &s.annealer
	a.descend(8 * g.size())
	a.refresh(&s.deriver, 0)
	a.descend(8 * g.size())
	s.harvest()
}

// anneal cools one choice after another, for about so many steps. Some start
// from the best choice, and the rest from what the lower bound suggests.
func (s *Solver) anneal(steps int) {
	g, a := &s.graph, &s.annealer
	for end := s.steps - steps; s.steps > end && !s.over(); {
		if s.found && a.intN(3) == 0 {
			s.restartFrom(s.best)
		} else {
			noise := math.Ldexp(1, -a.intN(8))
			s.restart(func(n int) float64 {
				return s.ascent.reduced[n] + float64(noise*a.uniform()*math.Abs(g.nodes[n].cost))
			})
		}
		stages := min(maxStages, steps/(passesPerStage*g.size()))
		if !a.cool(&s.deriver, stages, s.steps-s.floor) {
			a.bestCost = infinity // a larger budget would not offer this choice, and might end worse
		}
		s.harvest()
	}
}

// restart gives the annealer the cheapest trees at the given prices.
func (s *Solver) restart(price func(n int) float64) {
	g, a := &s.graph, &s.annealer
	s.steps -= s.deriver.derive(g, price)
	a.start(g, s.deriver.choice)
	a.bestCost = s.cost
}

// harvest charges the annealer's steps, and offers what it found.
func (s *Solver) harvest() {
	a := &s.annealer
	s.steps -= a.steps
	a.steps = 0
	if below(a.bestCost, s.cost) {
		s.offer(a.best)
	}
}
