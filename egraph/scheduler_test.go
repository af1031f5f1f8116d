package egraph_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
)

// A script is a scheduler made of two functions.
type script struct {
	decide func(g *egraph.Graph, m *egraph.Match) egraph.Decision
	resume func(g *egraph.Graph, deferred int) bool
}

func (s script) Decide(g *egraph.Graph, m *egraph.Match) egraph.Decision { return s.decide(g, m) }
func (s script) Resume(g *egraph.Graph, deferred int) bool               { return s.resume(g, deferred) }

func TestDeferringLosesNoMatch(t *testing.T) {
	for seed := range uint64(40) {
		g, rules := sums(new(egraph.Symbols), 5)
		random := rand.New(rand.NewPCG(seed, 0))
		runner := egraph.Runner{Scheduler: script{
			decide: func(*egraph.Graph, *egraph.Match) egraph.Decision {
				if random.IntN(5) == 0 {
					return egraph.Apply
				}
				return egraph.Defer
			},
			resume: func(*egraph.Graph, int) bool { return true },
		}}
		if seed%2 == 1 {
			runner.BackOff = &egraph.BackOff{Matches: 5, Ban: 2}
		}
		require.Equal(t, egraph.Saturated, runner.Run(t.Context(), g, egraph.MustCompile(rules...)).Stop)
		require.NoError(t, g.Check())
		require.Equal(t, [2]int{31, 185}, [2]int{g.NumClasses(), g.NumNodes()}, "seed %d", seed)
	}
}

func TestDeferringReachesTheSameGraphOnRandomRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		rules, plain, slow := egraph.MustCompile(p.rules...), p.graph(), p.graph()
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		scheduler := script{
			decide: func(*egraph.Graph, *egraph.Match) egraph.Decision { return egraph.Decision(random.IntN(2)) },
			resume: func(*egraph.Graph, int) bool { return true },
		}
		a := (&egraph.Runner{Limits: smallRun}).Run(t.Context(), plain, rules)
		b := (&egraph.Runner{Limits: smallRun, Scheduler: scheduler}).Run(t.Context(), slow, rules)
		if a.Stop == egraph.Saturated && b.Stop == egraph.Saturated {
			require.Equal(t, [2]int{plain.NumClasses(), plain.NumNodes()}, [2]int{slow.NumClasses(), slow.NumNodes()})
		}
	})
}

func TestAMatchHeldBackIsNotSaturation(t *testing.T) {
	for _, tc := range []struct {
		name     string
		decision egraph.Decision
		touch    bool
		want     string // an o for each offer, and the deferred matches at each stall
	}{
		{"deferred", egraph.Defer, false, "o1o1o1"},
		{"deferred and found again", egraph.Defer, true, "o1o1o1"},
		{"dropped", egraph.Drop, false, "o0"},
		{"dropped and found again", egraph.Drop, true, "o0o0o0"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var s egraph.Symbols
			g, log := egraph.New(), ""
			root := g.AddTerm(s.MustParse("(f (g a))"))
			runner := egraph.Runner{Scheduler: script{
				decide: func(g *egraph.Graph, m *egraph.Match) egraph.Decision {
					assert.Equal(t, s.Op("g"), g.Op(m.Nodes[1]))
					log += "o"
					return tc.decision
				},
				resume: func(g *egraph.Graph, deferred int) bool {
					if tc.touch {
						g.Touch(root)
					}
					log += fmt.Sprint(deferred)
					return len(log) < 6
				},
			}}
			report := runner.Run(t.Context(), g, egraph.MustCompile(s.MustRule("r", "(f (g ?x))", "?x")))
			assert.Equal(t, egraph.StoppedByScheduler, report.Stop)
			assert.Equal(t, tc.want, log)
			assert.Equal(t, 3, g.NumClasses())
		})
	}
}
