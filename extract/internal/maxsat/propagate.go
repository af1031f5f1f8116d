package maxsat

import "github.com/eqsat-go/eqsat/internal/scratch"

// An assignment gives values to some variables, in the order of its trail.
type assignment struct {
	holds      []bool // by literal
	trail      []literal
	propagated int // how much of the trail
	level      int32
	facts      []literal // known to hold, and not on the trail
	conflict   []literal // false literals of which one has to hold
}

// A reason is the constraint that gave a variable its value: an index, and a kind in the low bits.
type reason int32

const (
	byChoice  = iota // a fact, an assumption or a decision
	byPair           // the index is the other literal
	byClause         // it is in clauses
	byCounter        // it is in counters
	byLoop           // it is in loops
	kinds     = 8
)

func because(kind, index int32) reason { return reason(index*kinds + kind) }

func (a *assignment) reset(vars int) {
	a.holds, a.trail, a.facts = scratch.Zeroed(a.holds, 2*vars), a.trail[:0], a.facts[:0]
	a.propagated, a.level = 0, factLevel
}

func (a *assignment) open(v Var) bool { return !a.holds[v.yes()] && !a.holds[v.no()] }

// assign makes an open literal hold.
func (s *Solver) assign(l literal, why reason) {
	v := &s.vars[l.of()]
	v.level, v.place, v.reason = s.level, int32(len(s.trail)), why
	s.holds[l] = true
	s.trail = append(s.trail, l)
}

// imply makes l hold, unless it is false: then it fills in the conflict, and reports failure.
func (s *Solver) imply(l literal, why reason) bool {
	if s.holds[l.not()] {
		s.conflict = s.explain(append(s.conflict[:0], l), l, why, int32(len(s.trail)))
		return false
	}
	if !s.holds[l] {
		s.assign(l, why)
	}
	return true
}

// propagate draws all the consequences of the trail and the facts, and reports whether they agree.
func (s *Solver) propagate() bool {
	for {
		for s.propagated < len(s.trail) {
			l := s.trail[s.propagated]
			s.propagated++
			if !s.visitCounters(l) || !s.visitPairs(l.not()) || !s.visitWatches(l.not()) {
				return false
			}
		}
		if len(s.facts) == 0 {
			if len(s.orphans)+len(s.stuck) == 0 {
				return true
			}
			if !s.refuteLoop() {
				return false
			}
			continue
		}
		fact := s.facts[len(s.facts)-1]
		if !s.imply(fact, byChoice) {
			return false
		}
		s.vars[fact.of()].level = factLevel
		s.facts = s.facts[:len(s.facts)-1]
	}
}

func (s *Solver) visitPairs(failed literal) bool {
	s.Steps += 2
	for i := s.heads[failed].pairs; i != 0; i = s.links[i].next {
		switch other := literal(s.links[i].item); {
		case s.holds[other]:
		case s.holds[other.not()]:
			s.conflict = append(s.conflict[:0], other, failed)
			return false
		default:
			s.assign(other, because(byPair, int32(failed)))
		}
	}
	return true
}

// visitWatches finds another literal to watch for each clause that watches failed, or else implies its last.
func (s *Solver) visitWatches(failed literal) bool {
	for list := &s.heads[failed].watches; *list != 0; s.Steps++ {
		at := *list
		next, literals := s.clauses[at:at+2], s.literalsOf(at)
		if literals[0] == failed {
			literals[0], literals[1] = literals[1], failed
			next[0], next[1] = next[1], next[0]
		}
		if !s.holds[literals[0]] {
			i := 2
			for i < len(literals) && s.holds[literals[i].not()] {
				i++
			}
			s.Steps += i / 8
			if i < len(literals) {
				literals[1], literals[i] = literals[i], failed
				other := &s.heads[literals[1]].watches
				*list, next[1], *other = int32(next[1]), literal(*other), at
				continue
			}
			if !s.imply(literals[0], because(byClause, at)) {
				return false
			}
		}
		list = (*int32)(&next[1])
	}
	return true
}

// visitCounters updates the counters that l is a member or the output of.
func (s *Solver) visitCounters(l literal) bool {
	v := l.of()
	if l == v.no() {
		if int(v) < len(s.supports) {
			s.withdraw(v)
		}
		return v < s.firstOutput || s.check(s.counterOf(v))
	}
	if int(v) < len(s.choices) {
		s.unmet = max(s.unmet, v)
	}
	agreed := true
	for i := s.vars[v].counters; i != 0; i = s.links[i].next {
		s.counters[s.links[i].item].count++ // for all of them, since undoing l takes one from all
		agreed = agreed && s.check(s.links[i].item)
		s.Steps++
	}
	return agreed
}

func (s *Solver) check(index int32) bool {
	c, why := &s.counters[index], because(byCounter, index)
	if c.count >= c.threshold {
		return s.imply(c.output.yes(), why)
	}
	if c.count == c.threshold-1 && s.holds[c.output.no()] {
		for _, member := range s.membersOf(c.members) {
			if s.open(member) {
				s.assign(member.no(), why)
			}
		}
		s.Steps += int(c.members.hi-c.members.lo) / 4
	}
	return true
}

// explain appends the false literals, from before a place in the trail, by which a reason implied l.
func (s *Solver) explain(list []literal, l literal, why reason, before int32) []literal {
	switch index := int32(why / kinds); why % kinds {
	case byPair:
		return append(list, literal(index))
	case byClause:
		return append(list, s.literalsOf(index)[1:]...)
	case byLoop:
		exits := s.loops[index].exits
		return append(list, s.exits[exits.lo:exits.hi]...)
	case byCounter:
		c := &s.counters[index]
		wanted := len(list) + int(c.threshold)
		if l.of() != c.output {
			list = append(list, c.output.yes())
		}
		for _, member := range s.membersOf(c.members) {
			if len(list) < wanted && s.True(member) && s.vars[member].place < before {
				list = append(list, member.no())
			}
		}
		s.Steps += int(c.members.hi-c.members.lo) / 4
	}
	return list
}

// undo shortens the trail to so many literals.
func (s *Solver) undo(length int32) {
	for i, l := range s.trail[length:] {
		v := &s.vars[l.of()]
		s.holds[l] = false
		s.hottest = max(s.hottest, v.recency)
		if s.cyclic(l.of()) && s.supports[l.of()].source == never {
			s.orphans = append(s.orphans, l.of())
		}
		if v.level == factLevel {
			s.facts = append(s.facts, l)
		}
		if l == l.of().yes() && int(length)+i < s.propagated {
			for k := v.counters; k != 0; k = s.links[k].next {
				s.counters[s.links[k].item].count--
			}
		}
	}
	s.trail = s.trail[:length]
	s.forgetLoops(length)
	s.propagated = min(s.propagated, int(length))
}
