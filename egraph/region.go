package egraph

// A region is the nodes that an iteration has to index. When little has
// changed, that is only the surroundings of the changes: a new match holds a
// changed node, and no pattern reaches further than its height.
type region struct {
	graph  *Graph
	nodes  []NodeID
	marks  []mark // by number
	budget int
}

type mark uint8

const (
	included     mark = 1 << iota // of a node
	usersAdded                    // of a class
	membersAdded                  // of a class
)

// find returns the live nodes that can be part of a match with a node stamped
// at or after floor, and perhaps others.
func (r *region) find(g *Graph, set *RuleSet, floor stamp) []NodeID {
	r.graph, r.nodes = g, resized(r.nodes, g.numNodes)[:0]
	if floor > 0 && len(set.joins) == 0 && !set.start.naive && r.surround(floor, set.height-1) {
		return r.nodes
	}
	r.nodes = r.nodes[:0]
	for n := range g.AllNodes() {
		r.nodes = append(r.nodes, n)
	}
	return r.nodes
}

// surround goes up from the changes to every possible root, and down again. It
// gives up when that would cost more than taking the whole graph.
func (r *region) surround(floor stamp, hops int) bool {
	const surroundings = 8 // a low guess at the nodes around each change
	g := r.graph
	r.budget = g.numNodes / 4
	for n := range g.nodes {
		if g.nodes[n].stamp >= floor {
			r.nodes = append(r.nodes, NodeID(n))
			if len(r.nodes)*surroundings > r.budget {
				return false
			}
		}
	}
	r.marks = resized(r.marks, len(g.nodes))
	clear(r.marks)
	for _, n := range r.nodes {
		r.marks[n] = included
	}
	r.spread(hops, r.addUsers)
	r.spread(hops, r.addOperands)
	return r.budget >= 0
}

// spread visits the region and what the visits add to it, some hops deep.
func (r *region) spread(hops int, visit func(NodeID)) {
	next := 0
	for range hops {
		for end := len(r.nodes); next < end && r.budget >= 0; next++ {
			visit(r.nodes[next])
		}
	}
}

func (r *region) addUsers(n NodeID) {
	g := r.graph
	if class := g.class[n]; r.first(class, usersAdded) {
		for u := g.links[class].firstUse; u != 0 && r.budget >= 0; u = g.uses[u].next {
			r.add(g.uses[u].node)
		}
	}
}

func (r *region) addOperands(n NodeID) {
	for _, class := range r.graph.Operands(n) {
		if r.first(class, membersAdded) {
			for member := range r.graph.Visible(class) {
				r.add(member)
			}
		}
	}
}

func (r *region) add(n NodeID) {
	r.budget--
	if r.graph.Live(n) && r.first(ID(n), included) {
		r.nodes = append(r.nodes, n)
	}
}

// first sets a mark, and reports whether it was clear.
func (r *region) first(id ID, m mark) bool {
	was := r.marks[id]
	r.marks[id] |= m
	return was&m == 0
}
