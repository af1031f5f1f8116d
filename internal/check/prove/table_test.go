package prove

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// tabulated returns what the tables say that a side does in the case that a runner is set to.
func tabulated(ts *tables, r *runner, side int) outcome {
	s := sweeper{program: r.program, tables: ts, setting: r.setting, last: -1}
	for i := range r.steps {
		s.columns = append(s.columns, s.column(i))
		if i < len(r.inputs) {
			s.columns[i].outcomes[0] = outcomeOf(r.values[i][0])
		}
	}
	for _, c := range s.computed {
		c.update()
	}
	return s.columns[r.sides[side].root].at(0)
}

// A wrong table could prove a wrong rule, and nothing else would notice.
func TestTablesAgreeWithRunning(t *testing.T) {
	for name, text := range map[string]string{
		"flags outside an fma's table": "(fma* x y z) => (fmuladd* (fneg x) y z)",
		"a pair that may fuse":         "(fsub* z (fneg (fmul* x y))) => (fadd* (fmul* x y) z)",
		"sets as operands":             "(fdiv* (minnum* x y) (fadd* z 0.0)) => (copysign* (sqrt* x) (fmul* y z))",
		"undef":                        "(select* (fcmp.P x y) x y) => (fsub* x x)",
		"undefined behaviour":          "(select c (sdiv.exact? a b) (shl.nsw? a b)) => (urem a (add.nsw? b b))",
	} {
		t.Run(name, func(t *testing.T) {
			all := slices.DeleteFunc(trialsOf(parse(t, text)), func(in *trial) bool { return !in.isTabulable() })
			in := sortedBy(all, (*trial).cases)[len(all)-1]
			for _, p := range in.programs {
				d := shared.tables.domain(p.steps[p.sides[0].root].typ)
				for r := range samples(p, in.settings, 10_000) {
					for side := range r.sides {
						if !r.fires() || !r.collect(side) {
							continue
						}
						want := []outcome{trap}
						if !r.results[side].traps {
							want = outcomesOf(r.results[side].lanes)
						}
						if got := tabulated(&shared.tables, r, side); got != d.union(want) {
							require.Failf(t, "outcomes differ", "side %d with %v under %+v", side, r.bindings(),
								*r.setting)
						}
					}
				}
			}
		})
	}
}

func outcomesOf(numbers []sem.Number) []outcome {
	all := make([]outcome, len(numbers))
	for i, n := range numbers {
		all[i] = outcomeOf(n)
	}
	return all
}

func TestSweepVisitsEveryInput(t *testing.T) {
	// Each is wrong for just one input, at an end of the order in which they are tried.
	for name, text := range map[string]string{
		"the first":  "(icmp.eq (or (or a:i6 b) c) 0) => false",
		"the last":   "(icmp.eq (and (and a:i6 b) c) -1) => false",
		"the poison": "(select (icmp.eq (and a:i6 b) -1) false p) => (and (icmp.ne (and a b) -1) p)",
	} {
		t.Run(name, func(t *testing.T) {
			in := trialsOf(parse(t, text))[0]
			var swept, tried finding
			shared.tables.sweep(in.programs[0], in.settings, &swept)
			tryAll(in.programs[0], in.settings, &tried)
			require.NotNil(t, swept.counterexample)
			assert.Equal(t, tried.counterexample, swept.counterexample)
		})
	}
}

// The command proves these further, with tables for three floats and with Z3.
func TestBuiltinRulesHoldAtSmallTypes(t *testing.T) {
	sample, err := os.ReadFile("../../../rules/testdata/format.rules")
	require.NoError(t, err)
	stored, err := rules.Parse(diag.File{Name: "format.rules", Text: sample})
	require.NoError(t, err)
	var results []*Result
	for _, rule := range append(rules.WithoutSteps(rules.Builtin()), stored...) {
		result := shared.check(t.Context(), rule, usualSituations(rule),
			effort{tabulated: 1 << 17, direct: 1 << 9, samples: 24})
		results = append(results, result)
		if !result.Passed() {
			assert.Contains(t, result.Reason, "needs Z3", result.Err())
		}
	}
	t.Log(Tally(results))
}

func FuzzCheck(f *testing.F) {
	f.Add("(not (add.nsw? a #k)) <=> (sub.nsw? (not #k) a) if (icmp.ne #k 0)")
	f.Add("(fadd.contract (fmul* x 2.0) (select (fcmp.P x y) x y)) => (fabs x)")
	f.Add("(extract (shuffle a b #m) i) => (reduce.add a)")
	f.Fuzz(func(t *testing.T, text string) {
		if rule := ruleOf("r", text); rule != nil {
			result := shared.Check(rule)
			assert.Equal(t, result.Verdict == Refuted, result.Counterexample != nil)
			Export(rule)
		}
	})
}

// Z3 gives up on some rules at the wide types, and no proof covers every width and count of lanes.
func TestBuiltinRulesHoldAtUnusualTypes(t *testing.T) {
	elements := slices.Concat(ints(1, 9, 13, 24, 33, 48, 63, 65, 200), floats(ir.BFloat, ir.Double))
	for _, rule := range rules.WithoutSteps(rules.Builtin()) {
		typings := family{elements, []uint32{0}}.within(rule)
		if needsVectors(rule) {
			typings = append(spread(typings, 4), spread(family{elements, []uint32{0, 5, 8, 32}}.within(rule), 8)...)
		}
		var situations []situation
		for _, types := range spread(typings, 12) {
			situations = append(situations, situation{types: types})
		}
		result := shared.check(t.Context(), rule, situations, effort{samples: 24})
		assert.NotEqual(t, Refuted, result.Verdict, result.Err())
	}
}

func TestBuiltinRulesSayIfTheyNeedDenormals(t *testing.T) {
	for _, rule := range rules.WithoutSteps(rules.Builtin()) {
		if rule.NeedsDenormals || !dependsOnDenormalMode(rule) {
			continue
		}
		result := shared.check(t.Context(), rule, flushingSituations(rule), effort{samples: 64})
		assert.NotEqual(t, Refuted, result.Verdict, result.Err())
	}
}
