package egraph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
)

// equalAfter reports whether a rule makes the first term equal to the second.
func equalAfter(t *testing.T, s *egraph.Symbols, rule egraph.Rule, terms ...string) bool {
	t.Helper()
	g := egraph.New()
	var ids []egraph.ID
	for _, text := range terms {
		ids = append(ids, g.AddTerm(s.MustParse(text)))
	}
	(&egraph.Runner{Limits: egraph.Limits{Iterations: 4}}).Run(t.Context(), g, egraph.MustCompile(rule))
	require.NoError(t, g.Check())
	return g.Find(ids[0]) == g.Find(ids[1])
}

func TestVariablesGoByName(t *testing.T) {
	var s egraph.Symbols
	lhs, rhs := s.MustParse("(- ?a ?b)"), s.MustParse("(+ (neg ?b) ?a)")
	apply := func(build func(g *egraph.Graph, m *egraph.Match) egraph.ID) egraph.Rule {
		return egraph.Rule{LHS: lhs, Apply: func(g *egraph.Graph, m *egraph.Match) { g.Union(m.Root, build(g, m)) }}
	}
	for name, rule := range map[string]egraph.Rule{
		"sides read apart": {LHS: lhs, RHS: rhs},
		"a left side in pieces": {
			LHS: egraph.Node(s.Op("-"), 0, s.MustParse("?a"), s.MustParse("?b")), RHS: rhs,
		},
		"a clause": {
			LHS: lhs, Also: []egraph.Clause{{Var: 2, Pattern: s.MustParse("(opposite ?b ?a ?c)")}},
			RHS: s.MustParse("(+ ?c ?a)"),
		},
		"a condition": {LHS: lhs, RHS: rhs, If: func(g *egraph.Graph, m *egraph.Match) bool {
			_, ok := g.LookupTerm(s.MustParse("(opposite ?b ?a (neg ?b))"), m.Vars...)
			return ok
		}},
		"a callback": apply(func(g *egraph.Graph, m *egraph.Match) egraph.ID { return g.AddTerm(rhs, m.Vars...) }),
		"classes given one by one": apply(func(g *egraph.Graph, m *egraph.Match) egraph.ID {
			return g.AddTerm(rhs, m.Var("?b"), m.Var("a"))
		}),
		"other names go by number": apply(func(g *egraph.Graph, m *egraph.Match) egraph.ID {
			return g.Add(s.Op("+"), 0, g.Add(s.Op("neg"), 0, m.Vars[1]), g.AddTerm(s.MustParse("?first"), m.Vars...))
		}),
		"numbers on the right": {
			LHS: lhs, RHS: egraph.Node(s.Op("+"), 0, egraph.Node(s.Op("neg"), 0, egraph.Var(1)), egraph.Var(0)),
		},
	} {
		t.Run(name, func(t *testing.T) {
			const fact = "(opposite y x (neg y))"
			assert.True(t, equalAfter(t, &s, rule, "(- x y)", "(+ (neg y) x)", fact))
			assert.False(t, equalAfter(t, &s, rule, "(- x y)", "(+ (neg x) y)", fact))
		})
	}
}

func TestAMistypedVariableIsRefused(t *testing.T) {
	var s egraph.Symbols
	lhs, typo := s.MustParse("(- ?a ?b)"), s.MustParse("(+ ?b ?c)")
	_, err := egraph.Compile(egraph.Rule{Name: "r", LHS: lhs, RHS: typo})
	require.EqualError(t, err, "rule r: ?c appears only on the right side")
	for _, use := range []func(g *egraph.Graph, m *egraph.Match){
		func(g *egraph.Graph, m *egraph.Match) { g.AddTerm(typo, m.Vars...) },
		func(_ *egraph.Graph, m *egraph.Match) { m.Var("?c") },
	} {
		assert.PanicsWithValue(t, "egraph: the match has no variable ?c", func() {
			equalAfter(t, &s, egraph.Rule{LHS: lhs, Apply: use}, "(- x y)", "x")
		})
	}
}

