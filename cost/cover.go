package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A cover is the extraction problem for one graph. Each of its classes is a demand, and each of its
// nodes an option. It is built from the program's uses down, so it holds only what they can reach.
type cover struct {
	survey
	model   *Model
	freedom Freedom
	problem extract.Problem
	unit    float64 // the cost of one instruction in a block of weight 1; a changed node costs 1

	demands  []demand // by class of the problem
	options  []option // by node of the problem
	roots    []root   // by use of the program
	pending  []handle
	known    blockTable[[targets.MaxForms]stages]
	splits   []split // by type
	matched  []egraph.NodeID
	operands []handle
	matcher
}

// A demand is for a class's value, in a block and a form.
type demand struct {
	class egraph.ID
	block ir.BlockID
	first bool // without applying a sign, or making it from another form
}

// A handle is a demand's index plus one, or minus the node of an input, which costs nothing.
type handle int32

const (
	unvisited  handle = 0
	impossible handle = math.MinInt32
	visiting   handle = impossible + 1
)

// stages split a demand in two, so that the problem has no cycle between twins or between forms:
// a sign or a change of form applies only to what the first stage computed.
type stages struct{ first, final handle }

// An option is one way to meet a demand.
type option struct {
	instruction *instruction // nil for a copy of its one operand, and for a phi
	price       float64
	nodes       int32 // where its nodes start in matched, or -1 for a copy
	operands    int32 // where its operands, or a phi's inputs, start
	demand      handle
	refines     bool // it copies another class, which refines the one demanded
}

// A root is the demand for one use of the program.
type root struct {
	handle       handle
	firstInverse extract.Node // the options from here on take a branch's inverse condition
}

