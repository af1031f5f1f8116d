package sem

import "github.com/eqsat-go/eqsat/ir"

func (m *Machine[B, C]) intUnary(o *Operation, x B) Lane[B, C] {
	switch o.Op {
	case ir.Not:
		return m.Defined(m.Binary(ir.Xor, x, m.like(x, -1)))
	case ir.Neg:
		return m.intBinary(ir.Sub, o.Flags, m.like(x, 0), x)
	case ir.Abs:
		result := m.If(m.Negative(x), m.Binary(ir.Sub, m.like(x, 0), x), x)
		return Lane[B, C]{result, m.And(m.Truth(o.Flags.Has(ir.MinPoison)), m.Negative(result))}
	case ir.BSwap:
		return m.Defined(m.reverse(x, 8))
	case ir.BitReverse:
		return m.Defined(m.reverse(x, 1))
	case ir.CtPop:
		return m.Defined(m.countOnes(x))
	case ir.CtTZ:
		trailing := m.Binary(ir.And, m.Binary(ir.Xor, x, m.like(x, -1)), m.Binary(ir.Add, x, m.like(x, -1)))
		return Lane[B, C]{m.countOnes(trailing), m.And(m.Truth(o.Flags.Has(ir.ZeroPoison)), m.Equal(x, m.like(x, 0)))}
	case ir.CtLZ:
		return Lane[B, C]{m.leadingZeros(x), m.And(m.Truth(o.Flags.Has(ir.ZeroPoison)), m.Equal(x, m.like(x, 0)))}
	case ir.Inverse:
		return Lane[B, C]{m.inverse(x), m.Not(m.Negative(m.Extract(x, 0, 1)))}
	case ir.Trunc:
		result := m.Extract(x, 0, o.Result.Bits)
		return Lane[B, C]{result, m.wraps(o.Flags, func(signed bool) C {
			return m.differ(m.Extend(result, m.Width(x), signed), x)
		})}
	default:
		return Lane[B, C]{m.Extend(x, o.Result.Bits, o.Op == ir.SExt), m.breaksNNeg(o.Flags, x)}
	}
}

func (m *Machine[B, C]) breaksNNeg(flags ir.Flags, x B) C {
	return m.And(m.Truth(flags.Has(ir.NNeg)), m.Negative(x))
}

// wraps is the condition that nsw or nuw is broken.
func (m *Machine[B, C]) wraps(flags ir.Flags, overflows func(signed bool) C) C {
	broken := m.no
	if flags.Has(ir.NSW) {
		broken = overflows(true)
	}
	if flags.Has(ir.NUW) {
		broken = m.Or(broken, overflows(false))
	}
	return broken
}

// reverse puts x's pieces of a size in the opposite order.
func (m *Machine[B, C]) reverse(x B, size uint32) B {
	result := m.Extract(x, 0, size)
	for low := size; low < m.Width(x); low += size {
		result = m.Concat(result, m.Extract(x, low, size))
	}
	return result
}

func (m *Machine[B, C]) countOnes(x B) B {
	count := m.like(x, 0)
	for i := range m.Width(x) {
		count = m.Binary(ir.Add, count, m.Extend(m.Extract(x, i, 1), m.Width(x), false))
	}
	return count
}

func (m *Machine[B, C]) leadingZeros(x B) B {
	width := m.Width(x)
	count := m.like(x, int64(width))
	for i := range width {
		count = m.If(m.Negative(m.Extract(x, i, 1)), m.like(x, int64(width-1-i)), count)
	}
	return count
}

// inverse is Newton's iteration: an odd x is its own inverse to three bits, and each step doubles them.
func (m *Machine[B, C]) inverse(x B) B {
	result := x
	for right := uint32(3); right < m.Width(x); right *= 2 {
		result = m.Binary(ir.Mul, result, m.Binary(ir.Sub, m.like(x, 2), m.Binary(ir.Mul, x, result)))
	}
	return result
}

func (m *Machine[B, C]) intBinary(op ir.Op, flags ir.Flags, x, y B) Lane[B, C] {
	switch op {
	case ir.SMin, ir.UMin:
		return m.Defined(m.If(m.Less(x, y, op == ir.SMin), x, y))
	case ir.SMax, ir.UMax:
		return m.Defined(m.If(m.Less(x, y, op == ir.SMax), y, x))
	case ir.UAddSat, ir.SAddSat:
		return m.Defined(m.saturate(ir.Add, x, y, op == ir.SAddSat))
	case ir.USubSat, ir.SSubSat:
		return m.Defined(m.saturate(ir.Sub, x, y, op == ir.SSubSat))
	}
	result := m.Defined(m.Binary(op, x, y))
	if flags != 0 {
		result.Poison = m.breaksFlags(op, flags, x, y, result.Bits)
	}
	if op == ir.Shl || op == ir.LShr || op == ir.AShr {
		return m.poisonIf(result, m.Not(m.Less(y, m.like(y, int64(m.Width(y))), false)))
	}
	return result
}

