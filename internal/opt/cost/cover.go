package cost

import (
	"math"
	"math/bits"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A cover is the extraction problem for one region. Each of its classes is a demand, and each of its
// nodes an option. It is built from the region's uses down, so it holds only what they can reach.
type cover struct {
	survey
	model   *Model
	problem extract.Problem
	unit    float64 // the cost of one instruction in a block of weight 1; a changed node costs 1

	demands  []demand // by class of the problem
	options  []option // by node of the problem
	start    []extract.Node
	roots    []root // by use of the region
	pending  []handle
	known    blockTable[[targets.MaxForms]stages]
	splits   []split // by type
	matched  []matchedNode
	operands []handle
	matcher
}

// A demand is for a class's value, in a block and a form.
type demand struct {
	class egraph.ID
	block ir.BlockID
	first bool // without applying an involution, or making it from another form
}

// A handle is a demand's index plus one. For an input, which costs nothing, it is minus its Ref plus one.
type handle int32

const (
	unvisited  handle = 0
	impossible handle = math.MinInt32
	visiting   handle = impossible + 1
)

// stages split a demand in two, so that the problem has no cycle between opposites or between forms:
// an involution or a change of form applies only to what the first stage computed.
type stages struct{ first, final handle }

// An option is one way to meet a demand.
type option struct {
	tile       *tile // nil for a copy of its one operand, and for a phi
	price      float64
	nodes      int32 // where its nodes start in matched, or -1 for a copy
	operands   int32 // where its operands, or a phi's inputs, start
	demand     handle
	refinement egraph.NodeID // of a copy, if its operand is another class
	changes    bool          // the input does not do this
}

// A matchedNode is a node that an option computes.
type matchedNode struct {
	node       egraph.NodeID
	refinement egraph.NodeID // by way of which it stands for an operand of the node above, or 0
	block      ir.BlockID
}

// A root is the demand for one use of the region.
type root struct {
	handle       handle
	firstInverse extract.Node // the options from here on take a branch's inverse condition
}

// build states the problem for a region of the surveyed graph, and reports whether every use has
// some way to be met.
func (c *cover) build(m *Model, r *Region) bool {
	c.take(r)
	c.model, c.unit = m, 1
	if c.searching { // all the changes of a program together cost less than any price
		c.unit = float64(int(1) << bits.Len(uint(4*quarters*involutionPenalty*len(r.Values))))
	}
	c.problem.Reset()
	c.finder.GaveUp = false
	c.known.reset(c.graph.IDLimit())
	c.demands, c.options, c.start, c.roots = c.demands[:0], c.options[:0], c.start[:0], c.roots[:0]
	c.pending, c.splits, c.matched, c.operands = c.pending[:0], c.splits[:0], c.matched[:0], c.operands[:0]
	for i := range r.Uses {
		use := c.use(&r.Uses[i])
		if use.handle == impossible {
			return false
		}
		c.roots = append(c.roots, use)
		if use.handle > 0 {
			c.problem.AddRoot(extract.Class(use.handle - 1))
		}
	}
	for i := 0; i < len(c.pending); i++ {
		h := c.pending[i]
		switch d := c.demands[h-1]; {
		case c.graph.ConstantNode(d.class) != 0:
			c.addTiles(&goal{demand: d, handle: h}, c.graph.ConstantNode(d.class))
		case d.first:
			c.expandFirst(h)
		default:
			c.expandFinal(h)
		}
	}
	return true
}

func (c *cover) newDemand(d demand) handle {
	c.demands = append(c.demands, d)
	return handle(c.problem.AddClass() + 1)
}

// value returns the demand for a class in a block and a form.
func (c *cover) value(class egraph.ID, block ir.BlockID, form uint8) handle {
	switch {
	case form != targets.Register:
		return c.inForm(class, block, form)
	case c.graph.ConstantNode(class) != 0:
		return c.queue(demand{class, block, true})
	case c.classes[class].involution != ir.Unknown && c.local[class].input == 0:
		return c.queue(demand{class, block, false})
	default:
		return c.plain(class, block)
	}
}

// plain returns the demand for a class in a register, by any means but an involution in this block.
func (c *cover) plain(class egraph.ID, block ir.BlockID) handle {
	switch input := c.local[class].input; {
	case input != 0 && c.program.Flow.Dominates(c.program.Values[input-1].Block, block):
		return -handle(input)
	case input != 0 || c.isOutside(class):
		return impossible
	case !c.classes[class].hasWork && !c.fusesItsInvolution(class):
		held := false
		c.eachAbove(c.kin(class), block, func(int32) { held = true })
		if !held {
			return impossible
		}
	}
	return c.queue(demand{class, block, true})
}

// fusesItsInvolution reports whether some tile might cover a class's involution together with its operand.
func (c *cover) fusesItsInvolution(class egraph.ID) bool {
	g := c.graph
	for _, involution := range g.Forms(class) {
		for _, n := range g.Forms(g.Operands(involution)[0]) {
			if op := g.Label(n).Op; op.Pure() && c.model.Fuses(g.Label(involution).Op, op) {
				return true
			}
		}
	}
	return false
}

// queue returns a demand for a register, whose options are added later: chains are too long to recurse.
func (c *cover) queue(d demand) handle {
	index, _ := c.known.ensure(uint32(d.class), d.block)
	slot := c.slot(index, targets.Register, d.first)
	if *slot == unvisited {
		*slot = c.newDemand(d)
		c.pending = append(c.pending, *slot)
	}
	return *slot
}

// slot is where a demand is remembered. It moves when another is added.
func (c *cover) slot(index int32, form uint8, first bool) *handle {
	if first {
		return &c.known.values[index][form].first
	}
	return &c.known.values[index][form].final
}

// expandFinal offers what the first stage computes, and each involution applied to an opposite.
func (c *cover) expandFinal(h handle) {
	d := c.demands[h-1]
	c.addCopy(h, c.plain(d.class, d.block), 0)
	for _, n := range c.graph.Forms(d.class) {
		if c.graph.Views.IsInvolution(c.graph.Label(n)) && c.graph.Operands(n)[0] != d.class && c.mayInvolve(n, d.block) {
			c.addTiles(&goal{demand: d, handle: h, involutionOnly: true}, n)
		}
	}
}

// mayInvolve reports whether an involution may be applied in a block.
func (c *cover) mayInvolve(n egraph.NodeID, block ir.BlockID) bool {
	return c.graph.Views.Placed[c.graph.Op(n)] || c.sites.find(uint32(c.kin(c.graph.ClassOf(n))), block) != 0
}

// underInvolution returns the demand for the operand of an involution. Two in a row are never needed
// where the inner one's class has another form, and leaving them out keeps the problem acyclic.
func (c *cover) underInvolution(n egraph.NodeID, block ir.BlockID) handle {
	g := c.graph
	operand := g.Operands(n)[0]
	if c.classes[operand].hasWork {
		return c.plain(operand, block)
	}
	for _, inner := range g.Forms(operand) {
		if g.Views.IsInvolution(g.Label(inner)) && g.Operands(inner)[0] != g.ClassOf(n) {
			return c.value(operand, block, targets.Register)
		}
	}
	return c.plain(operand, block)
}

// expandFirst offers each tile that computes the class here, its refinements, and its value from above.
func (c *cover) expandFirst(h handle) {
	d := c.demands[h-1]
	g := goal{demand: d, handle: h}
	c.eachAbove(c.kin(d.class), d.block, func(index int32) { c.addFromAbove(h, c.sites.values[index].block) })
	firstWork := extract.Node(len(c.options))
	site := c.workSite(d.class, d.block)
	if site != 0 {
		c.addChains(&g)
	}
	for _, n := range c.graph.Forms(d.class) {
		switch op := c.graph.Label(n).Op; {
		case op == ir.Phi:
			c.addPhi(h, n)
		case op == ir.Load && c.leaf(n, d.block) != nil, op.Pure() && site != 0:
			c.addTiles(&g, n)
		case c.graph.IsRefinement(n) && site != 0 && c.mayRefine(n, d.block):
			c.addRefinement(&g, n, c.value(c.graph.Operands(n)[0], d.block, targets.Register))
		}
	}
	if site != 0 {
		c.computeOnce(h, &c.sites.values[site], firstWork)
	}
}

// addFromAbove offers a demand its value from a block that dominates it. An involution may move up
// there only out of a loop: otherwise it would run on paths that did without it.
func (c *cover) addFromAbove(h handle, above ir.BlockID) {
	d := c.demands[h-1]
	switch {
	case c.held.find(uint32(d.class), above) != 0:
		c.addCopy(h, c.value(d.class, above, targets.Register), 0)
	case c.program.Weights[above] < c.program.Weights[d.block]:
		c.addCopy(h, c.value(d.class, above, targets.Register), 1)
	default:
		c.addCopy(h, c.plain(d.class, above), 1)
	}
}

func (c *cover) addRefinement(g *goal, n egraph.NodeID, to handle) {
	if to != impossible {
		c.addCopy(c.open(g), to, 1)
		c.options[len(c.options)-1].refinement = n
	}
}

func (c *cover) addCopy(h, of handle, changes float64) {
	if of != impossible {
		c.operands = append(c.operands, of)
		c.addOption(h, option{nodes: -1, operands: int32(len(c.operands) - 1), changes: changes > 0}, changes)
	}
}

// addOption adds an option whose operands are the last in c.operands.
func (c *cover) addOption(h handle, o option, cost float64) {
	var buffer [8]extract.Class
	classes := buffer[:0]
	for _, operand := range c.operands[o.operands:] {
		if operand > 0 {
			classes = append(classes, extract.Class(operand-1))
		}
	}
	c.record(h, o, c.problem.AddNode(extract.Class(h-1), cost, classes...))
}

func (c *cover) record(h handle, o option, node extract.Node) {
	o.demand = h
	c.options = append(scratch.Roomy(c.options), o)
	if !o.changes {
		c.start = append(c.start, node)
	}
}

// involutionPenalty outweighs a few changed nodes. Even a free involution is better gone: llc's own
// combines move it again, and not always for the better.
const involutionPenalty = 8

// tieBreak orders equal prices: first by fewer involutions, and then by what the program has.
func (c *cover) tieBreak(m matchedNode) (cost float64, changes bool) {
	g := c.graph
	if !c.searching || m.node == 0 || g.Op(m.node) == egraph.Op(code.Constant) {
		return 0, false
	}
	label := g.Label(m.node)
	if g.Views.Inverse[label.Op] == label.Op {
		cost = involutionPenalty
	}
	switch {
	case m.refinement == 0 && c.isOriginal(m.node, m.block):
		return cost + c.surcharge(m), false
	case label.Op == ir.Sub && g.ConstantNode(g.Operands(m.node)[1]) != 0: // LLVM adds the negative instead
		return cost + 2, true
	case label.Op == ir.FMulAdd: // it replaces two operations, which llc may fuse as they are
		return cost + 2, true
	default:
		return cost + 1, true
	}
}
