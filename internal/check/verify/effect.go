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

// runSite runs an instruction that is neither pure nor a phi.
func (r *run) runSite(in *instr) {
	total := 0
	for i := range in.operands {
		total += sem.LaneCount(in.operands[i].Type)
	}
	lanes, risk := r.allocate(total)[:0], r.risk
	for i := range in.operands {
		o := &in.operands[i]
		lanes = append(lanes, r.usePromised(r.valueOf(o), &o.promise, o.Type)...)
	}
	e := event{site: in, lanes: r.perform(in, lanes), result: r.values[in.id]}
	if in.root != nil {
		e.keeping = r.keepingOf(in, lanes[1])
	}
	switch {
	case r.lockstep:
		if in.isBranch() && len(lanes) > 0 && (lanes[0].Poison || lanes[0].undefs > 0) {
			r.defied = append(r.defied, in.block)
		}
		// A site's operands are compared, poison included, so its own undefined behaviour adds
		// nothing. Carrying on reaches more code.
		r.m.UB, r.risk = false, risk
		r.events = append(r.events, e)
		r.committed = len(r.events)
	case r.m.UB:
	case in.exposed:
		r.events = append(r.events, e)
		if in.mayNotReturn {
			r.committed = len(r.events)
		}
	case !in.isBranch():
		r.reads = append(r.reads, read{e, len(r.events)})
	}
}

// perform sets a site's result from the lanes of all its operands, and returns those to compare.
func (r *run) perform(in *instr, lanes []lane) []lane {
	var result value
	switch in.Op {
	case ir.Br, ir.Switch:
		lanes = r.branch(in, lanes)
		result.lanes = lanes
	case ir.OtherGEP:
		result.lanes = r.offset(in, lanes)
	case ir.Load:
		result = r.load(in, lanes[0])
	case ir.Store:
		r.store(in, lanes[:len(lanes)-1], lanes[len(lanes)-1])
	case ir.Unreachable:
		r.m.UB = true
	case ir.Ret:
	default:
		if in.understood && !r.strict {
			lanes = r.tainted(lanes, guessed)
		}
		result = r.unknownEffect(in, lanes)
		if in.routine != ir.OtherRoutine {
			result = r.keepSign(in, lanes[1:], result)
		}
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

// offset computes a getelementptr that is not pure. Its scales are made up, so that equal indices give
// equal addresses and others do not. Its flags are part of its shape.
func (r *run) offset(in *instr, lanes []lane) []lane {
	r.risk |= r.unknown
	result := r.allocate(sem.LaneCount(in.Result))
	for i := range result {
		sum, scale, rest := uint64(0), uint64(1), lanes
		address := lane{taint: r.madeUpOffsets}
		for position := range in.operands {
			t := in.operands[position].Type
			count := sem.LaneCount(t)
			l := rest[min(i, count-1)]
			sum += scale * r.m.Extend(l.Bits, max(64, t.Bits), true).Uint64()
			address.Poison, address.taint = address.Poison || l.Poison, address.taint|l.taint
			if position == 0 {
				address.object = l.object
			}
			scale, rest = (mix(in.stride, uint64(position))>>44|1)<<4, rest[count:]
		}
		address.Bits = sem.Uint(in.Result.Bits, sum)
		result[i] = address
	}
	return result
}

// unknownEffect may write anywhere and give anything.
func (r *run) unknownEffect(in *instr, lanes []lane) value {
	if in.assumes && len(lanes) > 1 {
		r.demand(lanes[1:2], false)
		r.m.UB = r.m.UB || lanes[1].Bits.Uint64() == 0
	}
	if in.understood {
		r.risk |= r.unknown // the other function may do its work in some other way
	}
	r.effects++
	if in.Op != ir.Alloca {
		r.memory.forget()
	}
	if in.Result.Kind == ir.Void {
		return value{}
	}
	v := r.draw(mix(r.effects, resultKeys), in)
	if in.understood && !r.strict {
		v.lanes = r.tainted(v.lanes, guessed)
	}
	return v
}
