package sem

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

// exact computes over whole numbers.
var exact = map[ir.Op]func(z, x, y *big.Int) *big.Int{
	ir.Add: (*big.Int).Add, ir.Sub: (*big.Int).Sub, ir.Mul: (*big.Int).Mul,
}

func TestOpenChoices(t *testing.T) {
	const (
		zero, minusZero, one, three, inf = 0x0000, 0x8000, 0x3c00, 0x4200, 0x7c00
		preferred, quiet, signaling      = 0x7e00, 0x7e01, 0x7c01
	)
	for _, tc := range []struct {
		name           string
		env            Environment
		op             ir.Op
		flags          ir.Flags
		operands, want []uint64
	}{
		{"a new NaN has either sign", Environment{}, ir.FMul, 0, []uint64{inf, zero}, []uint64{preferred, 0xfe00}},
		{"a payload may pass, quieted or not", Environment{}, ir.FAdd, 0, []uint64{signaling, one},
			[]uint64{signaling, preferred, quiet, 0xfc01, 0xfe00, 0xfe01}},
		{"canonicalize quiets", Environment{}, ir.Canonicalize, 0, []uint64{signaling},
			[]uint64{preferred, quiet, 0xfe00, 0xfe01}},
		{"fneg leaves nothing open", Environment{}, ir.FNeg, 0, []uint64{signaling}, []uint64{0xfc01}},
		{"nsz frees a zero result", Environment{}, ir.FSub, ir.NSZ, []uint64{one, one}, []uint64{zero, minusZero}},
		{"but not after LLVM 22", Environment{LateNSZ: true}, ir.FSub, ir.NSZ, []uint64{one, one}, []uint64{zero}},
		{"nsz frees a zero operand", Environment{LateNSZ: true}, ir.FDiv, ir.NSZ, []uint64{one, zero},
			[]uint64{inf, 0xfc00}},
		{"minnum of unlike zeros", Environment{}, ir.MinNum, 0, []uint64{zero, minusZero}, []uint64{zero, minusZero}},
		{"or as LLVM 22 folds it", Environment{OrderedZeros: true}, ir.MinNum, 0, []uint64{zero, minusZero},
			[]uint64{minusZero}},
		{"late nsz frees their order", Environment{LateNSZ: true}, ir.Minimum, ir.NSZ, []uint64{zero, minusZero},
			[]uint64{zero, minusZero}},
		{"but not the sign of like zeros", Environment{LateNSZ: true}, ir.Minimum, ir.NSZ, []uint64{zero, zero},
			[]uint64{zero}},
		{"minimum orders zeros", Environment{}, ir.Minimum, 0, []uint64{zero, minusZero}, []uint64{minusZero}},
		{"minnum passes over a quiet NaN", Environment{}, ir.MinNum, 0, []uint64{quiet, one}, []uint64{one}},
		{"fmuladd may fuse", Environment{}, ir.FMulAdd, 0, []uint64{0x3c01, three, 0xc200}, []uint64{0x1a00, 0x1c00}},
		{"a denormal may be flushed", Environment{FlushDenormals: true}, ir.FMul, 0, []uint64{0x8400, 0x3800},
			[]uint64{zero, minusZero, 0x8200}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var choices Choices
			var in [3]Number
			var got []uint64
			for i, bits := range tc.operands {
				in[i].Bits = Uint(16, bits)
			}
			m, half := NewEvaluator(tc.env, choices.Decide), ir.FloatType(ir.Half)
			for more := true; more; more = choices.Next() {
				result := m.Scalar(&Operation{tc.op, 0, tc.flags, half, half}, in[0], in[1], in[2])
				got = append(got, result.Bits.Uint64())
			}
			slices.Sort(got)
			assert.Equal(t, tc.want, slices.Compact(got))
		})
	}
}

// LLVM's folder and its code both ignore most flags, so whole numbers are the reference for them.
func TestWrapFlagsMeanThatTheTrueResultDoesNotFit(t *testing.T) {
	for _, s := range samples(300, 0, ir.Bool, ir.IntType(5), ir.IntType(33), ir.IntType(64), ir.IntType(65)) {
		for _, flag := range []ir.Flags{ir.NSW, ir.NUW} {
			x, signed := s.operands[0][0].Bits, flag == ir.NSW
			want := x.Big(signed)
			switch y := s.operands[len(s.operands)-1][0].Bits; {
			case exact[s.Op] != nil:
				want = exact[s.Op](new(big.Int), want, y.Big(signed))
			case s.Op == ir.Neg:
				want = new(big.Int).Neg(want)
			case s.Op == ir.Shl && y.Big(false).Cmp(big.NewInt(int64(y.Width()))) < 0:
				want = new(big.Int).Lsh(want, uint(y.Uint64()))
			case s.Op != ir.Trunc:
				continue
			}
			s.Flags = flag
			got := s.outcomes()[0][0]
			require.Equal(t, got.Bits.Big(signed).Cmp(want) != 0, got.Poison, "%v", s)
		}
	}
}

