package code

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// twoFloats returns a graph of two inputs, and their classes.
func twoFloats() (g *Graph, x, y egraph.ID) {
	p := &Program{Context: &Context{Pool: new(Pool)}}
	input := Value{Label: Label{Op: Input}, Type: p.Pool.TypeID(ir.FloatType(ir.Float))}
	p.Values = []Value{input, input}
	g = NewGraph()
	g.Load(p)
	return g, p.Values[0].Class, p.Values[1].Class
}

func TestAValueIsTheTwinOfItsTwin(t *testing.T) {
	g, x, y := twoFloats()
	twin := g.Offer(x, FNeg, true)
	g.Settle()
	assert.NotEqual(t, g.Find(x), twin)
	assert.Equal(t, g.Find(x), g.Twin(twin, FNeg))
	assert.Zero(t, g.Twin(y, FNeg))
}

func TestAConstantsTwinIsFolded(t *testing.T) {
	g, _, _ := twoFloats()
	number := func(value float64) ConstantID {
		c, ok := ir.FloatConstant(ir.FloatType(ir.Float), value)
		require.True(t, ok)
		return g.Pool.Intern(c)
	}
	assert.Equal(t, number(-2), g.ConstantOf(g.Offer(g.AddConstant(number(2)), FNeg, true)))
}

func TestTwinsRefineTwinsAndNothingMerges(t *testing.T) {
	g, x, y := twoFloats()
	twin := g.Offer(x, FNeg, true)
	require.True(t, g.Refine(x, y, FNeg.Set()))
	g.Settle()
	assert.Equal(t, []Refinement{{x, y}, {twin, g.Twin(y, FNeg)}}, g.Refinements)
	assert.NotEqual(t, g.Find(x), g.Find(y))
}

func TestAFloatMergedWithItsTwinIsNoticed(t *testing.T) {
	g, x, _ := twoFloats()
	twin := g.Offer(x, FNeg, true)
	g.Settle()
	assert.False(t, g.ConfusesSigns())
	g.Merge(x, twin)
	g.Settle()
	assert.True(t, g.ConfusesSigns())
}
