package sem

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

// Whole numbers are the reference, as LangRef states each flag with them.
func TestGetElementPtrKeepsProvenanceAndHeedsItsFlags(t *testing.T) {
	const n, span = 3, 1 << 3
	m, typ := NewEvaluator(Environment{}, nil), PointerType(n)
	for pointer := range int64(1) << typ.Bits {
		address, start, extent := pointer%span, pointer/span%span, pointer/span/span%(span/2)
		inside := func(a int64) bool { return a >= start && a <= min(start+extent, span-1) }
		for index := int64(-span / 2); index < span/2; index++ {
			for size := int64(1); size < span/2; size++ {
				offset := index * size
				nusw := offset >= -span/2 && offset < span/2 && address+offset >= 0 && address+offset < span
				for flags, defined := range map[ir.Flags]bool{
					0:           true,
					ir.NUW:      address+index&(span-1)*size < span,
					ir.NUSW:     nusw,
					ir.InBounds: index == 0 || nusw && inside(address) && inside(address+offset),
				} {
					o := Operation{Op: ir.GetElementPtr, Flags: flags, Result: typ, Operand: typ}
					base := m.Defined(Int(typ.Bits, pointer))
					got := m.Scalar(&o, base, m.Defined(Int(n, index)), m.Defined(Int(n, size)))
					want := Number{Int(typ.Bits, pointer-address+(address+offset)&(span-1)), !defined}
					if got != want {
						require.Equal(t, want, got, "%v %b + %d * %d", flags, pointer, index, size)
					}
				}
			}
		}
	}
}

func TestComparisonsAndPtrToIntSeeOnlyAddresses(t *testing.T) {
	m, typ := NewEvaluator(Environment{}, nil), PointerType(8)
	p, q := m.Defined(Uint(typ.Bits, 0x010207)), m.Defined(Uint(typ.Bits, 0x030407))
	equal := Operation{Op: ir.ICmp, Predicate: ir.Equal, Result: ir.Bool, Operand: typ}
	assert.Equal(t, Uint(1, 1), m.Scalar(&equal, p, q, q).Bits)
	toInt := Operation{Op: ir.PtrToInt, Result: ir.IntType(8), Operand: typ}
	assert.Equal(t, Uint(8, 7), m.Scalar(&toInt, p, p, p).Bits)
	assert.False(t, m.Refines(p, q))
}

func TestOverflowMeansThatTheTrueResultDoesNotFit(t *testing.T) {
	var types []ir.Type
	for _, width := range []uint32{1, 5, 64} {
		types = append(types, ir.IntType(width), ir.PairOf(ir.IntType(width)))
	}
	m := NewEvaluator(Environment{}, nil)
	for _, s := range samples(300, 0, types...) {
		if s.Op.Info().Signature != ir.Checked {
			continue
		}
		pair, signed := s.outcomes()[0][0], s.Op.String()[0] == 's'
		x, y := s.operands[0][0].Bits.Big(signed), s.operands[1][0].Bits.Big(signed)
		want := exact[checkedSteps[s.Op]](new(big.Int), x, y)
		result := m.Scalar(&Operation{Op: ir.PairResult, Result: s.Operand}, pair, pair, pair).Bits
		overflow := m.Scalar(&Operation{Op: ir.PairOverflow, Result: ir.Bool}, pair, pair, pair).Bits
		require.Equal(t, FromBig(s.Operand.Bits, want), result, "%v", s)
		require.Equal(t, result.Big(signed).Cmp(want) != 0, overflow.Uint64() == 1, "%v", s)
	}
}

func TestFreezeMayGiveAnythingForPoison(t *testing.T) {
	i3 := ir.IntType(3)
	s := sample{Operation: Operation{Op: ir.Freeze, Result: i3, Operand: i3}}
	s.operands = [][]Number{{{Uint(3, 5), true}}}
	seen := map[Number]bool{}
	for _, outcome := range s.outcomes() {
		assert.False(t, outcome[0].Poison)
		seen[outcome[0]] = true
	}
	assert.Len(t, seen, 8)
	_, folds := Fold(ir.Freeze, 0, 0, i3, ir.NewConstant(i3, ir.Lane{State: ir.Poison}))
	assert.False(t, folds)
}

func TestMasksCompose(t *testing.T) {
	mask := func(lanes ...int64) ir.Constant {
		all := make([]ir.Lane, len(lanes))
		for i, lane := range lanes {
			all[i].Bits = big.NewInt(lane)
		}
		return ir.NewConstant(ir.IntType(32).Vector(uint32(len(lanes))), all...)
	}
	inner, outer := mask(7, 5, 0), mask(2, 4, 0, 0)
	got, ok := Fold(ir.Shuffle, 0, 0, outer.Type, inner, ir.NewConstant(inner.Type, ir.Lane{State: ir.Poison}), outer)
	require.True(t, ok)
	assert.Equal(t, "<i32 0, i32 poison, i32 7, i32 7>", got.String())
}
