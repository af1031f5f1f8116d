package ir

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const x86Layout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"

func addressModule(header, instruction string) string {
	return header + `
%s = type { i8, i64 }
%loop = type { i8, %loop }
%hidden = type opaque
define void @f(ptr %p, ptr addrspace(3) %l, ptr addrspace(7) %fat, i64 %i, i32 %n, <2 x i64> %v, { i32, i1 } %pair) {
  %r = ` + instruction + `
  ret void
}
!0 = !{}
`
}

func TestWhichAddressesArePure(t *testing.T) {
	x86 := `target datalayout = "` + x86Layout + `"`
	gpu := `target datalayout = "e-p:64:64-p3:32:32-p7:160:256:256:32-p8:64:64-ni:7:8"`
	llvm17 := `target triple = "x86_64-linux"` + "\n" + strings.Replace(x86, "-i128:128", "", 1)
	const other = "getelementptr.other"
	for _, tc := range []struct{ name, header, instruction, want string }{
		{"bytes", "", "getelementptr i8, ptr %p, i64 %i", "getelementptr (%p, %i, 1) ptr"},
		{"inbounds implies nusw", "", "getelementptr inbounds nuw i32, ptr %p, i64 3", "getelementptr nuw nsw inbounds (%p, 3, 4)"},
		{"an array", "", "getelementptr nusw [5 x [3 x i16]], ptr %p, i32 0, i64 %i", "getelementptr nsw (%p, %i, 6)"},
		{"a struct", x86, "getelementptr %s, ptr %p, i64 %i", "getelementptr (%p, %i, 16)"},
		{"a narrow space", gpu, "getelementptr float, ptr addrspace(3) %l, i32 %n", "getelementptr (%l, %n, 4) ptr addrspace(3)"},
		{"padding that only the target knows", "", "getelementptr %s, ptr %p, i64 %i", other},
		{"padding that a later LLVM adds", llvm17, "getelementptr { i64, i128 }, ptr %p, i64 %i", other},
		{"padding that every LLVM has", llvm17, "getelementptr %s, ptr %p, i64 %i", "getelementptr (%p, %i, 16)"},
		{"a 32-bit triple", `target triple = "i686-linux"`, "getelementptr i8, ptr %p, i64 %i", other},
		{"x32", `target triple = "x86_64-linux-gnux32"`, "getelementptr i8, ptr %p, i64 %i", other},
		{"a space that only the target knows", "", "getelementptr i8, ptr addrspace(3) %l, i64 %i", other},
		{"a malformed layout", `target datalayout = "p:x"`, "getelementptr i8, ptr %p, i64 %i", other},
		{"a narrow index", x86, "getelementptr i8, ptr %p, i32 %n", other},
		{"a fat pointer", gpu, "getelementptr i8, ptr addrspace(7) %fat, i32 %n", other},
		{"a vector", x86, "getelementptr i8, ptr %p, <2 x i64> %v", other},
		{"a field", x86, "getelementptr %s, ptr %p, i64 0, i32 1", other},
		{"two indices", x86, "getelementptr [4 x i8], ptr %p, i64 1, i64 %i", other},
		{"no index", x86, "getelementptr i8, ptr %p", other},
		{"nothing to step over", x86, "getelementptr [0 x i8], ptr %p, i64 %i", other},
		{"a huge element", x86, "getelementptr [65536 x [65536 x [65536 x [65537 x i8]]]], ptr %p, i64 %i", other},
		{"a scalable element", x86, "getelementptr <vscale x 4 x i8>, ptr %p, i64 %i", other},
		{"a struct that holds itself", x86, "getelementptr %loop, ptr %p, i64 %i", other},
		{"an opaque struct", x86, "getelementptr %hidden, ptr %p, i64 %i", other},
		{"a malformed element", x86, "getelementptr [4 x], ptr %p, i64 %i", other},
		{"unknown metadata", x86, "getelementptr i8, ptr %p, i64 %i, !nosanitize !0", other},
		{"an address", x86, "ptrtoint ptr %p to i64", "ptrtoint (%p) i64"},
		{"part of an address", x86, "ptrtoint ptr %p to i32", "unknown (%p) i32"},
		{"a pair's flag", "", "extractvalue {i32,i1} %pair, 1", "extractvalue.1 (%pair) i1"},
		{"another struct's field", "", "extractvalue { i32, i8 } zeroinitializer, 1", "unknown"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := firstFunction(t, addressModule(tc.header, tc.instruction))
			got := describe(f, named(f, "%r"))
			assert.True(t, strings.HasPrefix(got, tc.want), got)
		})
	}
}

func TestAnotherMachineDoesNotTakeTheModulesLayout(t *testing.T) {
	header := `target triple = "x86_64-pc-linux"` + "\n" + `target datalayout = "` + x86Layout + `"`
	for _, tc := range []struct {
		triple, element string
		want            Op
	}{
		{"x86_64-linux-gnu", "%s", GetElementPtr},
		{"aarch64", "ptr", GetElementPtr},
		{"s390x", "{ i64, i128 }", OtherGEP},
		{"riscv32", "ptr", OtherGEP},
		{"x86_64-linux-gnux32", "ptr", OtherGEP},
	} {
		m, err := Parse(source(addressModule(header, "getelementptr "+tc.element+", ptr %p, i64 %i")))
		require.NoError(t, err)
		var f Function
		require.NoError(t, m.ForTriple(tc.triple).ParseFunction(0, &f))
		assert.Equal(t, tc.want, f.Instrs[named(&f, "%r")].Op, tc.triple)
	}
}

