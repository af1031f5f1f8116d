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

// sharedWorkloads returns the files on which egg and egglog were measured.
func sharedWorkloads(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("../../../shared/engine/workloads/*.eqs")
	require.NoError(tb, err)
	if len(paths) == 0 {
		tb.Skip("no workloads in ../shared/engine/workloads")
	}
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

func TestSharedWorkloadsReachTheirCounts(t *testing.T) {
	for _, path := range sharedWorkloads(t) {
		t.Run(nameOf(path), func(t *testing.T) {
			w := read(t, path)
			assert.Equal(t, *w.Expect, w.Run(t.Context(), Options{Threads: 2}).Counts)
		})
	}
}

func BenchmarkShared(b *testing.B) {
	for _, path := range sharedWorkloads(b) {
		b.Run(nameOf(path), func(b *testing.B) {
			w := read(b, path)
			for b.Loop() {
				w.Run(b.Context(), Options{})
			}
		})
	}
}
