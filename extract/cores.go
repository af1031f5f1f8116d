package extract

import "github.com/eqsat-go/eqsat/extract/internal/maxsat"

const (
	// drift is the relative error that splitting weights among cores may leave in the bound.
	drift = 0x1p-40
	// Once the rest of the cost is proved, ties get so many passes over the graph, and so many steps more.
	tieShare = 8
	tieSteps = 2_000
)

// seekCores goes on with the MaxSAT search for about so many steps, and reports whether the search is over.
func (s *Solver) seekCores(steps int) bool {
	g := &s.graph
	if g.negative { // a node would want to be true, needed or not
		return false
	}
	if s.encoder.stage == unencoded {
		s.encoder.encode(g, &s.shifter)
	}
	more := true
	for end := max(s.floor, s.steps-steps); more && s.steps > end && !s.proved(); {
		more = s.nextAssignment(end)
	}
	if more && s.proved() && below(s.cost, s.cutoff) {
		s.settleTies()
	}
	return s.proved()
}

// settleTies improves what only breaks ties in a choice that is otherwise proved the cheapest.
func (s *Solver) settleTies() {
	end := max(s.floor, s.steps-tieShare*s.graph.size()-tieSteps)
	for s.steps > end {
		if !s.nextAssignment(end) {
			return
		}
	}
	if s.steps > s.floor {
		s.restartFrom(s.best)
		s.descend()
	}
}

// nextAssignment offers the next assignment, if it comes before steps fall to end.
// It reports whether there may be a cheaper one.
func (s *Solver) nextAssignment(end int) (more bool) {
	e := &s.encoder
	outcome := e.Solve(min(s.cutoff, s.cost)*(1-rounding), s.steps-end)
	s.steps, e.Steps = s.steps-e.Steps, 0
	s.prove(e.Bound)
	switch outcome {
	case maxsat.Paused:
		return true
	case maxsat.Refuted:
		s.prove(infinity)
		return false
	}
	s.offer(e.decode())
	more = e.Tighten()
	if e.stage == wholeCosts && (!more || s.proved()) {
		more = e.weighTies(&s.graph) || more
	}
	if !more { // the bound is the choice's cost, summed in another order
		s.prove(e.Bound * (1 + drift))
	}
	return more
}
