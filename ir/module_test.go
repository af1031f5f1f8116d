package ir

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVersion(t *testing.T) {
	ident := func(text string) string { return "!llvm.ident = !{!0}\n!0 = !{!\"" + text + "\"}\n" }
	for _, tc := range []struct {
		name, text string
		want       int
	}{
		{"empty module", "", 0},
		{"clang", ident("Debian clang version 14.0.6"), 14},
		{"clang from git", ident("clang version 23.0.0git (abc)"), 23},
		{"Apple", ident("Apple clang version 17.0.0 (clang-1700.0.13.3)"), 19},
		{"rustc, last with one LLVM", ident("rustc version 1.77.2 (25ef9e3d8 2024-04-09)"), 17},
		{"rustc, first with the next", ident("rustc version 1.78.0"), 18},
		{"another compiler", ident("ldc version 1.30.0"), 0},
		{"linked modules", "!llvm.ident = !{!0, !1}\n!0 = !{!\"clang version 19.1\"}\n!1 = !{!\"clang version 16.0\"}", 19},
		{"bits of a float", "@g = global half f0x3C00", 23},
		{"named infinity", "define half @f() { ret half -inf }", 23},
		{"hexadecimal float", "@g = global <1 x half> <half 0x1.8p+0>", 23},
		{"a decimal that needs rounding", "@g = global { double, float } { double 0.1, float -3.000000e-01 }", 23},
		{"decimals that need none", "@g = global { float, double } { float 0.5, double 3.000000e-01 }", 0},
		{"denormal_fpenv", "attributes #0 = { denormal_fpenv(ieee) }", 23},
		{"syntax later than the ident", ident("clang version 22.1.0") + "@g = global half +qnan", 23},
		{"in a comment or a name", "; -inf\n@f0x1 = global half 0xH3C00", 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m, err := Parse(source(tc.text))
			require.NoError(t, err)
			assert.Equal(t, tc.want, m.Version)
		})
	}
}

func TestFunctionAttributes(t *testing.T) {
	const groups = `
attributes #0 = { optsize "target-cpu"="znver3" "target-features"="+fma" "reciprocal-estimates"="divf" }
attributes #1 = { minsize alignstack=8 "denormal-fp-math-f32"="preserve-sign,dynamic" }
attributes #1 = { optnone }`
	for _, tc := range []struct {
		name, text string
		want       Attributes
	}{
		{"a group", "#0", Attributes{OptSize: true, CPU: "znver3", Features: "+fma", Reciprocals: "divf"}},
		{"a group in two parts", "strictfp #1", Attributes{StrictFP: true, MinSize: true, OptNone: true, UnevenDenormals: true, FlushesDenormals: true}},
		{"even denormals", `"denormal-fp-math"="preserve-sign,ieee"`, Attributes{FlushesDenormals: true}},
		{"later denormals", "denormal_fpenv(float: positivezero|ieee)", Attributes{UnevenDenormals: true, FlushesDenormals: true}},
		{"a section's name", `section "optnone" prefix { i8 } { i8 1 } !foo !{}`, Attributes{}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, *firstFunction(t, "define void @f() "+tc.text+" { ret void }"+groups).Attributes)
		})
	}
}

const everydayModule = `; a comment with a } and a "
target triple = "x86_64-linux"
$"naïve" = comdat any
%"class.é" = type { i8, [2 x float] }
@table = private constant [2 x i8] c";}", align 1
declare void @use(ptr noundef) local_unnamed_addr #0
define linkonce_odr i8 @"naïve"(i8 noundef %0, float %"größe") #0 comdat {
  %2 = xor i8 %0, -1 ; }
  %3 = tail call noundef float @llvm.fabs.f32(float %"größe") #0
  %4 = fcmp olt float %3, 1.000000e+00
  br i1 %4, label %5, label %7, !prof !0

5:
  %6 = getelementptr inbounds %"class.é", ptr @table, i8 %2
  store atomic i8 %2, ptr %6 release, align 1
  tail call void @use(ptr noundef nonnull %6) #0
  br label %7

7:
  %8 = phi i8 [ %2, %1 ], [ 3, %5 ]
  %9 = select i1 %4, i8 %8, i8 0, !prof !0
  ret i8 %9
}
attributes #0 = { nounwind }
!0 = !{!"branch_weights", i32 1, i32 -1}
`

func TestLayoutDoesNotMatter(t *testing.T) {
	m, err := Parse(source(everydayModule))
	require.NoError(t, err)
	tokens := strings.Join(m.Tokens(m.whole()), "\x00")
	between := func(gap string) string { return strings.ReplaceAll(tokens, "\x00", gap) }
	readings := func(t *testing.T, text string) (before, after []string, edited []byte) {
		edited, err := respelled(source(text))
		require.NoError(t, err)
		return describeAll(firstFunction(t, text)), describeAll(firstFunction(t, string(edited))), edited
	}
	wantBefore, wantAfter, _ := readings(t, everydayModule)
	require.NotEqual(t, wantBefore, wantAfter)
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(everydayModule, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(everydayModule, "\n", "\r"),
		"byte-order mark":   byteOrderMark + everydayModule,
		"no final newline":  strings.TrimSpace(everydayModule),
		"comment last":      everydayModule + "; the end",
		"tabs, on one line": between("\t"),
		"a token a line":    between("\n"),
		"line comments":     between(" ; } \"\n"),
		"block comments":    between("/* } */"),
	} {
		t.Run(name, func(t *testing.T) {
			before, after, edited := readings(t, text)
			assert.Equal(t, wantBefore, before)
			assert.Equal(t, wantAfter, after)
			if name == "CRLF" {
				assert.NotRegexp(t, "[^\r]\n", string(edited))
			}
			assertValid(t, name, edited)
		})
	}
}

