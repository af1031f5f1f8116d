package extract

import (
	"cmp"
	"slices"
)

// maxRivals bounds the nodes that each node is tested against, which keeps huge classes linear.
const maxRivals = 64

// standIn returns n, or the node that the graph has in its place.
func (b *builder) standIn(n Node) Node {
	if b.dominator[n] != 0 {
		return b.dominator[n] - 1
	}
	return n
}

// sortNodes orders the nodes of a class by cost, then by edges, then as they were added. They come newest first.
func (b *builder) sortNodes(nodes []node) {
	slices.Reverse(nodes)
	if len(nodes) > fewNodes {
		slices.SortFunc(nodes, func(x, y node) int {
			return cmp.Or(cmp.Compare(x.cost, y.cost), int((x.hi-x.lo)-(y.hi-y.lo)), int(x.source-y.source))
		})
		return
	}
	for i := 1; i < len(nodes); i++ {
		n, k := nodes[i], i
		for ; k > 0 && n.precedes(&nodes[k-1]); k-- {
			nodes[k] = nodes[k-1]
		}
		nodes[k] = n
	}
}

// fewNodes are sorted faster by insertion than through calls of a comparison.
const fewNodes = 64

func (n *node) precedes(m *node) bool {
	return n.cost < m.cost || n.cost == m.cost && n.hi-n.lo < m.hi-m.lo
}

// undominated sorts the nodes of a class, moves those that no other dominates
// to the front, and counts them.
func (b *builder) undominated(nodes []node) int {
	b.sortNodes(nodes)
	b.rivals = b.rivals[:0]
next:
	for _, n := range nodes {
		var summary uint64
		for _, c := range b.graph.edges[n.lo:n.hi] {
			summary |= 1 << (c & 63)
		}
		for i, rival := range b.rivals[:min(len(b.rivals), maxRivals)] {
			if rival&^summary == 0 && b.dominates(&nodes[i], &n) {
				b.dominator[n.source] = nodes[i].source + 1
				continue next
			}
		}
		nodes[len(b.rivals)] = n
		b.rivals = append(b.rivals, summary)
	}
	return len(b.rivals)
}

// dominates reports whether x, which costs no more than y, can replace it in any choice at no loss.
func (b *builder) dominates(x, y *node) bool {
	g := b.graph
	if x.group != absent && x.group != y.group || g.negative && x.hi-x.lo != y.hi-y.lo {
		return false
	}
	return b.subset(g.edges[x.lo:x.mid], g.edges[y.lo:y.mid]) && b.subset(g.edges[x.mid:x.hi], g.edges[y.lo:y.hi])
}

func (b *builder) subset(some, all []int32) bool {
	if len(some) == 0 {
		return true
	}
	b.stamp++
	for _, c := range all {
		b.mark[int(c)+len(b.place)] = b.stamp
	}
	return !slices.ContainsFunc(some, func(c int32) bool { return b.mark[int(c)+len(b.place)] != b.stamp })
}
