package gym

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/extract"
)

// The table holds the optima that an ILP solver proved. bench/gym runs its larger files too.
func TestExtractionMeetsProvedOptima(t *testing.T) {
	const dir = "../../../../shared/engine/gym/"
	table, err := os.ReadFile(dir + "best.tsv")
	if err != nil {
		t.Skip("the shared e-graphs are not beside the repository:", err)
	}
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
			text, err := os.ReadFile(dir + name)
			require.NoError(t, err)
			g, err := Parse(diag.File{Name: name, Text: text})
			require.NoError(t, err)
			r := new(extract.Solver).Solve(&g.Problem, extract.Options{Steps: 10_000_000})
			require.InEpsilon(t, optimum, r.Cost, 1e-9)
		})
	}
}
