package verify

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// loosen applies to one lane of a float operation what LLVM leaves open beyond package sem.
func (r *run) loosen(in *instr, x *[3]lane, number sem.Number) sem.Number {
	if in.Flags.Has(ir.Contract) && (in.Op == ir.FAdd || in.Op == ir.FSub) {
		number = r.contract(in, x, number)
	}
	if in.approximate {
		number.Bits = r.approximate(in, number.Bits)
	}
	// Under nsz, factoring can change the sign of a zero that is exact, on any version of LLVM.
	isLooseZero := in.regroupable && in.Flags.Has(ir.NSZ) && r.m.IsZero(in.Result.Kind, number.Bits)
	if isLooseZero || in.regroupable && (r.blurred || !unrounded(in, x, number.Bits)) {
		r.touched |= guessed
	}
	// The other function may hold the platform's value, folded, or rest on how a ppc_fp128 really works.
	if !r.strict && !in.Exact() && (in.operands[0].Value == ir.NoValue || !in.Op.Is(ir.Library)) {
		r.touched |= guessed
	}
	return number
}

// flushOperands makes a comparison see denormals as zeros, which a denormal mode may demand. Which types
// and which direction the mode applies to is not modelled.
func (r *run) flushOperands(kind ir.Kind, operands []lane) {
	for i, l := range operands {
		if r.m.IsDenormal(kind, l.Bits) {
			operands[i].Bits = sem.FromFloat64(kind, 0)
			r.touched |= guessed
		}
	}
}

// mayFlush lets an operand or a result of arithmetic become the zero of its sign if it is a denormal,
// as under preserve-sign. Which types and which direction the mode applies to is not modelled.
func (r *run) mayFlush(t ir.Type, bits sem.Bits) sem.Bits {
	if !t.IsFloat() || !r.m.IsDenormal(t.Kind, bits) {
		return bits
	}
	r.touched |= guessed
	if r.ask(2) == 1 {
		return bits
	}
	return r.m.Flushed(t.Kind, bits)
}

// A product is what an fmul with the flag contract computed in one lane.
type product struct {
	by       *instr
	negative bool
	x, y     sem.Number
}

// productIn returns the product that a result is, up to its sign: a new one, or an operand's.
func (r *run) productIn(in *instr, x *[3]lane, result sem.Bits) int32 {
	kind := in.Result.Kind
	alike := func(a, b sem.Bits) bool { return a.Equal(b) || a.Equal(r.m.Negate(kind, b)) }
	if in.Op == ir.FMul && in.Flags.Has(ir.Contract) {
		isUnit := func(l lane) bool { return alike(l.Bits, sem.FromFloat64(kind, 1)) }
		if x[0].product == 0 && x[1].product == 0 || !isUnit(x[0]) && !isUnit(x[1]) {
			r.products = append(r.products, product{in, r.m.Negative(result), x[0].Number, x[1].Number})
			return int32(len(r.products))
		}
	}
	for i := range x {
		operand := &x[i]
		if operand.product != 0 && r.products[operand.product-1].by.Result.Kind == kind && alike(operand.Bits, result) {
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
		if r.isTarget && p.by.id != in.operands[i].Value {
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
	if r.blurred && inClass(r.m, "norm", kind, result) && r.ask(2) == 1 {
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
	if in.Op == ir.FDiv {
		fraction, _ := math.Frexp(sem.ToFloat64(in.Result.Kind, x[1].Bits))
		if math.Abs(fraction) != 0.5 { // its reciprocal rounds
			return false
		}
	}
	return in.Exact() && in.Operand == in.Result && (in.Result.Kind == ir.Float || in.Result.Kind == ir.Double) &&
		short(result) && !slices.ContainsFunc(x[:len(in.operands)], func(l lane) bool { return !short(l.Bits) })
}
