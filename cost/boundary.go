package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// This file covers what takes a value without being a pure operation: a phi, or an outside user.

// addPhi offers a phi. It needs its inputs, each at the end of its predecessor, but need not follow them.
func (c *cover) addPhi(h handle, n egraph.NodeID) {
	ref, sign, flipped := c.graph.Leaf(n)
	edges := c.program.Incoming(&c.program.Values[ref])
	start := len(c.operands)
	for _, edge := range edges {
		class, input := c.program.Values[edge.Value].Class, impossible
		if flipped {
			class = c.graph.Twin(class, sign)
		}
		if class != 0 {
			input = c.value(class, edge.From, targets.Register)
		}
		if c.operands = append(c.operands, input); input == impossible {
			c.operands = c.operands[:start]
			return
		}
	}
	c.matched = append(c.matched, n)
	c.options = append(c.options, option{nodes: int32(len(c.matched) - 1), operands: int32(start), demand: h})
	node := c.problem.AddNode(extract.Class(h-1), c.changes(n, c.demands[h-1].block))
	for _, input := range c.operands[start:] {
		if input > 0 {
			c.problem.AddNeed(node, extract.Class(input-1))
		}
	}
}

// use returns the demand for what an instruction outside the program takes.
func (c *cover) use(u *code.Use) root {
	class := c.program.Values[u.Value].Class
	g := goal{demand: demand{class: class, block: u.Block}}
	var inverse egraph.ID
	if u.Consumer == ir.Br && c.freedom.InvertBranches && c.graph.ConstantOf(class) == 0 {
		inverse = c.graph.Twin(class, code.Not)
	}
	if !c.addConsumers(&g, u.Consumer, 0) {
		if g.handle == unvisited && inverse == 0 {
			return root{c.value(class, u.Block, targets.Register), math.MaxInt32}
		}
		c.addCopy(c.open(&g), c.value(class, u.Block, targets.Register), 0)
	}
	r := root{c.open(&g), extract.Node(len(c.options))}
	if g.class = inverse; inverse != 0 && !c.addConsumers(&g, u.Consumer, 1) {
		c.addCopy(r.handle, c.value(inverse, u.Block, targets.Register), 1)
	}
	return r
}
