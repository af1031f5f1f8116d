package sem

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// Fold computes a pure operator on constants, if some constant is exactly equivalent to it in every
// environment. So it refuses undefined behaviour, an open choice, an approximation, a libm function, and
// undef, except that not, neg and fneg leave an undef lane undef.
func Fold(
	op ir.Op, predicate ir.Predicate, flags ir.Flags, result ir.Type, operands ...ir.Constant,
) (ir.Constant, bool) {
	if len(operands) == 0 {
		return ir.Constant{}, false
	}
	o := Operation{op, predicate, flags, result, operands[0].Type}
	if !foldable(&o, operands) {
		return ir.Constant{}, false
	}
	lanes, ok := foldLanes(&o, operands, false)
	if ok && op == ir.Recast {
		bigEndian, _ := foldLanes(&o, operands, true)
		ok = slices.EqualFunc(lanes, bigEndian, ir.Lane.Equal)
	}
	if !ok {
		return ir.Constant{}, false
	}
	return ir.NewConstant(result, lanes...), true
}

// foldLimit bounds the bits of a vector whose lanes Fold spells out, and of a lane whose bits it walks.
const foldLimit = 1 << 14

func foldable(o *Operation, operands []ir.Constant) bool {
	signature := o.Op.Info().Signature
	affordable := func(t ir.Type) bool {
		if signature.Lanewise() {
			return t.Bits <= foldLimit || o.Op.IsSign()
		}
		return !t.Scalable && t.TotalBits() <= foldLimit
	}
	keepsUndef := o.Op.IsSign() && o.Flags&ir.Poisoning == 0
	types := make([]ir.Type, len(operands))
	for i, c := range operands {
		types[i] = c.Type
		if !c.Type.IsNumber() || !affordable(c.Type) || c.Has(ir.Undef) && !keepsUndef {
			return false
		}
	}
	// Hardware gives some x86_fp80 encodings no value at all, so only their signs are touched.
	readsFP80 := o.Operand.Kind == ir.X86FP80 &&
		(o.Op.Is(ir.Arithmetic) || o.Op == ir.FCmp || signature == ir.FloatToInt)
	// Users that keep an approximate result must agree with those that would get the constant.
	approximate := o.Op.Is(ir.Arithmetic) && o.Flags&ir.Approximate != 0
	return o.Op.Pure() && signature.Accepts(o.Result, types...) && affordable(o.Result) &&
		o.Exact() && !approximate && !readsFP80 && !o.makesAnyFP80()
}

// makesAnyFP80 reports whether the result may be an encoding that LLVM would not keep in a constant.
func (o *Operation) makesAnyFP80() bool {
	return o.Result.Kind == ir.X86FP80 && (o.Op == ir.BitCast || o.Op == ir.Recast)
}

func foldLanes(o *Operation, operands []ir.Constant, bigEndian bool) ([]ir.Lane, bool) {
	lanewise := o.Op.Info().Signature.Lanewise()
	count, values := 1, make([][]Number, len(operands))
	for i, c := range operands {
		if lanewise {
			values[i], count = Numbers(c, len(c.Lanes)), max(count, len(c.Lanes))
		} else {
			values[i], count = Numbers(c, LaneCount(c.Type)), LaneCount(o.Result)
		}
	}
	open := false
	m := NewEvaluator(Environment{FlushDenormals: true, BigEndian: bigEndian}, func(Choice) bool {
		open = true
		return false
	})
	numbers, lanes := make([]Number, count), make([]ir.Lane, count)
	m.Apply(o, numbers, values...)
	for i, number := range numbers {
		switch {
		case o.Op.IsSign() && operands[0].Lane(i).State == ir.Undef:
			lanes[i].State = ir.Undef
		case number.Poison:
			lanes[i].State = ir.Poison
		default:
			lanes[i].Bits = number.Bits.Big(false)
		}
	}
	return lanes, !open && !m.UB
}

// LaneCount is the length of a value of a type: 1 for a scalar.
func LaneCount(t ir.Type) int { return int(max(t.Lanes, 1)) }

// Numbers returns the first lanes of a constant. It leaves undef lanes for the caller to choose: they,
// like poison ones, hold a number that raises no open choice.
func Numbers(c ir.Constant, count int) []Number {
	numbers := make([]Number, count)
	for i := range numbers {
		switch lane := c.Lane(i); {
		case lane.State == ir.Defined:
			numbers[i].Bits = FromBig(c.Type.Bits, lane.Bits)
		case c.Type.IsFloat():
			numbers[i] = Number{FromFloat64(c.Type.Kind, 1), lane.State == ir.Poison}
		default:
			numbers[i] = Number{Uint(c.Type.Bits, 0), lane.State == ir.Poison}
		}
	}
	return numbers
}
