package lambda_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/examples/lambda"
)

const (
	twice = "(lam f (lam x (app (var f) (app (var f) (var x)))))"
	sum   = "(fix sum (lam n (ifzero (var n) 0 (+ (var n) (app (var sum) (+ (var n) -1))))))"
)

func TestGoals(t *testing.T) {
	l := lambda.New()
	for _, tc := range []struct {
		name, from, to string
		equal          bool
	}{
		{"under a lambda", "(lam x (+ 4 (app (lam y (var y)) 4)))", "(lam x 8)", true},
		{"nested lets", "(let x 2 (let y 3 (+ (var x) (var y))))", "5", true},
		{"shadowing", "(let x 1 (lam x (var x)))", "(lam x (var x))", true},
		{"no substitution under the same name", "(let x 1 (lam x (var x)))", "(lam x 1)", false},
		{"renaming", "(let y (var x) (lam x (var y)))", "(lam fresh[1] (var x))", true},
		{"no capture", "(let y (var x) (lam x (var y)))", "(lam x (var x))", false},
		{
			"a fresh name that is taken", "(let y (+ (var x) (var fresh[1])) (lam x (var y)))",
			"(lam fresh[2] (+ (var x) (var fresh[1])))", true,
		},
		{"a closure keeps its variable", "(let x 1 (let f (lam y (var x)) (let x 2 (app (var f) 0))))", "1", true},
		{"higher order", "(app (app " + twice + " (lam y (+ (var y) 3))) 1)", "7", true},
		{"recursion", "(app " + sum + " 2)", "3", true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			from, to := l.Symbols.MustParse(tc.from), l.Symbols.MustParse(tc.to)
			for _, explain := range []bool{false, true} {
				g := egraph.New()
				l.Facts.Attach(g)
				if explain {
					g.EnableExplanations()
				}
				start, goal := g.AddTerm(from), g.AddTerm(to)
				runner := egraph.Runner{
					Limits:         egraph.Limits{Iterations: 40, Nodes: 20_000},
					AfterIteration: func(g *egraph.Graph, _ int) bool { return g.Find(start) != g.Find(goal) },
				}
				runner.Run(t.Context(), g, l.Rules)
				require.Equal(t, tc.equal, g.Find(start) == g.Find(goal))
				if explain && tc.equal {
					steps, err := g.Explain(from, to)
					require.NoError(t, err)
					assert.True(t, to.Equal(steps[len(steps)-1].Result))
				}
			}
		})
	}
}

func TestFreeVariablesShrinkAsTermsMerge(t *testing.T) {
	l, g := lambda.New(), egraph.New()
	l.Facts.Attach(g)
	x, y := g.AddTerm(l.Symbols.MustParse("x")), g.AddTerm(l.Symbols.MustParse("y"))
	root := g.AddTerm(l.Symbols.MustParse("(lam z (app (lam w (+ (var x) (var z))) (var y)))"))
	assert.Equal(t, []egraph.ID{x, y}, l.Facts.Of(g, root).Free)
	(&egraph.Runner{Limits: egraph.Limits{Iterations: 3}}).Run(t.Context(), g, l.Rules)
	assert.Equal(t, []egraph.ID{x}, l.Facts.Of(g, root).Free)
}
