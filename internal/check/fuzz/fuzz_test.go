package fuzz

import (
	"bytes"
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const trials = 32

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
			z := Fuzzer{Trials: trials, Optimize: func(_ context.Context, module []byte, _ Setting) ([]byte, error) {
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
