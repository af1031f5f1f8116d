package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
)

const (
	// searchedWidth is the widest undef or frozen poison for which every value is an option.
	searchedWidth = 8
	// A wider one has a few options, and in the source also some numbers that the target computed.
	fewOptions, mostBorrowed = 5, 24
)

// freeze gives each lane one value, which for poison and undef is an open choice.
func (r *run) freeze(v value) []lane {
	operand := v.lanes
	if v.recipe != undefLanes {
		operand = r.use(v)
	}
	lanes := r.allocate(len(operand))
	r.freezing = true
	for i, l := range operand {
		r.beginLane()
		lanes[i] = lane{Number: l.Number, taint: l.taint, object: l.object, needs: r.frozen(l.needs)}
		if l.Poison || l.undef {
			lanes[i] = r.frozenBits(l.Bits.Width())
			lanes[i].taint |= l.taint | arbitrary
		}
		r.freezes[l.Bits.Width()] = append(r.freezes[l.Bits.Width()], lanes[i].Bits)
	}
	r.freezing = false
	return lanes
}

// frozenBits is anyBits for a freeze. The source first tries what the target's freeze of the same rank
// gave, or else its last, into which it may have merged the others.
func (r *run) frozenBits(width uint32) lane {
	if models := r.other.freezes[width]; !r.isTarget && len(models) > 0 && r.ask(2) == 0 {
		rank := min(len(r.freezes[width]), len(models)-1)
		return lane{Number: sem.Number{Bits: models[rank]}, taint: r.touched}
	}
	return r.anyBits(width)
}

// anyBits chooses the value of an undef or a frozen poison. The target's last option is always the sign bit.
func (r *run) anyBits(width uint32) lane {
	if width <= searchedWidth {
		bits := smallNumber(width, r.ask(1<<width))
		return lane{Number: sem.Number{Bits: bits}, taint: r.touched}
	}
	var borrowed []sem.Bits
	if !r.isTarget {
		borrowed = r.other.numbersOf(width)
	}
	r.touched |= unexplored
	var bits sem.Bits
	switch option := r.ask(fewOptions + len(borrowed)); {
	case option >= fewOptions:
		bits = borrowed[option-fewOptions]
	case option == fewOptions-1:
		bits = sem.SignBit(width)
	case option == fewOptions-2: // the same in both functions, so that the source can match it
		d := dice(mix(r.seed, uint64(width)))
		bits = sem.Random(width, d.next)
	default:
		bits = smallNumber(width, option)
	}
	return lane{Number: sem.Number{Bits: bits}, taint: r.touched}
}

// smallNumber returns the nth of 0, -1, 1, -2, ...
func smallNumber(width uint32, n int) sem.Bits { return sem.Int(width, int64(n>>1^-(n&1))) }

// numbersOf returns some numbers of a width that the last run computed, the latest first. Where a change
// has moved a freeze or removed a poison, one of them is what the source must choose.
func (r *run) numbersOf(width uint32) []sem.Bits {
	numbers, known := r.computed[width]
	if known {
		return numbers
	}
	for _, b := range slices.Backward(r.path) {
		for _, v := range slices.Backward(r.values[r.Blocks[b].First:r.Blocks[b].End]) {
			for _, l := range v.lanes {
				isWanted := len(numbers) < mostBorrowed && !l.Poison && l.Bits.Width() == width
				if isWanted && !slices.ContainsFunc(numbers, l.Bits.Equal) {
					numbers = append(numbers, l.Bits)
				}
			}
		}
	}
	r.computed[width] = numbers
	return numbers
}
