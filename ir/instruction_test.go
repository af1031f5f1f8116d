package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func withInstruction(text string) string {
	return `define void @f(i1 %c, i8 %x, i128 %w, <2 x i8> %v, float %f, ptr %p) {
  %r = ` + text + `
  ret void
}
@g = global i32 0
%T = type { i32, float }
%V = type <2 x i8>
declare float @ext(float)
attributes #0 = { nounwind memory(none) }
attributes #1 = { strictfp }
!0 = !{}
`
}

var instructionCases = []struct{ name, text, want string }{
	{"flags", "add nuw nsw i8 %x, -3", "add nuw nsw (%x, -3) i8"},
	{"not", "xor i8 %x, -1", "not (%x) i8"},
	{"not, constant first", "xor i8 255, %x", "not (%x) i8"},
	{"not of a bit", "xor i1 %c, true", "not (%c) i1"},
	{"not in hex", "xor i8 %x, u0xFF", "not (%x) i8"},
	{"not by splat", "xor <2 x i8> %v, splat (i8 -1)", "not (%v) <2 x i8>"},
	{"not by lanes", "xor <2 x i8> %v, <i8 -1, i8 255>", "not (%v) <2 x i8>"},
	{"poison lane is no not", "xor <2 x i8> %v, <i8 -1, i8 poison>", "xor (%v, <i8 -1, i8 poison>) <2 x i8>"},
	{"low ones are no not", "xor i128 %w, 18446744073709551615", "xor (%w, 18446744073709551615) i128"},
	{"wide not", "xor i128 %w, 340282366920938463463374607431768211455", "not (%w) i128"},
	{"minus zero is no not", "xor i128 %w, -0", "xor (%w, 0) i128"},
	{"neg", "sub nsw <2 x i8> zeroinitializer, %v", "neg nsw (%v) <2 x i8>"},
	{"minus nothing is no neg", "sub i8 %x, 0", "sub (%x, 0) i8"},
	{"compare", "icmp samesign ult i8 %x, 4", "icmp samesign ult (%x, 4) i1"},
	{"compare pointers", "icmp eq ptr %p, @g", "icmp eq (%p, @g) i1"},
	{"constant predicate", "fcmp nnan true float %f, 0.0", "fcmp nnan true (%f, 0.000000e+00) i1"},
	{"flags on a cast", "fpext nnan ninf float %f to double", "fpext nnan ninf (%f) double"},
	{"flags on a select", "select fast i1 %c, float %f, float 1.5", "select fast (%c, %f, 1.500000e+00) float"},
	{"select of structs", "select i1 %c, %T undef, %T { i32 1, float 0.0 }", "select (%c, undef, { i32 1, float 0.0 }) %T"},
	{"bitcast", "bitcast float %f to i32", "bitcast (%f) i32"},
	{"recast", "bitcast <2 x i8> %v to half", "recast (%v) half"},
	{"bitcast of pointers", "bitcast ptr %p to i8*", "unknown (%p) i8*"},
	{"one type, two spellings", "icmp eq i8* %p, null", "unknown (%p, null) i1"},
	{"type alias", "add %V %v, %v", "add (%v, %v) <2 x i8>"},
	{"tight spacing", "add <2x i8>%v,<i8 1,i8 2>", "add (%v, <i8 1, i8 2>) <2 x i8>"},
	{"constant expression", "add i8 %x, ptrtoint (ptr @g to i8)", "add (%x, ptrtoint (ptr @g to i8)) i8"},
	{"shuffle", "shufflevector <2 x i8> %v, <2 x i8> poison, <3 x i32> zeroinitializer", "shuffle (%v, poison, zeroinitializer) <3 x i8>"},

	{"intrinsic", "tail call nsz float @llvm.fabs.f32(float %f) #0", "fabs nsz (%f) float"},
	{"unmangled intrinsic", "call float @llvm.trunc(float %f)", "ftrunc (%f) float"},
	{"flag as an operand", "call i8 @llvm.abs.i8(i8 %x, i1 true)", "abs minpoison (%x) i8"},
	{"annotated result", "call noundef range(i8 0, 9) i8 @llvm.ctpop.i8(i8 %x)", "ctpop annotated (%x) i8"},
	{"annotated operand", "call float @llvm.sin.f32(float nofpclass(nan) %f)", "sin annotated (%f) float"},
	{"annotated by metadata", "call i8 @llvm.ctpop.i8(i8 %x), !range !0", "ctpop annotated (%x) i8"},
	{"strictfp by group", "call float @llvm.sin.f32(float %f) #1", "call (@llvm.sin.f32, %f) float"},
	{"strictfp on the next line", "call float @llvm.sin.f32(float %f)\n strictfp", "call (@llvm.sin.f32, %f) float"},
	{"unknown attribute on the next line", "call float @llvm.sin.f32(float %f)\n novel", "call (@llvm.sin.f32, %f) float"},
	{"musttail", "musttail call float @llvm.sin.f32(float %f)", "call (@llvm.sin.f32, %f) float"},
	{"bundle", `call float @llvm.sin.f32(float %f) [ "b"(i8 %x) ]`, "call (@llvm.sin.f32, %f, %x) float"},
	{"longer intrinsic", "call float @llvm.sin.extra.f32(float %f)", "call (@llvm.sin.extra.f32, %f) float"},
	{"variadic call", "call fastcc float (float, ...) @ext(float %f, ptr byval(%T) align 4 %p)", "call (@ext, %f, %p) float"},
	{"value as metadata", "call i8 @llvm.other(metadata i8 %x, metadata !0)", "call (@llvm.other, %x, !0) i8"},

	{"unknown flag", "add novel i8 %x, %x", "unknown (%x, %x) opaque"},
	{"flag of another operator", "and nsw i8 %x, %x", "unknown nsw (%x, %x) i8"},
	{"unknown metadata", "xor i8 %x, -1, !novel !0", "unknown (%x, -1) i8"},
	{"unknown clause", "add i8 %x, 1, novel(i1 %c)", "unknown (%x, 1, %c) i8"},
	{"clause with a value", "load i8, ptr %p if i1 %c", "unknown (%p, %c) i8"},
	{"unknown opcode", "novel %T undef, %x, [%c]", "unknown (undef, %x, %c) opaque"},
	{"unknown type", "load b8, ptr %p", "load (%p) b8"},

	{"load", "load atomic volatile i8, ptr %p syncscope(\"a\") acquire, align 1, !tbaa !0", "load (%p) i8"},
	{"address", "getelementptr inbounds nuw %T, ptr %p, i8 %x, i32 1", "getelementptr.other (%p, %x, 1) ptr"},
	{"alloca", "alloca %T, i8 %x, align 4, addrspace(5)", "alloca (%x) ptr"},
	{"atomicrmw names an opcode", "atomicrmw volatile xor ptr %p, i8 %x seq_cst", "unknown (%p, %x) opaque"},
	{"freeze", "freeze i8 %x", "freeze (%x) i8"},
}

