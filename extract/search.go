package extract

const (
	firstWidth = 32 // of the first sweep, which settles most small problems
	growth     = 4  // of each round's share of the budget
	minority   = 8  // the methods that are not leading get this part of a share
)

// guess makes a good choice in a few passes.
func (s *Solver) guess() {
	if s.greedy(); !s.found { // groups may defeat it
		s.sweep(firstWidth)
	}
}

// search takes turns among the methods, with ever larger shares of the budget.
// Most of each share goes to whichever last improved the choice: sweeps on narrow
// graphs, annealing on wide and cyclic ones.
func (s *Solver) search() {
	g, before := &s.graph, s.steps
	if !g.cyclic && s.sweep(firstWidth) {
		return
	}
	share := max(before-s.steps, 8*g.size())
	sweepLeads := s.found || g.groups > 0
	if !sweepLeads {
		s.greedy()
	}
	for s.tighten(); s.steps > 0 && !s.proved(); {
		if share *= growth; 3*share > s.steps {
			share = s.steps
		}
		sweepLeads = s.round(share, sweepLeads)
	}
}

// round spends about share steps, and reports whether sweeps lead after it.
func (s *Solver) round(share int, sweepLeads bool) bool {
	end, limit, allowance := s.steps-share, s.limit, share/minority
	if sweepLeads {
		allowance = share - allowance
	}
	if s.sweep(allowance / s.sweeper.pace) {
		return true
	}
	sweepLeads, limit = sweepLeads || s.limit < limit, s.limit
	if (s.graph.looped || s.sweeper.words > maxWords) && s.branch(min(share/minority, s.steps)) {
		return s.prove(infinity)
	}
	if s.anneal(min(share-allowance, s.steps-end) + 1); s.limit < limit {
		s.tighten()
		return false
	}
	return sweepLeads
}
