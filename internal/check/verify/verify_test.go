package verify

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

func parse(t *testing.T, name, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse(diag.File{Name: name, Text: []byte(text)})
	require.NoError(t, err)
	return m
}

// Each file of an archive in testdata is a module in which a line that starts with - is only in the
// old version, and one with + only in the new. "; MODE: REGEXP" says what the result must match when
// it is checked in a mode: plain, strict, solver or llvm23.
var (
	expectation = regexp.MustCompile(`(?m)^; (plain|strict|solver|llvm23): (.*)$`)
	oldLine     = regexp.MustCompile(`(?m)^-(.*)$`)
	newLine     = regexp.MustCompile(`(?m)^\+(.*)$`)
)

func versions(text string) (before, after string) {
	before = newLine.ReplaceAllString(oldLine.ReplaceAllString(text, "$1"), "")
	after = oldLine.ReplaceAllString(newLine.ReplaceAllString(text, "$1"), "")
	return before, after
}

func archivedCases(t testing.TB) []txtar.File {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		files = append(files, archive.Files...)
	}
	require.NotEmpty(t, files)
	return files
}

func TestVerdicts(t *testing.T) {
	for _, file := range archivedCases(t) {
		expectations := expectation.FindAllStringSubmatch(string(file.Data), -1)
		require.NotEmpty(t, expectations, file.Name)
		for _, e := range expectations {
			t.Run(file.Name+"/"+e[1], func(t *testing.T) {
				t.Parallel()
				options := map[string]Options{"strict": {Strict: true}, "llvm23": {LLVMVersion: 23}}[e[1]]
				if e[1] == "solver" {
					options.Solver = tooltest.Need(t, "z3")
				}
				options.Only = []string{"f"}
				oldText, newText := versions(string(file.Data))
				before, after := parse(t, "before.ll", oldText), parse(t, "after.ll", newText)
				results, err := Modules(t.Context(), before, after, options)
				require.NoError(t, err)
				assert.Regexp(t, "(?s)^@f: "+e[2], results[0].String())
			})
		}
	}
}

func FuzzModules(f *testing.F) {
	for _, file := range archivedCases(f) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		oldText, newText := versions(text)
		before, beforeFault := ir.Parse(diag.File{Text: []byte(oldText)})
		after, afterFault := ir.Parse(diag.File{Text: []byte(newText)})
		if beforeFault != nil || afterFault != nil {
			return
		}
		if results, err := Modules(t.Context(), before, after, Options{Trials: 16}); err == nil {
			assert.Len(t, results, len(before.Definitions))
		}
	})
}

func TestMalformedFunctionIsAnErrorWithItsPlace(t *testing.T) {
	before, after := versions("define i8 @f(i8 %x) {\n+  %a = add i8 %b, 1\n  %b = add i8 %x, 1\n  ret i8 %b\n}\n")
	_, err := Modules(t.Context(), parse(t, "before.ll", before), parse(t, "after.ll", after), Options{})
	require.Error(t, err)
	assert.True(t, strings.HasPrefix(err.Error(), "after.ll:2:15: error: %b is used where"), err)
}

type panickingContext struct{ context.Context }

func (panickingContext) Err() error { panic("a bug") }

func TestAPanicIsAnErrorAndNoVerdict(t *testing.T) {
	m := parse(t, "a.ll", "define void @f() {\n  ret void\n}\n")
	results, err := Modules(panickingContext{t.Context()}, m, m, Options{})
	require.ErrorContains(t, err, "internal fault in verifying @f: a bug")
	assert.Nil(t, results)
}
