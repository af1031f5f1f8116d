package verify

import "github.com/eqsat-go/eqsat/ir"

// A memory holds what was stored since the last effect that may have written anywhere. It knows nothing
// of accesses that overlap in part, so what it gives is trusted only where both functions have the same
// loads and stores.
type memory struct {
	cells   map[uint64]cell // by address
	latest  uint64          // the address of the last store
	written taint           // of the addresses
	epoch   uint64          // how many effects so far may have written anywhere
}

type cell struct {
	ir.Type
	lanes []lane
}

func (m *memory) forget() {
	if len(m.cells) > 0 {
		clear(m.cells)
	}
	m.written = 0
	m.epoch++
}

func (r *run) dereference(in *instr, pointer lane) uint64 {
	address := pointer.Bits.Uint64()
	// Only a function that reads addresses can see alignment. In others, most drawn offsets would just end the run.
	misaligned := r.readsAddresses && in.align > 1 && address%in.align != 0
	r.risk |= pointer.taint
	r.m.UB = r.m.UB || pointer.Poison || pointer.object == noObject && !in.nullIsValid || misaligned
	return address
}

func (r *run) store(in *instr, lanes []lane, pointer lane) {
	address := r.dereference(in, pointer)
	if r.lockstep && r.clobbering {
		r.memory.forget()
		return
	}
	r.memory.cells[address] = cell{in.Operand, lanes}
	r.memory.latest = address
	r.memory.written |= pointer.taint
}

func (r *run) load(in *instr, pointer lane) value {
	address := r.dereference(in, pointer)
	switch {
	case in.exposed:
		return r.unknownEffect(in, nil)
	case r.lockstep && !r.isTarget && len(r.events) < len(r.other.events):
		// The stores so far and this address are compared, so the source may read what the target did.
		v := r.other.events[len(r.events)].result
		return value{r.reloaded(v.lanes, guessed, 0), v.recipe}
	}
	// Another address, here or in an earlier store, could give anything, poison included.
	where, kept := (pointer.taint | r.memory.written).poisoning(), ^taint(0)
	if r.lockstep { // the source will read the same, whatever it chooses
		where, kept = where&guessed, guessed
	}
	if pointer.object&knownContents != 0 && !r.strict {
		where |= guessed
	}
	stored, found := r.memory.cells[address]
	if found && stored.Type == in.Result {
		if address != r.memory.latest || in.metadata != "" { // which may rule out that the two alias
			where |= r.unknown
		}
		v := value{lanes: r.reloaded(stored.lanes, kept, where)}
		return value{lanes: r.usePromised(v, &in.promise, in.Result)}
	}
	if len(r.memory.cells) > 0 || r.memory.epoch > 0 || r.readsDiffer {
		where |= r.unknown
	}
	v := r.draw(mix(mix(r.memory.epoch, address), memoryKeys), in)
	if where != 0 {
		v.lanes = r.tainted(v.lanes, where)
	}
	return v
}

// reloaded returns lanes as they come back from memory, with some of their taints and some more.
func (r *run) reloaded(lanes []lane, kept, added taint) []lane {
	loaded := r.allocate(len(lanes))
	for i, l := range lanes {
		loaded[i] = lane{Number: l.Number, taint: l.taint&kept | added, object: l.object, undef: l.undef}
	}
	return loaded
}

func (p *program) loadShapes() map[string]bool {
	shapes := map[string]bool{}
	for in := range p.reachable {
		if in.Op == ir.Load {
			shapes[in.shape+in.promise.String()] = true
		}
	}
	return shapes
}
