package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// An emitter writes a cover's chosen options as a program. An instruction prints as its pattern.
type emitter struct {
	*cover
	out      *code.Program
	results  []code.Ref           // by demand
	printed  blockTable[code.Ref] // by node
	phis     []extract.Node
	computed []bool // by site: its open value has been printed
	sound    bool
}

// emit reports whether the choice computes each open value once. Groups see to that for a value
// and its twin, but not where two instructions each absorb a form of it, or one takes a refinement.
func (e *emitter) emit(c *cover, result extract.Result, out *code.Program) bool {
	e.cover, e.out, e.phis, e.sound = c, out, e.phis[:0], true
	out.Reset(c.program.Context)
	e.results = zeroed(e.results, len(c.demands))
	e.printed.reset(c.graph.IDLimit())
	e.computed = zeroed(e.computed, len(c.sites.values))
	for _, class := range result.Order {
		e.results[class] = e.option(result.Choice[class], c.demands[class].block)
		if c.options[result.Choice[class]].refines {
			e.standIn(c.demands[class], e.results[class])
		}
	}
	for _, chosen := range e.phis {
		e.connect(c.options[chosen])
	}
	for i, use := range c.program.Uses {
		r := c.roots[i]
		use.Value = e.operand(r.handle)
		use.Inverted = use.Inverted != (r.handle > 0 && result.Choice[r.handle-1] >= r.firstInverse)
		out.Uses = append(out.Uses, use)
	}
	return e.sound && !c.graph.SplitsOpenValue(out)
}

// standIn records that a value serves for a class that it refines, and lets it take that one's place.
func (e *emitter) standIn(d demand, ref code.Ref) {
	e.out.StandIns = append(e.out.StandIns, code.StandIn{Class: d.class, Block: d.block, Value: ref})
	v, near := &e.out.Values[ref], e.sites.values[e.workSite(d.class, d.block)].near
	if v.Op.Pure() && v.Source == ir.NoValue && v.Block == d.block && near >= 0 {
		e.inherit(v, &e.program.Values[near])
	}
}

func (e *emitter) operand(h handle) code.Ref {
	if h < 0 {
		return e.node(egraph.NodeID(-h), 0, [code.MaxOperands]code.Ref{})
	}
	return e.results[h-1]
}

func (e *emitter) option(chosen extract.Node, block ir.BlockID) code.Ref {
	o := e.options[chosen]
	switch {
	case o.nodes < 0:
		return e.operand(e.operands[o.operands])
	case o.instruction == nil:
		e.phis = append(e.phis, chosen)
		return e.node(e.matched[o.nodes], block, [code.MaxOperands]code.Ref{})
	}
	return o.instruction.shape.Build(
		func(variable int) code.Ref { return e.operand(e.operands[int(o.operands)+variable]) },
		func(node int, args [code.MaxOperands]code.Ref) code.Ref {
			if n := e.matched[int(o.nodes)+node]; n != 0 {
				return e.node(n, block, args)
			}
			return args[0]
		})
}

// node returns the value of a node in a block, which it prints once.
func (e *emitter) node(n egraph.NodeID, block ir.BlockID, args [code.MaxOperands]code.Ref) code.Ref {
	g := e.graph
	label, class := g.Label(n), g.ClassOf(n)
	if !label.Op.Pure() {
		block = 0
	}
	index, added := e.printed.ensure(uint32(n), block)
	if !added {
		return e.printed.values[index]
	}
	v := code.Value{Label: label, Type: g.TypeOf(class), Block: block, Args: args, Source: ir.NoValue}
	switch {
	case label.Op == code.Constant || e.floats(label):
	case !label.Op.Pure():
		ref, _, flipped := g.Leaf(n)
		v = e.program.Values[ref]
		v.Flipped = v.Flipped != flipped
	default:
		e.place(&v, class)
	}
	v.Class, v.Offers = class, 0
	e.printed.values[index] = e.out.Add(v)
	return e.printed.values[index]
}

// place ties new work to the instruction that did its family's work in the block.
func (e *emitter) place(v *code.Value, class egraph.ID) {
	site := e.workSite(class, v.Block)
	s := &e.sites.values[site]
	if v.IsOpen() {
		e.sound, e.computed[site] = e.sound && !e.computed[site], true
	}
	if s.near >= 0 {
		e.inherit(v, &e.program.Values[s.near])
	}
}

func (e *emitter) inherit(v, near *code.Value) {
	v.Source = near.Source
	first, old := e.out.Values[v.Args[0]].Class, e.program.Values[near.Args[0]].Class
	switch {
	case v.Op.Is(ir.Commutative) && e.family(first) != e.family(old):
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0] // closer to the order that it had
	case v.Op == ir.Select && near.Op == ir.Select && first == old:
		v.Profile = code.SameCondition
	case v.Op == ir.Select && near.Op == ir.Select && (e.graph.Twin(old, code.Not) == first || e.graph.Twin(first, code.Not) == old):
		v.Profile = code.InverseCondition
	}
}

func (e *emitter) connect(o option) {
	n := e.matched[o.nodes]
	ref, _, _ := e.graph.Leaf(n)
	first := int32(len(e.out.Edges))
	for i, edge := range e.program.Incoming(&e.program.Values[ref]) {
		e.out.Edges = append(e.out.Edges, code.Edge{Value: e.operand(e.operands[int(o.operands)+i]), From: edge.From})
	}
	phi := &e.out.Values[e.operand(-handle(n))]
	phi.FirstEdge, phi.EndEdge = first, int32(len(e.out.Edges))
}
