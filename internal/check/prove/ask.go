package prove

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// tactic turns a query into a propositional one. Z3's own choice is many times slower on these.
const tactic = "(then simplify fpa2bv ackermannize_bv simplify bit-blast (if is-propositional sat smt))"

var replyWords = map[string]answer{"unsat": holds, "unknown": undecided, "sat": unconfirmed}

// ask puts queries to one process, and returns an answer for each and the rest of the output.
// The commands in after follow each query.
func (s *solver) ask(ctx context.Context, after string, queries ...*query) ([]answer, string, error) {
	var script strings.Builder
	for _, q := range queries {
		fmt.Fprintf(&script, "(push)\n%s(check-sat-using %s)\n%s(pop)\n", q.terms.Assert(q.wanted), tactic, after)
	}
	return s.run(ctx, script.String(), s.limit, len(queries))
}

// linearLimit is lower than the others, since a unit of arithmetic takes Z3 many times longer.
const linearLimit = 1_000_000

// askLinear puts a query again over whole numbers, if it is linear. It only ever proves.
func (s *solver) askLinear(ctx context.Context, q *query) (answer, error) {
	script, isLinear := q.terms.AssertLinear(q.wanted)
	if !isLinear {
		return undecided, nil
	}
	answers, _, err := s.run(ctx, script+"(check-sat-using (then simplify smt))\n", linearLimit, 1)
	if err != nil || answers[0] != holds {
		return undecided, err
	}
	return holds, nil
}

// run returns the answers to so many checks of a script, and the rest of the output.
func (s *solver) run(ctx context.Context, script string, limit, checks int) ([]answer, string, error) {
	output, err := s.z3.Run(ctx, fmt.Appendf(nil, "(set-option :rlimit %d)\n%s", limit, script), "-in")
	rest := string(output)
	var answers []answer
	for range checks {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		reply, ok := replyWords[strings.TrimSpace(line)]
		if !ok {
			unexpected := fmt.Errorf("checking %s: unexpected reply from z3: %q", s.result.Rule.Name, line)
			return nil, "", errors.Join(unexpected, err)
		}
		answers = append(answers, reply)
	}
	return answers, rest, err
}
