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

// suites are the folders of workloads whose counts egglog confirms.
var suites = map[string]string{"shared": "../../../../shared/engine/workloads", "bench": "../../../bench/engine/workloads"}

func workloadsIn(tb testing.TB, dir string) []string {
	tb.Helper()
	paths, err := filepath.Glob(dir + "/*.eqs")
	require.NoError(tb, err)
	if len(paths) == 0 {
		tb.Skip("no workloads in", dir)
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

func TestWorkloadsReachTheirCounts(t *testing.T) {
	for suite, dir := range suites {
		t.Run(suite, func(t *testing.T) {
			for _, path := range workloadsIn(t, dir) {
				w := read(t, path)
				assert.Equal(t, *w.Expect, w.Run(t.Context(), Options{Threads: 2}).Counts, nameOf(path))
			}
		})
	}
}

func BenchmarkShared(b *testing.B) {
	for _, path := range workloadsIn(b, suites["shared"]) {
		b.Run(nameOf(path), func(b *testing.B) {
			w := read(b, path)
			for b.Loop() {
				w.Run(b.Context(), Options{})
			}
		})
	}
}
