package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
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
