package cost

import "github.com/eqsat-go/eqsat/ir"

// A blockTable maps a dense number and a block to a value. Nearly every number occurs with one
// block only, so the first is stored in line and the map is rarely touched.
type blockTable[Value any] struct {
	first  []blockEntry
	others map[uint64]int32
	values []Value // index 0 is unused
}

type blockEntry struct {
	block ir.BlockID
	index int32
}

func (t *blockTable[Value]) reset(numbers int) {
	t.first, t.values = zeroed(t.first, numbers), zeroed(t.values, 1)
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
	if index = t.find(number, block); index != 0 {
		return index, false
	}
	index = int32(len(t.values))
	t.values = append(t.values, *new(Value))
	if t.first[number].index == 0 {
		t.first[number] = blockEntry{block, index}
		return index, true
	}
	if t.others == nil {
		t.others = map[uint64]int32{}
	}
	t.others[uint64(number)<<32|uint64(block)] = index
	return index, true
}

// zeroed returns n zero values, in old's memory if they fit.
func zeroed[Element any](old []Element, n int) []Element {
	return append(old[:0], make([]Element, n)...)
}
