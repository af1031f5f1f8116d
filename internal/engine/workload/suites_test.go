package workload

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

// benchmarks returns the workloads whose counts egg and egglog confirm.
func benchmarks(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("../../../bench/engine/workloads/*.eqs")
	require.NoError(tb, err)
	require.NotEmpty(tb, paths)
	return paths
}

func read(tb testing.TB, path string) *Workload {
	tb.Helper()
	text, err := os.ReadFile(path)
	require.NoError(tb, err)
	w, err := Parse(diag.File{Name: path, Text: text})
	require.NoError(tb, err)
	return w
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), ".eqs") }

func TestWorkloadsReachTheirCounts(t *testing.T) {
	for _, path := range benchmarks(t) {
		w := read(t, path)
		assert.Equal(t, *w.Expect, w.Run(t.Context(), Options{Threads: 2}).Counts, nameOf(path))
	}
}

func BenchmarkWorkloads(b *testing.B) {
	for _, path := range benchmarks(b) {
		b.Run(nameOf(path), func(b *testing.B) {
			w := read(b, path)
			for b.Loop() {
				w.Run(b.Context(), Options{})
			}
		})
	}
}
