package code

import "slices"

// Ancestors marks, in a slice by value, all that the values which are marked already are computed from.
func (p *Program) Ancestors(marked []bool) {
	var pending []Ref
	mark := func(v Ref, passed Ref) {
		if !marked[v] && v > passed { // only an edge of a phi leads to a value that the sweep has passed
			pending = append(pending, v)
		}
		marked[v] = true
	}
	visit := func(v, passed Ref) {
		for _, arg := range p.Values[v].Operands() {
			mark(arg, passed)
		}
		for _, edge := range p.Incoming(&p.Values[v]) {
			mark(edge.Value, passed)
		}
	}
	for v := Ref(len(p.Values)) - 1; v >= 0; v-- {
		if marked[v] {
			visit(v, v)
		}
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		visit(v, None)
	}
}

// Prune removes the values that no use needs.
func (p *Program) Prune() {
	needed := make([]bool, len(p.Values))
	for _, use := range p.Uses {
		needed[use.Value] = true
	}
	p.Ancestors(needed)
	if !slices.Contains(needed, false) {
		return
	}
	moved, values, edges := make([]Ref, len(p.Values)), p.Values[:0], []Edge{}
	for i, v := range p.Values {
		if !needed[i] {
			continue
		}
		for slot, arg := range v.Operands() {
			v.Args[slot] = moved[arg]
		}
		first := len(edges)
		edges = append(edges, p.Incoming(&v)...)
		v.FirstEdge, v.EndEdge = int32(first), int32(len(edges))
		moved[i], values = Ref(len(values)), append(values, v)
	}
	p.Values, p.Edges = values, edges
	p.StandIns = slices.DeleteFunc(p.StandIns, func(s StandIn) bool { return !needed[s.Value] })
	for i := range p.Edges {
		p.Edges[i].Value = moved[p.Edges[i].Value]
	}
	for i := range p.Uses {
		p.Uses[i].Value = moved[p.Uses[i].Value]
	}
	for i := range p.StandIns {
		p.StandIns[i].Value = moved[p.StandIns[i].Value]
	}
}
