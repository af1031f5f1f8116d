package cost

import (
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// A blockTable maps a dense number and a block to a value. Nearly every number occurs with one
// block only, so the first is stored in line and the map is rarely touched.
type blockTable[Value any] struct {
	first   []blockEntry // zero, even in spare capacity, but for the numbers in use
	numbers []uint32     // in use
	others  map[uint64]int32
	values  []Value // index 0 is unused
}

type blockEntry struct {
	block ir.BlockID
	index int32
}

// reset empties t, in time proportional to what it holds.
func (t *blockTable[Value]) reset(numbers int) {
	for _, number := range t.numbers {
		t.first[number] = blockEntry{}
	}
	if numbers > len(t.first) {
		t.first = scratch.Zeroed(t.first, numbers)
	}
	t.numbers, t.values = t.numbers[:0], scratch.Zeroed(t.values, 1)
	if len(t.others) > 256 { // clearing costs as much as the map has ever held
		t.others = nil
	}
	clear(t.others)
}

// find returns the index of an entry in values, or 0.
func (t *blockTable[Value]) find(number uint32, block ir.BlockID) int32 {
	if e := t.first[number]; e.index == 0 || e.block == block {
		return e.index
	}
	return t.others[uint64(number)<<32|uint64(block)]
}

// ensure is like find, but adds a zero value if there is none.
func (t *blockTable[Value]) ensure(number uint32, block ir.BlockID) (index int32, added bool) {
	index = t.find(number, block)
	if index != 0 {
		return index, false
	}
	index = int32(len(t.values))
	t.values = append(scratch.Roomy(t.values), *new(Value))
	if t.first[number].index == 0 {
		t.first[number], t.numbers = blockEntry{block, index}, append(t.numbers, number)
		return index, true
	}
	if t.others == nil {
		t.others = map[uint64]int32{}
	}
	t.others[uint64(number)<<32|uint64(block)] = index
	return index, true
}
