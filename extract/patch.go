package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A patcher improves the best choice one window at a time: a large-neighbourhood search.
type patcher struct {
	window
	nodes   int    // in the next window
	covered []bool // by class: it was near the middle of a window in this pass
}

const (
	firstWindow = 512 // nodes
	leastWindow = 64
	windowShare = 96 // the passes over a window that its search may take
	offerShare  = 4  // the passes over the graph between two offers, each of which takes one
	easyShare   = 24 // windows grow while they take fewer than these
)

// patch makes one pass over the graph, with a window around each node that costs more than is due.
// It starts no window after so many steps.
func (s *Solver) patch(steps int) {
	g, a, p := &s.graph, &s.annealer, &s.patcher
	if !s.found || g.negative {
		return
	}
	end := s.steps - steps
	s.restartFrom(s.best)
	a.refresh(&s.deriver, 0)
	s.harvest()
	p.reset(g)
	p.covered = scratch.Zeroed(p.covered, g.classes())
	offered, offset := s.steps, a.intN(g.classes())
	for i := 0; i < g.classes() && s.steps > end; i++ {
		c := int32((i + offset) % g.classes())
		node := &g.nodes[a.choice[c]]
		if a.refs[c] == 0 || p.covered[c] || node.whole == s.shifter.due[node.item] {
			continue
		}
		if s.steps <= s.floor { // with no offer, since a larger budget would make none here
			return
		}
		s.steps -= p.patch(a, s.innerSolver(), c, s.builder.grain)
		if offered-s.steps > offerShare*g.size() {
			a.remember()
			s.harvest()
			offered = s.steps
		}
	}
	a.remember()
	s.harvest()
}

// patch solves the window around seed, and returns the steps it took. The next window
// is larger if this one was easy, and smaller if not.
func (p *patcher) patch(a *annealer, s *Solver, seed int32, grain float64) (steps int) {
	p.state(a, seed, p.nodes)
	for _, c := range p.classes[:(p.open+1)/2] {
		p.covered[c] = true
	}
	s.reset(&p.problem, Options{Grain: grain, Start: p.start})
	s.cutoff = s.limit // ties are not worth a search unless something is gained
	s.settle(windowShare)
	if s.found {
		p.apply(a, s.best, s.order)
	}
	switch {
	case !s.proved():
		p.nodes = max(p.nodes/2, leastWindow)
	case -s.steps < easyShare*s.graph.size():
		p.nodes = min(p.nodes+p.nodes/8, len(a.graph.nodes))
	default:
		p.nodes = max(p.nodes-p.nodes/8, leastWindow)
	}
	return 2*(len(p.problem.nodes)+len(p.problem.operands)) - s.steps
}
