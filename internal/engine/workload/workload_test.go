package workload

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/egraph"
)

func parse(text string) (*Workload, error) {
	return Parse(diag.File{Name: "w.eqs", Text: []byte(text)})
}

const sum = "rule swap (+ ?a ?b) (+ ?b ?a)\nlet s (+ x y)\nterm (f s s)\nterm (g s)\n"

func TestCountsOnAnyNumberOfThreads(t *testing.T) {
	var chain strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&chain, "let n%d (f n%d n%d)\n", i+1, i, i)
	}
	const grow = "rule grow (f ?x) (f (g ?x))\nterm (f x)\n"
	for _, tc := range []struct {
		name, text string
		want       Counts
	}{
		{"empty", "", Counts{}},
		{"one graph", sum, Counts{5, 6}},
		{"separate graphs", sum + "separate", Counts{8, 10}},
		{"as an editor may save it", "\uFEFF" + strings.NewReplacer("\n", " ; note\r\n\r\n\t", " ", "\t").Replace(sum),
			Counts{5, 6}},
		{"a let that no term uses", "let a (f x)\nterm y", Counts{1, 1}},
		{"a deep chain of shared lets", chain.String() + "term n100000", Counts{100_001, 100_001}},
		{"a bare variable", "rule r ?x (g ?x)\nterm (f x)", Counts{2, 4}},
		{"a clause", "rule r (f ?x) ?y where ?y = (g ?x)\nterm (h (f a) (g a) (f b))", Counts{5, 6}},
		{"a condition", "rule r (f ?x ?y) ?x if (!= ?x ?y)\nterm (f (f a a) b)", Counts{3, 4}},
		{"brackets and quotes are part of a name", `term (f a a[0] a[?] "a" "a b")`, Counts{7, 7}},
		{"no iterations", grow + "iterations 0", Counts{2, 2}},
		{"three iterations", grow + "iterations 3", Counts{5, 8}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w, err := parse(tc.text)
			require.NoError(t, err)
			for _, threads := range []int{1, 3} {
				result := w.Run(t.Context(), Options{Threads: threads})
				assert.Equal(t, tc.want, result.Counts)
				assert.True(t, result.Complete())
			}
		})
	}
}

func TestALimitInOneSeparateGraphIsReported(t *testing.T) {
	w, err := parse("rule grow (f ?x) (f (g ?x))\nterm a\nterm (f x)\nterm b\nseparate")
	require.NoError(t, err)
	result := w.Run(t.Context(), Options{Threads: 2, RuleStats: true, Limits: egraph.Limits{Matches: 7}})
	assert.Equal(t, egraph.MatchLimit, result.Stop)
	assert.False(t, result.Complete())
	assert.Equal(t, []egraph.RuleStats{{Matches: 7, Changes: 7}}, result.Rules)
}

func TestParseErrors(t *testing.T) {
	var rules strings.Builder
	for i := range MaxRules + 1 {
		fmt.Fprintf(&rules, "rule r%d a b\n", i)
	}
	for _, tc := range []struct{ name, text, want string }{
		{"mistyped directive", "\n  trem x", `2:3: error: unknown directive "trem"; did you mean term?`},
		{"no directive", "(f x)", "1:1: error: expected a directive"},
		{"unclosed", "term (f (g x) ; )", "1:6: error: this ( is never closed"},
		{"variable in a term", "term (f a?b (g ?x))", "1:16: error: only a rule can have variables"},
		{"unbound variable", "rule r (f ?x) (g ?y)", "1:18: error: ?y appears only on the right side"},
		{"bare clause", "rule r  a b where ?x = ?y",
			"1:9: error: rule r: a clause's pattern cannot be a bare variable"},
		{"unknown condition", "rule r a b if (odd a)", `1:16: error: unknown condition "odd"`},
		{"no right side", "rule r (f ?x)", "1:14: error: expected a term"},
		{"nameless rule", "rule (f ?x) ?x", "1:6: error: expected the rule's name"},
		{"rule twice", "rule r a b\nrule r b a", "2:6: error: there is already a rule named r"},
		{"let twice", "let a x\nlet a y", "2:5: error: a is already defined"},
		{"let in a rule", "let a x\nrule r (f a) b", "2:8: error: a rule cannot use a name given by let"},
		{"let in a clause", "let a x\nrule r (f ?x) b where ?x = (g a)", "2:8: error: a rule cannot use a name"},
		{"let in a condition", "let a x\nrule r (f ?x) b if (!= ?x a)", "2:8: error: a rule cannot use a name"},
		{"let after its use", "term (f a)\nlet a x", "2:5: error: a is used before it is defined"},
		{"setting twice", "separate\nseparate", "2:1: error: separate is given twice"},
		{"negative", "iterations -1", "1:12: error: expected a whole number"},
		{"wrong label", "expect nodes 1 classes 1", `1:8: error: expected "classes"`},
		{"trailing words", "iterations saturate now", "1:21: error: expected the end of the line"},
		{"UTF-16", "\xff\xfet\x00", "1:1: error: unexpected byte 0xff"},
		{"CR line ends", "term a\rterm b\r", "1:7: error: unexpected byte 0x0d"},
		{"CR line ends after a comment", "; note\rterm b\r", "1:7: error: unexpected byte 0x0d"},
		{"too deep", "term " + strings.Repeat("(f", 1<<20), "1:20006: error: term is nested more than 10000 deep"},
		{"too many rules", rules.String(), "10001:6: error: more than 10000 rules"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := parse(tc.text)
			assert.ErrorContains(t, err, "w.eqs:"+tc.want)
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		sum, sum + "separate\niterations 2\nexpect classes 1 nodes 2",
		"rule r (f ?a ?b ?a ?c) (g (f ?a))\nterm (f a b a c)", "term (f ?x)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		w, err := parse(text)
		if err != nil {
			var placed *diag.Error
			require.ErrorAs(t, err, &placed)
			return
		}
		result := w.Run(t.Context(), Options{Limits: egraph.Limits{Nodes: 200, Matches: 1000}})
		assert.LessOrEqual(t, result.Classes, result.Nodes)
	})
}
