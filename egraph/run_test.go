package egraph_test

import (
	"bytes"
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
)

// sums returns a graph with a sum of n values, and rules that find every way to add them.
func sums(s *egraph.Symbols, n int) (*egraph.Graph, []egraph.Rule) {
	g := egraph.New()
	sum := g.Add(s.Op("x"), 0)
	for i := 1; i < n; i++ {
		sum = g.Add(s.Op("+"), 0, g.Add(s.Op("x"), uint32(i)), sum)
	}
	return g, []egraph.Rule{
		s.MustRule("commute", "(+ ?a ?b)", "(+ ?b ?a)"),
		s.MustRule("associate", "(+ ?a (+ ?b ?c))", "(+ (+ ?a ?b) ?c)"),
	}
}

func TestSumsSaturateToAllSubsets(t *testing.T) {
	g, rules := sums(new(egraph.Symbols), 7)
	report := new(egraph.Runner).Run(t.Context(), g, egraph.MustCompile(rules...))
	require.NoError(t, g.Check())
	assert.Equal(t, egraph.Saturated, report.Stop)
	assert.Equal(t, 1<<7-1, g.NumClasses(), "one for each subset")
	assert.Equal(t, 3*3*3*3*3*3*3-2<<7+1+7, g.NumNodes(),
		"one for each ordered pair of disjoint subsets, and the leaves")
}

func TestLimitsHoldWithinAnIteration(t *testing.T) {
	run := func(t *testing.T, limits egraph.Limits, want egraph.StopReason) (*egraph.Graph, egraph.Report) {
		g, rules := sums(new(egraph.Symbols), 30)
		report := (&egraph.Runner{Limits: limits}).Run(t.Context(), g, egraph.MustCompile(rules...))
		require.NoError(t, g.Check())
		require.Equal(t, want, report.Stop)
		return g, report
	}
	t.Run("iterations", func(t *testing.T) {
		_, report := run(t, egraph.Limits{Iterations: 3}, egraph.IterationLimit)
		assert.Equal(t, 3, report.Iterations)
	})
	t.Run("nodes", func(t *testing.T) {
		g, _ := run(t, egraph.Limits{Nodes: 5000}, egraph.NodeLimit)
		assert.InDelta(t, 5000, g.NumNodes(), 1)
	})
	t.Run("matches", func(t *testing.T) {
		_, report := run(t, egraph.Limits{Matches: 4321}, egraph.MatchLimit)
		assert.Equal(t, 4321, report.Matches)
	})
	t.Run("memory", func(t *testing.T) {
		g, _ := run(t, egraph.Limits{Memory: 1 << 20}, egraph.MemoryLimit)
		assert.InDelta(t, 7000, g.NumNodes(), 4000, "a node takes 100 to 300 bytes")
	})
}

// crowd returns a graph with one class of n nodes, in which a chain of
// operators matches in every possible way.
func crowd(s *egraph.Symbols, n int) *egraph.Graph {
	g := egraph.New()
	class := g.Add(s.Op("x"), 0)
	for i := range n {
		g.Union(class, g.Add(s.Op("f"), 0, class, g.Add(s.Op("y"), uint32(i))))
	}
	return g
}

func TestEndlessSearchesCanBeStopped(t *testing.T) {
	for _, threads := range []int{1, 3} {
		var s egraph.Symbols
		const chain = "(f (f (f (f ?x ?a) ?b) ?c) %s)" // 10^17 ways
		t.Run(fmt.Sprint("by the match limit on ", threads), func(t *testing.T) {
			rules := egraph.MustCompile(s.MustRule("r", fmt.Sprintf(chain, "?d"), "?x"))
			runner := egraph.Runner{Threads: threads, Limits: egraph.Limits{Matches: 100_000}}
			assert.Equal(t, egraph.MatchLimit, runner.Run(t.Context(), crowd(&s, 20_000), rules).Stop)
		})
		t.Run(fmt.Sprint("by the context, with no match, on ", threads), func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			first := s.MustRule("cancel", "(f ?x ?y)", "?x")
			first.Apply = func(*egraph.Graph, *egraph.Match) { cancel() }
			rules := egraph.MustCompile(first, s.MustRule("r", fmt.Sprintf(chain, "absent"), "?x"))
			assert.Equal(t, egraph.Canceled, (&egraph.Runner{Threads: threads}).Run(ctx, crowd(&s, 20_000), rules).Stop)
		})
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	for name, options := range map[string]struct {
		limits  egraph.Limits
		backOff *egraph.BackOff
	}{
		"node limit":   {limits: egraph.Limits{Nodes: 110_000}},
		"memory limit": {limits: egraph.Limits{Memory: 12 << 20}},
		"back-off":     {egraph.Limits{Matches: 250_000}, &egraph.BackOff{Matches: 30_000, Ban: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(threads int) (egraph.Report, []byte) {
				g, rules := sums(new(egraph.Symbols), 2000)
				runner := egraph.Runner{
					Limits: options.limits, BackOff: options.backOff, Threads: threads, RuleStats: true,
				}
				report := runner.Run(t.Context(), g, egraph.MustCompile(rules...))
				var dump []byte
				for n := range g.AllNodes() {
					dump = fmt.Append(dump, n, g.ClassOf(n), g.Operands(n))
				}
				return report, dump
			}
			wantReport, want := run(1)
			for _, threads := range []int{2, 5} {
				report, got := run(threads)
				assert.Equal(t, wantReport, report)
				assert.True(t, bytes.Equal(want, got), "the graph differs on %d threads", threads)
			}
		})
	}
}

