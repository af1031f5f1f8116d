// Package maxsat finds the lightest assignment that satisfies some constraints.
//
// It is a core-guided solver (OLL, over conflict-driven clause learning). It assumes that every
// variable with a weight is false. Each time that fails it has a core: a set of variables of which
// one must be true. The core's least weight moves to the lower bound, and from then on only a
// second true variable in it costs that much. So the work grows with the number of places where
// something must be paid, more than with the size of the problem.
//
// Variables are false unless something requires them. The solver relies on that: it makes no
// decision about a variable that nothing asks for.
package maxsat

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A Var is a Boolean variable. They are numbered from 1.
type Var int32

// never is the variable that is always false.
const never Var = 0

// A literal is twice a variable, plus one if it says that the variable is false.
type literal int32

func (v Var) yes() literal     { return literal(2 * v) }
func (v Var) no() literal      { return literal(2*v + 1) }
func (l literal) not() literal { return l ^ 1 }
func (l literal) of() Var      { return Var(l >> 1) }

// A variable is what the solver knows about a Var.
type variable struct {
	level     int32 // of its value: one of the levels below, or that of a decision
	place     int32 // in the trail
	reason    reason
	counters  int32 // the head of the list of counters that it is a member of
	followers int32 // the head of the list of outputs that have it as their anchor
	recency   int32 // its place in Solver.recent, or 0
	seen      bool
}

const (
	factLevel       = 0 // holds in every assignment of interest
	assumptionLevel = 1 // follows from the assumptions
)

// A span is a range of indices.
type span struct{ lo, hi int32 }

// A choice is the options of which a true variable needs one.
type choice struct{ lo, hi Var }

// A Solver holds one problem at a time, and keeps its memory for the next.
type Solver struct {
	// Bound is proved: no assignment below the limit weighs less.
	Bound float64
	// Steps counts the work done since the caller last cleared it.
	Steps int

	vars    []variable
	choices []choice // by variable, up to the last that has one
	constraints
	assignment
	decider
	learner
	relaxer
	founder
}

// Reset starts a problem with so many variables, in which every assignment weighs at least base.
func (s *Solver) Reset(vars int, base float64) {
	s.Bound, s.Steps = base, s.Steps+vars
	s.vars, s.choices = scratch.Zeroed(s.vars, vars+1), s.choices[:0]
	s.constraints.reset(vars + 1)
	s.assignment.reset(vars + 1)
	s.decider.reset()
	s.conflicts = 0
	s.founder.reset()
	s.relaxer.reset(vars + 1)
	s.assign(never.no(), byChoice)
}

func (s *Solver) newVar() Var {
	s.vars, s.weights = append(s.vars, variable{}), append(s.weights, 0)
	s.holds, s.heads = append(s.holds, false, false), append(s.heads, head{}, head{})
	return Var(len(s.vars) - 1)
}

// Require says that v is true.
func (s *Solver) Require(v Var) { s.facts = append(s.facts, v.yes()) }

// Imply says that b is true if a is.
func (s *Solver) Imply(a, b Var) { s.addPair(a.no(), b.yes()) }

// Choose says that if v is true, so is one of the variables from lo up to hi. The search tries them
// in order, and those of later variables first. Calls must come in order of v.
func (s *Solver) Choose(v, lo, hi Var) {
	for len(s.choices) < int(v) {
		s.choices = append(s.choices, choice{})
	}
	s.choices = append(s.choices, choice{lo: lo, hi: hi})
	s.clause = append(s.clause[:0], v.no())
	for option := lo; option < hi; option++ {
		s.clause = append(s.clause, option.yes())
	}
	s.addClause(s.clause)
}

// Hint says that one of vars is true, which must follow from the other constraints.
func (s *Solver) Hint(vars []Var) {
	s.clause = s.clause[:0]
	for _, v := range vars {
		s.clause = append(s.clause, v.yes())
	}
	s.addLate(s.clause)
}

// AtMostOne says that no two of vars are true.
func (s *Solver) AtMostOne(vars []Var) {
	if len(vars) > 1 {
		s.addCounter(s.store(vars), 2, never)
	}
}

// Avoid has the search try to make v false before it decides anything else, whatever v weighs.
func (s *Solver) Avoid(v Var) { s.avoided = append(s.avoided, v) }

// True reports whether v is true in the assignment just found.
func (s *Solver) True(v Var) bool { return s.holds[v.yes()] }

// Chosen returns the option that v has in the assignment just found, if v is true.
func (s *Solver) Chosen(v Var) Var {
	if s.cyclic(v) {
		return s.supports[v].source
	}
	best := never
	for option := s.choices[v].lo; option < s.choices[v].hi; option++ {
		best = s.better(best, option)
	}
	return best
}

// An Outcome says why Solve returned.
type Outcome int

const (
	// Satisfied means that there is an assignment to read. Call [Solver.Tighten] for a lighter one.
	Satisfied Outcome = iota
	// Refuted means that no assignment weighs less than the limit.
	Refuted
	// Paused means that the steps ran out. Another call goes on from the same point.
	Paused
)

// Solve looks for an assignment that weighs less than limit, until Steps reaches end.
// The limit may only fall from one call to the next.
func (s *Solver) Solve(limit float64, end int) Outcome {
	s.limit = limit
	if s.given == 0 {
		s.given, s.room = int32(len(s.clauses)), max(firstRoom, len(s.clauses))
	}
	if !s.listed {
		s.listSofts()
	}
	for s.Bound < limit {
		switch {
		case s.Steps >= end:
			return Paused
		case !s.propagate():
			s.resolveConflict()
		case s.crowded():
			s.forget()
		case s.nextSoft < len(s.softs):
			s.assume()
		case !s.decide():
			return Satisfied
		}
	}
	return Refuted
}

func (s *Solver) resolveConflict() {
	if s.level > assumptionLevel {
		s.learn()
	} else {
		s.core = s.core[:0]
		s.relax()
	}
}

var infinity = math.Inf(1)
