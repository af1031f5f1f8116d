package gym

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// The table holds the optima that an ILP solver proved. bench/gym runs its larger files too.
func TestExtractionMeetsProvedOptima(t *testing.T) {
	dir := tooltest.Data(t, "engine/gym")
	table, err := os.ReadFile(filepath.Join(dir, "best.tsv"))
	require.NoError(t, err)
	_, rows, _ := strings.Cut(string(table), "\n")
	for row := range strings.Lines(rows) {
		var name, proved string
		var nodes int
		var optimum float64
		_, err := fmt.Sscan(row, &name, &nodes, &optimum, &proved)
		require.NoError(t, err)
		if proved != "yes" || nodes > 2000 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(dir, name))
			require.NoError(t, err)
			g, err := Parse(diag.File{Name: name, Text: text})
			require.NoError(t, err)
			r := new(extract.Solver).Solve(&g.Problem, extract.Options{Steps: 10_000_000})
			require.InEpsilon(t, optimum, r.Cost, 1e-9)
			require.LessOrEqual(t, r.Bound, optimum*(1+1e-9))
		})
	}
}