func TestBackOffLetsQuietRulesThrough(t *testing.T) {
	var s egraph.Symbols
	reached := func(backOff *egraph.BackOff) (bool, egraph.Report) {
		g, rules := sums(&s, 30)
		rules = append(rules, s.MustRule("peel", "(go (s ?n))", "(go ?n)"))
		g.AddTerm(s.MustParse("(go (s (s (s (s (s (s (s (s (s (s zero)))))))))))"))
		runner := egraph.Runner{Limits: egraph.Limits{Nodes: 3000}, BackOff: backOff, RuleStats: true}
		report := runner.Run(t.Context(), g, egraph.MustCompile(rules...))
		_, ok := g.LookupTerm(s.MustParse("(go zero)"))
		return ok, report
	}
	ok, _ := reached(nil)
	assert.False(t, ok)
	ok, report := reached(&egraph.BackOff{Matches: 50, Ban: 3})
	assert.True(t, ok)
	assert.Positive(t, report.Rules[1].Bans)
	assert.Equal(t, egraph.RuleStats{Matches: 10, Changes: 10}, report.Rules[2])
}

func TestMatchListsNodesInPreorder(t *testing.T) {
	const leaf, neg, mul = 0, 1, 2
	g := egraph.New(mul)
	x, y := g.Add(leaf, 1), g.Add(leaf, 2)
	root := g.Add(mul, 30, g.Add(neg, 20, x), y)
	g.Client = new([]string)
	rules := egraph.MustCompile(egraph.Rule{
		LHS: egraph.Any(mul, egraph.Any(neg, egraph.Any(leaf)), egraph.Var(0)),
		Apply: func(g *egraph.Graph, m *egraph.Match) {
			log := g.Client.(*[]string)
			*log = append(*log, fmt.Sprint(m.Root, m.Vars, g.Data(m.Nodes[0]), g.Data(m.Nodes[1]), g.Data(m.Nodes[2])))
		},
	})
	new(egraph.Runner).Run(t.Context(), g, rules)
	assert.Equal(t, &[]string{fmt.Sprint(root, []egraph.ID{y}, 30, 20, 1)}, g.Client)
}

func TestAMatchIsOfferedAgainOnlyOnRequest(t *testing.T) {
	for _, tc := range []struct {
		name         string
		naive, touch bool
		want         int
	}{{"by default", false, false, 1}, {"naive", true, false, 3}, {"touched", false, true, 3}} {
		t.Run(tc.name, func(t *testing.T) {
			var s egraph.Symbols
			g, rule := egraph.New(), s.MustRule("r", "(f (g ?x))", "?x")
			g.AddTerm(s.MustParse("(f (g a))"))
			rule.Naive, rule.If = tc.naive, func(*egraph.Graph, *egraph.Match) bool { return false }
			runner := egraph.Runner{AfterIteration: func(g *egraph.Graph, iteration int) bool {
				g.Add(s.Op("filler"), uint32(iteration))
				if tc.touch {
					g.Touch(g.AddTerm(s.MustParse("a")))
				}
				return iteration < 3
			}}
			report := runner.Run(t.Context(), g, egraph.MustCompile(rule))
			assert.Equal(t, egraph.Report{Stop: egraph.StoppedByHook, Iterations: 3, Matches: tc.want}, report)
		})
	}
}

