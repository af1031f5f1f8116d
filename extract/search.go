package extract

// The schedule never looks at the budget, which only says where it stops. So a
// larger budget does all that a smaller one does, and cannot end worse.
// Shares are in passes over the graph.
const (
	firstCoreShare = 24  // settles most problems, and runs on any budget
	coreShare      = 256 // before any other exact method is tried
	firstShare     = 256 // of the rounds, each of which takes twice as long as the last
	minority       = 8   // the methods that are not leading get this part of a round

	firstWidth = 16 // of a sweep
)

// The search for cores takes more than linear time, so in a large graph other methods go first.
const (
	someNodes = 4_000  // a sweep, if its states have few bits
	manyNodes = 30_000 // a sweep, and windows
	fewSlots  = 16
)

// begin runs the methods that take only a few passes, and reports whether the search is over.
func (s *Solver) begin() bool {
	g := &s.graph
	if s.effort == Exact {
		share := firstCoreShare
		if len(g.nodes) > manyNodes {
			share /= 3
		}
		if len(g.nodes) > someNodes && s.sweepIfNarrow(fewSlots) || s.seekCores(share*g.size()) {
			return true
		}
	}
	if !s.proved() {
		s.quick()
	}
	return s.effort == Fast
}

// quick makes a good choice in a few passes.
func (s *Solver) quick() {
	if len(s.start) > 0 {
		s.improveStart()
	}
	s.greedy()
	if !s.found { // groups may defeat it
		s.sweep(firstWidth)
	}
}

// sweepIfNarrow sweeps if there is no cycle and a state has at most so many bits.
// It reports whether the search is over.
func (s *Solver) sweepIfNarrow(slots int) bool {
	if s.graph.cyclic {
		return false
	}
	s.sweeper.prepare(&s.graph, &s.shifter)
	return s.sweeper.slots <= slots && s.sweep(firstWidth)
}

// A race says which methods deserve the budget: those that have gained most so far.
// That is mostly sweeps on narrow graphs, and annealing on wide or cyclic ones.
type race struct {
	sweepsLead      bool
	swept, annealed float64 // what each has taken off the cost
}

// search takes turns among the methods, with ever larger shares, until the budget is spent.
func (s *Solver) search() {
	g := &s.graph
	share := firstShare * g.size()
	large := len(g.nodes) > manyNodes
	if !large && s.seekCores(coreShare*g.size()) || s.over() {
		return
	}
	s.arrange()
	if s.sweepIfNarrow(2*64) || s.over() {
		return
	}
	if large {
		s.patch(share)
	}
	s.tighten(share)
	if s.over() {
		return
	}
	s.sweeper.prepare(g, &s.shifter)
	r := race{sweepsLead: !g.cyclic && s.sweeper.words <= maxWords}
	for ; !s.over(); share *= 2 {
		s.round(&r, share)
	}
}

// round spends about twice share steps: once on cores, and once on the other methods.
func (s *Solver) round(r *race, share int) {
	before, allowance := s.limit, share/minority
	if r.sweepsLead {
		allowance = share - allowance
	}
	if s.seekCores(share) || s.over() {
		return
	}
	s.patch(share / 2)
	if s.over() {
		return
	}
	limit := s.limit
	s.sweeper.prepare(&s.graph, &s.shifter)
	if s.sweep(allowance/s.sweeper.pace) || s.over() {
		return
	}
	r.swept += gain(limit, s.limit)
	limit = s.limit
	if s.graph.negative && s.branch(share/minority) {
		s.prove(infinity)
		return
	}
	s.anneal(share - allowance)
	r.annealed += gain(limit, s.limit)
	if r.swept != r.annealed {
		r.sweepsLead = r.swept > r.annealed
	}
	if s.limit < before {
		s.tighten(share)
	}
}

func gain(before, after float64) float64 {
	if before == infinity {
		return 0
	}
	return before - after
}
