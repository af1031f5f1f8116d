package verify

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// The families of keys that values are drawn by. An argument's key is its number.
const (
	resultKeys = iota + 1
	memoryKeys
	exitKeys
)

// site runs an instruction that is neither pure nor a phi.
func (r *run) site(in *instr) {
	total := 0
	for i := range in.operands {
		total += sem.LaneCount(in.operands[i].Type)
	}
	lanes, risk := r.allocate(total)[:0], r.risk
	for i := range in.operands {
		o := &in.operands[i]
		lanes = append(lanes, r.usePromised(r.valueOf(o), &o.promise, o.Type)...)
	}
	observed := r.perform(in, lanes)
	if r.lockstep {
		// A site's operands are compared, poison included, so its own undefined behaviour adds
		// nothing. Carrying on reaches more code.
		r.m.UB, r.risk = false, risk
	}
	if (r.lockstep || in.exposed) && !r.m.UB {
		r.events = append(r.events, event{in, observed})
	}
	if (r.lockstep || in.mayNotReturn) && !r.m.UB {
		r.committed = len(r.events)
	}
}

// perform sets a site's result from the lanes of all its operands, and returns those to compare.
func (r *run) perform(in *instr, lanes []lane) []lane {
	var result value
	switch in.Op {
	case ir.Br, ir.Switch:
		lanes = r.branch(in, lanes)
		result.lanes = lanes
	case ir.Freeze:
		result.lanes = r.freeze(lanes)
	case ir.OtherGEP:
		result.lanes = r.offset(in, lanes)
	case ir.Load:
		result = r.load(in, lanes[0])
	case ir.Store:
		address := lanes[len(lanes)-1]
		r.memory[r.dereference(address)], r.written = cell{in.Operand, lanes[:len(lanes)-1]}, r.written|address.taint
	case ir.Unreachable:
		r.m.UB = true
	case ir.Ret:
	default:
		if in.computes && !r.strict {
			lanes = r.tainted(lanes, guessed)
		}
		result = r.unknownEffect(in, lanes)
	}
	r.values[in.id] = result
	return lanes
}

func (r *run) branch(in *instr, lanes []lane) []lane {
	chosen, target := 0, r.allocate(1)
	if len(lanes) > 0 {
		target[0] = lanes[0]
		r.demand(lanes[:1], r.valueOf(&in.operands[0]).recipe != nil)
		if in.Op == ir.Br {
			chosen = 1 - int(lanes[0].Bits.Uint64())
		}
	}
	for i := 1; i < len(lanes); i++ {
		if lanes[i].Bits.Equal(lanes[0].Bits) {
			chosen = i
		}
	}
	target[0].Bits = sem.Uint(32, uint64(r.Blocks[in.block].Successors[chosen]))
	return target
}

func (r *run) freeze(operand []lane) []lane {
	lanes := r.copyOf(operand)
	for i, l := range operand {
		if l.Poison {
			lanes[i] = r.anyBits(l.Bits.Width())
			lanes[i].taint |= l.taint
		}
	}
	return lanes
}

// offset computes a getelementptr with made-up scales, so that equal indices give equal addresses
// and others do not.
func (r *run) offset(in *instr, lanes []lane) []lane {
	result := r.allocate(sem.LaneCount(in.Result))
	for i := range result {
		sum, scale, rest := uint64(0), uint64(1), lanes
		for position, o := range in.operands {
			count := sem.LaneCount(o.Type)
			l := rest[min(i, count-1)]
			sum += scale * r.m.Extract(r.m.Extend(l.Bits, max(64, o.Type.Bits), true), 0, 64).Uint64()
			result[i].Poison, result[i].taint = result[i].Poison || l.Poison, result[i].taint|l.taint|r.unknown
			scale, rest = mix(in.stride, uint64(position))>>40|1, rest[count:]
		}
		result[i].Bits = sem.Uint(64, sum)
	}
	return result
}

func (r *run) dereference(address lane) uint64 {
	r.risk |= address.taint
	r.m.UB = r.m.UB || address.Poison || address.Bits.Uint64() == 0
	return address.Bits.Uint64()
}

// load reads what was last stored at the very address with the same type, or else draws it.
func (r *run) load(in *instr, pointer lane) value {
	address := r.dereference(pointer)
	if in.exposed {
		return r.unknownEffect(in, nil)
	}
	// Another address, here or in an earlier store, could give anything, poison included.
	where := (pointer.taint | r.written).poisoning()
	stored, found := r.memory[address]
	if found && stored.Type == in.Result {
		return value{lanes: r.usePromised(value{lanes: r.tainted(stored.lanes, where)}, &in.promise, in.Result)}
	}
	if found || r.epoch > 0 {
		where |= r.unknown
	}
	v := r.draw(mix(mix(r.epoch, address), memoryKeys), in)
	v.lanes = r.tainted(v.lanes, where)
	return v
}

// unknownEffect may write anywhere and give anything.
func (r *run) unknownEffect(in *instr, lanes []lane) value {
	if in.assumes && len(lanes) > 1 {
		r.demand(lanes[1:2], false)
		r.m.UB = r.m.UB || lanes[1].Bits.Uint64() == 0
	}
	r.effects++
	if in.Op != ir.Alloca {
		r.epoch++
		clear(r.memory)
		r.written = 0
	}
	if in.Result.Kind == ir.Void {
		return value{}
	}
	v := r.draw(mix(r.effects, resultKeys), in)
	if !in.mayNotReturn {
		v.lanes = r.tainted(v.lanes, r.unknown|taintOf(lanes)&guessed)
	}
	return v
}
