package prove

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

// An answer is what the solver said of some goals. For several goals, the greatest counts.
type answer uint8

const (
	holds       answer = iota
	undecided          // it reached its limit
	unconfirmed        // it has a model that is no counterexample, as it left a function uninterpreted
	refuted
)

// A solver proves the trials of one rule with Z3.
type solver struct {
	z3        llvmtool.Tool
	limit     int
	result    *Result
	witnesses map[int]*[]witness // by the place of a goal among those of its trial
	random    *rand.Rand
}

func newSolver(z3 llvmtool.Tool, limit int, result *Result) *solver {
	return &solver{z3, limit, result, map[int]*[]witness{}, rand.New(rand.NewPCG(1, 1))}
}

// solve takes trials from the smallest up, in batches that double. After one that it cannot
// decide it leaves the larger ones, which would only use up the limit again.
func (s *solver) solve(ctx context.Context, open []*trial) error {
	open, err := s.dropVacuous(ctx, sortedBy(open, (*trial).cases))
	if len(open) == 0 || err != nil {
		return err
	}
	s.seed(open[0])
	for size := 1; len(open) > 0; size *= 2 {
		batch := open[:min(size, len(open))]
		open = open[len(batch):]
		answers, err := s.solveBatch(ctx, batch)
		if err != nil || s.result.Counterexample != nil {
			return err
		}
		for i, t := range batch {
			s.note(t, answers[i])
			if answers[i] != holds {
				open, size = s.dropLarger(open, t), 1
			}
		}
	}
	return nil
}

// dropLarger gives up on the vectors that are as long as those of a trial that was too hard, and on
// the scalars that are as wide. It returns the other trials.
func (s *solver) dropLarger(open []*trial, hard *trial) []*trial {
	hardBits, hardLanes := hard.size()
	return slices.DeleteFunc(open, func(t *trial) bool {
		bits, lanes := t.size()
		isLarger := lanes >= hardLanes && (bits >= hardBits || lanes > 0)
		if isLarger {
			s.note(t, undecided)
		}
		return isLarger
	})
}

// dropVacuous asks whether the trials that applied in no test can apply at all, and returns those
// that may. The solver would otherwise prove the rest, for want of any case.
func (s *solver) dropVacuous(ctx context.Context, open []*trial) ([]*trial, error) {
	var queries []*query
	var owners []*trial
	for _, t := range open {
		if t.applies {
			continue
		}
		for _, g := range s.goals(t) {
			queries, owners = append(queries, newPremise(g)), append(owners, t)
		}
	}
	if len(queries) == 0 {
		return open, nil
	}
	replies, _, err := s.ask(ctx, "", queries...)
	for i, reply := range replies {
		owners[i].applies = owners[i].applies || reply != holds
	}
	return slices.DeleteFunc(open, func(t *trial) bool {
		if !t.applies {
			s.result.Checks[t.index].Method = Vacuous
		}
		return !t.applies
	}), err
}

func (s *solver) note(t *trial, found answer) {
	switch check := &s.result.Checks[t.index]; {
	case found == holds:
		check.Method = Solver
	case found == unconfirmed && len(s.result.Axioms) > 0:
		s.result.Reason = "it does not follow from what is assumed: " + strings.Join(s.result.Axioms, ", ")
	case check.Method == Sampled:
		check.Method = GaveUp
	}
}

// goals has one for each claim, environment and presence of nsz. The settings in one differ only in
// what is poison, so the solver reasons about their values just once.
func (s *solver) goals(t *trial) []goal {
	var groups [][]setting
	for _, set := range t.settings {
		at := slices.IndexFunc(groups, func(group []setting) bool {
			return group[0].environment == set.environment && group[0].carried&ir.NSZ == set.carried&ir.NSZ
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], set)
	}
	var all []goal
	for _, p := range t.programs {
		for _, c := range p.claims {
			for _, group := range groups {
				if s.witnesses[len(all)] == nil {
					s.witnesses[len(all)] = &[]witness{{copies: true}}
				}
				all = append(all, goal{p, c, group, s.witnesses[len(all)]})
			}
		}
	}
	return all
}

// seedSamples is how many cases a goal learns witnesses from before the solver is asked.
const seedSamples = 1024

func (s *solver) seed(t *trial) {
	for _, g := range s.goals(t) {
		if g.count(ir.Type.IsFloat) == 0 && g.observations == 0 {
			continue // it makes no choices
		}
		for r := range samples(g.program, g.settings, seedSamples) {
			s.study(g, r, 2)
		}
	}
}

// study tries a case, learns from it, and reports whether the rule survived.
func (s *solver) study(g goal, r *runner, times int) bool {
	var found finding
	survived := r.try(&found)
	if survived && found.applies && !found.incomplete && !r.results[0].froze && !r.results[1].froze {
		*g.witnesses = learn(r, g.claim, *g.witnesses, s.random, times)
	}
	if s.result.Counterexample == nil {
		s.result.Counterexample = found.counterexample
	}
	return s.result.Counterexample == nil
}

// solveBatch first leaves float arithmetic uninterpreted, which is quick and enough for signs.
func (s *solver) solveBatch(ctx context.Context, batch []*trial) ([]answer, error) {
	var queries []*query
	var owners []int
	for i, t := range batch {
		for _, g := range s.goals(t) {
			queries, owners = append(queries, newQuery(g, true)), append(owners, i)
		}
	}
	replies, _, err := s.ask(ctx, "", queries...)
	answers := make([]answer, len(batch))
	for i, found := range replies {
		if found == unconfirmed && answers[owners[i]] == holds && err == nil && s.result.Counterexample == nil {
			found, err = s.pursue(ctx, queries[i].goal, true)
		}
		if found == undecided && answers[owners[i]] == holds && err == nil {
			found, err = s.askLinear(ctx, queries[i])
		}
		answers[owners[i]] = max(answers[owners[i]], found)
	}
	return answers, err
}

// pursue follows up a model. It is a counterexample, or shows that a witness is missing, or else
// comes of what was left uninterpreted.
func (s *solver) pursue(ctx context.Context, g goal, abstract bool) (answer, error) {
	q, known := newQuery(g, abstract), len(*g.witnesses)
	unknowns := q.unknowns()
	replies, rest, err := s.ask(ctx, q.terms.GetValues(unknowns...), q)
	if len(replies) == 1 && replies[0] != unconfirmed {
		return replies[0], nil // without a model, Z3 fails to give the values
	}
	model := sem.ParseValues(rest)
	switch {
	case err != nil:
		return undecided, err
	case len(model) != len(unknowns):
		return undecided, fmt.Errorf("checking %s: cannot read z3's model: %q", g.rule.Name, rest)
	case !s.study(g, q.load(model), seedSamples):
		return refuted, nil
	case len(*g.witnesses) > known:
		return s.pursue(ctx, g, abstract)
	case abstract && q.terms.Uninterpreted:
		return s.pursue(ctx, g, false)
	default:
		return unconfirmed, nil
	}
}
