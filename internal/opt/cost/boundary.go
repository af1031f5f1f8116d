package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// This file covers what takes a value without being a pure operation: a phi, or an outside user.

// addPhi offers a phi. It needs its inputs, each at the end of its predecessor, but need not follow them.
func (c *cover) addPhi(h handle, n egraph.NodeID) {
	g, block := c.graph, c.demands[h-1].block
	v, phi := c.leaf(n, block), g.Phi(n)
	if v == nil {
		return
	}
	inputs := make([]handle, len(phi.Inputs))
	for i, edge := range g.Program.Incoming(v) {
		inputs[i] = c.value(g.Find(phi.Inputs[i]), edge.From, targets.Register)
	}
	if slices.Contains(inputs, impossible) {
		return
	}
	m := matchedNode{node: n, block: block}
	cost, changes := c.tieBreak(m)
	price := c.model.Target.Phi
	cost += price * c.program.Weights[block] * c.unit
	start := len(c.operands)
	c.operands, c.matched = append(c.operands, inputs...), append(c.matched, m)
	node := c.problem.AddNode(extract.Class(h-1), cost)
	c.record(h, option{price: price, nodes: int32(len(c.matched) - 1), operands: int32(start), changes: changes}, node)
	for _, input := range inputs {
		if input > 0 {
			c.problem.AddNeed(node, extract.Class(input-1))
		}
	}
}

// use returns the demand for what an instruction outside the region takes.
func (c *cover) use(u *code.Use) root {
	class := c.program.Values[u.Value].Class
	g := goal{demand: demand{class: class, block: u.Block}}
	var inverse egraph.ID
	if u.Consumer == ir.Br && c.freedom.SwapTargets && c.graph.ConstantNode(class) == 0 {
		inverse = c.graph.Opposite(class, ir.Not)
	}
	if !c.addConsumers(&g, u) {
		if g.handle == unvisited && inverse == 0 {
			return root{c.value(class, u.Block, targets.Register), math.MaxInt32}
		}
		c.addCopy(c.open(&g), c.value(class, u.Block, targets.Register), 0)
	}
	r := root{c.open(&g), extract.Node(len(c.options))}
	g.class, g.changes = inverse, 1
	if inverse != 0 && !c.addConsumers(&g, u) {
		c.addCopy(r.handle, c.value(inverse, u.Block, targets.Register), 1)
	}
	return r
}

// addConsumers offers the tiles that price an outside user's operand. It reports whether one of
// them takes any value.
func (c *cover) addConsumers(g *goal, u *code.Use) (covered bool) {
	if u.Consumer == ir.Unknown {
		return false
	}
	subject := c.graph.TypeOf(g.class)
	if u.Accessed != 0 {
		subject = u.Accessed
	}
	for _, t := range c.model.consumers[u.Consumer] {
		price := c.splitOf(subject).price(t)
		if t.below&^c.classes[g.class].operators == 0 && !math.IsNaN(price) {
			found := c.addOccurrences(g, t, c.finder.FindUse(c.graph, t.shape, g.class), price)
			covered = covered || found && t.plain
		}
	}
	return covered
}
