package eqsat

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/targets"
)

func sharedPath(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join("..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the shared data is absent: %v", err)
	}
	return path
}

func corpusPath(t *testing.T) string {
	t.Helper()
	path := os.Getenv("EQSAT_CORPUS")
	if path == "" {
		t.Skip("EQSAT_CORPUS does not name the numerical corpus that bench/corpus/make wrote")
	}
	return path
}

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

func TestLLVMsOwnTestsStayValid(t *testing.T) { checkTree(t, sharedPath(t, "corpus/llvm-tests")) }

func TestTheCorpusStaysValid(t *testing.T) { checkTree(t, corpusPath(t)) }

func TestCorpusProgramsPrintTheSameChecksums(t *testing.T) {
	programs, err := filepath.Glob(filepath.Join(corpusPath(t), "x86-64", "run-*.ll"))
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

// trapProperties are those that no comparison of values can judge, by function.
var trapProperties = map[string]struct{ has, lacks string }{
	"volatile_order":       {has: `(?s)volatile i8, ptr %p.*volatile i8, ptr %q`},
	"musttail_result":      {has: `musttail call .*\n  ret i8 %t`},
	"branch_weights":       {has: `label %hot, label %cold, !prof !0|label %cold, label %hot, !prof ![^0]`},
	"select_weights":       {has: `i8 %hot, i8 %cold, !prof !0|i8 %cold, i8 %hot, !prof ![^0]`},
	"convergent_twins":     {has: `(?s)@lane_op.*arm:.*@lane_op`},
	"nofpclass_negated":    {lacks: `nofpclass\(ninf\).*half %x\)`},
	"invoke_result_in_phi": {has: `(?s)phi i8 \[ %v, %try \].*xor`},
	"fpmath_twins":         {has: `%b = fdiv half [^!]*\n`},
	"contract_twins":       {has: `fmul half`},
	"x86_fp80_constant":    {has: `fneg|0xKC000C000000000000000`},
	"ppc_fp128_constant":   {has: `fneg|0xMBFF0000000000000BC30000000000000`},
}

func TestNoTargetFallsIntoATrap(t *testing.T) {
	traps := readText(t, filepath.Join("testdata", "soundness", "traps.ll"))
	general := readText(t, filepath.Join("testdata", "soundness", "general-traps.ll"))
	for _, target := range targets.Names() {
		t.Run(target, func(t *testing.T) {
			optimized(t, general, Options{Target: target, Verify: true, Effort: "max"})
			got := optimized(t, traps, Options{Target: target, Verify: true})
			for name, property := range trapProperties {
				body := regexp.MustCompile(`(?s)@` + name + `\(.*?\n}`).FindString(got)
				require.True(t, strings.HasSuffix(body, "}"), name)
				assert.Regexp(t, property.has, body)
				if property.lacks != "" {
					assert.NotRegexp(t, property.lacks, body)
				}
			}
		})
	}
}
