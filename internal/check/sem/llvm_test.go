package sem

import (
	"fmt"
	"maps"
	"math/big"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// llvmSamples returns the samples that LLVM can spell, and whose value it defines.
func llvmSamples(perOperator int, flags ir.Flags, floats ...ir.Kind) []sample {
	types := []ir.Type{
		ir.Bool, ir.Bool.Vector(4), ir.IntType(8).Vector(4), ir.IntType(32).Vector(4), ir.FloatType(ir.Float).Vector(4),
	}
	for _, bits := range []uint32{7, 8, 16, 32, 64, 80, 128} {
		types = append(types, ir.IntType(bits))
	}
	for _, kind := range floats {
		types = append(types, ir.FloatType(kind))
	}
	return slices.DeleteFunc(samples(perOperator, flags, types...), func(s sample) bool {
		exact := s.Exact() || s.Op == ir.Ldexp && s.types[1].Bits == 32
		return s.Op == ir.Inverse || !exact || s.makesAnyFP80() || s.outcomes() == nil
	})
}

func (s sample) constant(i int) string {
	var lanes []ir.Lane
	for _, number := range s.operands[i] {
		lanes = append(lanes, ir.Lane{Bits: number.Bits.Big(false)})
	}
	return ir.NewConstant(s.types[i], lanes...).String()
}

// allows reports whether some answers to the open choices give a lane that got may stand in for.
func (s sample) allows(lane int, got Number) bool {
	m := NewEvaluator(Environment{}, nil)
	return slices.ContainsFunc(s.outcomes(), func(outcome []Number) bool { return m.Refines(outcome[lane], got) })
}

func declarations(all []sample) string {
	lines := map[string]bool{}
	for _, s := range all {
		lines[ir.Declaration(s.Op, s.Result, s.types)] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(lines)), "\n") + "\n"
}

func TestAgreesWithLLVMsFolder(t *testing.T) {
	all := llvmSamples(60, ^ir.Flags(0), ir.Half, ir.BFloat, ir.Float, ir.Double, ir.X86FP80, ir.FP128)
	var text strings.Builder
	for i, s := range all {
		var operands []string
		for j := range s.operands {
			operands = append(operands, s.constant(j))
		}
		fmt.Fprintf(&text, "define %v @f%d() {\n%%r = %s\nret %[1]v %%r\n}\n", s.Result, i,
			ir.Format(s.Op, s.Predicate, s.Flags, s.Result, s.types, operands))
	}
	out, err := tooltest.Need(t, "opt").Run(t.Context(), []byte(text.String()+declarations(all)), "-S",
		"-passes=instsimplify")
	require.NoError(t, err)
	m, err := ir.Parse(diag.File{Name: "folded.ll", Text: out})
	require.NoError(t, err)
	var f ir.Function
	folded := 0
	for i, s := range all {
		require.NoError(t, m.ParseFunction(i, &f))
		if c, ok := f.Constant(f.Operands(ir.ValueID(len(f.Instrs) - 1))[0]); ok && !c.Has(ir.Undef) {
			folded++
			for lane, got := range Numbers(c, LaneCount(c.Type)) {
				assert.True(t, s.allows(lane, got), "%v: LLVM folds it to %v", s, c)
			}
		}
	}
	assert.Greater(t, folded, len(all)*3/4)
}

// printingProgram computes each sample from operands that the compiler cannot see, and prints each lane.
func printingProgram(all []sample) []byte {
	var text, main strings.Builder
	for i, s := range all {
		var operands []string
		fmt.Fprintf(&main, "call void @f%d()\n", i)
		fmt.Fprintf(&text, "define void @f%d() {\n", i)
		for j, t := range s.types {
			operands = append(operands, s.constant(j))
			if s.Op != ir.Shuffle || j < 2 {
				fmt.Fprintf(&text, "%%p%d = alloca %v\nstore %[2]v %s, ptr %%p%[1]d\n", j, t, operands[j])
				fmt.Fprintf(&text, "%%x%d = load volatile %v, ptr %%p%[1]d\n", j, t)
				operands[j] = fmt.Sprintf("%%x%d", j)
			}
		}
		fmt.Fprintf(&text, "%%r = %s\n", ir.Format(s.Op, s.Predicate, s.Flags, s.Result, s.types, operands))
		fmt.Fprintf(&text, "%%bits = bitcast %v %%r to i%d\n%%wide = zext i%[2]d %%bits to i129\n", s.Result,
			s.Result.TotalBits())
		text.WriteString("%word = trunc i129 %wide to i128\ncall void @print(i128 %word)\nret void\n}\n")
	}
	return fmt.Appendf(nil, `%s%s@format = constant [10 x i8] c"%%lx%%016lx\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @print(i128 %%x) {
  %%words = bitcast i128 %%x to <2 x i64>
  %%low = extractelement <2 x i64> %%words, i32 0
  %%high = extractelement <2 x i64> %%words, i32 1
  call i32 (ptr, ...) @printf(ptr @format, i64 %%high, i64 %%low)
  call i32 @putchar(i32 10)
  ret void
}
define i32 @main() {
%sret i32 0
}
`, text.String(), declarations(all), main.String())
}

func TestAgreesWithCompiledCode(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the float types of this test need x86-64 Linux")
	}
	all := llvmSamples(40, 0, ir.Half, ir.Float, ir.Double, ir.X86FP80, ir.FP128)
	all = slices.DeleteFunc(all, func(s sample) bool {
		return s.Op >= ir.Minimum && s.Op <= ir.MaximumNum && s.Result.Bits > 64 // llc 22 cannot select these
	})
	program := filepath.Join(t.TempDir(), "samples")
	_, err := tooltest.Need(t, "clang").Run(t.Context(), printingProgram(all), "-w", "-O0", "-xir", "-", "-lm", "-o",
		program)
	require.NoError(t, err)
	out, err := llvmtool.Tool(program).Run(t.Context(), nil)
	require.NoError(t, err)
	lines := strings.Fields(string(out))
	require.Len(t, lines, len(all))
	for i, s := range all {
		bits, _ := new(big.Int).SetString(lines[i], 16)
		for lane := range LaneCount(s.Result) {
			got := Number{Bits: FromBig(s.Result.Bits, new(big.Int).Rsh(bits, uint(lane)*uint(s.Result.Bits)))}
			assert.True(t, s.allows(lane, got), "%v: lane %d of the compiled code is %v", s, lane, got.Bits)
		}
	}
}
