package egraph

import "iter"

// A class's visible nodes lie on a ring of their own, so that a class which has
// been pruned costs no more to walk than what is left of it. The canonical ID
// anchors the ring, even if its node is hidden. The rings are made by the first
// Subsume, and cost other graphs nothing.
type neighbors struct{ next, prev NodeID }

// Subsume hides n from rules and from [Graph.Visible]. It stays in its class, so
// adding it again does not revive it; extractors should pass over it.
func (g *Graph) Subsume(n NodeID) {
	if !g.Live(n) {
		g.repair()
		n = g.LookupNode(g.Op(n), g.Data(n), g.Operands(n)...)
	}
	if len(g.visible) == 0 {
		g.makeRings()
	}
	g.hide(n)
	g.links[n].subsumed = true
}

// Subsumed reports whether [Graph.Subsume] has hidden the live node n.
func (g *Graph) Subsumed(n NodeID) bool { return g.links[n].subsumed }

// Visible is like [Graph.Nodes], but skips subsumed nodes, and takes no time for
// them. The loop may subsume the nodes that it is given.
func (g *Graph) Visible(class ID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		anchor, ringed := NodeID(g.class[class]), len(g.visible) > 0
		for n := anchor; ; {
			if ringed {
				n = g.visible[n].next
			} else {
				n = g.links[n].next
			}
			// A union in the loop can take the anchor off the ring; then the new one ends it.
			last := n == anchor || n == NodeID(g.class[anchor])
			if g.shown(n) && !yield(n) || last {
				return
			}
		}
	}
}

func (g *Graph) shown(n NodeID) bool { return g.Live(n) && !g.links[n].subsumed }

func (g *Graph) makeRings() {
	g.visible = resized(g.visible, len(g.nodes))
	for n := range g.visible {
		g.visible[n] = neighbors{NodeID(n), NodeID(n)}
	}
	for n := range g.AllNodes() {
		if anchor := NodeID(g.class[n]); anchor != n {
			g.splice(anchor, n)
		}
	}
}

// joinRings puts the visible nodes of a class that was merged away on the ring of keep.
func (g *Graph) joinRings(keep, drop NodeID) {
	g.splice(keep, drop)
	if !g.shown(drop) {
		g.unlink(drop)
	}
}

// splice makes one ring of two.
func (g *Graph) splice(a, b NodeID) {
	v := g.visible
	v[a].next, v[b].next = v[b].next, v[a].next
	v[v[a].next].prev, v[v[b].next].prev = a, b
}

// hide is called before a node is subsumed or retired.
func (g *Graph) hide(n NodeID) {
	if len(g.visible) > 0 && g.shown(n) && g.class[n] != ID(n) {
		g.unlink(n)
	}
}

// unlink leaves n pointing at the ring, so that a loop which is at n can go on.
func (g *Graph) unlink(n NodeID) {
	next, prev := g.visible[n].next, g.visible[n].prev
	g.visible[prev].next, g.visible[next].prev = next, prev
}