func TestPoisonAndUndefinedBehaviour(t *testing.T) {
	i8, half := ir.IntType(8), ir.FloatType(ir.Half)
	const poison, trap = -1000, -2000
	for _, tc := range []struct {
		name     string
		o        Operation
		operands []int64
		want     int64
	}{
		{"a long shift", Operation{ir.LShr, 0, 0, i8, i8}, []int64{1, 8}, poison},
		{"exact shifts out a one", Operation{ir.AShr, 0, ir.Exact, i8, i8}, []int64{-3, 1}, poison},
		{"exact leaves a remainder", Operation{ir.SDiv, 0, ir.Exact, i8, i8}, []int64{-7, 2}, poison},
		{"exact holds", Operation{ir.SDiv, 0, ir.Exact, i8, i8}, []int64{-6, 3}, -2},
		{"disjoint", Operation{ir.Or, 0, ir.Disjoint, i8, i8}, []int64{3, 6}, poison},
		{"samesign", Operation{ir.ICmp, ir.Equal, ir.SameSign, ir.Bool, i8}, []int64{-1, 0}, poison},
		{"nneg", Operation{ir.UIToFP, 0, ir.NNeg, half, i8}, []int64{-1}, poison},
		{"abs of the least number", Operation{ir.Abs, 0, ir.MinPoison, i8, i8}, []int64{-128}, poison},
		{"cttz of zero", Operation{ir.CtTZ, 0, ir.ZeroPoison, i8, i8}, []int64{0}, poison},
		{"nnan on the result", Operation{ir.FMul, 0, ir.NNaN, half, half}, []int64{0x7c00, 0}, poison},
		{"ninf on an operand", Operation{ir.FDiv, 0, ir.NInf, half, half}, []int64{0x3c00, 0x7c00}, poison},
		{"select ignores the other arm", Operation{ir.Select, 0, ir.NNaN, half, half}, []int64{0, poison, 5}, 5},
		{"a poison divisor", Operation{ir.URem, 0, 0, i8, i8}, []int64{1, poison}, trap},
		{"poison over minus one", Operation{ir.SDiv, 0, 0, i8, i8}, []int64{poison, -1}, trap},
		{"poison over two", Operation{ir.SDiv, 0, 0, i8, i8}, []int64{poison, 2}, poison},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var in [3]Number
			for i, value := range tc.operands {
				in[i] = Number{Int(tc.o.Operand.Bits, value), value == poison}
			}
			m := NewEvaluator(Environment{}, nil)
			result := m.Scalar(&tc.o, in[0], in[1], in[2])
			got := result.Bits.signed()
			if m.UB {
				got = trap
			} else if result.Poison {
				got = poison
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestNarrowLanesDoNotAllocate(t *testing.T) {
	m := NewEvaluator(Environment{}, nil)
	types := []ir.Type{ir.Bool, ir.IntType(64), ir.FloatType(ir.Half), ir.FloatType(ir.Double)}
	for _, s := range samples(4, ^ir.Flags(0), types...) {
		result := make([]Number, 1)
		if s.Op != ir.Ldexp {
			assert.Zero(t, testing.AllocsPerRun(1, func() { m.Apply(&s.Operation, result, s.operands...) }), "%v", s)
		}
	}
}

func BenchmarkScalar(b *testing.B) {
	tiny := ir.FloatType(ir.Float8)
	for op, t := range map[ir.Op]ir.Type{ir.Add: ir.IntType(8), ir.FNeg: tiny, ir.FMul: tiny} {
		b.Run(op.String(), func(b *testing.B) {
			m, o := NewEvaluator(Environment{}, nil), Operation{Op: op, Result: t, Operand: t}
			for i := uint64(0); b.Loop(); i++ {
				x, y := Number{Bits: Uint(8, i)}, Number{Bits: Uint(8, i>>8)}
				m.Scalar(&o, x, y, y)
			}
		})
	}
}
