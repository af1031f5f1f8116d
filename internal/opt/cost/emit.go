package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// An emitter writes a cover's chosen options as a program. A tile prints as its pattern.
type emitter struct {
	*cover
	out      *code.Program
	chosen   extract.Node         // the option that is being printed
	results  []code.Ref           // by demand
	inputs   []code.Ref           // plus one, by value of the region
	printed  blockTable[code.Ref] // by node
	alike    map[operation]code.Ref
	phis     []extract.Node
	origins  origins
	absorbed []absorption
	users    code.Users
}

// An operation is all that tells two pure values apart.
type operation struct {
	label code.Label
	block ir.BlockID
	args  [code.MaxOperands]code.Ref
}

// An absorption is a value that an option takes to have no other user.
type absorption struct {
	value  code.Ref
	option extract.Node
}

// emit prints a choice. It returns options that make the program wrong, and others that llc would not
// select since the program shares what they absorb.
func (e *emitter) emit(c *cover, result extract.Result, out *code.Program) (wrong, unselected []extract.Node) {
	e.cover, e.out, e.phis, e.origins, e.absorbed = c, out, e.phis[:0], e.origins[:0], e.absorbed[:0]
	out.Reset(c.program.Context)
	e.results, e.inputs = scratch.Zeroed(e.results, len(c.demands)), scratch.Zeroed(e.inputs, len(c.program.Values))
	e.printed.reset(c.graph.IDLimit())
	e.alike = map[operation]code.Ref{}
	for _, class := range result.Order {
		e.chosen = result.Choice[class]
		e.results[class] = e.option(c.options[e.chosen], c.demands[class].block)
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
	e.users.Index(out)
	for _, a := range e.absorbed {
		if len(e.users.Of(a.value)) > 1 {
			unselected = append(unselected, a.option)
		}
	}
	out.Prune()
	return e.origins.conflicts(c), unselected
}

func (e *emitter) operand(h handle) code.Ref {
	if h > 0 {
		return e.results[h-1]
	}
	input := &e.inputs[-h-1]
	if *input == 0 {
		*input = e.out.Add(e.program.Values[-h-1]) + 1
	}
	return *input - 1
}

func (e *emitter) option(o option, block ir.BlockID) code.Ref {
	switch {
	case o.nodes < 0:
		value := e.operand(e.operands[o.operands])
		if o.refinement != 0 {
			e.standIn(o.refinement, block, value)
		}
		return value
	case o.tile == nil:
		e.phis = append(e.phis, e.chosen)
		return e.node(e.matched[o.nodes], [code.MaxOperands]code.Ref{})
	}
	variable := func(index int) code.Ref { return e.operand(e.operands[int(o.operands)+index]) }
	return o.tile.shape.Build(variable, func(index int, args [code.MaxOperands]code.Ref) code.Ref {
		m := e.matched[int(o.nodes)+index]
		if m.node == 0 {
			return args[0]
		}
		value := e.node(m, args)
		if m.refinement != 0 {
			e.standIn(m.refinement, m.block, value)
		}
		if o.tile.needsSoleUse(index, e.graph.Label(m.node).Op) {
			e.absorbed = append(e.absorbed, absorption{value, e.chosen})
		}
		return value
	})
}

// standIn records that a value serves for a class that it refines, and lets it take that one's place.
func (e *emitter) standIn(refinement egraph.NodeID, block ir.BlockID, ref code.Ref) {
	class := e.graph.ClassOf(refinement)
	e.out.StandIns = append(e.out.StandIns, code.StandIn{Class: class, Block: block, Value: ref, Node: refinement})
	e.origins.addRefinement(e.cover, refinement, block, e.chosen)
	if v := &e.out.Values[ref]; v.Op.Pure() && v.Source == ir.NoValue && v.Block == block {
		e.inherit(v, class)
	}
}

// node returns the value of a node in a block, which it prints once.
func (e *emitter) node(m matchedNode, args [code.MaxOperands]code.Ref) code.Ref {
	g := e.graph
	label, class := g.Label(m.node), g.ClassOf(m.node)
	if label.Op == code.Constant {
		m.block = 0
	}
	index, added := e.printed.ensure(uint32(m.node), m.block)
	if !added {
		return e.printed.values[index]
	}
	v := code.Value{Label: label, Block: m.block, Args: args, Source: ir.NoValue}
	v.Added = label.Op.Pure() && !e.isOriginal(m.node, m.block)
	switch {
	case label.Op == code.Constant || g.Views.IsInvolution(label):
	case label.Op.Pure():
		e.inherit(&v, class)
		e.origins.addNode(e.cover, m.node, m.block, e.chosen)
	default:
		v = g.Program.Values[g.Leaf(m.node)]
		v.Derived = label.Op == ir.Phi && g.Phi(m.node).Derived
		e.origins.addNode(e.cover, m.node, m.block, e.chosen)
	}
	v.Type, v.Class, v.Node = g.TypeOf(class), class, m.node
	e.printed.values[index] = e.add(v)
	return e.printed.values[index]
}

// add shares an operation that the program has already. Two nodes come to that if their operands
// are refined to the same values.
func (e *emitter) add(v code.Value) code.Ref {
	if !v.Op.Pure() {
		return e.out.Add(v)
	}
	key := operation{v.Label, v.Block, v.Args}
	if v.Op.Is(ir.Commutative) {
		key.args[0], key.args[1] = min(v.Args[0], v.Args[1]), max(v.Args[0], v.Args[1])
	}
	ref, known := e.alike[key]
	if known {
		e.out.StandIns = append(e.out.StandIns, code.StandIn{Class: v.Class, Block: v.Block, Value: ref, Node: v.Node})
		return ref
	}
	e.alike[key] = e.out.Add(v)
	return e.alike[key]
}

// inherit ties a new operation to the instruction that did a class's work in its block, if one did.
func (e *emitter) inherit(v *code.Value, class egraph.ID) {
	at := e.sites.values[e.sites.find(uint32(e.kin(class)), v.Block)].near
	if at == 0 {
		return
	}
	near := &e.program.Values[at-1]
	v.Source = near.Source
	first, old := e.out.Values[v.Args[0]].Class, e.program.Values[near.Args[0]].Class
	switch {
	case v.Op.Is(ir.Commutative) && e.kin(first) != e.kin(old):
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0] // closer to the order that it had
	case v.Op != ir.Select || near.Op != ir.Select:
	case first == old:
		v.Profile = code.SameCondition
	case e.graph.Opposite(old, ir.Not) == first || e.graph.Opposite(first, ir.Not) == old:
		v.Profile = code.InverseCondition
	}
}

func (e *emitter) connect(o option) {
	g, m := e.graph, e.matched[o.nodes]
	first := int32(len(e.out.Edges))
	for i, edge := range g.Program.Incoming(&g.Program.Values[g.Leaf(m.node)]) {
		e.out.Edges = append(e.out.Edges, code.Edge{Value: e.operand(e.operands[int(o.operands)+i]), From: edge.From})
	}
	phi := &e.out.Values[e.printed.values[e.printed.find(uint32(m.node), m.block)]]
	phi.FirstEdge, phi.EndEdge = first, int32(len(e.out.Edges))
}
