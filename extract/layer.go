package extract

import (
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A state stands for the cheapest way found to decide the classes so far that leaves certain bits set.
type state struct {
	cost  float64 // of the nodes chosen
	bound float64 // on any choice that completes it
	ahead float64 // a guess at what the classes it needs will add, less what it has paid of the shifter's base
	trail int32   // its last recorded decision, in sweeper.trail
	node  int32   // a decision still to be recorded, or absent
}

// A layer is the states between two decisions. No two have the same bits.
type layer struct {
	states []state
	bits   []uint64 // of all states, end to end
	words  int
	cyclic bool    // as the graph is
	table  []int32 // open-addressed by bits: 1 + the index of a state
	shift  int
	ranks  []float64
}

// reset empties l and makes room for capacity states.
func (l *layer) reset(capacity int) {
	l.states, l.bits = l.states[:0], slices.Grow(l.bits[:0], (capacity+1)*l.words)
	size := bits.Len(uint(capacity)) + 1
	l.table, l.shift = scratch.Zeroed(l.table, 1<<size), 64-size
}

func (l *layer) bitsOf(i int) bitset { return l.bits[i*l.words : (i+1)*l.words] }

// draft returns a copy of from, for the caller to change and then commit or abandon.
func (l *layer) draft(from bitset) bitset {
	to := l.bits[len(l.bits) : len(l.bits)+len(from)]
	to[0] = from[0]
	if len(from) > 1 { // most states are one word, for which copy is slow
		copy(to, from)
	}
	return to
}

// commit adds the draft, less the bits in expired, unless a cheaper state has the same bits.
func (l *layer) commit(s state, expired bitset) {
	draft := l.bits[len(l.bits) : len(l.bits)+len(expired)]
	var hash uint64
	for i := range draft {
		draft[i] &^= expired[i]
		hash = (hash ^ hash>>32 ^ draft[i]) * 0x9e3779b97f4a7c15
	}
	at := int(hash >> l.shift)
	for ; l.table[at] != 0; at = (at + 1) & (len(l.table) - 1) {
		if i := int(l.table[at] - 1); slices.Equal(l.bitsOf(i), draft) {
			l.merge(&l.states[i], s)
			return
		}
	}
	l.states, l.bits = append(l.states, s), l.bits[:len(l.bits)+len(draft)]
	l.table[at] = int32(len(l.states))
}

// merge leaves in old the cheaper of two states with the same bits.
func (l *layer) merge(old *state, s state) {
	if s.cost < old.cost {
		*old, s = s, *old
	}
	// A bound holds only for acyclic choices, and what completes one state without a cycle may not the other.
	if l.cyclic && s.bound < old.bound {
		old.bound = s.bound
	}
}

// narrow keeps the width most promising states, and returns the least bound of the others.
func (l *layer) narrow(width int) float64 {
	l.ranks = l.ranks[:0]
	for i := range l.states {
		l.ranks = append(l.ranks, l.states[i].cost+l.states[i].ahead)
	}
	partition(l.ranks, width-1)
	last, ties := l.ranks[width-1], 0
	for _, rank := range l.ranks[:width] {
		if rank == last {
			ties++
		}
	}
	lost, kept := infinity, 0
	for i, s := range l.states {
		rank := s.cost + s.ahead
		if rank == last {
			ties--
		}
		if rank < last || rank == last && ties >= 0 {
			l.states[kept] = s
			copy(l.bitsOf(kept), l.bitsOf(i))
			kept++
		} else if s.bound < lost {
			lost = s.bound
		}
	}
	l.states = l.states[:kept]
	return lost
}

// partition puts at index k the value that sorting would, with none greater before it.
func partition(values []float64, k int) {
	for lo, hi := 0, len(values)-1; lo < hi; {
		pivot, i, j := values[k], lo, hi
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for pivot < values[j] {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
}
