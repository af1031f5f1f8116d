package egraph_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
)

func TestUnionOfLeavesReachesParents(t *testing.T) {
	for _, tc := range []struct {
		name, left, right string
		equal             bool
	}{
		{"two levels up", "(f (f a))", "(f (f b))", true},
		{"crossed operands", "(g a b)", "(g b a)", true},
		{"wide", "(g c c c a)", "(g c c c b)", true},
		{"commuted", "(+ a c d)", "(+ c b d)", true},
		{"third operand stays", "(+ a c d)", "(+ b d c)", false},
		{"operator does not commute", "(g a c)", "(g c b)", false},
		{"other arity", "(g a a a a)", "(g b b b b b)", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var s egraph.Symbols
			g := egraph.New(s.Op("+"))
			left, right := g.AddTerm(s.MustParse(tc.left)), g.AddTerm(s.MustParse(tc.right))
			a, b := g.AddTerm(s.MustParse("a")), g.AddTerm(s.MustParse("b"))
			assert.True(t, g.Union(a, b))
			assert.False(t, g.Union(b, a))
			g.Rebuild()
			require.NoError(t, g.Check())
			assert.Equal(t, tc.equal, g.Find(left) == g.Find(right))
		})
	}
}

func TestLongChainsCollapse(t *testing.T) {
	const length = 200_000
	g := egraph.New()
	a, b := g.Add(0, 0), g.Add(0, 1)
	left, right := a, b
	for range length {
		left, right = g.Add(1, 0, left), g.Add(1, 0, right)
	}
	g.Union(a, b)
	g.Rebuild()
	assert.Equal(t, g.Find(left), g.Find(right))
	assert.Equal(t, length+1, g.NumClasses())

	g.Reset()
	_, found := g.Lookup(0, 0)
	assert.False(t, found)
	assert.Equal(t, a, g.Add(0, 0), "IDs start afresh")
	assert.NoError(t, g.Check())
}

func TestParseErrors(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"empty", " ", "offset 1: expected a term"},
		{"unclosed", "(f (g a)", "offset 0: this ( is never closed"},
		{"no operator", "(f ())", "offset 4: expected an operator after ("},
		{"variable as operator", "(?f a)", "offset 1: expected an operator after ("},
		{"two terms", "a b", `offset 2: unexpected "b" after the term`},
		{"too deep", strings.Repeat("(f", egraph.MaxDepth+1), "offset 20000: term is nested more than 10000 deep"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := new(egraph.Symbols).Parse(tc.text)
			assert.EqualError(t, err, tc.want)
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a", "(+ ?x (* 2\t?x))", "(f)", "((", "(f ?a ?b ?a) c", `(f[?] "a b"[3] "c" a[0] "d)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var s egraph.Symbols
		if term, err := s.Parse(text); err == nil {
			assert.True(t, term.Equal(s.MustParse(s.Format(term))))
		}
	})
}

func TestEveryTermParsesBackAsItPrints(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "7", `"`, " ", "(", ")", "?", "[", "]", "[7]", "[0]", "[?]", `\`, "\n", "\xff",
	})
	rapid.Check(t, func(t *rapid.T) {
		var s egraph.Symbols
		onlySeven := func(word string) (uint32, bool) { return 7, word == "7" }
		s.Literal("a", onlySeven, func(data uint32) string { return fmt.Sprint(data) })
		draw := func(operands ...egraph.Term) egraph.Term {
			op := s.Op(strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "name"), ""))
			if chance(t, 5) {
				return egraph.Any(op, operands...)
			}
			return egraph.Node(op, rapid.SampledFrom([]uint32{0, 7, math.MaxUint32}).Draw(t, "payload"), operands...)
		}
		term := draw(draw(), egraph.Var(0), draw(draw()), draw())
		text := s.Format(term)
		require.True(t, term.Equal(s.MustParse(text)), text)
	})
}

func TestExport(t *testing.T) {
	var s egraph.Symbols
	g := egraph.New()
	leaf := g.Add(s.Op(`"a\N&lt;`), 7)
	root := g.Add(s.Op("f"), 0, leaf)
	g.Subsume(egraph.NodeID(root))
	g.Union(root, g.Add(s.Op("g"), 0, leaf, root))
	g.Rebuild()
	export := egraph.Export{Label: s.Label, Roots: []egraph.ID{root}}
	export.Cost = func(n egraph.NodeID) float64 { return float64(n) / 2 }

	var out bytes.Buffer
	require.NoError(t, g.WriteJSON(&out, export))
	assert.JSONEq(t, `{"root_eclasses": ["c2"], "nodes": {
		"n1": {"op": "\"a\\N&lt;[7]", "children": [], "eclass": "c1", "cost": 0.5},
		"n2": {"op": "f", "children": ["n1"], "eclass": "c2", "cost": 1, "subsumed": true},
		"n3": {"op": "g", "children": ["n1", "n2"], "eclass": "c2", "cost": 1.5}}}`, out.String())

	out.Reset()
	require.NoError(t, g.WriteDOT(&out, export))
	assert.Contains(t, out.String(), `n1 [label="\"a\\N&amp;lt;[7]"]`)
	assert.Contains(t, out.String(), "n3 -> n1 [lhead=cluster_1, taillabel=0]\n\tn3 -> n2 [taillabel=1]")

	export.Cost = func(egraph.NodeID) float64 { return math.Inf(1) }
	var unsupported *json.UnsupportedValueError
	assert.ErrorAs(t, g.WriteJSON(&out, export), &unsupported)
}
