package extract

const (
	firstWidth = 16 // of the first sweep, which settles most small problems
	growth     = 4  // of each round's share of the budget
	minority   = 8  // the methods that are not leading get this part of a share
)

// quick makes a good choice in a few passes.
func (s *Solver) quick() {
	if s.started {
		s.descendFromStart()
	}
	if s.greedy(); !s.found { // groups may defeat it
		s.sweep(firstWidth)
	}
}

// A race says which methods deserve the budget: those that have gained most so far.
// That is mostly sweeps on narrow graphs, and annealing on wide or cyclic ones.
type race struct {
	sweepsLead      bool
	swept, annealed float64 // what each has taken off the cost
}

// search tries the methods that may settle a problem at once. Failing those, it
// takes turns among the others, with ever larger shares of the budget.
func (s *Solver) search() {
	g, before := &s.graph, s.steps
	if !g.cyclic && s.sweep(firstWidth) {
		return
	}
	share := max(before-s.steps, 8*g.size())
	r := race{sweepsLead: !g.cyclic && s.sweeper.words <= maxWords}
	if s.started {
		s.descendFromStart()
	}
	if !r.sweepsLead || s.limit == infinity {
		s.greedy()
	}
	if s.tighten(); s.proved() || s.eliminate(s.steps) {
		return
	}
	for s.steps > 0 && !s.proved() {
		if share *= growth; 3*share > s.steps {
			share = s.steps
		}
		s.round(&r, share)
	}
}

// round spends about share steps.
func (s *Solver) round(r *race, share int) {
	end, limit, allowance := s.steps-share, s.limit, share/minority
	if r.sweepsLead {
		allowance = share - allowance
	}
	if s.sweep(allowance / s.sweeper.pace) {
		return
	}
	r.swept, limit = r.swept+gain(limit, s.limit), s.limit
	if (s.graph.looped || s.sweeper.words > maxWords) && s.branch(min(share/minority, s.steps)) {
		s.prove(infinity)
		return
	}
	s.anneal(max(1, min(share-allowance, s.steps-end)))
	if r.annealed += gain(limit, s.limit); r.swept != r.annealed {
		r.sweepsLead = r.swept > r.annealed
	}
	if s.limit < limit {
		s.tighten()
	}
}

func gain(before, after float64) float64 {
	if before == infinity {
		return 0
	}
	return before - after
}