func TestInstructionsAreRead(t *testing.T) {
	for _, tc := range instructionCases {
		t.Run(tc.name, func(t *testing.T) {
			f := firstFunction(t, withInstruction(tc.text))
			assert.Equal(t, tc.want, describe(f, named(f, "%r")))
			assert.Len(t, f.Instrs, 8)
			assert.True(t, f.Editable())
		})
	}
}

const controlFlowModule = `
%0 = type { i8 }
declare i8 @get()
define i8 @f(i8, ptr) personality ptr @get {
  alloca %0
  extractvalue %0 zeroinitializer, 0
  call void @llvm.dbg.value(metadata i8 %0, metadata !{}, metadata !DIExpression())
  switch i8 %4, label %5 [ i8 1, label %"the end"
                           i8 2, label %"the end" ]
  invoke i8 @get()
    to label %"the\20end" unwind label %pad
pad:
  %l = landingpad { ptr, i32 }
    cleanup
    catch ptr null
  resume {ptr,i32} %l
"the end":
  %p = phi nsz float [ 0.0, %2 ], [ 0.0, %2 ], [ 1.0, %5 ]
  ret i8 %0
}`

func TestControlFlowAndImplicitNumbers(t *testing.T) {
	f := firstFunction(t, controlFlowModule)
	assert.Equal(t, []string{
		"%2[1 3 3]",
		"%3 alloca () ptr",
		"%4 unknown (zeroinitializer) i8",
		" switch (%4, 1, 2) void",
		"%5[3 2]",
		"%6 invoke (@get) i8",
		"%pad[]",
		"%l unknown (null) { ptr, i32 }",
		" unknown (%l) void",
		`%"the end"[]`,
		"%p phi nsz (0.000000e+00 from %2, 0.000000e+00 from %2, 1.000000e+00 from %5) float",
		" ret (%0) void",
	}, describeAll(f))
	assert.Equal(t, f.Instrs[named(f, "%l")].Type, f.Operands(named(f, "%l") + 1)[0].Type)
}

func TestUnknownInstructionsWithoutResults(t *testing.T) {
	f := firstFunction(t, `define void @f(i8 %x) {
  %y = add i8 %x, 1
  novel i8 %y
  leap i8 %x, label %next
next:
  vanish
}`)
	assert.Equal(t, []string{
		"%0[1]", "%y add (%x, 1) i8", " unknown (%y) void", " unknown (%x) void", "%next[]", " unknown () void",
	}, describeAll(f))
}

func TestAccuracyFollowsTheNodesContents(t *testing.T) {
	f := firstFunction(t, `define void @f(float %x) {
  %a = fdiv float %x, %x, !fpmath !0
  %b = fdiv float %x, %x, !fpmath !1
  %c = fdiv float %x, %x, !fpmath !{ float 2.5 }
  %d = fdiv float %x, %x
  ret void
}
!0 = !{float 2.5}
!1 = !{float 1.0}`)
	accuracy := func(name string) int32 { return f.Instrs[named(f, name)].Accuracy }
	assert.NotZero(t, accuracy("%a"))
	assert.NotEqual(t, accuracy("%a"), accuracy("%b"))
	assert.Equal(t, accuracy("%a"), accuracy("%c"))
	assert.Zero(t, accuracy("%d"))
}

func TestWhatIsNotEditable(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		want       bool
	}{
		{"address of a numbered block", "@a = global ptr blockaddress(@f, %1)\ndefine void @f() { br label %1 1: ret void }", false},
		{"address of a named block", "@a = global ptr blockaddress(@f, %b)\ndefine void @f() { br label %b b: ret void }", true},
		{"order of a local's uses", "define void @f(i8 %x) { add i8 %x, %x ret void uselistorder i8 %x, { 1, 0 } }", false},
		{"order of a constant's uses", "define void @f() { ret void }\nuselistorder i8 7, { 1, 0 }", false},
		{"type or value", "%x = type {}\ndefine void @f(i8 %x) { %y = novel i8 1, %x ret void }", false},
		{"label in mid block", "define void @f() { %y = novel label %b br label %b b: ret void }", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := firstFunction(t, tc.text)
			assert.Equal(t, tc.want, f.Editable())
			_, err := NewEdit(f).Render()
			assert.Equal(t, tc.want, err == nil)
		})
	}
}
