package extract

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// What a class of the problem becomes, if not a class of the graph.
const (
	unplaced   int32 = -1 - iota
	looping          // unplaced, but already used
	impossible       // it has no usable node
	costless         // it costs nothing and constrains nothing
)

// A builder makes a graph from a problem. On the way it leaves out what cannot
// matter: unreachable classes, unusable and dominated nodes, and classes that
// are costless or only another name for their operand.
type builder struct {
	view
	graph     *graph
	place     []int32 // by class of the problem: its class in the graph, or a constant above
	settled   []Node  // by class of the problem: its node, if the graph leaves it out
	dominator []Node  // by node of the problem: 1 + the node of the graph that makes it needless, or 0
	blocked   Class   // the root that made build fail

	sorter sorter
	finder componentFinder
	loops  int     // classes that are looping
	mark   []int32 // by edge value, offset to be positive: the last stamp that it got
	stamp  int32
	rivals []uint64 // by node kept in the current class: a summary of its edges
}

// build fills the graph, and reports whether every root may have a node.
func (b *builder) build() bool {
	p, g := b.problem, b.graph
	*g = graph{
		first: append(g.first[:0], 0), nodes: g.nodes[:0], edges: g.edges[:0], roots: g.roots[:0],
		groups: p.groups, negative: p.negative, firstUser: g.firstUser, users: g.users, component: g.component,
	}
	b.place = filled(b.place, len(p.newest), unplaced)
	b.settled = filled(b.settled, len(p.newest), None)
	b.dominator = scratch.Zeroed(b.dominator, len(p.nodes))
	b.mark, b.stamp, b.loops = scratch.Zeroed(b.mark, 2*len(p.newest)), 0, 0
	for _, c := range b.sorter.sort(&b.view) {
		b.addClass(c)
	}
	for _, root := range p.roots {
		if b.place[root] == impossible {
			b.blocked = root
			return false
		}
		if b.place[root] != costless {
			g.roots = append(g.roots, b.place[root])
		}
	}
	if g.looped {
		b.closeLoops()
	}
	if g.cyclic {
		g.cyclic = b.finder.find(g)
	}
	return true
}

// closeLoops fills in the edges to classes that had no place yet.
func (b *builder) closeLoops() {
	g := b.graph
	for _, n := range g.nodes {
		for e := n.lo; e < n.hi; e++ {
			if c := g.edges[e]; c < 0 {
				g.edges[e] = b.place[^c]
				g.cyclic = g.cyclic || e < n.mid && g.hasOperands(g.edges[e])
			}
		}
	}
}

func (g *graph) hasOperands(c int32) bool {
	return slices.ContainsFunc(g.nodes[g.first[c]:g.first[c+1]], func(n node) bool { return n.lo < n.mid })
}

func (b *builder) addClass(c Class) {
	p, g := b.problem, b.graph
	start, edges := len(g.nodes), len(g.edges)
	for n := p.newest[c]; n != None; n = p.nodes[n].older {
		if !b.dropped[n] && p.nodes[n].cost < infinity {
			b.addNode(n)
		}
	}
	if len(g.nodes) > start+1 {
		g.nodes = g.nodes[:start+b.undominated(g.nodes[start:])]
	}
	// A class used from below must stay, even with no nodes: edges already lead to it.
	if b.place[c] != looping && b.elide(c, g.nodes[start:]) {
		g.nodes, g.edges = g.nodes[:start], g.edges[:edges]
		return
	}
	if b.place[c] == looping {
		b.loops--
	}
	b.place[c] = int32(g.classes())
	g.first = append(g.first, int32(len(g.nodes)))
	g.hollow = g.hollow || len(g.nodes) == start
}

// elide reports whether the graph can do without class c, given its nodes.
func (b *builder) elide(c Class, nodes []node) bool {
	if len(nodes) == 0 {
		b.place[c] = impossible
		return true
	}
	n := &nodes[0]
	switch {
	case len(nodes) > 1 || n.cost != 0 || n.group != absent || n.mid != n.hi:
		return false
	case n.lo == n.hi:
		b.place[c] = costless
	case n.lo+1 == n.hi && b.graph.edges[n.lo] >= 0:
		b.place[c] = b.graph.edges[n.lo]
	default:
		return false
	}
	b.settled[c] = n.source
	return true
}

// addNode appends n to the graph, unless it is unusable.
func (b *builder) addNode(n Node) {
	p, g := b.problem, b.graph
	from := &p.nodes[n]
	lo := len(g.edges)
	b.stamp++
	usable := true
	for _, c := range b.operands(n) {
		usable = usable && c != from.class && b.addEdge(c)
	}
	mid := len(g.edges)
	for i := from.need; i != absent; i = p.needs[i].next {
		c := p.needs[i].class
		usable = usable && (c == from.class || b.addEdge(c))
	}
	if !usable {
		g.edges = g.edges[:lo]
		return
	}
	if b.loops == 0 { // no cycle passes this way, and an operand gives better bounds than a need
		mid = len(g.edges)
	}
	g.nodes = append(scratch.Roomy(g.nodes), node{
		cost: from.cost, whole: b.whole(from.cost), source: n, class: int32(g.classes()), group: from.group,
		lo: int32(lo), mid: int32(mid), hi: int32(len(g.edges)),
	})
}

// addEdge gives the current node an edge to c, and reports whether c may have a node.
// An edge that closes a cycle holds ^c until c has a place.
func (b *builder) addEdge(c Class) bool {
	to := b.place[c]
	switch to {
	case impossible:
		return false
	case costless:
		return true
	case unplaced, looping:
		if b.barren[c] {
			return false
		}
		if to == unplaced {
			b.loops++
		}
		b.place[c], to = looping, ^int32(c)
		b.graph.looped = true
	}
	if mark := &b.mark[int(to)+len(b.place)]; *mark != b.stamp {
		*mark = b.stamp
		b.graph.edges = append(b.graph.edges, to)
	}
	return true
}
