package extract

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A batch tests a word's worth of items at once for being required.
//
// A node implies its own item and what any class that it uses does. A class
// implies what all its nodes do. That spreads upwards until it meets a root or
// a required item, which is seldom far, so all batches together take linear time.
type batch struct {
	items   []int32
	byNode  []uint64 // the items implied, as bits
	byClass []uint64
	root    []bool // by class

	dirty   bitset // by class: its nodes have gained bits
	pending int    // how many are dirty
	cursor  int32  // no earlier word of dirty has a bit
	touched []int32
}

const batchSize = 64

func (b *batch) resetBatch(g *graph) {
	g.indexUsers()
	b.byNode, b.byClass = scratch.Zeroed(b.byNode, len(g.nodes)), scratch.Zeroed(b.byClass, g.classes())
	b.root, b.dirty = scratch.Zeroed(b.root, g.classes()), scratch.Zeroed(b.dirty, g.classes()/64+1)
	for _, c := range g.roots {
		b.root[c] = true
	}
}

// testBatch marks the items of the batch that are required, empties it, and returns the steps it took.
func (s *shifter) testBatch(g *graph) (steps int) {
	s.cursor = int32(len(s.dirty))
	for i, item := range s.items {
		for n := s.last[item]; n != absent; n = s.earlier[n] {
			s.give(g, n, 1<<i)
		}
	}
	var found uint64
	for s.pending > 0 {
		c := s.nextDirty()
		implied := ^uint64(0)
		for _, held := range s.byNode[g.first[c]:g.first[c+1]] {
			implied &= held
		}
		steps += 1 + int(g.first[c+1]-g.first[c])/2
		if s.root[c] {
			found |= implied
		} else if item := g.nodes[g.first[c]].item; s.required[item] {
			found |= s.impliedBy(item, implied&^found)
		}
		if news := implied &^ found &^ s.byClass[c]; news != 0 {
			s.byClass[c] |= news
			for _, user := range g.usersOf(c) {
				s.give(g, max(user, ^user), news)
			}
			steps += len(g.usersOf(c))
		}
	}
	for ; found != 0; found &= found - 1 {
		s.required[s.items[bits.TrailingZeros64(found)]] = true
	}
	for _, n := range s.touched {
		s.byNode[n], s.byClass[g.nodes[n].class] = 0, 0
	}
	s.items, s.touched = s.items[:0], s.touched[:0]
	return steps
}

// impliedBy returns those of some bits that every node of an item has.
func (s *shifter) impliedBy(item int32, some uint64) uint64 {
	for n, seen := s.last[item], 0; n != absent && some != 0; n, seen = s.earlier[n], seen+1 {
		if seen == maxRivals { // a huge group would be read again for each of its classes
			return 0
		}
		some &= s.byNode[n]
	}
	return some
}

func (b *batch) give(g *graph, n int32, implied uint64) {
	if b.byNode[n] == 0 {
		b.touched = append(b.touched, n)
	}
	b.byNode[n] |= implied
	if c := g.nodes[n].class; !b.dirty.has(c) {
		b.dirty.add(c)
		b.pending++
		b.cursor = min(b.cursor, c>>6)
	}
}

// nextDirty takes out the first dirty class.
func (b *batch) nextDirty() int32 {
	for b.dirty[b.cursor] == 0 {
		b.cursor++
	}
	word := b.dirty[b.cursor]
	b.dirty[b.cursor] = word & (word - 1)
	b.pending--
	return b.cursor<<6 + int32(bits.TrailingZeros64(word))
}
