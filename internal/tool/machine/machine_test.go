package machine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

func TestOnlyWorkCounts(t *testing.T) {
	for line, counts := range map[string]bool{
		"movl\t%edi, %eax":                    false,
		"vmovaps\t%xmm1, %xmm0  # kill":       false,
		"movl\t$1, %eax":                      true,
		"movq\t(%rdi), %rax":                  true,
		"movd\t%edi, %xmm0":                   true,
		"mov\tw0, w1":                         false,
		"fmov\td0, d1 // copy":                false,
		"mov\tv0.16b, v1.16b":                 false,
		"fmov\ts0, w1":                        true,
		"mov\tw0, wzr":                        true,
		"mov\tw0, #1":                         true,
		"mov\ts0, v0.s[1]":                    true,
		"v_mov_b32_e32 v0, s4":                false,
		"s_mov_b64 s[4:5], s[6:7] ; encoding": false,
		"v_mov_b32_e32 v0, 0":                 true,
		"s_mov_b32 s4, exec_lo":               true,
		"s_waitcnt_vscnt null, 0x0":           false,
		"mv\ta0, a1":                          false,
		"fmv.w.x\tfa0, a0":                    true,
		"mr\t3, 4":                            false,
		"mr.\t3, 4":                           true,
		"nop":                                 false,
		".p2align\t4":                         false,
		"# a comment":                         false,
	} {
		assembly := "\t.type\tf,@function\nf: # @f\n\t" + line + "\n.Lfunc_end0:\n"
		assert.Equal(t, counts, len(Instructions([]byte(assembly))["f"]) == 1, line)
	}
}

func TestInstructionsBelongToTheirFunction(t *testing.T) {
	assert.Equal(t, map[string][]string{"a, b": {"add x0, x0, #1", "ret"}, "empty": nil}, Instructions([]byte(`
	.type	"a, b",%function
"a, b":
.Lfunc_begin0:
	add	x0, x0, #1 // =0x1
.LBB0_1:
	ret
.Lfunc_end0:
	.type	table,@object
table:
	udf	#0
	.type	empty,@function
empty:
.Lfunc_end1:`)))
}

func TestEachMachineCompiles(t *testing.T) {
	tooltest.Need(t, "llc")
	module := []byte("define i64 @andn(i64 %a, i64 %b) {\n  %n = xor i64 %b, -1\n  %r = and i64 %a, %n\n  ret i64 %r\n}\n")
	for name, want := range map[string]int{"x86-64": 3, "x86-64-v3": 2, "aarch64": 2, "amdgpu": 3, "riscv64": 2, "ppc64le": 2} {
		t.Run(name, func(t *testing.T) {
			compiler, err := Named(name)
			require.NoError(t, err)
			counts, err := compiler.Count(t.Context(), module)
			require.NoError(t, err)
			assert.Equal(t, map[string]int{"andn": want}, counts)
		})
	}
}

func TestAMachineNeedsFlags(t *testing.T) {
	_, err := Named(targets.Generic)
	require.ErrorContains(t, err, "has no llc line")
}
