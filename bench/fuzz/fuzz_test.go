package main

import (
	"context"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/check/fuzz"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

func TestOptimizerOnRandomFunctions(t *testing.T) {
	z, functions := fuzz.Fuzzer{Trials: *trials, Optimize: optimize}, 0
	z.Generate.Patterns = builtinPatterns()
	var tally verify.Tally
	for batch := range uint64(8 * len(targets.Names())) { // every target with every setting
		count := uint64(30)
		if fuzz.SettingFor(batch*fuzz.BatchSize).Effort == "max" {
			count = 4
		}
		result, err := z.Run(t.Context(), batch*fuzz.BatchSize, count)
		require.NoError(t, err)
		for _, failure := range result.Failures {
			t.Error(failure)
		}
		for _, r := range result.Results {
			tally.Add(r)
			functions++
		}
	}
	assert.Greater(t, tally.Verdicts[verify.Proved]+tally.Verdicts[verify.Tested], functions/2, "%v", tally)
}

func TestLLVMAcceptsTheOutput(t *testing.T) {
	z := fuzz.Fuzzer{Trials: 1, Optimize: optimize, Opt: tooltest.Need(t, "opt")}
	result, err := z.Run(t.Context(), 1000*fuzz.BatchSize, fuzz.BatchSize)
	require.NoError(t, err)
	assert.Empty(t, result.Failures)
}

func TestVariationsOnRandomFunctions(t *testing.T) {
	z := fuzz.Fuzzer{Trials: *trials}
	z.Optimize = func(ctx context.Context, module []byte, setting fuzz.Setting) ([]byte, error) {
		return search(ctx, module, setting, 8)
	}
	result, err := z.Run(t.Context(), 0, 60)
	require.NoError(t, err)
	assert.Empty(t, result.Failures)
}

func TestPastFaultsStayFixed(t *testing.T) {
	module, err := os.ReadFile("testdata/faults.ll")
	require.NoError(t, err)
	for _, target := range targets.Names() {
		_, err := eqsat.Optimize(t.Context(), module, eqsat.Options{Target: target, Verify: true, Threads: 1})
		assert.NoError(t, err, target)
	}
}

func TestDebugInfoDoesNotChangeTheCode(t *testing.T) {
	debugInfo := regexp.MustCompile(`(?m)^ +#dbg_value.*\n|,? !dbg !\d+|^!.*\n|^\n`)
	for batch := range uint64(len(targets.Names())) {
		var results []string
		for _, wanted := range []bool{false, true} {
			var functions []*irgen.Function
			for i := range uint64(40) {
				f := irgen.Generate(batch*fuzz.BatchSize+i, irgen.Options{})
				functions = append(functions, f.WithDebugInfo(wanted))
			}
			text, err := optimize(t.Context(), irgen.Module(functions...), fuzz.SettingFor(batch*fuzz.BatchSize))
			require.NoError(t, err)
			code := debugInfo.ReplaceAllString(string(text), "")
			results = append(results, regexp.MustCompile(`!\d+`).ReplaceAllString(code, "!N"))
		}
		assert.Equal(t, results[0], results[1])
	}
}
