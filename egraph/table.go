package egraph

import (
	"math/bits"
	"slices"
)

// A table is the hash-cons: it finds a live node by its contents. It probes
// linearly from the top bits of the hash, so that doubling it reads and writes
// memory in order.
type table struct {
	slots []slot // a power of two, at most half full
	spare []slot // the array to grow into
	shift uint8  // from a hash to its home slot
	count int
}

// A slot keeps the hash, so that a probe rarely reads a node that differs.
type slot struct {
	hash uint32
	node NodeID
}

const (
	minSlots      = 64
	maxSpareSlots = 1 << 16 // a larger spare is not worth its memory
)

// hashNode mixes with odd constants that have no other meaning.
func hashNode(h head, data uint32, a, b, c ID) uint32 {
	x := (uint64(a)|uint64(b)<<32)*0x9e3779b97f4a7c15 +
		(uint64(c)|uint64(h)<<32)*0xc2b2ae3d27d4eb4f +
		uint64(data)*0x165667b19e3779f9
	return uint32((x ^ x>>32) * 0xd6e8feb86659fd93 >> 32)
}

func hashWide(h head, data uint32, operands []ID) uint32 {
	for _, id := range operands {
		data = hashNode(h, data, id, 0, 0)
	}
	return data
}

func (t *table) home(hash uint32) uint32 { return hash >> (t.shift & 31) }
func (t *table) after(i uint32) uint32   { return (i + 1) & uint32(len(t.slots)-1) }

func (t *table) clone() table {
	return table{slots: slices.Clone(t.slots), shift: t.shift, count: t.count}
}

// bytes returns the size of a table that has grown to hold this many nodes. If
// it is about to grow again, that is the size of the old and the new slots.
func (t *table) bytes() int {
	slots := 1 << bits.Len(uint(2*t.count))
	if 2*t.count > slots-slots/64 {
		slots *= 3
	}
	return slots * sizeOf(t.slots[:1])
}

// reset empties the table, and leaves room for as many nodes as it held.
func (t *table) reset() {
	t.use(t.slots, max(minSlots, 1<<bits.Len(uint(2*t.count))))
	t.count = 0
}

// use makes the table size empty slots, in buf if they fit.
func (t *table) use(buf []slot, size int) {
	if cap(buf) < size {
		buf = make([]slot, size)
	}
	// Even fresh memory is cleared: a page that is read before it is written faults twice.
	t.slots = buf[:size]
	clear(t.slots)
	t.shift = uint8(32 - bits.TrailingZeros(uint(size)))
}

// insert adds a node that is not in the table.
func (t *table) insert(hash uint32, n NodeID) {
	t.place(slot{hash, n})
	t.count++
	if 2*t.count > len(t.slots) {
		t.grow()
	}
}

func (t *table) place(s slot) {
	i := t.home(s.hash)
	for t.slots[i].node != 0 {
		i = t.after(i)
	}
	t.slots[i] = s
}

func (t *table) grow() {
	old := t.slots
	t.use(t.spare, 2*len(old))
	for _, s := range old {
		if s.node != 0 {
			t.place(s)
		}
	}
	t.spare = nil
	if cap(old) <= maxSpareSlots {
		t.spare = old
	}
}

// remove takes a node out, and moves later ones back to close the gap.
func (t *table) remove(hash uint32, n NodeID) {
	gap := t.home(hash)
	for t.slots[gap].node != n {
		gap = t.after(gap)
	}
	mask := uint32(len(t.slots) - 1)
	for i := t.after(gap); t.slots[i].node != 0; i = t.after(i) {
		if (i-t.home(t.slots[i].hash))&mask >= (i-gap)&mask {
			t.slots[gap], gap = t.slots[i], i
		}
	}
	t.slots[gap] = slot{}
	t.count--
}
