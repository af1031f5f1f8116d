package code

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// threeFloats returns a graph of three inputs in which fneg is offered, and their classes.
func threeFloats() (g *Graph, fneg Label, x, y, z egraph.ID) {
	p := &Program{Context: &Context{Pool: new(Pool)}}
	input := Value{Label: Label{Op: Input}, Type: p.Pool.TypeID(ir.FloatType(ir.Float))}
	p.Values = []Value{input, input, input}
	views := &Views{Involutions: []ir.Op{ir.FNeg}}
	views.Inverse[ir.FNeg] = ir.FNeg
	g = NewGraph(views, false)
	g.Load(p)
	return g, Bare(ir.FNeg, input.Type), p.Values[0].Class, p.Values[1].Class, p.Values[2].Class
}

func TestAValueIsTheOppositeOfItsOpposite(t *testing.T) {
	g, fneg, x, y, _ := threeFloats()
	opposite := g.Offer(fneg, x)
	g.Rebuild()
	assert.NotEqual(t, g.Find(x), opposite)
	assert.Equal(t, g.Find(x), g.Opposite(opposite, ir.FNeg))
	assert.Zero(t, g.Opposite(y, ir.FNeg))
}

func TestAConstantsOppositeIsFolded(t *testing.T) {
	g, fneg, _, _, _ := threeFloats()
	number := func(value float64) ConstantID {
		c, ok := ir.FloatConstant(ir.FloatType(ir.Float), value)
		require.True(t, ok)
		return g.Pool.Intern(c)
	}
	assert.Equal(t, number(-2), g.ConstantOf(g.Offer(fneg, g.AddConstant(number(2)))))
}

func TestOppositesRefineOppositesWhicheverComesFirst(t *testing.T) {
	g, fneg, x, y, z := threeFloats()
	g.Offer(fneg, x)
	g.Refine(Refinement, x, z, nil)
	g.Refine(Refinement, y, z, nil)
	g.Offer(fneg, y)
	g.Rebuild()
	for _, from := range []egraph.ID{x, y} {
		assert.True(t, g.Refines(Refinement, g.Opposite(from, ir.FNeg), g.Opposite(z, ir.FNeg)))
		assert.False(t, g.Refines(Refinement, z, from))
	}
	assert.NotEqual(t, g.Find(x), g.Find(y), "two classes with one refinement are not equal")
}

func TestAFloatMergedWithItsOppositeIsNoticed(t *testing.T) {
	g, fneg, x, _, _ := threeFloats()
	opposite := g.Offer(fneg, x)
	g.Rebuild()
	assert.False(t, g.EqualsItsOpposite())
	g.Union(x, opposite)
	g.Rebuild()
	assert.True(t, g.EqualsItsOpposite())
}
