package eqsat

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
)

// searched returns the result of a search, and the text of each version after its judge has had it.
func searched(t *testing.T, module string, options Options, n int, judge func(int, *Candidate)) (*Result, []string) {
	t.Helper()
	optimizer, err := NewOptimizer(t.Context(), options)
	require.NoError(t, err)
	var versions []string
	result, err := optimizer.Search(t.Context(), diag.File{Text: []byte(module)}, n, func(c *Candidate) error {
		judge(len(versions), c)
		versions = append(versions, string(c.Bytes()))
		return nil
	})
	require.NoError(t, err)
	return result, versions
}

func keepAll(int, *Candidate) {}

const randomFunctions = 60

func randomModule() string {
	var functions []*irgen.Function
	for seed := range uint64(randomFunctions) {
		functions = append(functions, irgen.Generate(seed, irgen.Options{}))
	}
	return string(irgen.Module(functions...))
}

func TestEveryVariationDiffersAndIsRight(t *testing.T) {
	options := Options{Target: "aarch64", Verify: true, Threads: 1}
	result, versions := searched(t, randomModule(), options, 11, keepAll)
	assert.Equal(t, optimized(t, randomModule(), Options{Target: "aarch64"}), versions[0])
	assert.Equal(t, versions[10], string(result.Bytes()))
	assert.Len(t, slices.Compact(slices.Clone(versions)), len(versions))

	_, again := searched(t, randomModule(), Options{Target: "aarch64", Threads: 3}, 11, keepAll)
	assert.Equal(t, versions, again)
}

func TestNoVariationFallsIntoATrap(t *testing.T) {
	for _, name := range []string{"traps.ll", "general-traps.ll"} {
		traps := readText(t, filepath.Join("testdata", "soundness", name))
		for n := 2; n <= 8; n += 2 {
			searched(t, traps, Options{Target: "x86-64", Verify: true}, n, keepAll)
		}
	}
}

// A function may rely on a declaration or a node that another one added, in an earlier version.
func TestAnyFunctionOfASearchStandsAlone(t *testing.T) {
	opt := tooltest.Need(t, "opt")
	result, _ := searched(t, randomModule(), Options{Target: "x86-64"}, 8, func(version int, c *Candidate) {
		for i := version % 3; i < randomFunctions; i += 3 {
			c.Undo(i)
			assert.Zero(t, c.Changes(i))
		}
	})
	for _, period := range []int{1, 2, 6, 30} {
		result.Revert(func(i int) bool { return i%period != 0 })
		_, err := opt.Run(t.Context(), result.Bytes(), "-passes=verify", "-disable-output", "-disable-upgrade-debug-info")
		require.NoError(t, err)
	}
	result.Revert(func(int) bool { return true })
	assert.False(t, result.Changed())
	assert.Equal(t, randomModule(), string(result.Bytes()))
}

func TestAVariationTakesATieAwayFromTheInput(t *testing.T) {
	const module = `define i32 @f(i32 %a, i32 %b, i32 %c) {
  %x = and i32 %a, %b
  %r = and i32 %x, %c
  ret i32 %r
}`
	result, versions := searched(t, module, Options{Target: "riscv64"}, 3, keepAll)
	assert.Equal(t, module, versions[0])
	assert.NotContains(t, versions[2], "and i32 %a, %b")
	assert.Equal(t, 2, strings.Count(versions[2], " and "))
	assert.InDelta(t, result.Functions[0].Before, result.Functions[0].After, 0)
}