func TestCloserLooks(t *testing.T) {
	f := firstFunction(t, everydayModule)
	m := f.Module
	assert.Equal(t, "x86_64-linux", m.Triple)
	assert.Equal(t, "naïve", f.Definition.Name)
	assert.Equal(t, []uint64{1, 1<<32 - 1}, f.BranchWeights(named(f, "%9")))
	assert.Nil(t, f.BranchWeights(named(f, "%8")))
	assert.Equal(t, `!{!"branch_weights", i32 1, i32 -1}`, f.Text(f.Metadata(named(f, "%9"))["prof"]))

	address := named(f, "%6")
	assert.Equal(t, `%"class.é"`, f.Text(f.Access(address).Element))
	store := f.Access(address + 1)
	assert.True(t, store.Has("atomic"))
	assert.EqualValues(t, 1, store.Align)
	class, _ := m.NamedType("class.é")
	assert.Equal(t, "{ i8, [2 x float] }", f.Text(class))

	declaration, found := m.Global("@use")
	require.True(t, found)
	for span, want := range map[Span]Prototype{
		declaration:              {"use", AttributeSet{"declare": ""}, []AttributeSet{{"noundef": ""}}, AttributeSet{"local_unnamed_addr": "", "nounwind": ""}, false},
		f.Instrs[address+2].Span: {"use", AttributeSet{"tail": "", "call": ""}, []AttributeSet{{"noundef": "", "nonnull": ""}}, AttributeSet{"nounwind": ""}, false},
	} {
		got, err := m.Prototype(span)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAttributeArguments(t *testing.T) {
	f := firstFunction(t, `define range(i8 0, 5) i8 @f(ptr align 8 %p, half nofpclass(nan inf), ...) "a"="b\22" memory(none) { ret i8 0 }`)
	got, err := f.Module.Prototype(f.Span)
	require.NoError(t, err)
	assert.Equal(t, "i8 0, 5", got.Result["range"])
	assert.Equal(t, []AttributeSet{{"align": "8"}, {"nofpclass": "nan inf"}}, got.Parameters)
	assert.Equal(t, AttributeSet{"a": `b"`, "memory": "none"}, got.Function)
}

func TestExtractKeepsOnlyWhatIsNeeded(t *testing.T) {
	f := firstFunction(t, `%T = type { i8 }
%Unused = type { i8 }
@g = global %T zeroinitializer
@unused = global i8 0
define void @f() { call void @helper(ptr @g), !note !1 ret void }
define internal void @helper(ptr %p) #0 section "s" { store i8 0, ptr @unused ret void }
attributes #0 = { nounwind }
!0 = !{}
!1 = !{!2}
!2 = !{}`)
	text, err := f.Module.Extract(0)
	require.NoError(t, err)
	assert.Equal(t, `%T = type { i8 }
@g = global %T zeroinitializer
define void @f() { call void @helper(ptr @g), !note !1 ret void }
declare void @helper(ptr %p) #0
attributes #0 = { nounwind }
!1 = !{!2}
!2 = !{}
`, string(text))
}

func TestParsingAgainAllocatesNothing(t *testing.T) {
	f := firstFunction(t, everydayModule)
	var flow Flow
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		if f.Module.ParseFunction(0, f) == nil {
			f.Flow(&flow)
		}
	}))
}

func TestSource(t *testing.T) {
	m, err := Parse(source(`define void @f() !other !1 !dbg !0 { ret void }
define void @g() { ret void }
!0 = distinct !DISubprogram(scope: !DINamespace(line: 3), scopeLine: 9, file: !1, line: 7)
!1 = !DIFile(filename: "a\5Cb.c", directory: "/src")`))
	require.NoError(t, err)
	file, line := m.Source(0)
	assert.Equal(t, `a\b.c`, file)
	assert.Equal(t, 7, line)
	file, line = m.Source(1)
	assert.Empty(t, file)
	assert.Zero(t, line)
}

func TestSourceOfAnInstruction(t *testing.T) {
	m, err := Parse(source(`define void @f() { fence acquire
  ret void, !dbg !2 }
!0 = distinct !DILexicalBlock(file: !1, line: 7)
!1 = !DIFile(filename: "a.h", directory: "/src")
!2 = !DILocation(line: 9, column: 2, scope: !0)`))
	require.NoError(t, err)
	var f Function
	require.NoError(t, m.ParseFunction(0, &f))
	file, line := f.Source(1)
	assert.Equal(t, "a.h", file)
	assert.Equal(t, 9, line)
	_, line = f.Source(0)
	assert.Zero(t, line)
}
