package greedy

import (
	"cmp"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// load makes d hold a program, and gives each of its values a class of its own.
func (d *dag) load(p *code.Program) {
	*d = dag{
		source: p, constants: map[code.Label]ref{},
		nodes: d.nodes[:0], journal: d.journal[:0], replaced: d.replaced[:0],
	}
	for i := range p.Values {
		p.Values[i].Class = classOf(ref(i))
		v := p.Values[i]
		v.FirstEdge, v.EndEdge = 0, 0
		switch v.Op {
		case code.Constant:
			d.constants[v.Label] = ref(i)
		case ir.Select:
			v.Profile = code.SameCondition
		}
		d.add(node{Value: v})
	}
	for i := range p.Values {
		for _, edge := range p.Incoming(&p.Values[i]) {
			sink := d.addSink(edge.Value, edge.From, -1, false)
			d.nodes[i].edges = append(d.nodes[i].edges, sink)
		}
	}
	for i, use := range p.Uses {
		d.addSink(use.Value, use.Block, int32(i), use.Inverted)
	}
	for i := range p.Values {
		d.release(ref(i))
	}
	d.commit()
}

func classOf(v ref) egraph.ID { return egraph.ID(v + 1) }

// An exporter writes the part of a dag that the outside needs as a program.
type exporter struct {
	*dag
	out     *code.Program
	written []code.Ref // plus one, by node
	phis    []ref
}

func (d *dag) export(out *code.Program) {
	out.Reset(d.source.Context)
	e := exporter{dag: d, out: out, written: make([]code.Ref, len(d.nodes))}
	out.Uses = append(out.Uses, d.source.Uses...)
	for v := range ref(len(d.nodes)) {
		if n := &d.nodes[v]; n.isSink && n.outside >= 0 && d.isLive(v) {
			use := &out.Uses[n.outside]
			use.Value, use.Inverted = e.value(n.Args[0]), n.inverted
		}
	}
	for i := 0; i < len(e.phis); i++ {
		e.connect(e.phis[i])
	}
	for v, old := range d.source.Values {
		if heir := d.lastHeir(ref(v)); heir != ref(v) && e.written[heir] != 0 {
			standIn := code.StandIn{Class: old.Class, Block: old.Block, Value: e.written[heir] - 1}
			out.StandIns = append(out.StandIns, standIn)
		}
	}
}

func (e *exporter) value(v ref) code.Ref {
	if e.written[v] == 0 {
		value := e.nodes[v].Value
		value.Class, value.Args = cmp.Or(value.Class, classOf(v)), [code.MaxOperands]code.Ref{}
		for i, arg := range e.nodes[v].Operands() {
			value.Args[i] = e.value(arg)
		}
		e.written[v] = e.out.Add(value) + 1
		if value.Op == ir.Phi {
			e.phis = append(e.phis, v)
		}
	}
	return e.written[v] - 1
}

func (e *exporter) connect(phi ref) {
	first := int32(len(e.out.Edges))
	for _, edge := range e.nodes[phi].edges {
		e.out.Edges = append(e.out.Edges, code.Edge{Value: e.value(e.nodes[edge].Args[0]), From: e.nodes[edge].Block})
	}
	v := &e.out.Values[e.written[phi]-1]
	v.FirstEdge, v.EndEdge = first, int32(len(e.out.Edges))
}

// lastHeir follows a value through all its replacements.
func (d *dag) lastHeir(v ref) ref {
	n := &d.nodes[v]
	if n.heir == none {
		return v
	}
	n.heir = d.lastHeir(n.heir)
	return n.heir
}
