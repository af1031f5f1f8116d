package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// failure runs a script in examples/, and returns the messages of its failure.
func failure(t *testing.T, script string) string {
	t.Helper()
	tooltest.Need(t, "sh")
	shell := exec.CommandContext(t.Context(), "sh", "-c", script) // TestMain has put eqsat in PATH
	shell.Dir = "../../examples"
	messages, err := shell.CombinedOutput()
	require.Error(t, err, "%s\n%s", script, messages)
	return string(messages)
}

func TestEveryCommandFailsOnAFailedWrite(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.eqsat.json"), []byte("{}"), 0o600))
	graph := filepath.Join(folder, "graph.json")
	lines := []string{
		"help", "optimize -h", "version", "targets", "targets aarch64", "report " + folder, "report -json " + folder,
		"optimize negate.ll", "optimize -o /dev/null -pass-remarks-output - negate.ll",
		"explain negate.ll", "explain -json negate.ll", "explain -alive negate.ll",
		"explain -why-not negate.ll negate.ll",
		"compare -no-llvm negate.ll", "scan -no-llvm negate.ll", "verify -no-solver negate.ll negate.ll",
		"rules list", "rules graph", "rules graph -dot", "rules prove -no-z3 tutorial/shift.rules",
		"rules ablate negate.ll",
		"saturate sums.eqs", "saturate -json " + graph + " sums.eqs >/dev/null && eqsat extract " + graph,
	}
	for _, line := range lines {
		t.Run(strings.ReplaceAll(line, folder, "DIR"), func(t *testing.T) {
			t.Parallel()
			assert.Contains(t, failure(t, "eqsat "+line+" >/dev/full"), "no space left on device")
		})
	}
}

func TestAnEndlessInputIsRefusedUnderACap(t *testing.T) {
	for _, line := range []string{
		"optimize </dev/zero", "optimize -rules /dev/zero negate.ll", "optimize -target /dev/zero negate.ll",
		"rules prove /dev/zero", "saturate /dev/zero", "extract /dev/zero",
	} {
		assert.Contains(t, failure(t, "ulimit -v 4000000 && eqsat "+line), "is larger than the limit of", line)
	}
}