func (m *Machine[B, C]) breaksFlags(op ir.Op, flags ir.Flags, x, y, result B) C {
	switch {
	case flags.Has(ir.Disjoint):
		return m.differ(m.Binary(ir.And, x, y), m.like(x, 0))
	case flags.Has(ir.Exact) && op == ir.UDiv:
		return m.differ(m.Binary(ir.URem, x, y), m.like(x, 0))
	case flags.Has(ir.Exact) && op == ir.SDiv:
		return m.differ(m.Binary(ir.SRem, x, y), m.like(x, 0))
	case flags.Has(ir.Exact):
		return m.differ(m.Binary(ir.Shl, result, y), x)
	default:
		return m.wraps(flags, func(signed bool) C { return m.overflows(op, x, y, result, signed) })
	}
}

// overflows is the condition that the result of add, sub, mul or shl is not the true one.
func (m *Machine[B, C]) overflows(op ir.Op, x, y, result B, signed bool) C {
	switch {
	case op == ir.Mul:
		return m.MulOverflows(x, y, signed)
	case op == ir.Shl && signed:
		return m.differ(m.Binary(ir.AShr, result, y), x)
	case op == ir.Shl:
		return m.differ(m.Binary(ir.LShr, result, y), x)
	case signed:
		sameDirection := m.Xor(m.Xor(m.Negative(x), m.Negative(y)), m.Truth(op == ir.Add))
		return m.And(sameDirection, m.Xor(m.Negative(x), m.Negative(result)))
	case op == ir.Add:
		return m.Less(result, x, false)
	default:
		return m.Less(x, y, false)
	}
}

// checkedSteps has the operator that each overflow intrinsic computes.
var checkedSteps = [ir.NumOps]ir.Op{
	ir.UAddOverflow: ir.Add, ir.USubOverflow: ir.Sub, ir.UMulOverflow: ir.Mul,
	ir.SAddOverflow: ir.Add, ir.SSubOverflow: ir.Sub, ir.SMulOverflow: ir.Mul,
}

func (m *Machine[B, C]) checked(op ir.Op, x, y B) B {
	step, signed := checkedSteps[op], op == ir.SAddOverflow || op == ir.SSubOverflow || op == ir.SMulOverflow
	result := m.Binary(step, x, y)
	return m.Concat(m.boolean(m.overflows(step, x, y, result, signed)), result)
}

func (m *Machine[B, C]) saturate(op ir.Op, x, y B, signed bool) B {
	result, limit := m.Binary(op, x, y), m.like(x, 0)
	if signed {
		least := m.Literal(SignBit(m.Width(x)))
		limit = m.If(m.Negative(x), least, m.Binary(ir.Sub, least, m.like(x, 1)))
	} else if op == ir.Add {
		limit = m.like(x, -1)
	}
	return m.If(m.overflows(op, x, y, result, signed), limit, result)
}

// divisionTraps takes a poison operand to be whichever value traps.
func (m *Machine[B, C]) divisionTraps(op ir.Op, x, y Lane[B, C]) C {
	traps := m.Or(y.Poison, m.Equal(y.Bits, m.like(y.Bits, 0)))
	if op == ir.UDiv || op == ir.URem {
		return traps
	}
	mayBeLeast := m.Or(x.Poison, m.Equal(x.Bits, m.Literal(SignBit(m.Width(x.Bits)))))
	return m.Or(traps, m.And(mayBeLeast, m.Equal(y.Bits, m.like(y.Bits, -1))))
}

func (m *Machine[B, C]) funnelShift(op ir.Op, high, low, amount B) B {
	width := m.like(high, int64(m.Width(high)))
	left := m.Binary(ir.URem, amount, width)
	right := m.Binary(ir.Sub, width, left)
	if op == ir.FShr {
		left, right = right, left
	}
	return m.Binary(ir.Or, m.Binary(ir.Shl, high, left), m.Binary(ir.LShr, low, right))
}

func (m *Machine[B, C]) intCompare(o *Operation, x, y B) Lane[B, C] {
	if o.Operand.Kind == ir.Pointer {
		x, y = m.Extract(x, 0, AddressBits(o.Operand)), m.Extract(y, 0, AddressBits(o.Operand))
	}
	signed := o.Op == ir.SCmp || o.Predicate&ir.Signed != 0
	equal, less := m.Equal(x, y), m.Less(x, y, signed)
	if o.Op != ir.ICmp {
		zero := m.Literal(Int(o.Result.Bits, 0))
		return m.Defined(m.If(equal, zero, m.If(less, m.like(zero, -1), m.like(zero, 1))))
	}
	result := m.Defined(m.boolean(m.holds(o.Predicate, equal, less)))
	if o.Flags.Has(ir.SameSign) {
		result.Poison = m.Xor(m.Negative(x), m.Negative(y))
	}
	return result
}

// holds is the truth of a predicate of two ordered values.
func (m *Machine[B, C]) holds(p ir.Predicate, equal, less C) C {
	switch p &^ ir.Unordered {
	case 0:
		return m.no
	case ir.Equal:
		return equal
	case ir.Less:
		return less
	case ir.Less | ir.Equal:
		return m.Or(less, equal)
	default:
		return m.Not(m.holds(p.Inverse(ir.ICmp), equal, less))
	}
}
