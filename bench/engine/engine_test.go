//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/bench/internal/process"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// fake is an engine that prints the given figures.
func fake(nodes, seconds string) []string {
	return []string{"sh", "-c", "echo classes 1 nodes " + nodes + " seconds " + seconds}
}

func TestRatiosAreAgainstTheFasterPeer(t *testing.T) {
	tooltest.Need(t, "sh")
	for _, tc := range []struct {
		name        string
		egglog, egg []string
		want        string
	}{
		{"egg is faster", fake("7", "10"), fake("7", "3"), `\| 6.0 \|\n.*mean( \|){8} 6.0 \|`},
		{"egglog is faster", fake("7", "10"), fake("7", "30"), `\| 30.000 \| \d+ \| 20.0 \|`},
		{"one peer", nil, fake("7", "3"), `\| 0.500 \| \d+ \| 3.000 \| \d+ \| 6.0 \|`},
		{"no peer", nil, nil, `\| 0.500 \| \d+ \|\n$`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			commands := [numEngines][]string{fake("7", "0.5"), tc.egglog, tc.egg}
			r, err := measure("sums", commands, "w.eqs", 2)
			require.NoError(t, err)
			assert.Regexp(t, tc.want, table("workload", []result{r}))

			path := filepath.Join(t.TempDir(), "plot.svg")
			require.NoError(t, draw([]result{r}, path))
			svg, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Contains(t, string(svg), ">sums<")
		})
	}
}

func TestEnginesMustAgreeOnTheCounts(t *testing.T) {
	tooltest.Need(t, "sh")
	_, err := measure("w", [numEngines][]string{ours: fake("7", "1"), egglog: fake("8", "1")}, "w.eqs", 1)
	assert.ErrorContains(t, err, "8 nodes, but eqsat with 1 and 7")
}

func TestAMemoryLimitBoundsTheProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems count memory that has been given back")
	}
	const limit = 240
	sum := "x"
	for i := range 17 {
		sum = fmt.Sprintf("(+ x%d %s)", i, sum)
	}
	text := "rule commute (+ ?a ?b) (+ ?b ?a)\nrule associate (+ ?a (+ ?b ?c)) (+ (+ ?a ?b) ?c)\nterm " + sum
	require.NoError(t, process.WithBuild(func(eqsat, _ string) error {
		for _, input := range []string{text, text + "\nterm " + sum + "\nseparate"} {
			cmd := exec.Command(eqsat, "saturate", "-j", "2", "-max-memory", fmt.Sprint(limit), "-")
			cmd.Stdin = strings.NewReader(input)
			out, _ := cmd.CombinedOutput()
			assert.Contains(t, string(out), "memory limit")
			megabytes := process.UsageOf(cmd.ProcessState).Megabytes
			assert.Less(t, megabytes, limit*1.25)
			assert.Greater(t, megabytes, limit*0.5)
		}
		return nil
	}))
}
