package ir

import "slices"

// A vertex is a reachable block in Lengauer and Tarjan's algorithm. Vertices are numbered in
// depth-first preorder, and -1 is none.
type vertex struct {
	block          BlockID
	parent         int32
	semi           int32 // its semidominator
	idom           int32
	ancestor, best int32 // in the forest of those done: a link upward, and the least semi on the way
	bucket, next   int32 // a list of the vertices whose semidominator it is
}

func (w *Flow) findDominators() {
	vs := w.vertices
	for n := int32(len(vs)) - 1; n > 0; n-- {
		v := &vs[n]
		for _, from := range w.Predecessors(v.block) {
			if w.Reachable(from) {
				v.semi = min(v.semi, vs[w.leastAbove(w.blocks[from].preorder)].semi)
			}
		}
		v.next, vs[v.semi].bucket = vs[v.semi].bucket, n
		v.ancestor = v.parent
		for u := vs[v.parent].bucket; u >= 0; u = vs[u].next {
			vs[u].idom = w.leastAbove(u)
			if vs[vs[u].idom].semi == vs[u].semi {
				vs[u].idom = v.parent
			}
		}
		vs[v.parent].bucket = -1
	}
	for n := 1; n < len(vs); n++ {
		v := &vs[n]
		if v.idom != v.semi {
			v.idom = vs[v.idom].idom
		}
		w.blocks[v.block].idom = vs[v.idom].block
	}
}

// leastAbove returns the vertex with the least semidominator on the path from n up to, but without,
// the root of its tree in the forest. It halves the path as it goes.
func (w *Flow) leastAbove(n int32) int32 {
	vs, least := w.vertices, n
	for ; vs[n].ancestor >= 0; n = vs[n].ancestor {
		v := &vs[n]
		if above := &vs[v.ancestor]; above.ancestor >= 0 {
			if vs[above.best].semi < vs[v.best].semi {
				v.best = above.best
			}
			v.ancestor = above.ancestor
		}
		if vs[v.best].semi < vs[least].semi {
			least = v.best
		}
	}
	return least
}

// numberTree gives each block an interval that holds just those of the blocks that it dominates.
func (w *Flow) numberTree() {
	for _, b := range slices.Backward(w.Order) {
		facts := &w.blocks[b]
		facts.size++
		if facts.idom != NoBlock {
			w.blocks[facts.idom].size += facts.size
		}
	}
	for _, b := range w.Order {
		facts := &w.blocks[b]
		if facts.idom != NoBlock {
			facts.enter = w.blocks[facts.idom].nextChild
			w.blocks[facts.idom].nextChild += facts.size
		}
		facts.nextChild = facts.enter + 1
	}
}
