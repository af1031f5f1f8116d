package sem

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/eqsat-go/eqsat/ir"
)

// Concrete is the algebra of actual numbers. Its methods are described at [Algebra].
type Concrete struct {
	// Decide answers each open choice. If it is nil, every answer is false.
	Decide func(Choice) bool
}

// A Number is a lane of the concrete algebra.
type Number = Lane[Bits, bool]

// An Evaluator is a machine over the concrete algebra.
type Evaluator = Machine[Bits, bool]

// NewEvaluator returns a machine that computes numbers, and asks decide about each open choice.
func NewEvaluator(env Environment, decide func(Choice) bool) *Evaluator {
	return NewMachine[Bits, bool](&Concrete{decide}, env)
}

//revive:disable:exported The interface documents these.

func (*Concrete) Literal(x Bits) Bits       { return x }
func (*Concrete) Known(x Bits) (Bits, bool) { return x, true }
func (*Concrete) Width(x Bits) uint32       { return x.width }
func (*Concrete) Equal(x, y Bits) bool      { return x.Equal(y) }
func (*Concrete) Negative(x Bits) bool      { return x.negative() }
func (*Concrete) Truth(c bool) bool         { return c }
func (*Concrete) Not(c bool) bool           { return !c }
func (*Concrete) And(c, d bool) bool        { return c && d }
func (*Concrete) Or(c, d bool) bool         { return c || d }
func (*Concrete) Xor(c, d bool) bool        { return c != d }
func (*Concrete) Never(c bool) bool         { return !c }
func (a *Concrete) Choose(kind Choice) bool { return a.Decide != nil && a.Decide(kind) }

func (*Concrete) If(c bool, then, otherwise Bits) Bits {
	if c {
		return then
	}
	return otherwise
}

func (*Concrete) Less(x, y Bits, signed bool) bool {
	switch {
	case signed && x.negative() != y.negative():
		return x.negative()
	case x.wide != nil:
		return x.wide.Cmp(y.wide) < 0
	default:
		return x.low < y.low
	}
}

func (*Concrete) Extract(x Bits, low, width uint32) Bits {
	if x.wide != nil {
		return FromBig(width, new(big.Int).Rsh(x.wide, uint(low)))
	}
	return word(width, x.low>>low)
}

func (*Concrete) Concat(high, low Bits) Bits {
	width := high.width + low.width
	if width > wordBits {
		joined := new(big.Int).Lsh(high.Big(false), uint(low.width))
		return Bits{wide: joined.Or(joined, low.Big(false)), width: width}
	}
	return word(width, high.low<<low.width|low.low)
}

func (*Concrete) Extend(x Bits, width uint32, signed bool) Bits {
	switch {
	case width > wordBits:
		return FromBig(width, x.Big(signed))
	case signed:
		return word(width, uint64(x.signed()))
	default:
		return word(width, x.low)
	}
}

func (*Concrete) MulOverflows(x, y Bits, signed bool) bool {
	switch {
	case x.wide != nil:
		product := new(big.Int).Mul(x.Big(signed), y.Big(signed))
		return FromBig(x.width, product).Big(signed).Cmp(product) != 0
	case signed:
		a, b := x.signed(), y.signed()
		product := word(x.width, uint64(a*b)).signed()
		return a != 0 && (product/a != b || a == -1 && b == math.MinInt64)
	default:
		high, low := bits.Mul64(x.low, y.low)
		return high != 0 || word(x.width, low).low != low
	}
}

func (*Concrete) Binary(op ir.Op, x, y Bits) Bits {
	if x.wide != nil {
		return FromBig(x.width, wideBinary(op, x, y))
	}
	var result uint64
	switch op {
	case ir.And:
		result = x.low & y.low
	case ir.Or:
		result = x.low | y.low
	case ir.Xor:
		result = x.low ^ y.low
	case ir.Add:
		result = x.low + y.low
	case ir.Sub:
		result = x.low - y.low
	case ir.Mul:
		result = x.low * y.low
	case ir.Shl:
		result = x.low << y.low
	case ir.LShr:
		result = x.low >> y.low
	case ir.AShr:
		result = uint64(x.signed() >> y.low)
	default:
		result = wordDivision(op, x, y)
	}
	return word(x.width, result)
}

//revive:enable:exported

func wordDivision(op ir.Op, x, y Bits) uint64 {
	switch {
	case y.low == 0:
		return 0
	case op == ir.UDiv:
		return x.low / y.low
	case op == ir.URem:
		return x.low % y.low
	case op == ir.SDiv:
		return uint64(x.signed() / y.signed())
	default:
		return uint64(x.signed() % y.signed())
	}
}

func wideBinary(op ir.Op, x, y Bits) *big.Int {
	signed := op == ir.SDiv || op == ir.SRem
	result, a, b := new(big.Int), x.Big(signed || op == ir.AShr), y.Big(signed)
	shift := uint(x.width)
	if b.IsUint64() {
		shift = uint(min(b.Uint64(), uint64(x.width)))
	}
	switch {
	case op == ir.And:
		return result.And(a, b)
	case op == ir.Or:
		return result.Or(a, b)
	case op == ir.Xor:
		return result.Xor(a, b)
	case op == ir.Add:
		return result.Add(a, b)
	case op == ir.Sub:
		return result.Sub(a, b)
	case op == ir.Mul:
		return result.Mul(a, b)
	case op == ir.Shl:
		return result.Lsh(a, shift)
	case op == ir.LShr || op == ir.AShr:
		return result.Rsh(a, shift)
	case b.Sign() == 0:
		return result
	case op == ir.UDiv || op == ir.SDiv:
		return result.Quo(a, b)
	default:
		return result.Rem(a, b)
	}
}
