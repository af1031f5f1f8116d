package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A load or a division in a new place may go wrong on just one input, which no test would find. But
// any input shows that it is in a new place. This file looks for that.

// A read is an execution, outside lockstep, of a site that the world outside cannot see.
type read struct {
	event
	after int // how many events came before
}

// A hazard is one lane of an execution of a pure instruction that has undefined behaviour for some value.
type hazard struct {
	in    *instr
	after int // how many events came before
	// sizes are the divisor read as unsigned, and its magnitude. One stays if it is negated or extended.
	sizes [2]uint64
	// exact is set for a divisor that owes nothing to an open choice. Other hazards are known by their place.
	exact bool
}

func (r *run) noteDivisors(in *instr, divisors []lane) {
	for _, l := range divisors {
		magnitude := l.Bits
		if r.m.Negative(magnitude) {
			magnitude = r.m.Binary(ir.Sub, sem.Uint(magnitude.Width(), 0), magnitude)
		}
		sizes := [2]uint64{l.Bits.Uint64(), magnitude.Uint64()}
		r.hazards = append(r.hazards, hazard{in, len(r.events), sizes, l.taint&^(guessed|fragile) == 0})
	}
}

// hasSafeDivisor reports whether a division's divisor is a constant that cannot make it overflow.
func (in *instr) hasSafeDivisor() bool {
	divisor := &in.operands[1]
	isSigned := in.Op == ir.SDiv || in.Op == ir.SRem
	for _, l := range divisor.constant.lanes {
		if isSigned && l.Bits.Equal(sem.Int(divisor.Type.Bits, -1)) {
			return false
		}
	}
	return divisor.Value == ir.NoValue && !divisor.madeUp
}

// moved describes something that the last runs, which agree, did in different places, or returns "".
func (t *tester) moved() string {
	if !t.aligned {
		if in := t.movedRead(); in != nil {
			return t.target.quote(in.id) + " is among loads or addresses that have moved or changed"
		}
		if t.before.finished && !t.after.finished {
			return "the new one may run for ever where the old one returns"
		}
	}
	if in := t.movedHazard(); in != nil {
		return t.target.quote(in.id) + " may have undefined behaviour where the old one has no such instruction"
	}
	return ""
}

// movedRead returns the site of the target at which the reads part, or nil.
func (t *tester) movedRead() *instr {
	before, after := t.before.reads, t.after.reads
	for i := range min(len(before), len(after)) {
		if before[i].after != after[i].after || t.compareEvents(&before[i].event, &after[i].event, nil).outcome != agrees {
			return after[i].site
		}
	}
	switch {
	case len(after) > len(before) && t.before.finished:
		return after[len(before)].site
	case len(after) < len(before) && t.after.finished && len(t.after.events) > 0:
		return t.after.events[len(t.after.events)-1].site
	default:
		return nil
	}
}

// movedHazard returns a new instruction that runs a risk which the source has not run by then, or nil.
func (t *tester) movedHazard() *instr {
	if len(t.after.hazards) == 0 || !t.before.lockstep && !t.before.finished {
		return nil
	}
	first := t.firstDivisions // by size, how many events came before the source divided by it
	clear(first)
	for _, h := range slices.Backward(t.before.hazards) {
		if h.in.Op.Is(ir.MayTrap) {
			first[h.sizes[0]], first[h.sizes[1]] = h.after, h.after
		}
	}
	for _, h := range t.after.hazards {
		isMet := func(size uint64) bool {
			after, met := first[size]
			return met && after <= h.after
		}
		_, hasPlace := slices.BinarySearchFunc(t.before.hazards, h.after, func(old hazard, after int) int {
			return old.after - after
		})
		isOld := h.in.Op.Is(ir.MayTrap) && slices.ContainsFunc(h.sizes[:], isMet) || !h.exact && hasPlace
		if t.twin[h.in.id] == ir.NoValue && !isOld {
			return h.in
		}
	}
	return nil
}
