package maxsat

import "github.com/eqsat-go/eqsat/internal/scratch"

// constraints holds clauses and counters. Lists are linked through indices, and 0 ends one.
type constraints struct {
	heads    []head // by literal
	links    []link
	clauses  []literal // end to end; each has a header, and then its literals with the two watched first
	given    int32     // the length of clauses before the first search
	room     int       // for those learnt since
	counters []counter
	members  []Var // of all counters and cores, end to end
}

// A head starts the lists of what to look at when a literal turns false.
type head struct {
	pairs   int32 // in links: the other literal of each clause of two
	watches int32 // in clauses
}

type link struct{ item, next int32 }

// The header of a clause holds the next clause in the list of each watched literal, and then its length.
const (
	lengthWord  = 2
	headerWords = 3
)

// A counter says that its output is true if at least threshold of its members are.
type counter struct {
	members          span
	count, threshold int32
	output           Var
	anchor           Var     // see listSofts
	price            float64 // of each true member after the first; 0 once the next counter has been made
}

func (c *constraints) reset(vars int) {
	c.heads = scratch.Zeroed(c.heads, 2*vars)
	c.links, c.clauses = scratch.Zeroed(c.links, 1), scratch.Zeroed(c.clauses, 1)
	c.counters, c.members, c.given = c.counters[:0], c.members[:0], 0
}

func (c *constraints) prepend(list *int32, item int32) {
	c.links = append(scratch.Roomy(c.links), link{item, *list})
	*list = int32(len(c.links) - 1)
}

func (c *constraints) addPair(a, b literal) {
	c.prepend(&c.heads[a].pairs, int32(b))
	c.prepend(&c.heads[b].pairs, int32(a))
}

// addClause watches the first two literals, and returns the reason for the first if all others are false.
func (c *constraints) addClause(literals []literal) reason {
	if len(literals) == 2 {
		c.addPair(literals[0], literals[1])
		return because(byPair, int32(literals[1]))
	}
	at := int32(len(c.clauses))
	first, second := &c.heads[literals[0]].watches, &c.heads[literals[1]].watches
	c.clauses = append(c.clauses, literal(*first), literal(*second), literal(len(literals)))
	c.clauses = append(c.clauses, literals...)
	*first, *second = at, at
	return because(byClause, at)
}

func (c *constraints) literalsOf(at int32) []literal {
	return c.clauses[at+headerWords:][:c.clauses[at+lengthWord]]
}

func (c *constraints) store(vars []Var) span {
	lo := len(c.members)
	c.members = append(c.members, vars...)
	return span{int32(lo), int32(len(c.members))}
}

func (c *constraints) membersOf(s span) []Var { return c.members[s.lo:s.hi] }

// addCounter returns the new counter. Its output is never, or the newest variable.
func (s *Solver) addCounter(members span, threshold int32, output Var) *counter {
	added := counter{members: members, threshold: threshold, output: output}
	for _, v := range s.membersOf(members) {
		s.prepend(&s.vars[v].counters, int32(len(s.counters)))
		if s.True(v) && int(s.vars[v].place) < s.propagated {
			added.count++
		}
	}
	s.Steps += int(members.hi - members.lo)
	s.counters = append(s.counters, added)
	return &s.counters[len(s.counters)-1]
}

// addLate adds a clause while some variables have values, none of them by a decision.
func (s *Solver) addLate(literals []literal) {
	s.Steps += len(literals)
	if len(literals) == 1 {
		s.facts = append(s.facts, literals[0])
		return
	}
	s.watchLatest(literals)
	s.watchLatest(literals[1:])
	if last := literals[0]; s.holds[last.not()] { // they are all false, so have the search meet it afresh
		s.retractBefore(s.vars[last.of()].place)
	}
	why := s.addClause(literals)
	if s.holds[literals[1].not()] && !s.imply(literals[0], why) {
		s.Bound = infinity // the facts alone falsify it
	}
}

// watchLatest moves to the front a literal that is not false, or else the last to turn false.
func (s *Solver) watchLatest(literals []literal) {
	best := 0
	for i, l := range literals {
		if !s.holds[l.not()] {
			best = i
			break
		}
		if s.vars[l.of()].place > s.vars[literals[best].of()].place {
			best = i
		}
	}
	literals[0], literals[best] = literals[best], literals[0]
}
