package verify

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A run never fixes how large an object is. It takes each to be as large as it must be, and notes in
// every lane what that lane needs: the addresses that must be in bounds for it not to be poison. If the
// target's lane needs more than the source's, an object that just fits the source makes only the target's
// poison. So one run covers every size.

// An object is what a pointer may access: its provenance. Pointers with equal addresses may have
// different objects, and then cannot replace each other.
type object uint32

const (
	noObject      object = 0 // of null, and of whatever is no pointer
	knownContents object = 1 // a bit, set if the module may tell what the object holds
)

func newObject(key uint64) object { return object(mix(key, 0))&^knownContents | 2 }

// mayAccessNull reports whether an object may lie at the null pointer of a type that is not yet a carrier.
func (p *program) mayAccessNull(t ir.Type) bool {
	text := p.TypeText(t)
	return p.nullIsValid || strings.Contains(text, "addrspace") && !strings.Contains(text, "addrspace(0)")
}

// inferNonNull adds nonnull to an instruction's promises that a pointer may be accessed, where that follows.
func (p *program) inferNonNull(in *instr) {
	infer := func(of *promise, t ir.Type) {
		of.nonnull = of.nonnull || of.accessible && !p.mayAccessNull(t)
	}
	infer(&in.promise, p.Instrs[in.id].Type)
	for i, use := range p.Operands(in.id) {
		infer(&in.operands[i].promise, use.Type)
	}
}

// An extent is a range of addresses, ends included, that must be in bounds of an object.
type extent struct {
	object    object
	frozen    bool // if they are not, the lane is not poison but arbitrary
	low, high uint64
}

// needs names a list of extents in its run. The zero value is the empty list.
type needs struct{ start, end int32 }

func (r *run) extentsOf(n needs) []extent { return r.extents[n.start:n.end] }

// widen returns what n needs, and more.
func (r *run) widen(n needs, more ...extent) needs {
	start := len(r.extents)
	r.extents = append(r.extents, r.extentsOf(n)...)
	for _, e := range more {
		list := r.extents[start:]
		i := slices.IndexFunc(list, func(old extent) bool { return old.object == e.object && old.frozen == e.frozen })
		if i < 0 {
			r.extents = append(r.extents, e)
		} else {
			list[i].low, list[i].high = min(list[i].low, e.low), max(list[i].high, e.high)
		}
	}
	return needs{int32(start), int32(len(r.extents))}
}

func (r *run) join(a, b needs) needs {
	switch {
	case a == b || b == needs{}:
		return a
	case a == needs{}:
		return b
	default:
		return r.widen(a, r.extentsOf(b)...)
	}
}

// frozen returns what a lane needs once it has passed a freeze.
func (r *run) frozen(n needs) needs {
	var result needs
	for _, e := range r.extentsOf(n) {
		e.frozen = true
		result = r.widen(result, e)
	}
	return result
}

// displace gives the result of a getelementptr its object and its needs.
func (r *run) displace(in *instr, base, index lane, result *lane) {
	result.object = base.object
	if !in.Flags.Has(ir.InBounds) || index.Bits.Uint64() == 0 || result.Poison {
		return
	}
	from, to := base.Bits.Uint64(), result.Bits.Uint64()
	result.needs = r.widen(result.needs, extent{object: base.object, low: min(from, to), high: max(from, to)})
	if !r.strict && (from == 0 || to == 0) {
		result.taint |= guessed // in most address spaces no object reaches null
	}
}

// excess returns an extent that a lane of the target needs and the source's does not, if there is one.
// What the addresses that the source has accessed so far need is given too, since none was poison.
func (t *tester) excess(before, after needs, soFar []event) (extent, bool) {
	for _, wanted := range t.after.extentsOf(after) {
		coversLow, coversHigh := false, false
		cover := func(given needs) {
			for _, e := range t.before.extentsOf(given) {
				if e.object == wanted.object && (wanted.frozen || !e.frozen) {
					coversLow, coversHigh = coversLow || e.low <= wanted.low, coversHigh || e.high >= wanted.high
				}
			}
		}
		cover(before)
		for i := 0; i < len(soFar) && (!coversLow || !coversHigh); i++ {
			if at := soFar[i].address(); at != nil {
				cover(at.needs)
			}
		}
		if !coversLow || !coversHigh {
			return wanted, true
		}
	}
	return extent{}, false
}

// address returns what a load or a store accesses, and nil for any other event.
func (e *event) address() *lane {
	if e.site.Op != ir.Load && e.site.Op != ir.Store {
		return nil
	}
	return &e.lanes[len(e.lanes)-1]
}

// accessesAreUndefined reports whether the source, which lockstep carries on regardless, cannot have made an
// access after some earlier one to its object: that was through poison, or half the address space lies between.
func accessesAreUndefined(e *event, soFar []event) bool {
	here := e.address()
	return here != nil && slices.ContainsFunc(soFar, func(other event) bool {
		there := other.address()
		if there == nil || there.object != here.object {
			return false
		}
		from, to := there.Bits.Uint64(), here.Bits.Uint64()
		signBit := e.site.operands[len(e.site.operands)-1].Type.Bits - 1
		return there.Poison || (max(from, to)-min(from, to))>>signBit != 0
	})
}

// drawAddress makes up a pointer. Ordinary ones are aligned and far apart. The others may also be null,
// alias, be misaligned, or lie where an offset wraps.
func (r *run) drawAddress(d *dice, in *instr, s style) uint64 {
	const commonAddress, spacing = 0x1000, 1 << 8
	address := d.next() >> 24 * spacing
	if s != ordinary {
		switch choice := d.roll(16); {
		case choice < 2:
			return 0
		case in.promise.noalias:
		case choice < 4:
			address = r.number(d, in.Result.Element(), edges).Uint64()
		case choice < 6:
			address += uint64(d.roll(spacing))
		case choice < 10:
			address = commonAddress
		}
	}
	return address &^ (max(in.promise.align, 1) - 1)
}

// losesUseOfAddress reports whether the source compares or converts a pointer in a way that the target does not.
func (p *pair) losesUseOfAddress() bool {
	kept := p.kept()
	for in := range p.source.reachable {
		if (in.Op == ir.ICmp || in.Op == ir.PtrToInt) && in.operands[0].sort == pointer && !kept[in.id] {
			return true
		}
	}
	return false
}
