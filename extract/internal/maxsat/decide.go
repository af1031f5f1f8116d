package maxsat

import "github.com/eqsat-go/eqsat/internal/scratch"

// A decider picks the next variable to give a value.
type decider struct {
	decisions []decision
	progress
	avoided []Var

	recent  []Var // those that took part in conflicts, the latest last; one may have stale entries
	hottest int32 // no later entry of recent is open
	heat    int   // how many more decisions go by recent
}

// progress is how far the decisions have got.
type progress struct {
	tried  int32 // no earlier variable in avoided is open
	served Var   // no earlier variable anchors a core that lacks a true member
	unmet  Var   // no later variable is true and lacks a true option
}

// A decision is what it takes to undo one.
type decision struct {
	place int32
	progress
}

// fullHeat is how many decisions after a conflict stay with its variables. The
// rest go in order, which meets fewer conflicts on the way to an assignment.
const fullHeat = 8

func (d *decider) reset() {
	d.decisions, d.avoided, d.recent = d.decisions[:0], d.avoided[:0], scratch.Zeroed(d.recent, 1)
	d.progress, d.hottest, d.heat = progress{}, 0, 0
}

// decide gives one more variable a value, and reports whether any needed one.
func (s *Solver) decide() bool {
	l, ok := s.hottestLiteral()
	if !ok {
		l, ok = s.nextAvoided()
	}
	if !ok {
		l, ok = s.nextMember()
	}
	if !ok {
		l, ok = s.nextOption()
	}
	if !ok && len(s.supports) > 0 { // a variable that the search has passed may have a new source
		s.unmet = Var(len(s.choices) - 1)
		l, ok = s.nextOption()
	}
	if ok {
		s.decisions = append(s.decisions, decision{int32(len(s.trail)), s.progress})
		s.level = assumptionLevel + int32(len(s.decisions))
		s.streak = 0
		s.assign(l, byChoice)
	}
	return ok
}

// hottestLiteral makes false the open variable that was last in a conflict.
func (s *Solver) hottestLiteral() (literal, bool) {
	for ; s.heat > 0 && s.hottest > 0; s.hottest-- {
		v := s.recent[s.hottest]
		if s.vars[v].recency == s.hottest && s.open(v) {
			s.heat--
			return v.no(), true
		}
	}
	return 0, false
}

func (s *Solver) nextAvoided() (literal, bool) {
	for ; int(s.tried) < len(s.avoided); s.tried++ {
		if v := s.avoided[s.tried]; s.open(v) {
			return v.no(), true
		}
	}
	return 0, false
}

// nextMember picks a member of the first core that has no true one. That goes from operands to
// their users, and a program's operands leave a user fewer choices than its users leave an operand.
func (s *Solver) nextMember() (literal, bool) {
	for ; s.served < s.firstOutput; s.served++ {
		for i := s.vars[s.served].followers; i != 0; i = s.links[i].next {
			c := &s.counters[s.counterOf(Var(s.links[i].item))]
			if c.count > 0 {
				continue
			}
			first := s.firstOutput
			for _, v := range s.membersOf(c.members) {
				if s.open(v) {
					first = min(first, v)
				}
			}
			s.Steps += 1 + int(c.members.hi-c.members.lo)/4
			if first < s.firstOutput {
				return first.yes(), true
			}
		}
	}
	return 0, false
}

// nextOption picks an option for the last true variable that has no true one.
func (s *Solver) nextOption() (literal, bool) {
	for ; s.unmet > 0; s.unmet-- {
		if !s.True(s.unmet) {
			continue
		}
		s.Steps++
		option := s.Chosen(s.unmet)
		if option != never && !s.True(option) {
			return option.yes(), true
		}
	}
	return 0, false
}

// better returns whichever of two options is true, or else the first that is not false.
func (s *Solver) better(best, v Var) Var {
	if best == never && !s.holds[v.no()] || s.True(v) && !s.True(best) {
		return v
	}
	return best
}

// backjump undoes the decisions above a level.
func (s *Solver) backjump(level int32) {
	if s.level <= level {
		return
	}
	first := s.decisions[level-assumptionLevel]
	s.undo(first.place)
	s.level, s.progress, s.decisions = level, first.progress, s.decisions[:level-assumptionLevel]
}

// bump makes the variables of the conflict the next to be decided.
func (s *Solver) bump() {
	for _, v := range s.marked {
		if s.vars[v].level > assumptionLevel {
			s.vars[v].recency = int32(len(s.recent))
			s.recent = append(s.recent, v)
		}
	}
	s.unmark()
	s.heat = fullHeat
	if len(s.recent) < 2*len(s.vars) {
		return
	}
	kept := s.recent[:1]
	for i, v := range s.recent[1:] {
		if s.vars[v].recency == int32(i+1) {
			s.vars[v].recency = int32(len(kept))
			kept = append(kept, v)
		}
	}
	s.recent, s.hottest = kept, int32(len(kept)-1)
}
