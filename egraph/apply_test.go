package egraph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/egraph"
)

// All the a's are equal, but the match that says so is the last to be found.
func TestMatchesThatAddClassesWaitForThoseThatMerge(t *testing.T) {
	const n = 700
	for _, threads := range []int{1, 2} {
		var s egraph.Symbols
		g := egraph.New()
		class := g.Add(s.Op("x"), 0)
		for i := range uint32(n) {
			g.Union(class, g.Add(s.Op("f"), 0, g.Add(s.Op("a"), i)))
		}
		g.Add(s.Op("pair"), 0, class, class)
		for i := range uint32(n) {
			g.Add(s.Op("same"), 0, g.Add(s.Op("a"), i))
		}
		rules := egraph.MustCompile(
			s.MustRule("cross", "(pair (f ?a) (f ?b))", "(f (cross ?a ?b))"),
			s.MustRule("forget", "(same ?a)", "a"), s.MustRule("same", "(same ?a)", "?a"),
		)
		runner := egraph.Runner{Limits: egraph.Limits{Iterations: 1}, Threads: threads}
		assert.Equal(t, n*n+2*n, runner.Run(t.Context(), g, rules).Matches)
		_, found := g.LookupTerm(s.MustParse("(f (cross a a))"))
		assert.True(t, found)
		assert.Less(t, g.IDLimit(), 4*n, "nodes that were ever made")
	}
}

func TestNoMatchIsLostWhenTooManyWait(t *testing.T) {
	const n = 750
	for _, conditional := range []bool{false, true} {
		var s egraph.Symbols
		g, rule, asked := crowd(&s, n), s.MustRule("cross", "(f (f ?x ?a) ?b)", "(h (cross ?a ?b))"), 0
		if conditional {
			rule.If = func(*egraph.Graph, *egraph.Match) bool { asked++; return true }
		}
		(&egraph.Runner{Limits: egraph.Limits{Iterations: 1}}).Run(t.Context(), g, egraph.MustCompile(rule))
		assert.Equal(t, 1+2*n+2*n*n, g.NumNodes())
		assert.Contains(t, []int{0, n * n}, asked)
	}
}
