package extract

import "math"

// Effort says how hard a Solver tries.
type Effort int

const (
	// Exact searches until it has proved its choice the cheapest or spent its budget.
	Exact Effort = iota
	// Fast makes a good choice in a few passes over the problem.
	Fast
)

// DefaultSteps is the budget where Options gives none.
const DefaultSteps = 150_000_000

// Options adjust one call of Solve. The zero value asks for exact search within DefaultSteps.
type Options struct {
	Effort Effort
	// Steps is the budget of the search; a larger one never gives a worse result. A step takes
	// about 10 ns. The passes that prepare the problem and make a first choice run in any case.
	Steps int
	// With HasCutoff, only choices that cost less than Cutoff are of interest.
	Cutoff    float64
	HasCutoff bool
	// Grain, if positive, says that what a sum of costs has beyond a multiple of it
	// only breaks ties. The search settles those last, and Optimal says nothing of them.
	Grain float64
	// Start lists the nodes of the caller's own program, which may leave classes out or have
	// several nodes for one. On any budget, the search looks for the cheapest choice among them
	// and improves on it, even while it costs more than Cutoff. None is ignored.
	Start []Node
}

// A Result is the outcome of Solve. Its slices are valid until the Solver's next call.
type Result struct {
	// Found says that the next three fields hold a valid choice, cheaper than any cutoff.
	Found  bool
	Choice []Node  // by class; None for a class that is not used
	Order  []Class // the classes used, each after the operands of its node
	Cost   float64 // the sum over the chosen nodes; +Inf if none was found

	// Bound is proved: no valid choice costs less.
	Bound float64
	// Optimal says that the search is complete: no valid choice is cheaper than
	// the one found or, if none was found, there is none of interest.
	Optimal bool
	// Blocked is a root that has no finite term, if that is why nothing was found; otherwise -1.
	Blocked Class
	// Steps is how much of the budget was spent.
	Steps int
}

// A Solver solves one problem after another, and stops allocating once it has
// grown to their size. The zero value is ready to use, by one goroutine at a time.
type Solver struct {
	problem *Problem
	effort  Effort
	start   []Node
	cutoff  float64
	steps   int // left to spend
	floor   int // a method breaks off when steps fall to this
	graph   graph

	found bool
	best  []Node  // by class of the problem
	order []Class // of best
	cost  float64 // of best, which may be above the cutoff
	limit float64 // only cheaper choices are of interest: the cutoff, or cost without what only breaks ties
	bound float64 // no choice of interest costs less

	trial    []Node  // a candidate for best
	favoured []bool  // by node of the problem: see restartFrom
	inner    *Solver // for parts of the problem

	builder  builder
	tracer   tracer
	deriver  deriver
	arranger arranger
	shifter  shifter
	ascent   ascent
	sweeper  sweeper
	annealer annealer
	encoder  encoder
	patcher  patcher
	brancher brancher
}

// Solve finds the cheapest valid choice for p that it can. It does not change p.
func (s *Solver) Solve(p *Problem, opts Options) Result {
	if opts.Steps <= 0 {
		opts.Steps = DefaultSteps
	}
	s.reset(p, opts)
	if s.prepare() && !s.proved() && !s.begin() {
		s.floor = 0
		s.search()
	}
	r := Result{Cost: infinity, Blocked: s.builder.blocked}
	r.Bound, r.Optimal, r.Steps = s.bound, s.proved(), opts.Steps-s.steps
	if r.Optimal {
		r.Bound = s.limit
	}
	if below(s.cost, s.cutoff) {
		r.Found, r.Choice, r.Order, r.Cost = true, s.best, s.order, s.cost
	}
	return r
}

func (s *Solver) reset(p *Problem, opts Options) {
	s.problem, s.effort, s.start = p, opts.Effort, opts.Start
	s.steps, s.floor, s.cutoff = opts.Steps, math.MinInt, infinity
	if opts.HasCutoff {
		s.cutoff = opts.Cutoff
	}
	s.found, s.cost, s.limit, s.bound = false, infinity, s.cutoff, -infinity
	s.annealer.random.Seed(1, 1)
	s.builder.reset(p, opts.Grain)
	s.builder.graph, s.builder.blocked = &s.graph, absent
	s.patcher.nodes = min(firstWindow, len(p.nodes)/4+1)
	if len(s.start) > 0 {
		s.offerStart()
	}
}

func (s *Solver) innerSolver() *Solver {
	if s.inner == nil {
		s.inner = new(Solver)
	}
	return s.inner
}

// settle is the whole search of an inner solver: cores alone, for so many passes.
func (s *Solver) settle(share int) {
	if s.prepare() && !s.proved() {
		s.seekCores(share * s.graph.size())
	}
}

func (s *Solver) proved() bool { return !s.wanted(s.bound) }

func (s *Solver) over() bool { return s.steps <= s.floor || s.proved() }

// prove records a bound, and reports whether the search is over.
func (s *Solver) prove(bound float64) bool {
	s.bound = max(s.bound, bound)
	return s.proved()
}

// rounding is the relative difference below which two sums of costs count as equal.
const rounding = 0x1p-44

// wanted reports whether a choice of this cost would be of interest.
func (s *Solver) wanted(cost float64) bool { return below(cost, s.limit) }

func below(a, b float64) bool { return a+math.Abs(a)*rounding < b }

// offer takes a choice for the graph as the best so far, if it is valid and cheaper.
func (s *Solver) offer(choice []int32) {
	s.trial = append(s.trial[:0], s.builder.settled...)
	for _, n := range choice {
		if n != absent {
			source := s.graph.nodes[n].source
			s.trial[s.problem.nodes[source].class] = source
		}
	}
	s.offerTrial()
}

// offerTrial is like offer, for the choice in s.trial.
func (s *Solver) offerTrial() {
	s.steps -= len(s.trial)
	cost := s.tracer.trace(&s.builder.view, s.trial)
	if !below(cost, s.cost) {
		return
	}
	s.found, s.cost = true, cost
	s.limit = min(s.limit, s.builder.whole(cost))
	s.order = append(s.order[:0], s.tracer.order...)
	s.best = filled(s.best, len(s.trial), None)
	for _, c := range s.order {
		s.best[c] = s.trial[c]
	}
}
