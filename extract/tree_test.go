package extract_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
)

// sizesUpTo lists the sizes of all the terms of a class that have at most so many nodes.
func sizesUpTo(g *egraph.Graph, class egraph.ID, limit float64) (sizes []float64) {
	if limit < 1 {
		return nil
	}
	for n := range g.Visible(g.Find(class)) {
		partial := []float64{1}
		for _, operand := range g.Operands(n) {
			var longer []float64
			for _, size := range partial {
				for _, more := range sizesUpTo(g, operand, limit-size) {
					longer = append(longer, size+more)
				}
			}
			partial = longer
		}
		sizes = append(sizes, partial...)
	}
	return sizes
}

func TestCheapestTreesMatchEnumeration(t *testing.T) {
	const limit = 5
	rapid.Check(t, func(t *rapid.T) {
		var syms egraph.Symbols
		g := egraph.New()
		ids := []egraph.ID{g.AddTerm(syms.MustParse("a")), g.AddTerm(syms.MustParse("b"))}
		some := func() egraph.ID { return rapid.SampledFrom(ids).Draw(t, "class") }
		for range 4 {
			ids = append(ids, g.Add(syms.Op("f"), 0, some()), g.Add(syms.Op("g"), 0, some(), some()))
		}
		for range 3 {
			g.Union(some(), some())
		}
		g.Rebuild()
		g.Subsume(rapid.SampledFrom(slices.Collect(g.AllNodes())).Draw(t, "subsumed"))
		root, k := some(), rapid.IntRange(1, 12).Draw(t, "k")
		want := sizesUpTo(g, root, limit)
		slices.Sort(want)

		trees, err := extract.CheapestTrees(g, extract.TreeSize, k, root)
		if err != nil {
			require.ErrorIs(t, err, extract.ErrNoTerm)
			require.Empty(t, want)
			return
		}
		var got []float64
		seen := map[string]bool{}
		for _, tree := range trees[0] {
			class, ok := g.LookupTerm(tree.Term)
			require.True(t, ok && g.Find(class) == g.Find(root))
			require.False(t, seen[syms.Format(tree.Term)])
			seen[syms.Format(tree.Term)] = true
			if tree.Cost <= limit {
				got = append(got, tree.Cost)
			}
		}
		require.Equal(t, want[:min(k, len(want))], got)
	})
}

func TestCheapestTreesCountCommutedTermsOnce(t *testing.T) {
	var syms egraph.Symbols
	g := egraph.New(syms.Op("+"))
	root := g.AddTerm(syms.MustParse("(+ a b)"))
	g.Union(g.AddTerm(syms.MustParse("a")), g.AddTerm(syms.MustParse("b")))
	g.Rebuild()
	trees, err := extract.CheapestTrees(g, extract.TreeSize, 10, root)
	require.NoError(t, err)
	require.Len(t, trees[0], 3)
}

func TestCheapestTreesRefuseWhatTheyCannotOrder(t *testing.T) {
	var syms egraph.Symbols
	g := egraph.New()
	root := g.AddTerm(syms.MustParse("(f x)"))
	g.Rebuild()
	for top, want := range map[float64]string{
		0: "less than an operand", math.NaN(): "no number", math.Inf(1): "no term",
	} {
		cost := func(_ *egraph.Graph, _ egraph.NodeID, operands []float64) float64 {
			return []float64{1, top}[len(operands)]
		}
		_, err := extract.CheapestTrees(g, cost, 1, root)
		require.ErrorContains(t, err, want)
	}
	_, err := extract.CheapestTrees(g, extract.TreeSize, 0, root)
	require.ErrorContains(t, err, "the least is 1")
}
