//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fake is an engine that prints the given figures.
func fake(nodes, seconds, wall string) []string {
	return []string{"sh", "-c", "echo classes 1 nodes " + nodes + " seconds " + seconds + "; echo wall " + wall + " >&2"}
}

func TestRatiosAreAgainstTheFasterPeer(t *testing.T) {
	for _, tc := range []struct {
		name, workload string
		egg            []string
		want           string
	}{
		{"egg is faster", "new", fake("7", "3", "0"), `\| 3.000 \| \d+ \| 6.00 \(6.00–6.00\) \| 1.50 `},
		{"egglog is faster", "tiny", fake("7", "30", "0"), `\| 30.000 \| \d+ \| 20.00 `},
		{"egg is estimated", "tiny", nil, `\| 1.400† \| 31† \| 2.80 `},
		{"egg is unknown", "new", nil, `\| – \| – \| 20.00 `},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := result{name: tc.workload}
			commands := [numEngines][]string{fake("7", "0.5", "0.6"), fake("7", "0.7", "0.4"), fake("7", "10", "0"), tc.egg}
			require.NoError(t, r.measure(commands, "w.eqs", 2))
			assert.Regexp(t, tc.want, table([]result{r}))

			path := filepath.Join(t.TempDir(), "plot.svg")
			require.NoError(t, draw([]result{r}, path))
			svg, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Contains(t, string(svg), ">"+tc.workload+"<")
		})
	}
}

func TestEnginesMustAgreeOnTheCounts(t *testing.T) {
	err := new(result).measure([numEngines][]string{ours: fake("7", "1", "1"), egglog: fake("8", "1", "1")}, "w.eqs", 1)
	assert.ErrorContains(t, err, "8 nodes, but eqsat with 1 and 7")
}
