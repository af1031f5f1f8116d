package verify

import (
	"math"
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
	return result
}

func (r *run) computeLane(in *instr, x *[3]lane) lane {
	r.beginLane()
	if in.isPhi() {
		number := r.m.Flagged(in.Flags, in.Result.Kind, x[0].Number)
		return lane{Number: number, taint: in.spread(r.touched, x[:1]), product: x[0].product}
	}
	number := r.m.Scalar(&in.Operation, x[0].Number, x[1].Number, x[2].Number)
	if in.Flags.Has(ir.Contract) && (in.Op == ir.FAdd || in.Op == ir.FSub) {
		number = r.contract(in, x, number)
	}
	if in.approximate {
		number.Bits = r.approximate(in, number.Bits)
	}
	if r.regroups && !r.strict && in.Op.Is(ir.Arithmetic) && (r.blurred || !unrounded(in, x, number.Bits)) {
		r.touched |= guessed
	}
	if !in.Exact() && in.operands[0].Value == ir.NoValue && !r.strict {
		r.touched |= guessed // the other function may hold the platform's value, folded
	}
	if in.Op == ir.Select && x[0].taint == 0 { // the other arm cannot matter
		x[1+x[0].Bits.Uint64()] = lane{}
	}
	result := lane{Number: number, taint: in.spread(r.touched, x[:])}
	if in.Op == ir.Select {
		x[1+x[0].Bits.Uint64()].product = 0
	}
	result.product = r.productIn(in, x, number.Bits)
	return result
}

// spread gives the taint of a result, from that of its own choices and its operands' lanes.
func (in *instr) spread(t taint, operands []lane) taint {
	if t |= taintOf(operands); t != 0 && (in.makesPoison() || slices.ContainsFunc(operands, func(l lane) bool { return l.Poison })) {
		return t.poisoning()
	}
	return t
}

// makesPoison reports whether operands that are not poison can give a result that is.
func (in *instr) makesPoison() bool {
	switch in.Op {
	case ir.Shl, ir.LShr, ir.AShr, ir.FPToSI, ir.FPToUI, ir.Extract, ir.Insert:
		return true
	default:
		return in.Flags&ir.Poisoning != 0
	}
}

// computeAcross runs an operator that moves or combines lanes.
func (r *run) computeAcross(in *instr, result []lane, args [][]lane) {
	apply := func(number func(operand int, l lane) sem.Number) []sem.Number {
		operands, numbers := make([][]sem.Number, len(args)), make([]sem.Number, len(result))
		for i, arg := range args {
			operands[i] = make([]sem.Number, len(arg))
			for j, l := range arg {
				operands[i][j] = number(i, l)
			}
		}
		r.m.Apply(&in.Operation, numbers, operands...)
		return numbers
	}
	r.beginLane()
	numbers, all := apply(func(_ int, l lane) sem.Number { return l.Number }), r.touched
	for _, arg := range args {
		all = in.spread(all, arg)
	}
	for i, number := range numbers {
		result[i] = lane{Number: number, taint: all}
	}
	if index := len(args) - 1; index > 0 && all != 0 && taintOf(args[index]) == 0 {
		// A shuffle, insert or extract moves taints as it moves lanes.
		for i, moved := range apply(func(operand int, l lane) sem.Number {
			if operand == index {
				return l.Number
			}
			return sem.Number{Bits: sem.Uint(64, uint64(l.taint))}
		}) {
			result[i].taint = taint(moved.Bits.Uint64())
		}
	}
}

// A product is what an fmul with the flag contract computed in one lane.
type product struct {
	by       ir.ValueID
	negative bool
	x, y     sem.Number
}

// productIn returns the product that a result is, up to its sign: a new one, or an operand's.
func (r *run) productIn(in *instr, x *[3]lane, result sem.Bits) int32 {
	kind := in.Result.Kind
	alike := func(a, b sem.Bits) bool { return a.Equal(b) || a.Equal(r.m.Negate(kind, b)) }
	if in.Op == ir.FMul && in.Flags.Has(ir.Contract) {
		if one := sem.FromFloat64(kind, 1); x[0].product == 0 && x[1].product == 0 || !alike(x[0].Bits, one) && !alike(x[1].Bits, one) {
			r.products = append(r.products, product{in.id, r.m.Negative(result), x[0].Number, x[1].Number})
			return int32(len(r.products))
		}
	}
	for _, operand := range x {
		if operand.product != 0 && r.code[r.products[operand.product-1].by].Result.Kind == kind && alike(operand.Bits, result) {
			return operand.product
		}
	}
	return 0
}

// contract lets a sum fuse with a product. The source may fuse however the product's sign was moved
// on its way, and the target only with an fmul that is its operand. So a rewrite is never blamed
// for removing what stood between the two.
func (r *run) contract(in *instr, x *[3]lane, unfused sem.Number) sem.Number {
	kind, terms := in.Result.Kind, [2]lane{x[0], x[1]}
	if in.Op == ir.FSub {
		terms[1].Bits = r.m.Negate(kind, terms[1].Bits)
	}
	for i, term := range terms {
		if term.product == 0 {
			continue
		}
		p := r.products[term.product-1]
		if r.isTarget && p.by != in.operands[i].Value {
			continue
		}
		if p.negative != r.m.Negative(term.Bits) {
			p.x.Bits = r.m.Negate(kind, p.x.Bits)
		}
		if r.blurred && !r.isTarget && r.ask(2) == 1 { // the product's other users may have a blurred one
			again := sem.Operation{Op: ir.FMulAdd, Flags: in.Flags, Result: in.Result, Operand: in.Result}
			return r.m.Scalar(&again, p.x, p.y, terms[1-i].Number)
		}
		if fused := r.m.Contract(kind, unfused, p.x, p.y, terms[1-i].Number); !fused.Bits.Equal(unfused.Bits) {
			return r.m.Flagged(in.Flags, kind, fused)
		}
	}
	return unfused
}

// approximate stands for what reassoc, arcp, afn and !fpmath allow. A blurred trial lets the last bit
// of a result flip, which shows up a target that has gained such a licence.
func (r *run) approximate(in *instr, result sem.Bits) sem.Bits {
	kind := in.Result.Kind
	special := r.m.IsNaN(kind, result) || r.m.IsInf(kind, result) || r.m.IsZero(kind, result) || r.m.IsDenormal(kind, result)
	if r.blurred && !special && r.ask(2) == 1 {
		return r.m.Binary(ir.Xor, result, sem.Uint(result.Width(), 1))
	}
	return result
}

// unrounded reports whether an operation's numbers are so short that it cannot have rounded. Where
// nothing rounds, every regrouping gives the true value, so fast-math flags excuse no difference.
func unrounded(in *instr, x *[3]lane, result sem.Bits) bool {
	short := func(bits sem.Bits) bool {
		const unit, limit = 0x1p-5, 0x1p6 // 11 bits, so that a float holds any product
		value := sem.ToFloat64(in.Result.Kind, bits)
		return math.Abs(value) <= limit && math.Mod(value, unit) == 0 && (value != 0 || in.Flags.Has(ir.NSZ))
	}
	return in.Exact() && in.Operand == in.Result && (in.Result.Kind == ir.Float || in.Result.Kind == ir.Double) &&
		short(result) && !slices.ContainsFunc(x[:len(in.operands)], func(l lane) bool { return !short(l.Bits) })
}
