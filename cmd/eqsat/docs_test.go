package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// A shown command follows "$ " in a console block, above what it prints.
type shownCommand struct{ line, output string }

// TestDocs runs each block that opens with "```console", and then the names of the outside tools that
// it needs, in a copy of examples/ that the blocks of one page share. A command must succeed unless
// it ends in "# fails". It must print just the lines under it, with ... standing for any lines or,
// within a line, for any text. Runs of spaces count as one.
func TestDocs(t *testing.T) {
	tooltest.Need(t, "sh")
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	readme, err := filepath.Glob("../../README.md")
	require.NoError(t, err)
	fence, blocks := regexp.MustCompile("(?ms)^```console(.*?)\n(.*?)^```"), 0
	for _, page := range append(readme, pages...) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		found := fence.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1)
		blocks += len(found)
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(root, "examples"), os.DirFS("../../examples")))
			for _, block := range found {
				t.Run("block", func(t *testing.T) { runBlock(t, root, strings.Fields(block[1]), block[2]) })
			}
		})
	}
	assert.Positive(t, blocks)
}

func runBlock(t *testing.T, root string, tools []string, block string) {
	for _, tool := range tools {
		tooltest.Need(t, tool)
	}
	require.True(t, strings.HasPrefix(block, "$ "), "a console block starts with a command:\n%s", block)
	for _, shown := range shownCommands(block) {
		shell := exec.CommandContext(t.Context(), "sh", "-c", shown.line) // TestMain has put eqsat in PATH
		shell.Dir = root
		output, err := shell.CombinedOutput()
		assert.Equal(t, strings.HasSuffix(shown.line, "# fails"), err != nil, "$ %s\n%s%v", shown.line, output, err)
		assert.True(t, matchesShown(shown.output, string(output)), "$ %s\nprinted:\n%s\nbut the page shows:\n%s", shown.line, output, shown.output)
	}
}

func shownCommands(block string) (commands []shownCommand) {
	for line := range strings.Lines(block) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			commands = append(commands, shownCommand{line: strings.TrimSpace(command)})
		} else {
			commands[len(commands)-1].output += line
		}
	}
	return commands
}

func matchesShown(shown, printed string) bool {
	squeezed := func(text string) (lines string) {
		for line := range strings.Lines(text) {
			lines += strings.Join(strings.Fields(line), " ") + "\n"
		}
		return lines
	}
	var pattern strings.Builder
	for line := range strings.Lines(squeezed(shown)) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*"))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\n*\z`).MatchString(squeezed(printed))
}

func TestMatchesShown(t *testing.T) {
	for _, tc := range []struct {
		name, shown string
		want        bool
	}{
		{"every line", "a 1\nb   2\nc 3\n", true},
		{"lines left out", "...\nb 2\n...\n", true},
		{"part of a line left out", "a ...\n...\n", true},
		{"another figure", "...\nb 3\n...\n", false},
		{"another order", "...\nb 2\n...\na 1\n...\n", false},
		{"a line that is not shown", "a 1\nc 3\n", false},
		{"no output shown", "", false},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, matchesShown(tc.shown, "a  1\nb 2\nc 3\n")) })
	}
}
