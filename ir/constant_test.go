package ir

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readConstant(t *testing.T, typed string) (Constant, bool) {
	t.Helper()
	f := firstFunction(t, "@g = global i8 0 define void @f() { store "+typed+", ptr @g ret void }")
	return f.Constant(f.Operands(0)[0])
}

func TestLiterals(t *testing.T) {
	for _, tc := range []struct{ text, bits, printed string }{
		{"i1 -1", "1", "true"},
		{"i8 200", "c8", "-56"},
		{"i8 300", "2c", "44"},
		{"i16 s0x0F", "ffff", "-1"},
		{"i65 -18446744073709551616", "10000000000000000", "-18446744073709551616"},
		{"half -0.0", "8000", "0xH8000"},
		{"half 0x3E70000000000000", "1", "0xH0001"},
		{"bfloat 1.5", "3fc0", "0xR3FC0"},
		{"float 1.", "3f800000", "1.000000e+00"},
		{"float 0x3FB99999A0000000", "3dcccccd", "0x3FB99999A0000000"},
		{"float 0xFFF0000020000000", "ff800001", "0xFFF0000020000000"},
		{"double 1.0e-01", "3fb999999999999a", "1.000000e-01"},
		{"x86_fp80 0xKC000C000000000000000", "c000c000000000000000", "0xKC000C000000000000000"},
		{"fp128 0xL00000000000000014000800000000000", "40008000000000000000000000000001", "0xL00000000000000014000800000000000"},
		{"ppc_fp128 0xM3FF00000000000003C30000000000000", "3ff00000000000003c30000000000000", "0xM3FF00000000000003C30000000000000"},
		{"half f0x3C00", "3c00", "0xH3C00"},
		{"half -0x1.8p+1", "c200", "0xHC200"},
		{"half +inf", "7c00", "0xH7C00"},
		{"float -qnan", "ffc00000", "0xFFF8000000000000"},
		{"x86_fp80 -1.5e+00", "bfffc000000000000000", "0xKBFFFC000000000000000"},
		{"float 3.000000e-01", "3e99999a", "0x3FD3333340000000"},
		{"float 1.00000005960464477539062500001", "3f800001", "0x3FF0000020000000"},
		{"float 0x1.00000011p0", "3f800000", "1.000000e+00"},
		{"half 9.997550e-02", "2e66", "0xH2E66"},
		{"half 2049.0", "6800", "0xH6800"},
		{"half 2047.5", "6800", "0xH6800"},
		{"half 8.9e-08", "1", "0xH0001"},
		{"bfloat 1.000980e-01", "3dcd", "0xR3DCD"},
		{"x86_fp80 1.000000e-01", "3ffbcccccccccccccccd", "0xK3FFBCCCCCCCCCCCCCCCD"},
		{"fp128 1.000000e-01", "3ffb999999999999999999999999999a", "0xL999999999999999A3FFB999999999999"},
		{"ppc_fp128 f0x3C300000000000003FF0000000000000", "3ff00000000000003c30000000000000", "0xM3FF00000000000003C30000000000000"},
		{"float -snan(0x12)", "ff800012", "0xFFF0000240000000"},
		{"half +nan(0x1)", "7e01", "0xH7E01"},
		{"x86_fp80 +nan(0x1)", "7fffc000000000000001", "0xK7FFFC000000000000001"},
		{"<2 x i8> splat (i8 3)", "3", "<i8 3, i8 3>"},
		{"<65536 x i8> splat (i8 3)", "3", "splat (i8 3)"},
		{"<2 x half> <half 0.0, half 0xH0000>", "0", "zeroinitializer"},
		{"<3 x i1> <i1 true, i1 undef, i1 poison>", "1", "<i1 true, i1 undef, i1 poison>"},
		{
			"<vscale x 2 x i8> splat (i8 3)", "3",
			"shufflevector (<vscale x 2 x i8> insertelement (<vscale x 2 x i8> poison, i8 3, i32 0), <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer)",
		},
	} {
		t.Run(tc.text, func(t *testing.T) {
			c, ok := readConstant(t, tc.text)
			require.True(t, ok)
			assert.Equal(t, tc.bits, c.Lane(0).Bits.Text(16))
			assert.Equal(t, tc.printed, c.String())
			again, ok := readConstant(t, c.Type.String()+" "+c.String())
			assert.True(t, ok && c.Equal(again))
		})
	}
}

