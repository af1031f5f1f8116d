package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A shifter finds what every choice has to pay, so that the searches can look past it.
//
// It sorts the nodes into items, and finds the items of which every choice holds
// a node. The least cost in such an item is due in any case. An item is a group;
// or the nodes of two opposite classes, such as a value and its negation, which are
// seldom both computed; or else the nodes of one class.
type shifter struct {
	base     float64   // the sum of due
	due      []float64 // by item: its least cost if it is required, or else 0
	required []bool    // by item
	last     []int32   // by item: the head of its list of nodes
	earlier  []int32   // by node: the next in that list

	pair []int32 // by class: the item that it shares with its opposite, or absent
	batch
}

// shiftShare is how many passes over the graph the search for required items may take.
const shiftShare = 32

// shift gives each node its item, and returns the steps it took.
func (s *shifter) shift(g *graph) (steps int) {
	s.itemize(g)
	for _, root := range g.roots {
		s.required[root] = g.soleItem(root) == root
	}
	s.resetBatch(g)
	// From the roots down, so that each batch finds required items just above it.
	for n := int32(len(g.nodes)) - 1; n >= 0 && steps < shiftShare*g.size(); {
		for ; n >= 0 && len(s.items) < batchSize; n-- {
			item := g.nodes[n].item
			// That a class is required is of little use if it may cost nothing.
			if s.last[item] == n && !s.required[item] && (s.due[item] != 0 || int(item) >= g.classes()) {
				s.items = append(s.items, item)
			}
		}
		steps += s.testBatch(g)
	}
	s.base = 0
	for item, required := range s.required {
		if !required {
			s.due[item] = 0
		}
		s.base += s.due[item]
	}
	return steps + g.size()
}

// itemize numbers the classes' own items first, then the groups, then the pairs of opposites.
func (s *shifter) itemize(g *graph) {
	items := g.classes() + g.groups
	s.pair = filled(s.pair, g.classes(), absent)
	for c := range int32(g.classes()) {
		if a, b, ok := g.oppositesBelow(c); ok && s.pair[a] == absent && s.pair[b] == absent {
			s.pair[a], s.pair[b] = int32(items), int32(items)
			items++
		}
	}
	s.required, s.due = scratch.Zeroed(s.required, items), filled(s.due, items, infinity)
	s.last, s.earlier = filled(s.last, items, absent), scratch.Zeroed(s.earlier, len(g.nodes))
	for n := range g.nodes {
		node := &g.nodes[n]
		switch {
		case node.group != absent:
			node.item = int32(g.classes()) + int32(node.group)
		case s.pair[node.class] != absent:
			node.item = s.pair[node.class]
		default:
			node.item = node.class
		}
		s.earlier[n], s.last[node.item] = s.last[node.item], int32(n)
		if node.whole < s.due[node.item] {
			s.due[node.item] = node.whole
		}
	}
}

// oppositesBelow recognizes a class that is either a copy of one class or a function of another.
// Where costs can be negative there are no opposites, since computing both might gain.
func (g *graph) oppositesBelow(c int32) (a, b int32, ok bool) {
	n := g.first[c]
	if g.negative || g.first[c+1] != n+2 || g.nodes[n].cost != 0 || len(g.uses(n)) != 1 || len(g.uses(n+1)) != 1 {
		return 0, 0, false
	}
	return g.uses(n)[0], g.uses(n + 1)[0], true
}

// soleItem returns the item that holds every node of c, or absent.
func (g *graph) soleItem(c int32) int32 {
	item := g.nodes[g.first[c]].item
	for n := g.first[c] + 1; n < g.first[c+1]; n++ {
		if g.nodes[n].item != item {
			return absent
		}
	}
	return item
}
