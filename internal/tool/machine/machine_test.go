package machine

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

func function(body string) Code {
	return Parse([]byte("\t.globl\tf # -- Begin function f\nf:\n" + body + "\n\t# -- End function\n"))["f"]
}

func TestOnlyPaddingIsLeftOut(t *testing.T) {
	for line, want := range map[string][]string{
		"movl\t%edi, %eax":              {"movl %edi, %eax"},
		"vmovaps\t%xmm1, %xmm0  # kill": {"vmovaps %xmm1, %xmm0"},
		"mov\tw0, #1 // =0x1":           {"mov w0, #1"},
		"v_mov_b32_e32 v0, s4 ; copy":   {"v_mov_b32_e32 v0, s4"},
		"mv\ta0, a1\r":                  {"mv a0, a1"},
		"s_waitcnt_vscnt null, 0x0":     nil,
		"nop":                           nil,
		".p2align\t4":                   nil,
		"# a comment":                   nil,
	} {
		assert.Equal(t, want, function("\t"+line).Instructions, line)
	}
}

const counter = `
@text = global [23 x i8] c"# -- Begin function a,b"
define private void @"a,b"(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr %p
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @"\01plain"() {
  ret void
}`

func TestEveryObjectFormatIsRead(t *testing.T) {
	llc := tooltest.Need(t, "llc")
	for _, triple := range []string{"x86_64-linux-gnu", "x86_64-apple-macos", "x86_64-windows", "arm64-apple-macos"} {
		t.Run(triple, func(t *testing.T) {
			module, err := Measure(t.Context(), Compiler{llc, []string{"-mtriple=" + triple}}, []byte(counter), true)
			require.NoError(t, err)
			code := module["a,b"]
			assert.Len(t, code.Instructions, 6)
			assert.Equal(t, 4, code.InLoops)
			assert.Equal(t, [][]string{code.Instructions[1:5]}, code.SimpleLoops)
			plain, _ := module.Function("\x01plain")
			assert.Len(t, plain.Instructions, 1)
		})
	}
}

func TestBytesIncludeTheConstants(t *testing.T) {
	compiler := Compiler{tooltest.Need(t, "llc"), []string{"-mtriple=x86_64-linux-gnu"}}
	const negate = "define float @f(float %x) {\n  %r = fneg float %x\n  ret float %r\n}"
	module, err := Measure(t.Context(), compiler, []byte(negate), true)
	require.NoError(t, err)
	const xorps, ret, mask = 7, 1, 16
	assert.Equal(t, xorps+ret+mask, module["f"].Bytes)
}

func TestSlower(t *testing.T) {
	loop := func(body string) string {
		return ".LBB0_1: # =>This Inner Loop Header: Depth=1\n\t" + body + "\n\tjne .LBB0_1\n# %bb.2:\n\tretq"
	}
	adds, multiply := loop("addq %rax, %rax\n\taddq %rcx, %rcx"), loop("imulq %rax, %rax")
	for _, tc := range []struct {
		name, before, after string
		untimed, timed      bool
	}{
		{"a new callee", "\tcallq f", "\tcallq g", true, true},
		{"a call through another register", "\tcallq *%rax", "\tcallq *%rcx", false, false},
		{"a new division", "\timulq %rcx", "\tdivq %rcx", true, true},
		{"a shorter loop with a longer chain", adds, multiply, false, true},
		{"a longer loop with a shorter chain", multiply, adds, true, false},
		{"a longer loop that cannot be timed", multiply, loop("bogus\n\tbogus"), true, true},
		{"more work after the loop", adds, adds + "\n\tincq %rax", false, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			before, after := function(tc.before), function(tc.after)
			var none *Timer
			assert.Equal(t, tc.untimed, none.Slower(t.Context(), before, after))
			tooltest.Need(t, "llvm-mca")
			assert.Equal(t, tc.timed, NewTimer("x86_64-linux-gnu", "x86-64").Slower(t.Context(), before, after))
		})
	}
}

func TestEachMachineCompiles(t *testing.T) {
	tooltest.Need(t, "llc")
	module := []byte("define i64 @andn(i64 %a, i64 %b) {\n  %n = xor i64 %b, -1\n  %r = and i64 %a, %n\n  ret i64 %r\n}\n")
	for name, want := range map[string]int{"x86-64": 4, "x86-64-v3": 2, "aarch64": 2, "amdgpu": 3, "riscv64": 2, "ppc64le": 2} {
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
