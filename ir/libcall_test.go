package ir

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMayIntroduce(t *testing.T) {
	double, i32, i128 := FloatType(Double), IntType(32), IntType(128)
	for _, tc := range []struct {
		attributes, rest string
		op               Op
		t                Type
		want             bool
	}{
		{"", "declare double @ceil(double)", Ceil, double, true},
		{"", "define void @ceiling() { ret void }", Ceil, double, true},
		{"", "define void @ceil() { ret void }", Ceil, double, false},
		{"", "define void @floor() { ret void }", Floor, double, false},
		{"", "define void @ceil() { ret void }", Floor, double, true},
		{"", `define internal void @"\01_ceilf"() { ret void }`, Ceil, FloatType(Half).Vector(4), false},
		{"", "@fmodl = alias void (), ptr @f", FRem, double, false},
		{"", "@sincos = ifunc void (), ptr @f", Cos, double, false},
		{"", `module asm "fmin:\0A ret"`, MinNum, double, false},
		{"", "define void @_ZGVdN4v_sin() { ret void }", Sin, double.Vector(4), false},
		{"", `define void @"#ceil"() { ret void }`, Ceil, double, false},
		{"", `define void @"ceil@@GLIBC_2.2"() { ret void }`, Ceil, double, false},
		{"", "define void @__ceilieee128() { ret void }", Ceil, double, false},
		{"", "define void @__udivti3() { ret void }", UDiv, i128, false},
		{"", "define void @__aeabi_dsub() { ret void }", FSub, double, false},
		{"", "define void @__udivti3() { ret void }", Xor, i128, true},
		{"", "define void @__allocate() { ret void }", Mul, i32, true},
		{`"no-builtin-ceil"`, "", Ceil, double, false},
		{`"no-builtin-memcpy"`, "", Ceil, double, true},
		{"#0", `attributes #0 = { "no-builtin-fma" }`, FMA, double, false},
		{`"no-builtins"`, "", Ceil, double, false},
		{`"no-builtins"`, "", Floor, double, true},
		{`"no-builtins"`, "", Floor, FloatType(Float), false},
		{`"no-builtins"`, "", SRem, i32, false},
		{`"no-builtins"`, "", Mul, i128, false},
		{`"no-builtins"`, "", Mul, i32, true},
		{`"no-builtins"`, "", FSub, double, true},
	} {
		f := firstFunction(t, "define void @f(double %x) "+tc.attributes+` {
			%y = call double @llvm.floor.f64(double %x)
			ret void
		}
		`+tc.rest)
		assert.Equal(t, tc.want, f.MayIntroduce(tc.op, tc.t, tc.t), "%v %v with %s%s", tc.op, tc.t, tc.attributes, tc.rest)
	}
}

// scalarTypings is like typings, at the types for which some machine needs a library.
func scalarTypings(op Op) (all [][]Type) {
	pool := []Type{Bool, IntType(32), IntType(64), IntType(128), PairOf(IntType(64)), FloatType(Double).Vector(2)}
	for _, kind := range []Kind{Half, Float, Double, FP128} {
		pool = append(pool, FloatType(kind))
	}
	for types := range typingsFrom(op, pool) {
		crashesLLC := op >= Minimum && op <= MaximumNum && types[0].Kind == FP128 || op == Canonicalize
		if !crashesLLC && (op != Ldexp || types[2] == IntType(32)) {
			all = append(all, types)
		}
	}
	return all
}

// A module that defines whatever llc calls for an operator must keep that operator out.
func TestEveryCallThatLLCMakesIsKnown(t *testing.T) {
	if _, err := exec.LookPath("llc-22"); err != nil {
		t.Skip("llc-22 is not installed")
	}
	var module strings.Builder
	var ops []Op
	for op := range NumOps {
		if !op.Pure() || op.Info().Form == ConstantOnly || op.HasImmediate() {
			continue
		}
		for _, types := range scalarTypings(op) {
			var parameters, names []string
			for i, operand := range types[1:] {
				names = append(names, fmt.Sprintf("%%x%d", i))
				parameters = append(parameters, operand.String()+" "+names[i])
			}
			fmt.Fprintf(&module, "define %v @f%d(%s) {\n  %%r = %s\n  ret %[1]v %%r\n}\n",
				types[0], len(ops), strings.Join(parameters, ", "), Format(op, Less, 0, types[0], types[1:], names))
			ops = append(ops, op)
		}
	}
	call := regexp.MustCompile(`(?m)^\t(?:call[lq]?|tail|bl?|jmp)\t([A-Za-z_]\w+)(?:@PLT)?(?:\s|$)`)
	for _, triple := range []string{"riscv32", "thumbv6m-none-eabi", "x86_64-linux-gnu", "aarch64"} {
		cmd := exec.Command("llc-22", "-O1", "-mtriple="+triple)
		var complaints strings.Builder
		cmd.Stdin, cmd.Stderr = strings.NewReader(module.String()), &complaints
		assembly, err := cmd.Output()
		require.NoError(t, err, "%s: %.600s", triple, &complaints)
		bodies := regexp.MustCompile(`(?m)^f\d+:`).Split(string(assembly), -1)[1:]
		require.Len(t, bodies, len(ops))
		calls := 0
		for i, body := range bodies {
			for _, match := range call.FindAllStringSubmatch(body, -1) {
				var callers opSet
				callers.addCallersOf([]byte(match[1]))
				assert.True(t, callers[ops[i]], "%v calls %s on %s", ops[i], match[1], triple)
				calls++
			}
		}
		assert.Greater(t, calls, 100, triple)
	}
}
