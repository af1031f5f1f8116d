package verify

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A wide undef or frozen poison has too many values to search, so a search never shows that none of
// them gives the source what the target has. A bit that masks and shifts have fixed does show it.

// fixedBits are the bits of an integer that are the same in every run in which it is not poison.
type fixedBits struct{ zeros, ones sem.Bits }

// fixedDepth bounds how many instructions deep fixed bits are sought.
const fixedDepth = 5

// differsInFixedBit reports whether a lane of a site's operands differs in a bit that the source cannot change.
func (t *tester) differsInFixedBit(site *instr, i int, before, after *lane) bool {
	o, start := site.operandAt(i)
	if site.isBranch() || o.sort != numeric || !o.Type.IsInt() || o.Type.Bits != before.Bits.Width() {
		return false
	}
	var a sem.Concrete
	fixed := t.source.fixedBits(o, i-start, fixedDepth)
	changed := a.Binary(ir.Xor, before.Bits, after.Bits)
	return !a.Binary(ir.And, changed, a.Binary(ir.Or, fixed.zeros, fixed.ones)).Equal(sem.Uint(o.Type.Bits, 0))
}

// fixedBits works out those of one lane of an integer operand.
func (p *program) fixedBits(o *operand, lane, depth int) fixedBits {
	var a sem.Concrete
	width := o.Type.Bits
	none, all := sem.Uint(width, 0), sem.Int(width, -1)
	if o.isLiteral() {
		bits := o.constant.lanes[lane].Bits
		return fixedBits{a.Binary(ir.Xor, bits, all), bits}
	}
	if o.Value == ir.NoValue || depth == 0 {
		return fixedBits{none, none}
	}
	in := &p.code[o.Value]
	of := func(i int) fixedBits { return p.fixedBits(&in.operands[i], lane, depth-1) }
	switch in.Op {
	case ir.And:
		x, y := of(0), of(1)
		return fixedBits{a.Binary(ir.Or, x.zeros, y.zeros), a.Binary(ir.And, x.ones, y.ones)}
	case ir.Or:
		x, y := of(0), of(1)
		return fixedBits{a.Binary(ir.And, x.zeros, y.zeros), a.Binary(ir.Or, x.ones, y.ones)}
	case ir.ZExt, ir.SExt:
		x, signed := of(0), in.Op == ir.SExt
		return x.mapped(func(bits sem.Bits) sem.Bits { return a.Extend(bits, width, signed) })
	case ir.Trunc:
		return of(0).mapped(func(bits sem.Bits) sem.Bits { return a.Extract(bits, 0, width) })
	case ir.Shl, ir.LShr, ir.AShr:
		if in.shiftsWithinWidth() {
			amount := in.operands[1].constant.lanes[lane].Bits
			return of(0).mapped(func(bits sem.Bits) sem.Bits { return a.Binary(in.Op, bits, amount) })
		}
	}
	return fixedBits{none, none}
}

// mapped gives the fixed bits after an operation that only moves bits, copies them and brings in zeros.
func (f fixedBits) mapped(move func(sem.Bits) sem.Bits) fixedBits {
	complement := func(bits sem.Bits) sem.Bits {
		return new(sem.Concrete).Binary(ir.Xor, bits, sem.Int(bits.Width(), -1))
	}
	return fixedBits{complement(move(complement(f.zeros))), move(f.ones)}
}
