package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// Refine records that a class may be computed as another, and so each of its opposites as the other's.
// The kind is [Refinement] or [Weakening]. See [Graph.Consumed] for the last argument.
func (g *Graph) Refine(kind ir.Op, from, to egraph.ID, consumed []egraph.ID) {
	n := g.addRefinement(kind, from, to, consumed)
	if n == 0 {
		return
	}
	for _, involution := range g.Views.Involutions {
		g.mirror(n, involution)
	}
}

// mirror makes the opposite of a refined class, if it has one, refine to the opposite of its refinement.
func (g *Graph) mirror(refinement egraph.NodeID, involution ir.Op) {
	from, to := g.ClassOf(refinement), g.Operands(refinement)[0]
	if opposite := g.Opposite(from, involution); opposite != 0 {
		mirrored := g.Offer(Bare(involution, g.TypeOf(to)), to)
		g.addRefinement(g.Label(refinement).Op, opposite, mirrored, g.Consumed(refinement))
	}
}

// addRefinement returns the new node, or 0.
func (g *Graph) addRefinement(kind ir.Op, from, to egraph.ID, consumed []egraph.ID) egraph.NodeID {
	if g.Refines(kind, from, to) {
		return 0
	}
	id := g.insert(Label{Op: kind}, g.TypeOf(to), []egraph.ID{to, from})
	if len(consumed) > 0 {
		g.consumed[egraph.NodeID(id)] = g.keep(consumed)
	}
	g.Union(from, id)
	return egraph.NodeID(id)
}

// Refines reports whether a refinement of some kind would be no news.
func (g *Graph) Refines(kind ir.Op, from, to egraph.ID) bool {
	has := func(kind ir.Op) bool { return g.Operation(Label{Op: kind}, to, from) != 0 }
	return g.Find(from) == g.Find(to) || has(Refinement) || kind == Weakening && has(Weakening)
}

// IsRefinement reports whether a node is a [Refinement] or a [Weakening].
func (g *Graph) IsRefinement(n egraph.NodeID) bool {
	return g.Op(n) == egraph.Op(Refinement) || g.Op(n) == egraph.Op(Weakening)
}

func (g *Graph) refinementsOf(class egraph.ID) (nodes []egraph.NodeID) {
	for n := range g.Nodes(g.Find(class)) {
		if g.IsRefinement(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Consumed returns the nondeterministic classes that a refinement does without. Whoever takes it
// makes their choices anew. They need not be canonical.
func (g *Graph) Consumed(refinement egraph.NodeID) []egraph.ID { return g.consumed[refinement] }
