package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
)

// This file says which values have a choice, and so start a region.

// hasChoice reports whether an instruction has another form or another place.
func (r *regions) hasChoice(ref code.Ref) bool {
	g := r.graph
	v := &g.Program.Values[ref]
	if r.hasEqual(ref) || r.mayBePlaced(ref) {
		return true
	}
	own, filters := g.NodeOf(v), r.effort.Filters && !choosesItsOperand(g, ref)
	for _, n := range g.Forms(v.Class) {
		if n != own && !r.onlyUnwraps(n) && (!filters || !r.isRespelling(own, n)) {
			return true
		}
	}
	return false
}

func (r *regions) hasEqual(ref code.Ref) bool {
	if r.values[ref].equal == code.None {
		return false
	}
	p := r.graph.Program
	v, equal := &p.Values[ref], &p.Values[r.values[ref].equal]
	switch {
	case v.Node != equal.Node:
		return true
	case v.Block == equal.Block:
		return r.freedom.MergeFlags && p.Values[v.Args[0]].Class != p.Values[equal.Args[0]].Class
	default:
		return r.freedom.Hoist && !p.Flow.Dominates(equal.Block, v.Block)
	}
}

func (r *regions) mayBePlaced(ref code.Ref) bool {
	g := r.graph
	v := &g.Program.Values[ref]
	if g.Views.IsInvolution(v.Label) {
		return g.Opposite(v.Class, v.Op) != 0
	}
	if !g.Views.Placed[v.Op] || !g.IsView(v.Node) {
		return false
	}
	for _, u := range g.Users.Of(ref) {
		if u.Value == code.None {
			continue
		}
		if user := &g.Program.Values[u.Value]; user.Block != v.Block && r.filter.model.Fuses(user.Op, v.Op) {
			return true
		}
	}
	return false
}

// onlyUnwraps reports whether a node just undoes a view that has no other form.
func (r *regions) onlyUnwraps(n egraph.NodeID) bool {
	g := r.graph
	if len(g.Operands(n)) != 1 || g.IsRefinement(n) {
		return false
	}
	for _, view := range g.Forms(g.Operands(n)[0]) {
		if g.Views.Inverse[g.Op(view)] != g.Label(n).Op || g.Operands(view)[0] != g.ClassOf(n) {
			return false
		}
	}
	return true
}

// isRespelling follows a refinement, unless another value could share where it leads.
func (r *regions) isRespelling(own, other egraph.NodeID) bool {
	g := r.graph
	if !g.IsRefinement(other) {
		return r.filter.isRespelling(g, own, other)
	}
	to := g.Operands(other)[0]
	if note := r.classes[to]; note.value != 0 || note.refiner != 0 && r.values[note.refiner-1].refiner != code.None {
		return false
	}
	for _, n := range g.Forms(to) {
		if !r.filter.isRespelling(g, own, n) {
			return false
		}
	}
	return true
}
