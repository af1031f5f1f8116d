package extract_test

import (
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/extract"
)

// An instruction costs more than the ties of any problem here add up to.
const instruction = 1 << 20

// A signGenerator makes problems like the optimizer's: straight-line code in
// which every value can be computed with either sign, but not with both.
type signGenerator struct {
	spec
	rand    *rand.Rand
	reach   int
	values  [][2]extract.Class // each value and its negation
	used    []bool
	planted float64 // the cost of a choice that is known to be valid
}

// signs returns a problem of so many operations, each on values among the last
// ten, and a cost that some choice does not exceed. That choice negates one
// operand in every 1/negations, and phis operands come round a loop.
func signs(seed uint64, operations, phis int, negations float64) (*spec, float64) {
	return signsWithin(10, seed, operations, phis, negations)
}

// signsWithin is like signs, with operands among so many of the last values.
func signsWithin(reach int, seed uint64, operations, phis int, negations float64) (*spec, float64) {
	g := &signGenerator{reach: reach, rand: rand.New(rand.NewPCG(seed, 0))}
	for range 3 {
		g.define([]form{{sign: 0}}, nil)
	}
	var phiNodes []int
	for range phis {
		phiNodes = append(phiNodes, len(g.Nodes))
		g.define([]form{{sign: 0}, {sign: 1}}, nil)
	}
	for range operations {
		g.operation(negations)
	}
	for _, n := range phiNodes {
		carried := g.operand()
		g.Nodes[n].Needs, g.Nodes[n+1].Needs = carried[:1], carried[1:]
	}
	for i, v := range g.values {
		if !g.used[i] {
			g.Roots = append(g.Roots, v[0])
		}
	}
	return &g.spec, g.planted
}

// A form is an instruction that yields one sign of a value. Bit i of negated is the sign of operand i.
type form struct{ sign, negated int }

var operations = []struct {
	arity int
	forms []form
}{
	{2, []form{{0, 0}, {0, 3}, {1, 1}, {1, 2}}},                 // a*b
	{2, []form{{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {1, 3}}}, // a+b
	{2, []form{{0, 0}, {0, 2}, {0, 3}, {1, 0}, {1, 1}, {1, 3}}}, // a-b
	{2, []form{{0, 0}, {1, 3}}},                                 // max(a, b)
	{3, []form{{0, 0}, {0, 3}, {1, 5}, {1, 6}}},                 // a*b+c
	{4, []form{{0, 0}, {0, 3}, {1, 12}, {1, 15}}},               // a<b ? c : d
	{1, []form{{0, 0}}},                                         // sqrt(a)
}

func (g *signGenerator) operand() [2]extract.Class {
	i := len(g.values) - 1 - g.rand.IntN(min(g.reach, len(g.values)))
	g.used[i] = true
	return g.values[i]
}

func (g *signGenerator) operation(negations float64) {
	op := operations[g.rand.IntN(len(operations))]
	var operands [][2]extract.Class
	for range op.arity {
		v := g.operand()
		if g.rand.Float64() < negations {
			v[0], v[1] = v[1], v[0]
			g.planted += instruction + 1
		}
		operands = append(operands, v)
	}
	g.define(op.forms, operands)
}

// define adds a value. One of its forms, at random, is the input's, and wins ties.
func (g *signGenerator) define(forms []form, operands [][2]extract.Class) {
	c := extract.Class(g.Classes)
	work, value := [2]extract.Class{c, c + 1}, [2]extract.Class{c + 2, c + 3}
	g.Classes += 4
	g.Groups++
	input := g.rand.IntN(len(forms))
	for i, f := range forms {
		n := specNode{Class: work[f.sign], Cost: instruction + 1, Group: g.Groups}
		if i == input {
			n.Cost--
		}
		for j, v := range operands {
			n.Operands = append(n.Operands, v[f.negated>>j&1])
		}
		g.Nodes = append(g.Nodes, n)
	}
	for sign := range 2 {
		g.Nodes = append(g.Nodes,
			specNode{Class: value[sign], Operands: []extract.Class{work[sign]}},
			specNode{Class: value[sign], Operands: []extract.Class{work[1-sign]}, Cost: instruction + 1})
	}
	g.planted += instruction + 1
	g.values, g.used = append(g.values, value), append(g.used, false)
}
