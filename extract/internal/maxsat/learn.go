package maxsat

import "slices"

// A learner learns a clause from each conflict that the decisions lead to.
type learner struct {
	conflicts int
	streak    int // conflicts since the last decision
	clause    []literal
	reasons   []literal
	marked    []Var // those that are seen
}

const (
	restartInterval = 64 // conflicts, at least
	farJump         = 20 // levels
	maxStreak       = 2  // steps back in a row, before the jump is made after all
)

// learn adds the clause that ends at the conflict's first unique implication point, and backjumps to use it.
func (s *Solver) learn() {
	s.analyze()
	s.minimize()
	s.bump()
	s.conflicts++
	s.backjump(s.levelToResume())
	s.addLate(s.clause)
}

// levelToResume returns the level at which the clause just learnt takes effect.
func (s *Solver) levelToResume() int32 {
	// Starting again takes longer in a larger problem, so it is done less often.
	if len(s.clause) == 1 || s.conflicts%(restartInterval+len(s.vars)/32) == 0 {
		return assumptionLevel
	}
	s.watchLatest(s.clause[1:])
	level := max(assumptionLevel, s.vars[s.clause[1].of()].level)
	// A far jump would undo many decisions that have no part in the conflict. A step back mostly does.
	s.streak++
	if s.streak <= maxStreak && s.level-level > farJump {
		return s.level - 1
	}
	return level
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
