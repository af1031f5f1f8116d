package extract_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
)

func TestCheapest(t *testing.T) {
	var syms egraph.Symbols
	g := egraph.New()
	add := func(term string) egraph.ID { return g.AddTerm(syms.MustParse(term)) }
	subsume := func(leaf string) { g.Subsume(g.LookupNode(syms.Op(leaf), 0)) }
	roots := []egraph.ID{add("(f (h x))"), add("(g (h x))")}
	g.Union(add("(h x)"), add("y"))
	g.Union(add("x"), add("(f y)"))
	g.Rebuild()
	extracted := func() (terms []string, nodes int) {
		best, err := extract.Cheapest(g, extract.Size, extract.Options{}, roots...)
		require.NoError(t, err)
		for _, term := range best.Terms {
			terms = append(terms, syms.Format(term))
		}
		return terms, len(best.Nodes)
	}

	_, err := extract.Cheapest(g, extract.Size, extract.Options{Cutoff: 3, HasCutoff: true}, roots...)
	require.ErrorIs(t, err, extract.ErrNoTerm)

	subsume("x")
	terms, nodes := extracted()
	require.Equal(t, []string{"(f y)", "(g y)"}, terms)
	require.Equal(t, 3, nodes)

	subsume("y")
	_, err = extract.Cheapest(g, extract.Size, extract.Options{}, roots...)
	require.ErrorIs(t, err, extract.ErrNoTerm)
}
