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

type equation [2]egraph.Term

func drawEquations(t *rapid.T) (equations []equation) {
	for range rapid.IntRange(0, 4).Draw(t, "equations") {
		equations = append(equations, equation{drawTerm(t, 2, drawLeaf), drawTerm(t, 1, drawLeaf)})
	}
	return equations
}

func (p problem) assuming(equations []equation, explain bool) *egraph.Graph {
	g := egraph.New(p.commutative...)
	height.Attach(g)
	if explain {
		g.EnableExplanations()
	}
	p.padding = 0
	p.load(g)
	for _, e := range equations {
		g.Union(g.AddTerm(e[0]), g.AddTerm(e[1]))
	}
	return g
}

func dump(g *egraph.Graph) (text string) {
	for n := range g.AllNodes() {
		text += fmt.Sprintln(n, g.ClassOf(n), g.Op(n), g.Operands(n), g.Subsumed(n), height.Of(g, g.ClassOf(n)))
	}
	return text
}

func TestACloneGoesItsOwnWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		g, rules := p.assuming(drawEquations(t), chance(t, 2)), egraph.MustCompile(p.rules...)
		g.Subsume(1)
		before, clone := dump(g), g.Clone()
		runner := egraph.Runner{Limits: egraph.Limits{Iterations: 3, Matches: 200}}
		runner.Run(t.Context(), clone, rules)
		require.NoError(t, clone.Check())
		require.Equal(t, before, dump(g))
		runner.Run(t.Context(), g, rules)
		require.Equal(t, dump(clone), dump(g))
	})
}

func TestAbsorbingIsAssumingBoth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, first, second := drawProblem(t), drawEquations(t), drawEquations(t)
		g, other := p.assuming(first, chance(t, 2)), p.assuming(second, chance(t, 2))
		want := p.assuming(slices.Concat(first, second), false)
		other.Subsume(1)
		image := g.Absorb(other)
		want.Rebuild()
		require.NoError(t, g.Check())
		require.Equal(t, [2]int{want.NumClasses(), want.NumNodes()}, [2]int{g.NumClasses(), g.NumNodes()})
		require.True(t, g.Subsumed(g.LookupNode(g.Op(1), g.Data(1))))
		for _, term := range p.terms {
			class, _ := g.LookupTerm(term)
			require.Equal(t, class, image[other.AddTerm(term)])
		}
	})
}

func TestAnIntersectionHoldsWhatBothHold(t *testing.T) {
	merged := 0
	rapid.Check(t, func(t *rapid.T) {
		p, shared := drawProblem(t), drawEquations(t)
		a := p.assuming(append(drawEquations(t), shared...), chance(t, 2))
		b := p.assuming(append(drawEquations(t), shared...), false)
		both := a.Intersect(b)
		require.NoError(t, both.Check())
		// Terms from each graph's classes, by their classes in a and b.
		byPair, byClass := map[[2]egraph.ID]egraph.ID{}, map[egraph.ID][2]egraph.ID{}
		for _, g := range []*egraph.Graph{a, b, both} {
			heights := classesByHeight(g)
			for _, class := range slices.Collect(g.Classes())[:min(g.NumClasses(), 12)] {
				term := drawMember(t, g, class, heights, 2)
				inA, _ := a.LookupTerm(term)
				inB, _ := b.LookupTerm(term)
				inBoth, present := both.LookupTerm(term)
				require.Equal(t, inA != 0 && inB != 0, present)
				if pair := [2]egraph.ID{inA, inB}; present {
					require.Contains(t, []egraph.ID{0, inBoth}, byPair[pair])
					require.Contains(t, [][2]egraph.ID{{}, pair}, byClass[inBoth])
					byPair[pair], byClass[inBoth] = inBoth, pair
				}
			}
		}
		merged += both.NumNodes() - both.NumClasses()
	})
	assert.Greater(t, merged, 100, "the random problems have become trivial")
}

func TestSearchAgreesWithReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		p.padding = 0
		g, reference := p.graph(), newReference(p.commutative)
		for _, term := range p.terms {
			reference.add(term, nil)
		}
		for _, rule := range p.rules {
			want, got := map[string]bool{}, map[string]bool{}
			for _, root := range reference.classes() {
				for _, vars := range reference.matchRule(rule, root) {
					want[fmt.Sprint(root, vars)] = true
				}
			}
			matches, err := g.Search(rule.LHS, rule.Also...)
			require.NoError(t, err)
			for m := range matches {
				got[fmt.Sprint(m.Root, m.Vars)] = true
			}
			require.Len(t, got, len(want))
			for range matches {
				break
			}
		}
	})
}
