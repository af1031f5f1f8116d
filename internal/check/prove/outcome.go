package prove

import (
	"encoding/binary"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
)

// An outcome numbers all that a narrow scalar term may do on one input. A term that may have
// undefined behaviour is just trap, and any other that may be poison is just poison. The rest are sets of values.
type outcome uint32

const (
	unknown outcome = iota
	trap
	poison
	firstValue // then an outcome for each single value, and then those for larger sets
)

// A domain numbers the outcomes of one width.
type domain struct {
	width   uint32
	sets    [][]outcome // sorted; the first is for the outcome at end
	numbers map[string]outcome
}

// end is one past the last single value.
func (d *domain) end() outcome { return firstValue + 1<<d.width }

func outcomeOf(n sem.Number) outcome {
	if n.Poison {
		return poison
	}
	return firstValue + outcome(n.Bits.Uint64())
}

// number takes poison or a single value.
func (d *domain) number(o outcome) sem.Number {
	return sem.Number{Bits: sem.Uint(d.width, uint64(max(o, firstValue)-firstValue)), Poison: o == poison}
}

// union returns the outcome of doing any of some others.
func (d *domain) union(outcomes []outcome) outcome {
	least := slices.Min(outcomes)
	if least < firstValue || least == slices.Max(outcomes) {
		return least
	}
	var buffer [32]outcome
	members := buffer[:0]
	for _, o := range outcomes {
		if o < d.end() {
			members = append(members, o)
		} else {
			members = append(members, d.sets[o-d.end()]...)
		}
	}
	slices.Sort(members)
	members = slices.Compact(members)
	key := make([]byte, 0, 4*len(buffer))
	for _, member := range members {
		key = binary.LittleEndian.AppendUint32(key, uint32(member))
	}
	o, ok := d.numbers[string(key)]
	if !ok {
		o = d.end() + outcome(len(d.sets))
		d.sets, d.numbers[string(key)] = append(d.sets, slices.Clone(members)), o
	}
	return o
}

// allows reports whether after may replace before.
func (d *domain) allows(before, after outcome) bool {
	switch {
	case before == after || before < firstValue && before < after:
		return true
	case before < d.end() || after < firstValue:
		return false
	case after < d.end():
		return slices.Contains(d.sets[before-d.end()], after)
	default:
		return !slices.ContainsFunc(d.sets[after-d.end()], func(o outcome) bool { return !d.allows(before, o) })
	}
}