// build states the problem, and reports whether every use has some way to be met.
func (c *cover) build(g *code.Graph, m *Model, floating bool, freedom Freedom) bool {
	c.take(g, floating)
	c.model, c.freedom = m, freedom
	c.unit = float64(64 * g.IDLimit())
	c.problem.Reset()
	c.known.reset(g.IDLimit())
	c.demands, c.options, c.roots, c.pending = c.demands[:0], c.options[:0], c.roots[:0], c.pending[:0]
	c.splits, c.matched, c.operands = c.splits[:0], c.matched[:0], c.operands[:0]
	for i := range c.program.Uses {
		r := c.use(&c.program.Uses[i])
		if c.roots = append(c.roots, r); r.handle == impossible {
			return false
		}
		if r.handle > 0 {
			c.problem.AddRoot(extract.Class(r.handle - 1))
		}
	}
	for i := 0; i < len(c.pending); i++ {
		h := c.pending[i]
		switch d := c.demands[h-1]; {
		case c.graph.ConstantOf(d.class) != 0:
			c.addInstructions(&goal{demand: d, handle: h}, c.graph.ConstantNode(d.class))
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
	switch info := &c.classes[class]; {
	case form != targets.Register:
		return c.inForm(class, block, form)
	case c.graph.ConstantOf(class) != 0:
		return c.queue(demand{class, block, true})
	case info.signs != 0 && info.input == 0:
		return c.queue(demand{class, block, false})
	default:
		return c.unsigned(class, block)
	}
}

// unsigned returns the demand for a class in a register, by any means but a sign in this block.
func (c *cover) unsigned(class egraph.ID, block ir.BlockID) handle {
	info := &c.classes[class]
	switch {
	case info.input != 0 && c.program.Flow.Dominates(c.leafBlock(info.input), block):
		return -handle(info.input)
	case info.input != 0:
		return impossible
	case !info.hasWork && !c.fusesItsSign(class):
		held := false
		c.eachAbove(c.family(class), block, func(int32) { held = true })
		if !held {
			return impossible
		}
	}
	return c.queue(demand{class, block, true})
}

// fusesItsSign reports whether some instruction might cover a class's sign together with its operand.
func (c *cover) fusesItsSign(class egraph.ID) bool {
	for sign := range c.graph.Nodes(class) {
		for n := range c.graph.Nodes(c.graph.Operands(sign)[0]) {
			if op := c.graph.Label(n).Op; op.Pure() && c.model.Fuses(c.graph.Label(sign).Op, op) {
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

// expandFinal offers what the first stage computes, and each sign applied to a twin.
func (c *cover) expandFinal(h handle) {
	d := c.demands[h-1]
	c.addCopy(h, c.unsigned(d.class, d.block), 0)
	for n := range c.graph.Nodes(d.class) {
		if c.floats(c.graph.Label(n)) && c.graph.Operands(n)[0] != d.class && c.maySign(n, d.block) {
			c.addInstructions(&goal{demand: d, handle: h, signsOnly: true}, n)
		}
	}
}

// maySign reports whether a floating sign may be applied in a block.
func (c *cover) maySign(n egraph.NodeID, block ir.BlockID) bool {
	return c.freedom.PlaceSigns || c.sites.find(uint32(c.family(c.graph.ClassOf(n))), block) != 0
}

// twinOf returns the demand for the operand of a floating sign. Two signs in a row are never needed
// where the inner one's class has another form, and leaving them out keeps the problem acyclic.
func (c *cover) twinOf(operand egraph.ID, sign code.Sign, block ir.BlockID) handle {
	info := &c.classes[operand]
	if info.hasWork || info.signs == sign.Set() && c.graph.Twin(c.graph.Twin(operand, sign), sign) == operand {
		return c.unsigned(operand, block)
	}
	return c.value(operand, block, targets.Register)
}

// expandFirst offers each instruction that computes the class here, and its value from above.
func (c *cover) expandFirst(h handle) {
	d := c.demands[h-1]
	g := goal{demand: d, handle: h}
	c.eachAbove(c.family(d.class), d.block, func(index int32) {
		c.addCopy(h, c.fromAbove(d, c.sites.values[index].block), 0)
	})
	firstWork := extract.Node(len(c.options))
	site := c.workSite(d.class, d.block)
	if site != 0 {
		c.addChains(&g)
	}
	for n := range c.graph.Nodes(d.class) {
		switch op := c.graph.Label(n).Op; {
		case op == ir.Phi && c.leafBlock(n) == d.block:
			c.addPhi(h, n)
		case op == ir.Load && c.leafBlock(n) == d.block, op.Pure() && site != 0:
			c.addInstructions(&g, n)
		}
	}
	if site == 0 {
		return
	}
	for link := c.classes[d.class].refinement; link != 0; link = c.refinements[link].next {
		if to := c.value(c.refinements[link].to, d.block, targets.Register); to != impossible {
			c.addCopy(h, to, 1)
			c.options[len(c.options)-1].refines = true
		}
	}
	if c.classes[d.class].signs != 0 && c.isFloat(d.class) {
		c.group(h, &c.sites.values[site], firstWork)
	}
}

// fromAbove returns the demand for a value in a block that dominates where it is needed. A sign may
// move up there only out of a loop: otherwise it would run on paths that did without it.
func (c *cover) fromAbove(d demand, above ir.BlockID) handle {
	if c.held.find(uint32(d.class), above) != 0 || c.program.Weights[above] < c.program.Weights[d.block] {
		return c.value(d.class, above, targets.Register)
	}
	return c.unsigned(d.class, above)
}

// group lets at most one be chosen of a demand's latest options and those of its twins.
func (c *cover) group(h handle, s *site, first extract.Node) {
	for n := first; int(n) < len(c.options); n++ {
		if c.options[n].demand != h { // it is for the form of an operand
			continue
		}
		if s.group == 0 {
			s.group = c.problem.AddGroup() + 1
		}
		c.problem.SetGroup(n, s.group-1)
	}
}

func (c *cover) addCopy(h, of handle, changes int) {
	if of != impossible {
		c.operands = append(c.operands, of)
		c.addOption(h, option{nodes: -1, operands: int32(len(c.operands) - 1)}, float64(changes))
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
	o.demand = h
	c.options = append(c.options, o)
	c.problem.AddNode(extract.Class(h-1), cost, classes...)
}

// changes breaks ties between equal prices: for fewer signs, and then for what the program has.
func (c *cover) changes(n egraph.NodeID, block ir.BlockID) float64 {
	if !c.floating || n == 0 || c.graph.Op(n) == egraph.Op(code.Constant) {
		return 0
	}
	var cost float64
	if c.original.find(uint32(n), block) == 0 {
		cost++
	}
	if c.graph.Label(n).Op.IsSign() {
		cost += signPenalty
	}
	return cost
}

// signPenalty outweighs a few changed nodes. Even a free sign is better gone: llc's own combines
// move it again, and not always for the better.
const signPenalty = 8