func TestAChainOfNamedTypesIsNotFollowedWithoutEnd(t *testing.T) {
	header := `target datalayout = "e"` + "\n%t1000 = type { i8 }\n"
	for i := range 1000 {
		header += fmt.Sprintf("%%t%d = type { %%t%d }\n", i, i+1)
	}
	f := firstFunction(t, addressModule(header, "getelementptr %t0, ptr %p, i64 %i"))
	assert.Equal(t, OtherGEP, f.Instrs[named(f, "%r")].Op)
}

// LLVM turns the address of element 1 into an offset in bytes, which must be our size.
func TestElementSizesAreLLVMs(t *testing.T) {
	elements := []string{
		"i1", "i7", "i24", "i48", "i64", "i65", "i128", "i200", "half", "double", "x86_fp80", "fp128", "ptr",
		"ptr addrspace(3)", "ptr addrspace(5)", "<3 x i8>", "<3 x float>", "<8 x i1>", "<5 x double>", "[3 x i24]",
		"%s", "{ i8, %s, i8 }", "<{ i8, i32, %s }>", "{ i8, <{ i8, i64 }> }", "{ i32, i1 }", "{ i8 }", "{ i8, {} }",
		"{ i8, [0 x i64] }", "[3 x { double, i8 }]", "{ i8, x86_fp80 }", "{ i8, <4 x i16>, i128 }",
	}
	for _, layout := range []string{
		x86Layout, "e", "e-p:32:32-f64:32:64-f80:32", "E-p:32:32-i64:64-v128:64:128-a:0:32", "e-a:64-i8:8:32-i16:32",
		"e-p:64:64-p3:32:32-i64:64-v24:32-v96:128",
	} {
		index := "i64"
		if strings.Contains(layout, "-p:32") {
			index = "i32"
		}
		var text strings.Builder
		fmt.Fprintf(&text, "target datalayout = %q\n%%s = type { i8, i64 }\n", layout)
		for i, element := range elements {
			fmt.Fprintf(&text, "define ptr @f%d(ptr %%p) {\n%%r = getelementptr %s, ptr %%p, %s 1\nret ptr %%r\n}\n", i, element, index)
		}
		folded, err := runOpt(t, []byte(text.String()), "-S", "-passes=instcombine")
		require.NoError(t, err, folded)
		want := constantOperands(t, folded, 1)
		for i, got := range constantOperands(t, text.String(), 2) {
			assert.Equal(t, want[i], got, "%s under %s", elements[i], layout)
		}
	}
}

// constantOperands returns one operand of the first instruction of each function, a getelementptr.
func constantOperands(t *testing.T, text string, index int) (all []string) {
	t.Helper()
	m, err := Parse(source(text))
	require.NoError(t, err)
	var f Function
	for i := range m.Definitions {
		require.NoError(t, m.ParseFunction(i, &f))
		require.Equal(t, GetElementPtr, f.Instrs[1].Op, f.Text(f.Span))
		c, _ := f.Constant(f.Operands(1)[index])
		all = append(all, c.String())
	}
	return all
}

func TestAddressesAreEdited(t *testing.T) {
	i64 := IntType(64)
	number := func(n int64) Ref { return ConstantRef(Splat(i64, big.NewInt(n))) }
	insert := func(flags Flags, index, size Ref) func(*Edit, ValueID) {
		return func(e *Edit, v ValueID) {
			args := []Ref{ValueRef(0), index, size}
			e.Remove(v, e.Insert(v, Def{Op: GetElementPtr, Flags: flags, Type: pointerType, Args: args, Origin: v}))
		}
	}
	const array, modern = "getelementptr inbounds [9 x i32], ptr %p, i64 0, i64 %i", "getelementptr nusw i16, ptr %p, i64 %i"
	for _, tc := range []struct {
		name, instruction string
		edit              func(*Edit, ValueID)
		want              string
	}{
		{"the index", array, func(e *Edit, v ValueID) { e.SetOperand(v, 1, number(2)) }, "[9 x i32], ptr %p, i64 0, i64 2\n"},
		{"the size", array, func(e *Edit, v ValueID) { e.SetOperand(v, 2, number(1)) }, "inbounds i8, ptr %p, i64 %i\n"},
		{"flags", modern, func(e *Edit, v ValueID) { e.SetFlags(v, InBounds|NUSW|NUW) }, "getelementptr inbounds nuw i16,"},
		{"no flags", modern, func(e *Edit, v ValueID) { e.SetFlags(v, 0) }, "getelementptr i16,"},
		{"a new one", modern, insert(NUSW, ValueRef(3), number(12)), "getelementptr nusw [12 x i8], ptr %p, i64 %i\n"},
		{"flags for an old LLVM", array, insert(InBounds|NUSW|NUW, ValueRef(3), number(1)), "getelementptr inbounds i8,"},
		{"a negative size", array, insert(0, ValueRef(3), number(-4)), "-4 cannot be the last operand of getelementptr"},
		{"a size that varies", array, func(e *Edit, v ValueID) { e.SetOperand(v, 2, ValueRef(3)) }, "%i cannot be the size"},
		{"a narrow index", array, insert(0, ValueRef(4), ConstantRef(Splat(IntType(32), big.NewInt(1)))), "is not as wide as its"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := firstFunction(t, addressModule("", tc.instruction))
			e := NewEdit(f)
			tc.edit(e, named(f, "%r"))
			if text, err := e.Render(); err != nil {
				assert.ErrorContains(t, err, tc.want)
			} else {
				assert.Contains(t, string(text.Text), tc.want)
			}
		})
	}
}
