package shrink_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/check/shrink"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

func parse(t *testing.T, text []byte) (*ir.Module, *ir.Function) {
	t.Helper()
	module, err := ir.Parse(diag.File{Name: "test.ll", Text: text})
	require.NoError(t, err, "%s", text)
	f, flow := new(ir.Function), new(ir.Flow)
	require.NoError(t, module.ParseFunction(0, f), "%s", text)
	f.Flow(flow)
	require.NoError(t, flow.Check(), "%s", text)
	return module, f
}

// keeping shrinks a module's first function for as long as it has each of some texts.
func keeping(t *testing.T, text []byte, wanted ...string) string {
	t.Helper()
	module, _ := parse(t, text)
	shrunk, err := shrink.Function(module, 0, func(m *ir.Module, _ shrink.Effect) bool {
		for _, part := range wanted {
			if !bytes.Contains(m.File.Text, []byte(part)) {
				return false
			}
		}
		return true
	})
	require.NoError(t, err)
	return string(shrunk.File.Text)
}

func TestOnlyWhatIsNeededIsLeft(t *testing.T) {
	found := 0
	for seed := range uint64(100) {
		text := irgen.Module(irgen.Generate(seed, irgen.Options{Size: 30}))
		if !bytes.Contains(text, []byte("= fdiv ")) {
			continue
		}
		found++
		shrunk := keeping(t, text, "= fdiv ")
		assert.Equal(t, 1, strings.Count(shrunk, "  %"), shrunk)
		assert.NotRegexp(t, `nsz|fast|br |#dbg|!dbg !`, shrunk)
	}
	assert.NotZero(t, found)
}

const loop = `target triple = "aarch64"
%pair = type { i32, %inner }
%inner = type { i32 }
@table = internal constant [2 x %pair] zeroinitializer, align 8
define i32 @sum(i32 noundef %n, ptr %0, i1 %skip) optsize {
entry:
  br i1 %skip, label %aside, label %loop
aside:
  call void @log()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 0, %aside ], [ %next, %loop ]
  %at = getelementptr inbounds %pair, ptr @table, i64 %i, i32 1
  %1 = load i32, ptr %at, !range !0, !tbaa !1
  %wide = zext nneg i32 %1 to i64
  %next = add nuw nsw i64 %i, %wide
  %done = icmp ugt i64 %next, 99
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %1
}
declare void @log()
!0 = !{i32 0, i32 5}
!1 = !{}
`

func TestShrinking(t *testing.T) {
	for _, tc := range []struct {
		name   string
		wanted []string
		want   string
	}{
		{"a constant stays", []string{"icmp"}, "(i64 %x0) {\n  %t0 = icmp ugt i64 %x0, 99\n  ret i1 %t0\n}"},
		{"one flag of two stays", []string{"add", "nsw"}, "{\n  %t0 = add nsw i64 %x0, %x1\n  ret i64 %t0\n}"},
		{"an attribute stays", []string{"optsize"}, "define void @sum() optsize {\n  ret void\n}"},
		{"a name stays", []string{"%wide ="}, "  %wide = zext i32 %x"},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Contains(t, keeping(t, []byte(loop), tc.wanted...), tc.want) })
	}
}

func TestExcerpts(t *testing.T) {
	_, f := parse(t, []byte(loop))
	excerpt := func(flat bool, names ...string) string {
		keeps := func(v ir.ValueID) bool { return slices.Contains(names, f.Name(v)) }
		return string(shrink.Excerpt{Keeps: keeps, Flat: flat, Name: "part"}.Of(f))
	}
	assert.Equal(t, `target triple = "aarch64"
define void @part(i32 range(i32 0, 5) %x0, ptr %p0) {
  %t0 = zext nneg i32 %x0 to i64
  store i64 %t0, ptr %p0
  ret void
}
`, excerpt(true, "%wide"))
	assert.Equal(t, `target triple = "aarch64"
%inner = type { i32 }
%pair = type { i32, %inner }
define void @part(i64 %x0, ptr %p0) {
  %t0 = getelementptr inbounds %pair, ptr @table, i64 %x0, i32 1
  store ptr %t0, ptr %p0
  ret void
}
@table = external dso_local global [0 x i8], align 8
`, excerpt(true, "%at"))
	assert.Regexp(t, `(?s)= phi i64 .*= load volatile i64.*= add nuw nsw i64 .*br i1`, excerpt(false, "%i", "%next"))
}

// Package ir does not check all that LLVM does, such as exception pads and debug records.
func TestLLVMAcceptsWhateverIsTried(t *testing.T) {
	opt := tooltest.Need(t, "opt")
	for seed := range uint64(15) {
		module, f := parse(t, irgen.Module(irgen.Generate(seed, irgen.Options{})))
		keeps := func(v ir.ValueID) bool { return (f.Instrs[v].Op.Pure() || f.Instrs[v].Op == ir.Phi) && v%3 != 0 }
		excerpt := shrink.Excerpt{Keeps: keeps, Flat: seed%3 == 0, Name: "part"}.Of(f)
		parse(t, excerpt)
		tries := 0
		shrunk, err := shrink.Function(module, 0, func(*ir.Module, shrink.Effect) bool {
			tries++
			return (tries+int(seed))%7 == 1 && tries < 60
		})
		require.NoError(t, err)
		for _, text := range [][]byte{excerpt, shrunk.File.Text} {
			_, err := opt.Run(t.Context(), text, "-passes=verify", "-disable-output", "-disable-upgrade-debug-info")
			require.NoError(t, err, "%s", text)
		}
	}
}
