package ir

import (
	"iter"
	"slices"
)

// NoBlock is the immediate dominator of the entry and of an unreachable block.
const NoBlock BlockID = -1

// A Flow describes a function's control flow. Its slices are reused by the next [Function.Flow].
type Flow struct {
	Order []BlockID // the reachable blocks in reverse postorder, so each comes after its dominators

	f            *Function
	blocks       []blockFacts
	predecessors []BlockID
	vertices     []vertex
	stack        []BlockID
}

type blockFacts struct {
	firstPredecessor, endPredecessor int32

	preorder    int32 // the place in vertices, or -1 if unreachable
	visited     int32 // how many successors the search has followed
	idom        BlockID
	enter, size int32 // its interval in a preorder of the dominator tree
	nextChild   int32
	loop        BlockID // the header of the innermost loop around it, other than itself
	outermost   BlockID // leads to the header of the outermost loop found around it so far
	loopDepth   int32
	entrances   int32 // the edges into it from reachable blocks that it does not dominate
}

// Flow works out f's control flow, in time close to linear. into may be the zero Flow.
func (f *Function) Flow(into *Flow) {
	into.f = f
	into.blocks = slices.Grow(into.blocks[:0], len(f.Blocks))
	for b := range BlockID(len(f.Blocks)) {
		into.blocks = append(into.blocks, blockFacts{preorder: -1, idom: NoBlock, loop: NoBlock, outermost: b})
	}
	into.findPredecessors()
	into.search()
	into.findDominators()
	into.numberTree()
	into.findLoops()
}

// Reachable reports whether some path leads from the entry to b.
func (w *Flow) Reachable(b BlockID) bool { return w.blocks[b].preorder >= 0 }

// Predecessors returns a block for each edge into b, those from unreachable blocks included.
func (w *Flow) Predecessors(b BlockID) []BlockID {
	return w.predecessors[w.blocks[b].firstPredecessor:w.blocks[b].endPredecessor]
}

// Preorder numbers the reachable blocks so that those which a block dominates come right after it.
func (w *Flow) Preorder(b BlockID) int { return int(w.blocks[b].enter) }

// Idom returns b's immediate dominator, or [NoBlock].
func (w *Flow) Idom(b BlockID) BlockID { return w.blocks[b].idom }

// Dominates reports whether both blocks are reachable and every path to b passes a, or a is b.
func (w *Flow) Dominates(a, b BlockID) bool {
	return w.Reachable(b) && uint32(w.blocks[b].enter-w.blocks[a].enter) < uint32(w.blocks[a].size)
}

// CommonDominator returns the nearest block that dominates two, or [NoBlock] if it is not within some steps of the first.
func (w *Flow) CommonDominator(a, b BlockID, steps int) BlockID {
	for range steps {
		if w.Dominates(a, b) {
			return a
		}
		a = w.Idom(a)
	}
	return NoBlock
}

// EdgesAbove yields edges that every path to a reachable block takes, the nearest first. It looks some
// levels up the dominator tree, at the blocks that have one predecessor.
func (w *Flow) EdgesAbove(b BlockID, levels int) iter.Seq2[BlockID, BlockID] {
	return func(yield func(from, to BlockID) bool) {
		for to, level := b, 0; to != NoBlock && level < levels; to, level = w.Idom(to), level+1 {
			if from := w.Predecessors(to); len(from) == 1 && !yield(from[0], to) {
				return
			}
		}
	}
}

// LoopDepth is the number of natural loops that hold b. A cycle with several entries is not one.
func (w *Flow) LoopDepth(b BlockID) int { return int(w.blocks[b].loopDepth) }

// Available reports whether v may be used by the instruction user, or by a new one just before it.
// For a phi's operand, ask about the terminator of the block that it comes from.
func (w *Flow) Available(v, user ValueID) bool {
	def, home := &w.f.Instrs[v], w.f.Instrs[user].Block
	block := &w.f.Blocks[def.Block]
	switch {
	case def.Op == Argument:
		return true
	case v == block.End-1: // the result of an invoke exists only along its first edge
		return w.firstEdgeDominates(def.Block, home)
	case def.Block == home:
		return v < user
	default:
		return w.Dominates(def.Block, home)
	}
}

// firstEdgeDominates reports whether every path to b takes the first edge out of a.
func (w *Flow) firstEdgeDominates(a, b BlockID) bool {
	successors := w.f.Blocks[a].Successors
	return len(successors) > 0 && w.Idom(successors[0]) == a && w.blocks[successors[0]].entrances == 1 &&
		w.Dominates(successors[0], b)
}

func (w *Flow) findPredecessors() {
	for _, block := range w.f.Blocks {
		for _, to := range block.Successors {
			w.blocks[to].endPredecessor++
		}
	}
	var total int32
	for i := range w.blocks {
		b := &w.blocks[i]
		count := b.endPredecessor
		b.firstPredecessor, b.endPredecessor = total, total
		total += count
	}
	w.predecessors = slices.Grow(w.predecessors[:0], int(total))[:total]
	for from, block := range w.f.Blocks {
		for _, to := range block.Successors {
			w.predecessors[w.blocks[to].endPredecessor] = BlockID(from)
			w.blocks[to].endPredecessor++
		}
	}
}

// search walks depth first from the entry, filling vertices and Order.
func (w *Flow) search() {
	w.vertices, w.Order, w.stack = w.vertices[:0], w.Order[:0], w.stack[:0]
	visit := func(b BlockID, parent int32) {
		n := int32(len(w.vertices))
		w.blocks[b].preorder = n
		w.vertices = append(w.vertices, vertex{block: b, parent: parent, semi: n, best: n, ancestor: -1, bucket: -1})
		w.stack = append(w.stack, b)
	}
	for visit(0, -1); len(w.stack) > 0; {
		b := w.stack[len(w.stack)-1]
		facts, successors := &w.blocks[b], w.f.Blocks[b].Successors
		if int(facts.visited) == len(successors) {
			w.stack, w.Order = w.stack[:len(w.stack)-1], append(w.Order, b)
			continue
		}
		// The last is taken first, so that Order keeps the successors' own order.
		facts.visited++
		if to := successors[len(successors)-int(facts.visited)]; !w.Reachable(to) {
			visit(to, facts.preorder)
		}
	}
	slices.Reverse(w.Order)
}

// findLoops takes headers innermost first, and walks back from their latches, stepping over each
// loop already found.
func (w *Flow) findLoops() {
	for _, header := range slices.Backward(w.Order) {
		for _, from := range w.Predecessors(header) {
			if w.Dominates(header, from) {
				w.blocks[header].loopDepth = 1
				w.stack = append(w.stack, from)
			} else if w.Reachable(from) {
				w.blocks[header].entrances++
			}
		}
		for len(w.stack) > 0 {
			b := w.outermost(w.stack[len(w.stack)-1])
			w.stack = w.stack[:len(w.stack)-1]
			if b != header && w.Reachable(b) {
				w.blocks[b].loop, w.blocks[b].outermost = header, header
				w.stack = append(w.stack, w.Predecessors(b)...)
			}
		}
	}
	for _, b := range w.Order {
		if facts := &w.blocks[b]; facts.loop != NoBlock {
			facts.loopDepth += w.blocks[facts.loop].loopDepth
		}
	}
}

func (w *Flow) outermost(b BlockID) BlockID {
	for w.blocks[b].outermost != b {
		w.blocks[b].outermost = w.blocks[w.blocks[b].outermost].outermost
		b = w.blocks[b].outermost
	}
	return b
}
