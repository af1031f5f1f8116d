package sem

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/ir"
)

func TestFold(t *testing.T) {
	i8, i128, half := ir.IntType(8), ir.IntType(128), ir.FloatType(ir.Half)
	fp80, ppc := ir.FloatType(ir.X86FP80), ir.FloatType(ir.PPCFP128)
	constant := func(t ir.Type, lanes ...string) ir.Constant {
		parsed := make([]ir.Lane, len(lanes))
		for i, lane := range lanes {
			parsed[i].State = map[string]ir.LaneState{"undef": ir.Undef, "poison": ir.Poison}[lane]
			parsed[i].Bits, _ = new(big.Int).SetString(lane, 16)
		}
		return ir.NewConstant(t, parsed...)
	}
	of := func(operands ...ir.Constant) []ir.Constant { return operands }
	refused := func(t ir.Type) ir.Constant { return ir.Constant{Type: t} }
	for _, tc := range []struct {
		name     string
		op       ir.Op
		flags    ir.Flags
		operands []ir.Constant
		want     ir.Constant
	}{
		{"not keeps undef and poison", ir.Not, 0, of(constant(i8.Vector(3), "5", "undef", "poison")),
			constant(i8.Vector(3), "fa", "undef", "poison")},
		{"neg nsw of undef may be poison", ir.Neg, ir.NSW, of(constant(i8, "undef")), refused(i8)},
		{"add of undef", ir.Add, 0, of(constant(i8, "undef"), constant(i8, "1")), refused(i8)},
		{"a broken flag is poison", ir.Add, ir.NSW, of(constant(i8, "7f"), constant(i8, "1")), constant(i8, "poison")},
		{"a splat meets lanes", ir.Mul, 0, of(constant(i8.Vector(2), "2"), constant(i8.Vector(2), "3", "4")),
			constant(i8.Vector(2), "6", "8")},
		{"division that traps", ir.SDiv, 0, of(constant(i8, "80"), constant(i8, "ff")), refused(i8)},
		{"inverse", ir.Inverse, 0, of(constant(i8, "3")), constant(i8, "ab")},
		{"wide inverse", ir.Inverse, 0, of(constant(i128, "3")), constant(i128, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab")},
		{"inverse of an even number", ir.Inverse, 0, of(constant(i8, "6")), constant(i8, "poison")},
		{"fneg keeps a NaN's payload", ir.FNeg, 0, of(constant(half, "7c01")), constant(half, "fc01")},
		{"a NaN product is open", ir.FMul, 0, of(constant(half, "7c00"), constant(half, "0")), refused(half)},
		{"an nsz zero is open", ir.FNeg, ir.NSZ, of(constant(half, "0")), refused(half)},
		{"a denormal may be flushed", ir.FMul, 0, of(constant(half, "1"), constant(half, "4000")), refused(half)},
		{"a product with a poison lane", ir.FMul, ir.NSZ, of(constant(half.Vector(2), "4000", "poison"),
			constant(half.Vector(2), "4200")), constant(half.Vector(2), "4600", "poison")},
		{"afn may round another way", ir.FMul, ir.AFn, of(constant(half, "4000"), constant(half, "4200")),
			refused(half)},
		{"libm is not exact", ir.Sin, 0, of(constant(half, "3c00")), refused(half)},
		{"x86_fp80 has its sign in bit 79", ir.FNeg, 0, of(constant(fp80, "4000c000000000000000")),
			constant(fp80, "c000c000000000000000")},
		{"ppc_fp128 has two signs", ir.FNeg, 0, of(constant(ppc, "3ff00000000000003c30000000000000")),
			constant(ppc, "bff0000000000000bc30000000000000")},
		{"recast depends on byte order", ir.Recast, 0, of(constant(i8.Vector(2), "1", "2")), refused(ir.IntType(16))},
		{"recast of a splat does not", ir.Recast, 0, of(constant(i8.Vector(2), "1")), constant(ir.IntType(16), "101")},
		{"reduction of a splat", ir.ReduceAdd, 0, of(constant(i8.Vector(3), "2")), constant(i8, "6")},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, ok := Fold(tc.op, 0, tc.flags, tc.want.Type, tc.operands...)
			if assert.Equal(t, tc.want.Lanes != nil, ok) && ok {
				assert.True(t, tc.want.Equal(got), "got %v", got)
			}
		})
	}
}
