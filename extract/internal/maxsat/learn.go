package maxsat

import "slices"

// A learner makes the decisions, and learns a clause from each conflict that they lead to.
type learner struct {
	decisions []decision
	unmet     Var   // no later variable is true and lacks a true option
	recent    []Var // those that took part in conflicts, the latest last; one may have stale entries
	hottest   int32 // no later entry of recent is open
	conflicts int

	clause  []literal
	reasons []literal
	marked  []Var // those that are seen
}

// A decision is what it takes to undo one.
type decision struct {
	place int32
	unmet Var
}

const restartInterval = 64 // conflicts

func (l *learner) reset() {
	l.decisions, l.recent = l.decisions[:0], zeroed(l.recent, 1)
	l.unmet, l.hottest, l.conflicts = 0, 0, 0
}

// decide gives one more variable a value, and reports whether any needed one.
func (s *Solver) decide() bool {
	l, ok := s.hottestLiteral()
	if !ok {
		l, ok = s.nextOption()
	}
	if !ok && len(s.supports) > 0 { // a variable that the search has passed may have a new source
		s.unmet = Var(len(s.choices) - 1)
		l, ok = s.nextOption()
	}
	if ok {
		s.decisions = append(s.decisions, decision{int32(len(s.trail)), s.unmet})
		s.level = assumptionLevel + int32(len(s.decisions))
		s.assign(l, byChoice)
	}
	return ok
}

// hottestLiteral makes false the open variable that was last in a conflict.
func (s *Solver) hottestLiteral() (literal, bool) {
	for ; s.hottest > 0; s.hottest-- {
		v := s.recent[s.hottest]
		if s.vars[v].recency == s.hottest && s.open(v) {
			return v.no(), true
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
	s.level, s.unmet, s.decisions = level, first.unmet, s.decisions[:level-assumptionLevel]
}

// learn adds the clause that ends at the conflict's first unique implication point, and backjumps to use it.
func (s *Solver) learn() {
	s.analyze()
	s.minimize()
	s.bump()
	s.conflicts++
	if len(s.clause) == 1 || s.conflicts%restartInterval == 0 {
		s.backjump(assumptionLevel)
	} else {
		s.watchLatest(s.clause[1:])
		s.backjump(max(assumptionLevel, s.vars[s.clause[1].of()].level))
	}
	s.addLate(s.clause)
}

// analyze resolves the conflict with reasons until one literal of the last level is left, first in clause.
func (s *Solver) analyze() {
	s.clause = append(s.clause[:0], 0)
	pending, place := 0, len(s.trail)
	for literals := s.conflict; ; pending-- {
		for _, l := range literals {
			switch {
			case !s.mark(l.of()):
			case s.vars[l.of()].level == s.level:
				pending++
			default:
				s.clause = append(s.clause, l)
			}
		}
		for place--; !s.vars[s.trail[place].of()].seen; {
			place--
		}
		if pending == 1 {
			s.clause[0] = s.trail[place].not()
			return
		}
		literals = s.reasonsFor(s.trail[place])
	}
}

// mark reports whether v is neither a fact nor seen before.
func (s *Solver) mark(v Var) bool {
	info := &s.vars[v]
	if info.seen || info.level == factLevel {
		return false
	}
	info.seen = true
	s.marked = append(s.marked, v)
	return true
}

func (s *Solver) unmark() {
	for _, v := range s.marked {
		s.vars[v].seen = false
	}
	s.marked = s.marked[:0]
}

// reasonsFor returns the false literals that implied l. They are valid until the next call.
func (s *Solver) reasonsFor(l literal) []literal {
	v := &s.vars[l.of()]
	s.reasons = s.explain(s.reasons[:0], l, v.reason, v.place)
	s.Steps += 1 + len(s.reasons)/2
	return s.reasons
}

// minimize drops from the clause each literal that the others imply in one step.
func (s *Solver) minimize() {
	fresh := func(l literal) bool { return !s.vars[l.of()].seen && s.vars[l.of()].level != factLevel }
	kept := slices.DeleteFunc(s.clause[1:], func(l literal) bool {
		return s.vars[l.of()].reason != byChoice && !slices.ContainsFunc(s.reasonsFor(l.not()), fresh)
	})
	s.clause = s.clause[:1+len(kept)]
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
