package maxsat

import "github.com/eqsat-go/eqsat/internal/scratch"

// A relaxer makes the assumptions, and gives up those that the cores rule out.
//
// Throughout, an assignment weighs Bound, plus the weights of its true variables, plus what the
// waiting cores and the counters that are not made yet would add.
type relaxer struct {
	weights  []float64 // by variable
	softs    []Var     // those that have a weight, in the order that they are assumed false
	nextSoft int
	listed   bool // softs is up to date
	assumed  []assumption
	limit    float64

	waiting      []excess // they get their counters once the other assumptions are satisfied
	firstOutput  Var      // the variables from here on are the outputs of the counters from firstCounter on
	firstCounter int32
	core         []Var
}

// An assumption is a soft variable that was made false at a place in the trail.
type assumption struct{ soft, place int32 }

// An excess is a price for each true member from the threshold on.
type excess struct {
	members   span
	threshold int32
	price     float64
}

func (r *relaxer) reset(vars int) {
	r.weights = scratch.Zeroed(r.weights, vars)
	r.softs, r.assumed, r.waiting = r.softs[:0], r.assumed[:0], r.waiting[:0]
	r.listed, r.firstOutput = false, Var(vars)
}

func (r *relaxer) counterOf(output Var) int32 { return r.firstCounter + int32(output-r.firstOutput) }

// Weigh adds to what it costs for v to be true. Between searches, it must follow Tighten.
func (s *Solver) Weigh(v Var, weight float64) { s.weights[v] += weight }

// WeighExcess says what each true variable after the first costs. One of them must be true in any
// case. It must follow all calls of AtMostOne.
func (s *Solver) WeighExcess(vars []Var, price float64) {
	if price > 0 {
		s.count(excess{s.store(vars), 2, price})
	}
}

// count makes a soft variable that is true when the excess begins.
func (s *Solver) count(e excess) {
	if e.threshold > e.members.hi-e.members.lo {
		return
	}
	output := s.newVar()
	if output == s.firstOutput {
		s.firstCounter = int32(len(s.counters))
	}
	c := s.addCounter(e.members, e.threshold, output)
	c.price = e.price
	for _, member := range s.membersOf(e.members) {
		c.anchor = max(c.anchor, s.anchorOf(member))
	}
	s.prepend(&s.vars[c.anchor].followers, int32(output))
	s.Weigh(output, e.price)
}

// anchorOf returns the caller's variable that stands for v in the order of the assumptions.
func (s *Solver) anchorOf(v Var) Var {
	switch {
	case v >= s.firstOutput:
		return s.counters[s.counterOf(v)].anchor
	case int(v) < len(s.choices):
		return max(v, s.choices[v].hi-1)
	}
	return v
}

// listSofts orders the assumptions from the last variable to the first, with each output among its
// members. The members of a core are then mostly assumed close together, and little is undone to give
// one of them up. And a failure spreads only as far as the cores that were found just before.
func (s *Solver) listSofts() {
	s.softs, s.nextSoft, s.listed = s.softs[:0], 0, true
	for v := s.firstOutput - 1; v > never; v-- {
		for i := s.vars[v].followers; i != 0; i = s.links[i].next {
			s.list(Var(s.links[i].item))
		}
		s.list(v)
	}
	s.Steps += len(s.vars) / 4
}

func (s *Solver) list(v Var) {
	switch {
	case s.weights[v] == 0 || s.holds[v.no()]:
	case s.tooHeavy(v):
		s.facts = append(s.facts, v.no())
	default:
		s.softs = append(s.softs, v)
	}
}

// Tighten makes the next assignment meet more assumptions. It reports false if
// there are no more, which means that the last assignment weighed just Bound.
func (s *Solver) Tighten() bool {
	s.retractAll()
	s.listed = false
	for _, e := range s.waiting {
		s.count(e)
	}
	more := len(s.waiting) > 0
	s.waiting = s.waiting[:0]
	return more
}

// assume makes the next soft variable false.
func (s *Solver) assume() {
	v := s.softs[s.nextSoft]
	switch {
	case s.weights[v] == 0 || s.holds[v.no()]:
		s.nextSoft++
	case s.True(v):
		s.conflict, s.core = append(s.conflict[:0], v.no()), s.core[:0]
		s.addToCore(v)
		s.relax()
	case s.tooHeavy(v):
		s.facts = append(s.facts, v.no())
	default:
		s.assumed = append(s.assumed, assumption{int32(s.nextSoft), int32(len(s.trail))})
		s.level = assumptionLevel
		s.assign(v.no(), byChoice)
	}
}

// tooHeavy reports whether v is false in every assignment of interest.
func (s *Solver) tooHeavy(v Var) bool { return s.Bound+s.weights[v] >= s.limit }

func (s *Solver) addToCore(v Var) {
	if !s.tooHeavy(v) {
		s.core = append(s.core, v)
	}
}

// relax adds to the core the assumptions behind the conflict, and moves its least weight to the bound.
func (s *Solver) relax() {
	s.traceConflict()
	least := infinity
	for _, v := range s.core {
		least = min(least, s.weights[v])
	}
	s.Bound += least
	if s.Bound >= s.limit {
		return
	}
	place := int32(len(s.trail))
	s.clause = s.clause[:0]
	for _, v := range s.core {
		s.weights[v] -= least
		if s.weights[v] == 0 && !s.True(v) {
			place = min(place, s.vars[v].place)
		}
		s.clause = append(s.clause, v.yes())
		s.extend(v)
	}
	if int(place) < len(s.trail) {
		s.retractBefore(place)
	}
	s.addLate(s.clause)
	if len(s.core) > 1 {
		s.waiting = append(s.waiting, excess{s.store(s.core), 2, least})
	}
}

func (s *Solver) traceConflict() {
	for _, l := range s.conflict {
		s.mark(l.of())
	}
	for i := 0; i < len(s.marked); i++ {
		v := s.marked[i]
		if s.vars[v].reason == byChoice {
			s.addToCore(v)
			continue
		}
		for _, l := range s.reasonsFor(s.trail[s.vars[v].place]) {
			s.mark(l.of())
		}
	}
	s.unmark()
}

// extend asks for the next counter over the same members, if v is an output that may now be true.
func (s *Solver) extend(v Var) {
	if v < s.firstOutput {
		return
	}
	if c := &s.counters[s.counterOf(v)]; c.price > 0 {
		s.waiting = append(s.waiting, excess{c.members, c.threshold + 1, c.price})
		c.price = 0
	}
}

// retractAll undoes everything but the facts.
func (s *Solver) retractAll() {
	s.backjump(assumptionLevel)
	s.retractBefore(0)
	s.progress = progress{unmet: Var(len(s.choices) - 1)}
	for _, l := range s.trail { // what was learnt with nothing assumed is a fact too
		s.vars[l.of()].level = factLevel
	}
}

// retractBefore undoes the last assumption that is not after a place in the trail, and all that follows.
func (s *Solver) retractBefore(place int32) {
	for len(s.assumed) > 0 {
		last := s.assumed[len(s.assumed)-1]
		s.assumed = s.assumed[:len(s.assumed)-1]
		if last.place <= place || len(s.assumed) == 0 {
			s.undo(last.place)
			s.nextSoft, s.progress = int(last.soft), progress{unmet: Var(len(s.choices) - 1)}
			break
		}
	}
	if len(s.assumed) == 0 {
		s.level = factLevel
	}
}
