// Package reviews holds the failures of greedy combining that LLVM's reviews describe.
package reviews

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/compare"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

type example struct{ file, function, target string }

var failures = map[example]compare.Cause{
	{"select-loop.ll", "stuck", "x86-64"}:      compare.SharedValue,
	{"depth-limit.ll", "product", "x86-64-v3"}: compare.DepthLimit,
	{"depth-limit.ll", "maximum", "x86-64"}:    compare.DepthLimit,
	{"extra-use.ll", "two_uses", "x86-64-v3"}:  compare.SharedValue,
	{"logical.ll", "neither", "x86-64"}:        compare.SharedValue,
	{"other-block.ll", "inverted", "amdgpu"}:   compare.SharedValue,

	// No experiment of compare gives a flag back. TestTheStatedReasonIsTheReason shows the cause.
	{"flags.ll", "lost", "x86-64"}:   compare.Unexplained,
	{"flags.ll", "merged", "x86-64"}: compare.Unexplained,
}

type variation struct {
	settings greedy.Settings
	without  string // is cut from the file
	withLLVM bool
}

func (e example) compared(t *testing.T, v variation) compare.Function {
	t.Helper()
	text, err := os.ReadFile(e.file)
	require.NoError(t, err)
	file := diag.File{Name: e.file, Text: []byte(strings.ReplaceAll(string(text), v.without, ""))}
	c := compare.New(v.settings, v.withLLVM)
	require.NoError(t, c.Add(t.Context(), file, pipeline.Settings{Machine: pipeline.Machine{Name: e.target}}))
	at := slices.IndexFunc(c.Result.Functions, func(f compare.Function) bool { return f.Name == e.function })
	require.GreaterOrEqual(t, at, 0)
	return c.Result.Functions[at]
}

func gap(f compare.Function) float64 {
	return f.Measures[compare.Greedy].Cost - f.Measures[compare.Extraction].Cost
}

func TestGreedyFailsAndExtractionDoesNot(t *testing.T) {
	untested, err := filepath.Glob("*.ll")
	require.NoError(t, err)
	for e, cause := range failures {
		untested = slices.DeleteFunc(untested, func(file string) bool { return file == e.file })
		t.Run(e.file+"/"+e.function, func(t *testing.T) {
			f := e.compared(t, variation{})
			assert.Positive(t, gap(f))
			assert.Equal(t, []compare.Loss{{Cause: cause, Cost: gap(f), Functions: 1}}, f.Losses)
		})
	}
	assert.Empty(t, untested)
}

func TestLLCAgrees(t *testing.T) {
	tooltest.Need(t, "opt")
	tooltest.Need(t, "llc")
	for e := range failures {
		t.Run(e.file+"/"+e.function, func(t *testing.T) {
			m := e.compared(t, variation{withLLVM: true}).Measures
			assert.Less(t, m[compare.Extraction].Instructions, m[compare.Greedy].Instructions)
		})
	}
}

func TestNeutralStepsLoopThroughTheSelect(t *testing.T) {
	e := example{"select-loop.ll", "loops", "x86-64"}
	through := []string{"fneg-select", "fneg-fsub"}
	f := e.compared(t, variation{settings: greedy.Settings{Accept: greedy.Neutral}})
	assert.Equal(t, &greedy.Loop{Steps: []greedy.Step{{Rule: "fadd-fneg", Through: through}, {Rule: "fadd-fneg.rev", Through: through}}}, f.Loop)
	assert.Zero(t, f.Measures[compare.Extraction].Signs)
	assert.Nil(t, e.compared(t, variation{}).Loop)
}

// Each example fails for the reason that it gives: without that, greedy does as well as extraction.
func TestTheStatedReasonIsTheReason(t *testing.T) {
	for _, tc := range []struct {
		name string
		example
		variation
	}{
		{"a deeper product", example{"depth-limit.ll", "product", "x86-64-v3"}, variation{settings: greedy.Settings{Depth: 8}}},
		{"a deeper maximum", example{"depth-limit.ll", "maximum", "x86-64"}, variation{settings: greedy.Settings{Depth: 8}}},
		{"one use", example{"extra-use.ll", "one_use", "x86-64-v3"}, variation{}},
		{"no flag to lose", example{"flags.ll", "lost", "x86-64"}, variation{without: " nsw"}},
		{"no flag to merge away", example{"flags.ll", "merged", "x86-64"}, variation{without: " nsw"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Zero(t, gap(tc.compared(t, tc.variation)))
		})
	}
}
