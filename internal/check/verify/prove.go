package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// solverSteps is Z3's resource limit for one query, which unlike a time-out is repeatable.
const solverSteps = 1_500_000

// prove improves on the result of testing if the solver can. The proof is by induction over the
// run: if the effects so far gave the same results, and related phis hold related values, then the
// next site gets the same operands and the next phis are related.
func (t *tester) prove(ctx context.Context, tested Result) (Result, error) {
	relations, ok := t.relate()
	if !ok {
		return tested, nil
	}
	// Sign moves are proved far sooner without the arithmetic, so that is left out at first.
	for _, abstract := range []bool{true, false} {
		q := newQuery(t.pair, relations, abstract)
		goal, ok := q.refinement()
		if !ok {
			break
		}
		output, err := t.solve(ctx, q, goal)
		switch {
		case err != nil:
			return Result{}, err
		case strings.HasPrefix(output, "unsat"):
			return Result{Verdict: Proved, Detail: "by Z3"}, nil
		case !strings.HasPrefix(output, "sat"):
			return tested, nil
		}
		if result, refuted := t.replay(q, sem.ParseValues(output)); refuted {
			return result, nil
		}
		if !q.s.Uninterpreted {
			break
		}
	}
	return tested, nil
}

func (t *tester) solve(ctx context.Context, q *query, goal sem.Term) (string, error) {
	var arguments []sem.Term
	for v := range ir.ValueID(t.source.arguments) {
		for _, l := range q.value(q.source, v).lanes {
			arguments = append(arguments, l.Bits, l.Poison)
		}
	}
	script := fmt.Sprintf("(set-option :rlimit %d)\n%s(check-sat)\n%s",
		solverSteps, q.s.Assert(q.s.Not(goal)), q.s.GetValues(arguments...))
	output, err := t.opts.Solver.Run(ctx, []byte(script), "-in")
	// Asking for values fails unless there is a model, and so may a query that meets the limit.
	answer, _, _ := strings.Cut(string(output), "\n")
	metLimit := strings.Contains(answer, "resource limit") || strings.Contains(answer, "canceled")
	if metLimit || slices.Contains([]string{"sat", "unsat", "unknown"}, strings.TrimSpace(answer)) {
		return string(output), ctx.Err()
	}
	unexpected := fmt.Errorf("the solver gave no answer for @%s: %q", printable(t.source.Definition.Name), answer)
	return "", errors.Join(unexpected, err)
}

// replay tests the arguments of a model. Only the interpreter refutes: a model may rest on an
// impossible value of a phi or of an uninterpreted function.
func (t *tester) replay(q *query, model []sem.Bits) (Result, bool) {
	arguments := make([]value, t.source.arguments)
	for i := range arguments {
		in := &t.source.code[i]
		for range q.value(q.source, in.id).lanes {
			if len(model) < 2 {
				return Result{}, false
			}
			// A pointer's address is in the low bits.
			bits := t.before.m.Extract(model[0], 0, in.Result.Bits)
			number := keep(t.before.m, &in.promise, in.Result, sem.Number{Bits: bits, Poison: model[1].Uint64() == 1})
			if number.Poison && in.promise.noundef {
				return Result{}, false
			}
			l := lane{Number: number}
			if in.sort == pointer && bits.Uint64() != 0 {
				l.object = newObject(uint64(i))
			}
			arguments[i].lanes, model = append(arguments[i].lanes, l), model[2:]
		}
	}
	for n := range 4 * len(styles) {
		experiment := t.trialAt(n, t.changed)
		experiment.given = arguments
		if result, refuted := t.try(experiment); refuted {
			return result, true
		}
	}
	return Result{}, false
}
