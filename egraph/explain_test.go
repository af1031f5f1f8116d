package egraph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
)

// replay checks an explanation with plain tree matching, and no e-graph.
func (p problem) replay(from, to egraph.Term, steps []egraph.Step) error {
	for i, step := range steps {
		before, after := from, step.Result
		for _, position := range step.At {
			if !sameButFor(before, after, position) {
				return fmt.Errorf("step %d changes the term outside %v", i, step.At)
			}
			before, after = before.Operands[position], after.Operands[position]
		}
		if step.Backward {
			before, after = after, before
		}
		if !p.justifies(step.Rule, before, after) {
			return fmt.Errorf("step %d is no instance of %q", i, step.Rule)
		}
		from = step.Result
	}
	if !from.Equal(to) {
		return fmt.Errorf("the last of %d steps is not the goal", len(steps))
	}
	return nil
}

func sameButFor(a, b egraph.Term, position int) bool {
	if position >= min(len(a.Operands), len(b.Operands)) {
		return false
	}
	a.Operands = slices.Clone(a.Operands)
	a.Operands[position] = b.Operands[position]
	return a.Equal(b)
}

func (p problem) justifies(name string, before, after egraph.Term) bool {
	if name == egraph.Commute && len(before.Operands) >= 2 {
		swapped := append([]egraph.Term{before.Operands[1], before.Operands[0]}, before.Operands[2:]...)
		return slices.Contains(p.commutative, before.Op) && after.Equal(egraph.Node(before.Op, before.Data, swapped...))
	}
	return slices.ContainsFunc(p.rules, func(rule egraph.Rule) bool {
		vars := map[int]egraph.Term{}
		return rule.Name == name && matches(rule.LHS, before, vars) && matches(rule.RHS, after, vars)
	})
}

func matches(pattern, t egraph.Term, vars map[int]egraph.Term) bool {
	if v, ok := pattern.Variable(); ok {
		if _, bound := vars[v]; !bound {
			vars[v] = t
		}
		return vars[v].Equal(t)
	}
	takesAnyPayload := pattern.Equal(egraph.Any(pattern.Op, pattern.Operands...))
	return pattern.Op == t.Op && (pattern.Data == t.Data || takesAnyPayload) &&
		slices.EqualFunc(pattern.Operands, t.Operands, func(p, t egraph.Term) bool { return matches(p, t, vars) })
}

// drawMember returns a random term of a class.
func drawMember(t *rapid.T, g *egraph.Graph, class egraph.ID, heights map[egraph.ID]int, freedom int) egraph.Term {
	nodes := slices.DeleteFunc(slices.Collect(g.Nodes(class)), func(n egraph.NodeID) bool {
		isTall := func(id egraph.ID) bool { return heights[id] >= heights[class] }
		return freedom <= 0 && slices.ContainsFunc(g.Operands(n), isTall)
	})
	n := rapid.SampledFrom(nodes).Draw(t, "node")
	term := egraph.Node(g.Op(n), g.Data(n))
	for _, operand := range g.Operands(n) {
		term.Operands = append(term.Operands, drawMember(t, g, operand, heights, freedom-1))
	}
	return term
}

func TestExplanationsReplay(t *testing.T) {
	replayed := 0
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		g, rules := egraph.New(p.commutative...), p.rules
		if chance(t, 3) {
			rules = p.computed()
		}
		g.EnableExplanations()
		runner := egraph.Runner{Limits: egraph.Limits{Iterations: 3, Matches: 300}}
		runner.Run(t.Context(), p.load(g), egraph.MustCompile(rules...))
		from := p.terms[0]
		class, _ := g.LookupTerm(from)
		to := drawMember(t, g, class, classesByHeight(g), 2)
		steps, err := g.Explain(from, to)
		require.NoError(t, err)
		require.NoError(t, p.replay(from, to, steps))
		require.NoError(t, g.Check())
		replayed += len(steps)
	})
	assert.Greater(t, replayed, 500, "the random problems have become trivial")
}

func TestReplayRefusesWrongSteps(t *testing.T) {
	var s egraph.Symbols
	p := problem{rules: []egraph.Rule{s.MustRule("unwrap", "(f ?x)", "?x"), s.MustRule("other", "(g ?x)", "?x")}}
	from, to := s.MustParse("(h (f a) b)"), s.MustParse("(h a b)")
	require.NoError(t, p.replay(from, to, []egraph.Step{{Rule: "unwrap", At: []int{0}, Result: to}}))
	for name, steps := range map[string][]egraph.Step{
		"no steps":        nil,
		"wrong rule":      {{Rule: "other", At: []int{0}, Result: to}},
		"wrong direction": {{Rule: "unwrap", Backward: true, At: []int{0}, Result: to}},
		"wrong place":     {{Rule: "unwrap", At: []int{1}, Result: to}},
	} {
		assert.Error(t, p.replay(from, to, steps), name)
	}
}

func TestEveryStepHasAReason(t *testing.T) {
	var s egraph.Symbols
	id := func(g *egraph.Graph, text string) egraph.ID { return g.AddTerm(s.MustParse(text)) }
	nameless := &egraph.Analysis[bool]{
		Make: func(g *egraph.Graph, n egraph.NodeID) bool { return g.Op(n) == s.Op("d") },
		Join: func(a, b bool) bool { return a || b },
		Modify: func(g *egraph.Graph, class egraph.ID, isD bool) {
			if isD {
				g.Union(class, id(g, "e"))
			}
		},
	}
	g := egraph.New()
	g.EnableExplanations()
	nameless.Attach(g)
	g.Union(id(g, "a"), id(g, "b"))
	g.UnionBecause(id(g, "b"), id(g, "c"), "axiom")
	own := egraph.Rule{Name: "unused", LHS: s.MustParse("e"), Apply: func(g *egraph.Graph, m *egraph.Match) {
		g.UnionBecause(m.Root, id(g, "f"), "lemma")
	}}
	new(egraph.Runner).Run(t.Context(), g, egraph.MustCompile(s.MustRule("", "c", "d"), own))
	steps, err := g.Explain(s.MustParse("a"), s.MustParse("f"))
	require.NoError(t, err)
	var reasons []string
	for _, step := range steps {
		reasons = append(reasons, step.Rule)
	}
	assert.Equal(t, []string{egraph.Given, "axiom", "(rule 0)", egraph.ByAnalysis, "lemma"}, reasons)
}

func TestExplainErrors(t *testing.T) {
	var s egraph.Symbols
	a, b, g := s.MustParse("a"), s.MustParse("b"), egraph.New()
	_, err := g.Explain(a, b)
	require.ErrorIs(t, err, egraph.ErrNoExplanations)

	g.EnableExplanations()
	_, err = g.Explain(a, b)
	require.ErrorIs(t, err, egraph.ErrNotEqual)

	// The two towers differ in each of their 2^60 leaves.
	x, y := s.MustParse("x"), s.MustParse("y")
	left, right := g.AddTerm(a), g.AddTerm(b)
	towers := [2]egraph.ID{left, right}
	for range 60 {
		for i, id := range towers {
			towers[i] = g.Add(s.Op("f"), 0, id, id)
		}
	}
	g.Union(g.AddTerm(x), towers[0])
	g.Union(g.AddTerm(y), towers[1])
	g.Union(left, right)
	_, err = g.Explain(x, y)
	require.ErrorIs(t, err, egraph.ErrTooLong)
}
