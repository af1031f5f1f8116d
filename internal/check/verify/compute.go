package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// compute applies a pure instruction, or a phi's flags, to one use of each operand.
func (r *run) compute(in *instr, operands []value) []lane {
	var args [3][]lane
	for i, v := range operands {
		args[i] = r.usePromised(v, &in.operands[i].promise, in.operands[i].Type)
		if in.Op.Is(ir.MayTrap) {
			r.risk |= taintOf(args[i])
		}
	}
	if in.Op.Is(ir.MayTrap) && !in.hasSafeDivisor() {
		r.noteDivisors(in, args[1])
	}
	result := r.allocate(sem.LaneCount(in.Result))
	r.steps += len(result)
	if in.isPhi() || in.Op.Info().Signature.Lanewise() {
		for i := range result {
			var x [3]lane
			for j, arg := range args[:len(operands)] {
				x[j] = arg[min(i, len(arg)-1)]
			}
			result[i] = r.computeLane(in, &x)
		}
	} else {
		r.computeAcross(in, result, args[:len(operands)])
	}
	if in.promise.restricts() {
		for i := range result {
			result[i] = r.keep(&in.promise, in.Result, result[i])
		}
	}
	if !in.Op.Is(ir.MayTrap) && in.mayTrap() {
		r.hazards = append(r.hazards, hazard{in: in, after: len(r.events)})
	}
	return result
}

func (r *run) computeLane(in *instr, x *[3]lane) lane {
	r.beginLane()
	if in.isPhi() {
		result := x[0]
		result.Number = r.m.Flagged(in.Flags, in.Result.Kind, x[0].Number)
		result.taint = in.spread(r.touched, x[:1])
		return result
	}
	if in.Op == ir.FCmp && r.flushing {
		r.flushOperands(in.Operand.Kind, x[:2])
	}
	// Package sem flushes by itself under the modes that may lose a zero's sign.
	flushes := r.flushing && in.Op.Is(ir.Arithmetic) && !r.env.FlushDenormals
	for i := 0; flushes && i < len(in.operands); i++ {
		x[i].Bits = r.mayFlush(in.operands[i].Type, x[i].Bits)
	}
	result := lane{Number: r.m.Scalar(&in.Operation, x[0].Number, x[1].Number, x[2].Number)}
	if in.Result.IsFloat() || in.Operand.IsFloat() {
		result.Number = r.loosen(in, x, result.Number)
	}
	if flushes {
		result.Bits = r.mayFlush(in.Result, result.Bits)
	}
	if in.Op == ir.Select {
		other := &x[1+x[0].Bits.Uint64()]
		other.product, other.needs = 0, needs{}
		if x[0].taint == 0 { // it cannot matter
			*other = lane{}
		}
		result.object = x[2-x[0].Bits.Uint64()].object
	}
	result.taint = in.spread(r.touched, x[:len(in.operands)])
	for i := range in.operands {
		r.inherit(&result, &x[i])
	}
	if in.Op == ir.GetElementPtr {
		r.displace(in, x[0], x[1], &result)
	}
	if in.Result.IsFloat() {
		result.product = r.productIn(in, x, result.Bits)
	}
	return result
}

// spread gives the taint of a result, from that of its own choices and its operands' lanes.
func (in *instr) spread(t taint, operands []lane) taint {
	t |= taintOf(operands)
	if t != 0 && (in.makesPoison() || slices.ContainsFunc(operands, func(l lane) bool { return l.Poison })) {
		return t.poisoning()
	}
	return t
}

// makesPoison reports whether operands that are not poison can give a result that is.
func (in *instr) makesPoison() bool {
	switch in.Op {
	case ir.FPToSI, ir.FPToUI, ir.Extract, ir.Insert:
		return true
	case ir.Shl, ir.LShr, ir.AShr:
		return !in.shiftsWithinWidth() || in.Flags&ir.Poisoning != 0
	default:
		return in.Flags&ir.Poisoning != 0
	}
}

// shiftsWithinWidth reports whether a shift is by a constant that is less than the width in each lane.
func (in *instr) shiftsWithinWidth() bool {
	amount, width := &in.operands[1], sem.Uint(in.Result.Bits, uint64(in.Result.Bits))
	return amount.isLiteral() && !slices.ContainsFunc(amount.constant.lanes, func(l lane) bool {
		return !new(sem.Concrete).Less(l.Bits, width, false)
	})
}

// computeAcross runs an operator that moves or combines lanes.
func (r *run) computeAcross(in *instr, result []lane, args [][]lane) {
	r.beginLane()
	numbers := r.applyAcross(in, len(result), args, func(operand, i int) sem.Number { return args[operand][i].Number })
	var all lane // what a result owes if it may come from any lane
	all.taint = r.touched
	for _, arg := range args {
		all.taint = in.spread(all.taint, arg)
		for i := range arg {
			r.inherit(&all, &arg[i])
		}
	}
	for i, number := range numbers {
		result[i] = all
		result[i].Number = number
	}
	if len(args) > 1 && (all != lane{} || in.sort == pointer || len(r.products) > 0) {
		r.followLanes(in, result, args)
	}
}

// followLanes gives each lane of a shuffle, an insert or an extract just what its source had. It finds
// the source by running the operator on the lanes' places.
func (r *run) followLanes(in *instr, result []lane, args [][]lane) {
	const operandShift = 16
	index := args[len(args)-1]
	places := r.applyAcross(in, len(result), args, func(operand, i int) sem.Number {
		if operand == len(args)-1 {
			return index[i].Number
		}
		return sem.Number{Bits: sem.Uint(32, uint64(operand<<operandShift|i))}
	})
	for i, place := range places {
		var source lane
		if at := place.Bits.Uint64(); !place.Poison {
			source = args[at>>operandShift][at%(1<<operandShift)]
		}
		moved := lane{Number: result[i].Number, taint: result[i].taint, object: source.object, product: source.product}
		if taintOf(index) == 0 {
			moved.taint = source.taint
		}
		r.inherit(&moved, &source)
		r.inherit(&moved, &index[0])
		result[i] = moved
	}
}

// applyAcross applies an operator to what number makes of each lane. The result lasts until the next call.
func (r *run) applyAcross(in *instr, count int, args [][]lane, number func(operand, i int) sem.Number) []sem.Number {
	var operands [3][]sem.Number
	all := r.numbers[:0]
	for operand, arg := range args {
		for i := range arg {
			all = append(all, number(operand, i))
		}
		operands[operand] = all[len(all)-len(arg):]
	}
	r.numbers = slices.Grow(all, count)
	result := r.numbers[len(all) : len(all)+count]
	r.m.Apply(&in.Operation, result, operands[:len(args)]...)
	return result
}
