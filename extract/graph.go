package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A graph is the part of a problem that is still worth searching, renumbered
// densely. A class comes after the classes that its nodes use, except along an
// edge that closes a cycle. The nodes of a class are adjacent, cheapest first.
type graph struct {
	first  []int32 // by class, and one more: where its nodes start
	nodes  []node
	edges  []int32 // the classes that each node uses, end to end
	roots  []int32
	groups int

	negative bool // some node may cost less than nothing, so an extra class can be a gain
	looped   bool // some edge leads to a class that does not come earlier
	cyclic   bool // and there is a cycle of operands
	hollow   bool // some class has no node

	component []int32 // by class, if cyclic: a class that names its strongly connected component, or absent

	indexed   bool    // the next two are up to date
	firstUser []int32 // by class, and one more: where its users start
	users     []int32 // nodes; ^n where n only needs the class
}

type node struct {
	cost        float64
	whole       float64 // its cost, without what only breaks ties
	source      Node
	class       int32
	group       Group
	item        int32 // see shifter
	lo, mid, hi int32 // edges[lo:mid] are operands, edges[mid:hi] needs; none repeats
}

// tie is the part of the cost that only breaks ties.
func (n *node) tie() float64 { return n.cost - n.whole }

func (g *graph) classes() int { return len(g.first) - 1 }

// size is the number of steps that one pass over g takes.
func (g *graph) size() int { return len(g.nodes) + len(g.edges) }

func (g *graph) operands(n int32) []int32 { return g.edges[g.nodes[n].lo:g.nodes[n].mid] }

// uses returns the operands and needs of n.
func (g *graph) uses(n int32) []int32 { return g.edges[g.nodes[n].lo:g.nodes[n].hi] }

// usersOf returns the nodes that use c, as in graph.users. It requires indexUsers.
func (g *graph) usersOf(c int32) []int32 { return g.users[g.firstUser[c]:g.firstUser[c+1]] }

func (g *graph) indexUsers() {
	if g.indexed {
		return
	}
	g.indexed = true
	g.firstUser = scratch.Zeroed(g.firstUser, g.classes()+1)
	for n := range g.nodes {
		for _, c := range g.uses(int32(n)) {
			g.firstUser[c]++
		}
	}
	for c := range g.classes() {
		g.firstUser[c+1] += g.firstUser[c]
	}
	g.users = scratch.Zeroed(g.users, int(g.firstUser[g.classes()]))
	for n := int32(len(g.nodes)) - 1; n >= 0; n-- {
		node := &g.nodes[n]
		for e := node.lo; e < node.hi; e++ {
			c := g.edges[e]
			g.firstUser[c]--
			g.users[g.firstUser[c]] = n
			if e >= node.mid {
				g.users[g.firstUser[c]] = ^n
			}
		}
	}
}
