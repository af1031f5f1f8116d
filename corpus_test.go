package eqsat

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// checkTree optimizes every module under a folder, and has both eqsat and LLVM check the result.
func checkTree(t *testing.T, root string) {
	t.Helper()
	opt, changed := tooltest.Need(t, "opt"), 0
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".ll" {
			return err
		}
		module := readText(t, path)
		assert.True(t, module == optimized(t, module, Options{Name: path, Disable: []string{"all"}}), path)
		if got := optimized(t, module, Options{Name: path, Verify: true}); got != module {
			changed++
			_, err := opt.Run(t.Context(), []byte(got), "-passes=verify", "-disable-output")
			assert.NoError(t, err, path)
		}
		return nil
	}))
	assert.Positive(t, changed)
}

func TestLLVMsOwnTestsStayValid(t *testing.T) { checkTree(t, tooltest.Data(t, "corpus/llvm-tests")) }

func TestTheCorpusStaysValid(t *testing.T) { checkTree(t, tooltest.Corpus(t)) }

func TestCorpusProgramsPrintTheSameChecksums(t *testing.T) {
	programs, err := filepath.Glob(filepath.Join(tooltest.Corpus(t), "x86-64", "run-*.ll"))
	require.NoError(t, err)
	require.NotEmpty(t, programs)
	clang := tooltest.Need(t, "clang")
	run := func(module string) string {
		program := filepath.Join(t.TempDir(), "program")
		_, err := clang.Run(t.Context(), []byte(module), "-w", "-xir", "-", "-lm", "-lstdc++", "-o", program)
		require.NoError(t, err)
		output, err := exec.CommandContext(t.Context(), program).Output()
		require.NoError(t, err)
		return string(output)
	}
	for _, path := range programs {
		before := readText(t, path)
		after := optimized(t, before, Options{})
		assert.True(t, before != after, "%s is unchanged", path)
		assert.Equal(t, run(before), run(after), path)
	}
}
