package fuzz

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

const trials = 32

func TestOptimizerOnRandomFunctions(t *testing.T) {
	z, functions := Fuzzer{Trials: trials, Optimize: Optimize}, 0
	var tally verify.Tally
	for batch := range uint64(8 * len(targets.Names())) { // every target with every setting
		result, err := z.Run(t.Context(), batch*BatchSize, 40)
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
	z := Fuzzer{Trials: 1, Optimize: Optimize, Opt: tooltest.Need(t, "opt")}
	result, err := z.Run(t.Context(), 1000*BatchSize, BatchSize)
	require.NoError(t, err)
	assert.Empty(t, result.Failures)
}

func TestFaultsAreFoundAndShrunk(t *testing.T) {
	replacing := func(old, wrong string) func([]byte) ([]byte, error) {
		return func(module []byte) ([]byte, error) { return bytes.ReplaceAll(module, []byte(old), []byte(wrong)), nil }
	}
	for _, tc := range []struct {
		name, cause string
		optimize    func([]byte) ([]byte, error)
	}{
		{"a wrong operator", "miscompiled", replacing("= fsub ", "= fadd ")},
		{"a flag from nowhere", "miscompiled", replacing("= mul i", "= mul nsw i")},
		{"a zero's sign", "miscompiled", replacing("= fmul float", "= fmul nsz float")},
		{"invalid output", "the output is invalid", replacing("= fneg ", "= fneg fneg ")},
		{"a crash", "the optimizer failed", func(module []byte) ([]byte, error) {
			if bytes.Contains(module, []byte("select")) {
				return nil, errors.New("crash")
			}
			return module, nil
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			z := Fuzzer{Trials: trials, Optimize: func(_ context.Context, module []byte, _ eqsat.Options) ([]byte, error) {
				return tc.optimize(module)
			}}
			z.Generate.StraightLine = true
			result, err := z.Run(t.Context(), 0, BatchSize)
			require.NoError(t, err)
			require.NotEmpty(t, result.Failures)
			assert.Contains(t, result.Failures[0].Cause, tc.cause)
			assert.LessOrEqual(t, bytes.Count(result.Failures[0].Before, []byte(" = ")), 2, "%v", result.Failures[0])
		})
	}
}

func TestPastFaultsStayFixed(t *testing.T) {
	module, err := os.ReadFile("testdata/faults.ll")
	require.NoError(t, err)
	for _, target := range targets.Names() {
		_, err := Optimize(t.Context(), module, eqsat.Options{Target: target, Verify: true, Threads: 1})
		assert.NoError(t, err, target)
	}
}
