package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A sweeper decides the classes in order, users first, by dynamic programming.
//
// What remains to be paid depends only on which undecided classes are needed and
// which groups are used up, so of all the partial choices that agree on that it
// keeps the cheapest. Independent parts of a graph therefore add to the work
// rather than multiply it. Where too many states remain it keeps the most
// promising, and the bound accounts for those it drops.
//
// It does not see cycles, nor whether a class that it guessed would be needed
// really is. That only widens the set of choices, so its bound always holds.
type sweeper struct {
	frontier
	ahead      []float64 // by class: a guess at what needing it adds to the cost
	from, next layer
	expired    bitset // the bits that the current decision is the last to use
	trail      []decision
	choice     []int32
	ready      bool // for the current graph
	widest     int  // of the sweeps of this graph so far
	pace       int  // the steps that a sweep takes for each unit of width
	fanOut     int  // the most states that one decision makes of one
}

type decision struct{ node, earlier int32 }

// These bound the memory of a sweep.
const (
	maxWords = 32      // in a state; a graph that needs more is too wide to sweep
	maxLayer = 1 << 21 // words of the states that one decision may produce
	maxTrail = 1 << 24 // states in all layers
)

// sweep offers the best choice that it finds with about width states in each
// layer, and reports whether the search is over.
func (s *Solver) sweep(width int) bool {
	g, w := &s.graph, &s.sweeper
	w.prepare(g, &s.shifter)
	width = min(width, maxLayer/w.fanOut/w.words, max(maxTrail/(g.classes()+1), firstWidth))
	if w.words > maxWords || width <= w.widest {
		return false
	}
	before := s.steps
	lost := s.decideAll(width)
	w.widest, w.pace = width, (before-s.steps)/width+1
	if len(w.from.states) == 0 {
		return s.prove(lost)
	}
	last := w.from.states[0] // every bit has expired, so it is the only one
	w.choice = append(w.choice[:0], g.first[:g.classes()]...)
	for i := last.trail; i != absent; i = w.trail[i].earlier {
		w.choice[g.nodes[w.trail[i].node].class] = w.trail[i].node
	}
	s.offer(w.choice)
	if g.looped { // the choice may have been too good to be true
		lost = min(lost, last.cost)
	}
	return s.prove(lost)
}

// decideAll leaves the last layer in from, and returns the least bound of the states that it dropped.
func (s *Solver) decideAll(width int) (lost float64) {
	w := &s.sweeper
	w.trail, w.expired = w.trail[:0], scratch.Zeroed(w.expired, w.words)
	w.from.reset(1)
	w.from.draft(w.expired)
	w.from.commit(state{bound: s.ascent.bound, trail: absent}, w.expired)
	lost = infinity
	for c := int32(s.graph.classes()) - 1; c >= 0 && len(w.from.states) > 0; c-- {
		if s.steps <= s.floor {
			w.from.reset(0)
			return -infinity
		}
		s.decide(c)
		if len(w.next.states) > width+width/2 {
			s.steps -= len(w.next.states)
			lost = min(lost, w.next.narrow(width))
		}
		w.record()
		w.from, w.next = w.next, w.from
	}
	return lost
}

// decide fills the next layer with each state's ways to treat class c.
func (s *Solver) decide(c int32) {
	g, w := &s.graph, &s.sweeper
	clear(w.expired)
	last := int32(absent) // the bit of an item that every choice uses, and for which this is the last chance
	for item := w.firstClose[c]; item != absent; item = w.nextClose[item] {
		w.expired.add(w.slot[item])
		if s.shifter.required[item] {
			last = w.slot[item]
		}
	}
	lo, hi := g.first[c], g.first[c+1]
	w.next.reset(len(w.from.states) * int(hi-lo+1))
	slot, certain, guessed := w.slot[c], w.certain[c], w.guessed(c)
	for i, st := range w.from.states {
		bits := w.from.bitsOf(i)
		s.steps -= 1 + w.words
		st.node = absent
		if slot != absent && bits.has(slot) {
			st.ahead -= w.ahead[c]
		} else if !certain {
			if last == absent || bits.has(last) {
				w.next.draft(bits)
				w.next.commit(st, w.expired)
			}
			if !guessed {
				continue
			}
		}
		for n := lo; n < hi; n++ {
			s.steps--
			if s.wanted(st.bound + s.ascent.reduced[n]) {
				s.steps -= 1 + w.words
				s.extend(st, w.next.draft(bits), n)
			}
		}
	}
}

// extend commits st with node n added, unless n conflicts with it.
func (s *Solver) extend(st state, bits bitset, n int32) {
	g, w := &s.graph, &s.sweeper
	node := &g.nodes[n]
	c := node.class
	switch due := s.shifter.due[node.item]; {
	case node.item == c || w.claim[c] != absent || w.take(bits, node.item):
		st.ahead -= due
	case node.group != absent:
		return
	default: // its opposite has paid what is due, and the bound counts that only once
		st.bound += due
	}
	for _, used := range g.edges[node.lo:node.hi] {
		slot := w.slot[used]
		if slot == absent || bits.has(slot) {
			continue
		}
		if used > c || w.claim[used] != absent && !w.take(bits, w.claim[used]) {
			return
		}
		bits.add(slot)
		st.ahead += w.ahead[used]
	}
	if slot := w.slot[c]; slot != absent {
		bits.add(slot) // for its users that come later, if any do
	}
	st.cost += node.cost
	st.bound += s.ascent.reduced[n]
	if n > g.first[c] { // the first node is the default
		st.node = n
	}
	w.next.commit(st, w.expired)
}

// take uses up an item, and reports whether it was still free.
func (w *sweeper) take(bits bitset, item int32) bool {
	slot := w.slot[item]
	if slot == absent {
		return true
	}
	free := !bits.has(slot)
	bits.add(slot)
	return free
}

// record moves the decisions of the states that survived to the trail.
func (w *sweeper) record() {
	for i := range w.next.states {
		if st := &w.next.states[i]; st.node != absent {
			w.trail = append(w.trail, decision{st.node, st.trail})
			st.trail = int32(len(w.trail) - 1)
		}
	}
}

func (w *sweeper) prepare(g *graph, sh *shifter) {
	if w.ready {
		return
	}
	w.ready = true
	w.layOut(g, sh.required)
	w.from.words, w.from.cyclic = w.words, g.cyclic
	w.next.words, w.next.cyclic = w.words, g.cyclic
	w.pace, w.fanOut, w.widest = 2*g.size()*w.words+1, 1, 0
	w.ahead = scratch.Zeroed(w.ahead, g.classes())
	for c := range int32(g.classes()) {
		w.fanOut = max(w.fanOut, int(g.first[c+1]-g.first[c])+1)
		least := infinity
		for n := g.first[c]; n < g.first[c+1]; n++ {
			if guess := w.guess(g, sh, n); guess < least {
				least = guess
			}
		}
		w.ahead[c] = least
	}
}

// guess estimates what choosing n adds to the cost, now and further down.
func (w *sweeper) guess(g *graph, sh *shifter, n int32) float64 {
	node := &g.nodes[n]
	if sh.required[node.item] {
		// Its cost is mostly due in any case, as is what it uses. Counting half of
		// it holds back the states that need one item by two routes.
		return node.cost - sh.due[node.item]/2
	}
	sum := 0.0
	for _, used := range g.uses(n) {
		sum += w.ahead[used]
	}
	return node.cost + sum/float64(max(1, node.hi-node.lo))
}
