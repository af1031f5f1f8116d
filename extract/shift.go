package extract

import "math/bits"

// A shifter finds what every choice has to pay, so that the searches can look past it.
//
// It sorts the nodes into items, and finds the items of which every choice holds
// a node. The least cost in such an item is due in any case. An item is a group;
// or the nodes of twin classes, such as a value and its negation, which are
// seldom both computed; or else the nodes of one class.
type shifter struct {
	base     float64   // the sum of due
	due      []float64 // by item: its least cost if it is required, or else 0
	required []bool    // by item

	twin    []int32  // by class: the item that it shares with its twins, or absent
	bit     []uint64 // by item: its bit in the current batch
	batch   []int32
	implied []uint64 // by class: the items of the batch that any way to compute it holds
}

// shift gives each node its item, and returns the steps it took. It tests no more items after allowance steps.
func (s *shifter) shift(g *graph, allowance int) (steps int) {
	items := s.itemize(g)
	s.required, s.bit = zeroed(s.required, items), zeroed(s.bit, items)
	s.due = filled(s.due, items, infinity)
	for n := range g.nodes {
		if node := &g.nodes[n]; node.cost < s.due[node.item] {
			s.due[node.item] = node.cost
		}
	}
	for _, root := range g.roots {
		s.required[root] = g.soleItem(root) == root
	}
	for item := int32(items) - 1; item >= 0 && steps < allowance; {
		for s.batch = s.batch[:0]; item >= 0 && len(s.batch) < 64; item-- {
			// That a class is required is of little use if it may cost nothing.
			if least := s.due[item]; least < infinity && !s.required[item] && (least != 0 || int(item) >= g.classes()) {
				s.batch = append(s.batch, item)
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

// itemize numbers the classes' own items first, then the groups, then the twins, and counts them.
func (s *shifter) itemize(g *graph) int {
	items := int32(g.classes() + g.groups)
	s.twin = filled(s.twin, g.classes(), absent)
	for c := range int32(g.classes()) {
		if a, b, ok := g.twinsBelow(c); ok && s.twin[a] == absent && s.twin[b] == absent {
			s.twin[a], s.twin[b] = items, items
			items++
		}
	}
	for n := range g.nodes {
		switch node := &g.nodes[n]; {
		case node.group != absent:
			node.item = int32(g.classes()) + int32(node.group)
		case s.twin[node.class] != absent:
			node.item = s.twin[node.class]
		default:
			node.item = node.class
		}
	}
	return int(items)
}

// twinsBelow recognizes a class that is either a copy of one class or a function of another.
// Where costs can be negative there are no twins, since computing both might gain.
func (g *graph) twinsBelow(c int32) (a, b int32, ok bool) {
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

// testBatch marks the items of the batch that the roots imply. A class implies
// what all its nodes do, and a node its own item and what any class it uses does.
// Every pass is sound; a second one carries the facts round loops.
func (s *shifter) testBatch(g *graph) (steps int) {
	for i, item := range s.batch {
		s.bit[item] = 1 << i
	}
	s.implied = zeroed(s.implied, g.classes())
	for pass := 0; len(s.batch) > 0 && (pass == 0 || pass == 1 && g.looped); pass++ {
		for c := range s.implied {
			all := ^uint64(0)
			for n := g.first[c]; n < g.first[c+1] && all != 0; n++ {
				some := s.bit[g.nodes[n].item]
				for _, used := range g.uses(n) {
					some |= s.implied[used]
				}
				all &= some
				steps++
			}
			s.implied[c] = all
		}
	}
	var found uint64
	for _, root := range g.roots {
		found |= s.implied[root]
	}
	for ; found != 0; found &= found - 1 {
		s.required[s.batch[bits.TrailingZeros64(found)]] = true
	}
	for _, item := range s.batch {
		s.bit[item] = 0
	}
	return steps
}
