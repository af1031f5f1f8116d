package extract

import "math/bits"

// A shifter finds what every choice has to pay, and takes it out of the costs.
//
// It works on items. An item is a group, or the ungrouped nodes of a class: a
// choice holds at most one node of it. If every choice holds one, the item's
// least cost can move from its nodes to a constant, and no choice's sum changes.
// What remains in the costs is only what depends on the choice.
type shifter struct {
	base     float64   // a choice costs this plus the shifted costs of its nodes
	required []bool    // by item
	least    []float64 // by item
	bit      []uint64  // by item: its bit in the current batch
	batch    []int32
	implied  []uint64 // by class: the items of the batch that any way to compute it holds
}

// item numbers the classes first, then the groups.
func (g *graph) item(n *node) int32 {
	if n.group != absent {
		return int32(g.classes()) + int32(n.group)
	}
	return n.class
}

// shift changes the costs of g, and returns the steps it took. It tests no more items after allowance steps.
func (s *shifter) shift(g *graph, allowance int) (steps int) {
	items := g.classes() + g.groups
	s.base = 0
	s.required, s.bit = zeroed(s.required, items), zeroed(s.bit, items)
	s.least = filled(s.least, items, infinity)
	for n := range g.nodes {
		node := &g.nodes[n]
		if least := &s.least[g.item(node)]; node.cost < *least {
			*least = node.cost
		}
	}
	for _, root := range g.roots {
		s.required[root] = g.ungrouped(root)
	}
	for item := int32(items) - 1; item >= 0 && steps < allowance; {
		for s.batch = s.batch[:0]; item >= 0 && len(s.batch) < 64; item-- {
			if least := s.least[item]; least != 0 && least < infinity && !s.required[item] {
				s.batch = append(s.batch, item)
			}
		}
		steps += s.testBatch(g)
	}
	for item, required := range s.required {
		if required {
			s.base += s.least[item]
		}
	}
	for n := range g.nodes {
		if item := g.item(&g.nodes[n]); s.required[item] {
			g.nodes[n].cost -= s.least[item]
		}
	}
	return steps + g.size()
}

func (g *graph) ungrouped(c int32) bool {
	for n := g.first[c]; n < g.first[c+1]; n++ {
		if g.nodes[n].group != absent {
			return false
		}
	}
	return true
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
				some := s.bit[g.item(&g.nodes[n])]
				for _, used := range g.uses(n) {
					some |= s.implied[used]
				}
				all &= some
				steps += 2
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