func TestWhatIsNoLiteral(t *testing.T) {
	for _, text := range []string{
		"ptr null", "i8 ptrtoint (ptr @g to i8)", "<2 x i8> <i8 1, i8 ptrtoint (ptr @g to i8)>",
		"float 0x3FB999999999999A", "half 65520.0", "float 1.0e50", "ppc_fp128 0.1", "half f0x13C00",
		"float +snan(0x0)", "float +nan(0x400001)",
	} {
		t.Run(text, func(t *testing.T) {
			_, ok := readConstant(t, text)
			assert.False(t, ok)
		})
	}
}

func TestFloatConstantIsExactOrRefused(t *testing.T) {
	for _, tc := range []struct {
		kind Kind
		v    float64
		bits string // "" if refused
	}{
		{Float8, 240, "77"}, {Float8, 256, ""}, {Float8, -0x1p-9, "81"}, {Float8, 0x1p-10, ""},
		{Half, 65504, "7bff"}, {Half, 2049, ""}, {Half, math.NaN(), "7e00"},
		{BFloat, math.Inf(-1), "ff80"}, {Float, 0.1, ""}, {Double, 5e-324, "1"},
		{X86FP80, math.Inf(1), "7fff8000000000000000"}, {X86FP80, 5e-324, "3bcd8000000000000000"},
		{FP128, -2, "c0000000000000000000000000000000"}, {PPCFP128, 1, "3ff00000000000000000000000000000"},
	} {
		t.Run(fmt.Sprint(FloatType(tc.kind), " ", tc.v), func(t *testing.T) {
			c, ok := FloatConstant(FloatType(tc.kind), tc.v)
			require.Equal(t, tc.bits != "", ok)
			if ok {
				assert.Equal(t, tc.bits, c.Lane(0).Bits.Text(16))
				back, ok := c.Float64(0)
				assert.True(t, ok)
				assert.Equal(t, fmt.Sprint(tc.v), fmt.Sprint(back))
			}
		})
	}
}

// LLVM's constant folder says which bits each of our spellings means. It folds no ppc_fp128.
func TestLLVMReadsTheBitsThatWerePrinted(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var module strings.Builder
	var want []string
	for kind := Half; kind <= FP128; kind++ {
		for i := range 200 {
			typ := FloatType(kind)
			c, exact := FloatConstant(typ, math.Ldexp(float64(random.IntN(255)-127), random.IntN(60)-40))
			if kind != X86FP80 && (!exact || i%2 == 0) { // that one has invalid patterns
				bits := new(big.Int).SetUint64(random.Uint64())
				c = Splat(typ, bits.Mul(bits, bits).Rsh(bits, uint(i%2*random.IntN(128))))
			}
			fmt.Fprintf(&module, "@g%d = global i%d bitcast (%v %v to i%[2]d)\n", len(want), typ.Bits, typ, c)
			want = append(want, fmt.Sprintf("@g%d = global i%d %v\n", len(want), typ.Bits, Splat(IntType(typ.Bits), c.Lane(0).Bits)))
			again, ok := readConstant(t, typ.String()+" "+c.String())
			require.True(t, ok && c.Equal(again), "%v", c)
		}
	}
	printed, err := runOpt(t, []byte(module.String()), "-S")
	require.NoError(t, err, "%.600s", printed)
	for _, line := range want {
		assert.True(t, strings.Contains(printed, line), line)
	}
}
