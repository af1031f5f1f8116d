package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

// needLLVM22 skips under other releases, whose code generators the prices do not describe.
func needLLVM22(t *testing.T) {
	t.Helper()
	tooltest.Need(t, "opt-22")
	tooltest.Need(t, "llc-22")
}

func mustLoad(t *testing.T, name string) *subject {
	t.Helper()
	s, err := load(name, "")
	require.NoError(t, err)
	return s
}

// drift is how many instructions lie between the model and llc, summed over every pattern and type.
func drift(t *testing.T, s *subject) (total float64) {
	t.Helper()
	probes, err := s.checkPatterns(t.Context())
	require.NoError(t, err)
	for _, p := range probes {
		total += p.gap()
	}
	return total
}

// knownDrift is what remains by choice: one price stands for the several lengths of a vector
// division, and neither register copies nor a call or a mask that a whole function shares are
// charged to one operation.
// Run the program with -worst 999 to list it. A change should only ever lower these figures.
var knownDrift = map[string]float64{
	"x86-64": 712, "x86-64-v3": 539, "aarch64": 41, "amdgpu": 152, "riscv64": 78.5, "ppc64le": 152,
}

func TestPricesHoldToLLC(t *testing.T) {
	needLLVM22(t)
	for _, name := range compilable() {
		t.Run(name, func(t *testing.T) {
			s := mustLoad(t, name)
			assert.Equal(t, knownDrift[name], drift(t, s))

			rewrites, err := s.checkGenerated(t.Context(), 7, 120, 12)
			require.NoError(t, err)
			assert.Greater(t, len(rewrites), 15)
			assert.Greater(t, accuracy(rewrites, listPrice), 0.65)
		})
	}
}

func TestAWrongPriceIsFound(t *testing.T) {
	needLLVM22(t)
	text, err := targets.Source("riscv64")
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "wrong.target")
	require.NoError(t, os.WriteFile(path, append(text, "dear: (fneg x) fp=4 forced\n"...), 0o600))
	s := mustLoad(t, path)
	assert.Greater(t, drift(t, s), knownDrift["riscv64"])

	var report bytes.Buffer
	require.NoError(t, settings{functions: 300, size: 12, worst: 1, seed: 1}.report(t.Context(), &report, s))
	_, fitted, _ := strings.Cut(report.String(), "fit:")
	assert.Regexp(t, `^.*\n +dear=\d+ fits as`, fitted)
}

func TestFitRecoversPrices(t *testing.T) {
	add, mul := item{"add", 1}, item{"mul", 1}
	var rewrites []rewrite
	for i := range 600 {
		adds, muls := float64(i%5-2), float64(i%3-1)
		rewrites = append(rewrites, rewrite{items: map[item]float64{add: adds, mul: muls}, llc: adds + 3*muls})
	}
	estimates, err := fit(rewrites)
	require.NoError(t, err)
	price := fittedPrice(estimates)
	assert.InDelta(t, 1, price(add), 0.01)
	assert.InDelta(t, 3, price(mul), 0.1)
	assert.Less(t, accuracy(rewrites, listPrice), 0.8)
	assert.Equal(t, 1.0, accuracy(rewrites, price))
}