func TestRulesAsText(t *testing.T) {
	for _, tc := range []struct {
		rule  string
		terms []string
		equal bool
	}{
		{"(f ?x) ?y where ?y = (g ?x)", []string{"(f a)", "(g a)"}, true},
		{"(f ?x) ?y where ?y = (g ?x)", []string{"(f a)", "(g b)"}, false},
		{"(f ?x) ?z where ?x = (g ?y) where ?y = (h ?z)", []string{"(f (g (h a)))", "a"}, true},
		{"?x (id ?x)", []string{"a", "(id (id a))"}, true},
		{"?x ?y where ?e = (same ?x ?y)", []string{"a", "b", "(same a b)"}, true},
		{"?x ?y where ?e = (same ?x ?y)", []string{"a", "b", "(same a c)"}, false},
		{"(f ?x ?y) ?x if (!= ?x ?y) if (!= ?y 0)", []string{"(f a b)", "a"}, true},
		{"(f ?x ?y) ?x if (!= ?x ?y) if (!= ?y 0)", []string{"(f a a)", "a"}, false},
		{"(f ?x ?y) ?x if (!= ?x ?y) if (!= ?y 0)", []string{"(f a 0)", "a"}, false},
		{"(f ?x ?y) ?x if (= (g ?x) (g ?y))", []string{"(f a a)", "a"}, true},
		{"(f ?x ?y) ?x if (= (g ?x) (g ?y))", []string{"(f a b)", "a"}, false},
		{"(shift[?] ?x) ?x", []string{"(shift[3] a)", "a"}, true},
		{"(shift[2] ?x) ?x", []string{"(shift[3] a)", "a"}, false},
	} {
		var s egraph.Symbols
		equal := equalAfter(t, &s, s.MustRule("r", tc.rule, ""), tc.terms...)
		assert.Equal(t, tc.equal, equal, "%s on %v", tc.rule, tc.terms)
	}
}

func TestAConditionOnATermSeesItChange(t *testing.T) {
	var s egraph.Symbols
	g := egraph.New()
	root := g.AddTerm(s.MustParse("(f a)"))
	rules := egraph.MustCompile(s.MustRule("guarded", "(f ?x)", "?x if (= (g p) q)"), s.MustRule("later", "(g p)", "q"))
	assert.Equal(t, egraph.Saturated, new(egraph.Runner).Run(t.Context(), g, rules).Stop)
	assert.Equal(t, g.Find(root), g.AddTerm(s.MustParse("a")))
}

func TestParseRuleErrors(t *testing.T) {
	for text, want := range map[string]string{
		"(f ?x) ?y":                "offset 7: ?y appears only on the right side",
		"(f ?x) ?x if (= ?x ?y)":   "offset 19: ?y appears only on the right side",
		"(f ?x) ?x if (= ?x)":      "offset 13: = takes 2 operands, not 1",
		"(f ?x) ?x if (= ?x a[?])": "offset 13: a condition must give every payload",
		"(f ?x) ?x if odd":         "offset 13: expected a condition, as in: if (!= ?x ?y)",
		"(f ?x) ?x where y = a":    "offset 16: expected a variable, as in: where ?v = (f ?x)",
		"(f ?x) ?x where ?y a":     "offset 19: expected =, as in: where ?v = (f ?x)",
		"(f ?x) ?x when":           `offset 10: unexpected "when" after the term`,
	} {
		_, err := new(egraph.Symbols).ParseRule("r", text)
		assert.EqualError(t, err, want)
	}
}

func TestMaskedTestsOnlySomeBitsOfAPayload(t *testing.T) {
	g := egraph.New()
	for data := range uint32(8) {
		g.Add(1, data)
	}
	var payloads [2][]uint32
	collect := func(g *egraph.Graph, m *egraph.Match) {
		payloads[m.Rule] = append(payloads[m.Rule], g.Data(m.Nodes[0]))
	}
	new(egraph.Runner).Run(t.Context(), g, egraph.MustCompile(
		egraph.Rule{Name: "odd and below four", LHS: egraph.Masked(1, 0b011, 0b101), Apply: collect},
		egraph.Rule{Name: "odd", LHS: egraph.Masked(1, 0b001, 0b001), Apply: collect},
	))
	assert.Equal(t, [2][]uint32{{1, 3}, {1, 3, 5, 7}}, payloads)
}