func TestSubsumedNodesAreNotMatched(t *testing.T) {
	var s egraph.Symbols
	g, lower := egraph.New(), s.MustRule("lower", "(double ?x)", "(shift ?x)")
	lower.Subsume = true
	a, b := g.AddTerm(s.MustParse("a")), g.AddTerm(s.MustParse("b"))
	g.Add(s.Op("double"), 0, b)
	runner := new(egraph.Runner)
	runner.Run(t.Context(), g, egraph.MustCompile(lower))

	// Whichever of the duplicates stays, it is hidden.
	g.AddTerm(s.MustParse("(double a)"))
	g.Union(a, b)
	assert.Zero(t, runner.Run(t.Context(), g, egraph.MustCompile(lower)).Matches)
	assert.True(t, g.Subsumed(g.LookupNode(s.Op("double"), 0, a)))
	assert.False(t, g.Subsumed(g.LookupNode(s.Op("shift"), 0, a)))
}

func TestCompileRefuses(t *testing.T) {
	x, deep := egraph.Var(0), egraph.Var(0)
	for range egraph.MaxPatternSize {
		deep = egraph.Node(1, 0, deep)
	}
	f := egraph.Node(1, 0, x)
	for want, rule := range map[string]egraph.Rule{
		"no node to subsume":     {LHS: x, RHS: f, Subsume: true},
		"neither RHS nor Apply":  {LHS: f},
		"no LHS":                 {RHS: egraph.Node(0, 0)},
		"cannot be a bare":       {LHS: f, RHS: x, Also: []egraph.Clause{{Var: 1, Pattern: x}}},
		"only on the right side": {LHS: f, RHS: egraph.Var(1)},
		"every payload":          {LHS: f, RHS: egraph.Any(1, x)},
		"more than 120":          {LHS: deep, RHS: x},
		"out of range":           {LHS: egraph.Node(1, 0, egraph.Var(-1))},
	} {
		t.Run(want, func(t *testing.T) {
			_, err := egraph.Compile(egraph.Rule{LHS: f, RHS: x}, rule)
			var bad *egraph.RuleError
			require.ErrorAs(t, err, &bad)
			assert.Equal(t, 1, bad.Rule)
			assert.ErrorContains(t, bad, want)
		})
	}
}

func TestANewFactWakesARuleThatRefusedItsMatch(t *testing.T) {
	for _, tc := range []struct {
		name, mark string
		class      func(m *egraph.Match) egraph.ID
	}{
		{"about a variable", "a", func(m *egraph.Match) egraph.ID { return m.Vars[0] }},
		{"about the root", "(f a)", func(m *egraph.Match) egraph.ID { return m.Root }},
	} {
		// The heavier class keeps its ID, and the fact must get across either way.
		for _, users := range []int{0, 9} {
			t.Run(fmt.Sprint(tc.name, ", from a class with users: ", users), func(t *testing.T) {
				var s egraph.Symbols
				marked := &egraph.Analysis[bool]{
					Make: func(g *egraph.Graph, n egraph.NodeID) bool { return g.Op(n) == s.Op("mark") },
					Join: func(a, b bool) bool { return a || b },
				}
				g, rule := egraph.New(), s.MustRule("guarded", "(f ?x)", "done")
				rule.If = func(g *egraph.Graph, m *egraph.Match) bool { return marked.Of(g, tc.class(m)) }
				marked.Attach(g)
				g.AddTerm(s.MustParse("(f a)"))
				for i := range users {
					g.Add(s.Op("user"), uint32(i), g.AddTerm(s.MustParse("mark")))
				}
				runner := egraph.Runner{AfterIteration: func(g *egraph.Graph, _ int) bool {
					g.Union(g.AddTerm(s.MustParse(tc.mark)), g.AddTerm(s.MustParse("mark")))
					return true
				}}
				runner.Run(t.Context(), g, egraph.MustCompile(rule))
				_, done := g.LookupTerm(s.MustParse("done"))
				assert.True(t, done)
			})
		}
	}
}

// Each link of the chain is the last piece of a match that lies above and beside it.
func TestASmallChangeInALargeGraphFindsItsMatches(t *testing.T) {
	var s egraph.Symbols
	g := egraph.New()
	const length = 300
	link, beside := g.AddTerm(s.MustParse("(done start)")), g.AddTerm(s.MustParse("(left (right x))"))
	for range length {
		link = g.AddTerm(s.MustParse("(pair (wrap ?link) ?beside)"), link, beside)
	}
	rules := egraph.MustCompile(s.MustRule("pass", "(pair (wrap (done ?n)) (left (right ?x)))", "(done (next ?n))"))
	report := new(egraph.Runner).Run(t.Context(), g, rules)
	assert.Equal(t, egraph.Report{Stop: egraph.Saturated, Iterations: length + 1, Matches: length}, report)
}
