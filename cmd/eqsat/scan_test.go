package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

var (
	fenced       = regexp.MustCompile("(?ms)^```(?:llvm|console)\n(.*?)^```$")
	quotedCount  = regexp.MustCompile(`emits (\d+)`)
	quotedSaving = regexp.MustCompile(`are rewritten: (\d+)\.`)
	instruction  = regexp.MustCompile(`(?m)^\t[a-z]\S*`)
	padding      = regexp.MustCompile(`(?m)^\t(nop|s_nop|s_waitcnt|s_delay_alu|s_clause|s_code_end|s_inst_prefetch).*`)
)

// It reads the reports as a user would, and shares no code with scan. EQSAT_REPORTS may name the
// output of a larger scan to replay instead.
func TestScanReportsReplay(t *testing.T) {
	tooltest.Need(t, "opt")
	tooltest.Need(t, "llc")
	output, err := os.ReadFile(os.Getenv("EQSAT_REPORTS"))
	if os.Getenv("EQSAT_REPORTS") == "" {
		output, err = []byte(shell(t, ".", "eqsat scan -only signs -target x86-64 ../../examples/reviews")), nil
	}
	require.NoError(t, err)
	reports := strings.Split(string(output), "\n## ")[1:]
	require.GreaterOrEqual(t, len(reports), 2)
	for _, report := range reports {
		rank, _, _ := strings.Cut(report, ".")
		t.Run(rank, func(t *testing.T) { replay(t, report) })
	}
}

func replay(t *testing.T, report string) {
	blocks, counts := fenced.FindAllStringSubmatch(report, -1), quotedCount.FindAllStringSubmatch(report, -1)
	require.Len(t, blocks, 5)
	require.Len(t, counts, 2)
	dir := t.TempDir()
	for name, block := range map[string]int{"src.ll": 0, "tgt.ll": 1, "pair.ll": 4} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(blocks[block][1]), 0o600))
	}
	var lengths [2]int
	for i := range lengths {
		command, quoted, _ := strings.Cut(strings.TrimPrefix(blocks[2+i][1], "$ "), "\n")
		printed := shell(t, dir, command)
		assert.Contains(t, printed, quoted)
		lengths[i] = countInstructions(printed)
		assert.Equal(t, counts[i][1], strconv.Itoa(lengths[i]))
	}
	assert.Less(t, lengths[1], lengths[0])
	pair := shell(t, dir, string(tooltest.Need(t, "opt"))+" -S pair.ll")
	assert.Regexp(t, `(?s)define [^\n]*@src\(.*define [^\n]*@tgt\(`, pair)
}

// Each function of this file has one region, so the savings add up to what llc makes of the whole change.
func TestScanRanksByWhatLLCSaves(t *testing.T) {
	llc := string(tooltest.Need(t, "llc")) + " -O2 -mtriple=x86_64 -o - "
	tooltest.Need(t, "opt")
	const args = " -only signs -mtriple=x86_64 ../../examples/reviews/depth-limit.ll"
	total := 0
	for _, match := range quotedSaving.FindAllStringSubmatch(shell(t, ".", "eqsat scan"+args), -1) {
		saving, err := strconv.Atoi(match[1])
		require.NoError(t, err)
		total += saving
	}
	before := countInstructions(shell(t, ".", llc+"../../examples/reviews/depth-limit.ll"))
	after := countInstructions(shell(t, ".", "eqsat optimize"+args+" | "+llc))
	assert.Positive(t, total)
	assert.Equal(t, before-after, total)
}

func countInstructions(assembly string) int {
	return len(instruction.FindAllString(padding.ReplaceAllString(assembly, ""), -1))
}

func shell(t *testing.T, dir, line string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), string(tooltest.Need(t, "sh")), "-c", line)
	command.Dir = dir
	output, err := command.Output()
	require.NoError(t, err, line)
	return string(output)
}
