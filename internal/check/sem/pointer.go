package sem

import "github.com/eqsat-go/eqsat/ir"

// PointerType returns the type of a pointer whose address has n bits. The address is the low third
// of its bits. The rest is its provenance, which only an operator's first operand can supply: n bits
// for where its object starts, n-1 for the object's size, and one that tells such objects apart.
//
// A caller that does not track provenance may use an integer type in its place. Then inbounds
// means no more than nusw.
func PointerType(n uint32) ir.Type { return ir.Type{Kind: ir.Pointer, Bits: 3 * n} }

// AddressBits undoes [PointerType].
func AddressBits(pointer ir.Type) uint32 { return pointer.Bits / 3 }

// offset is getelementptr: the pointer's address moves by index × size, and its provenance stays.
func (m *Machine[B, C]) offset(o *Operation, pointer, index, size B) Lane[B, C] {
	n, flags := m.Width(index), o.Flags
	if flags.Has(ir.InBounds) {
		flags |= ir.NUSW
	}
	scaled := m.intBinary(ir.Mul, flags&(ir.NUSW|ir.NUW), index, size)
	from := m.Extract(pointer, 0, n)
	to := m.Binary(ir.Add, from, scaled.Bits)
	result := Lane[B, C]{to, scaled.Poison}
	if rest := m.Width(pointer) - n; rest > 0 {
		result.Bits = m.Concat(m.Extract(pointer, n, rest), to)
	}
	carries := m.Less(to, from, false)
	result = m.poisonIf(result, m.wraps(flags, func(signed bool) C {
		// An unsigned address plus a negative offset carries unless it wraps.
		return m.Xor(carries, m.And(m.Truth(signed), m.Negative(scaled.Bits)))
	}))
	if !flags.Has(ir.InBounds) || o.Result.Kind != ir.Pointer {
		return result
	}
	inside := m.And(m.inBounds(pointer, from), m.inBounds(pointer, to))
	return m.poisonIf(result, m.And(m.differ(index, m.like(index, 0)), m.Not(inside)))
}

// inBounds is the condition that an address is in a pointer's object, or just past its end.
func (m *Machine[B, C]) inBounds(pointer, address B) C {
	n := m.Width(address)
	start := m.Extract(pointer, n, n)
	size := m.Binary(ir.And, m.Extract(pointer, 2*n, n), m.Binary(ir.Sub, m.Literal(SignBit(n)), m.like(start, 1)))
	return m.Not(m.Or(m.Less(address, start, false), m.Less(size, m.Binary(ir.Sub, address, start), false)))
}
