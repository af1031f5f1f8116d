package code

import (
	"math/big"

	"github.com/eqsat-go/eqsat/ir"
)

// MaxOffset keeps sums of offsets from overflowing on any machine.
const MaxOffset = 1 << 28

// IsOffset reports whether a value adds a constant to an argument or an instruction's pointer.
func (p *Program) IsOffset(v *Value) bool {
	return v.Op == ir.GetElementPtr && p.Values[v.Args[1]].Op == Constant && p.Values[v.Args[0]].Source != ir.NoValue
}

// OffsetOf returns the bytes that an address adds to a scalar pointer, if they are from 0 to MaxOffset.
func (p *Program) OffsetOf(address *Value) (offset int64, isKnown bool) {
	product := big.NewInt(1)
	for _, arg := range address.Args[1:] {
		if p.Values[arg].Op != Constant {
			return 0, false
		}
		factor := p.Pool.Constant(ConstantID(p.Values[arg].Data))
		if factor.Type.Bits < 32 || !factor.IsSplat() {
			return 0, false
		}
		product.Mul(product, factor.Lanes[0].Bits)
	}
	return product.Int64(), !p.Pool.Type(address.Type).IsVector() && product.Cmp(big.NewInt(MaxOffset)) <= 0
}
