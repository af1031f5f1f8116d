package verify

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// traps returns a module of hazards, and the one with each hazard's tempting wrong result.
func traps(t *testing.T, name string) (before, after *ir.Module) {
	t.Helper()
	read := func(file string) *ir.Module {
		text, err := os.ReadFile(filepath.Join("../../../testdata/soundness", file))
		require.NoError(t, err)
		return parse(t, file, string(text))
	}
	return read(name + ".ll"), read(name + "-wrong.ll")
}

func TestNoWrongTrapPasses(t *testing.T) {
	// These change which sites there are, and no value.
	otherSites := []string{"musttail_result", "convergent_twins", "narrow_index_wraps"}
	// Only a strict check knows that nothing else explains these.
	beyondPlain := []string{"fpmath_twins", "inbounds_after_split", "same_address_other_object", "ppc_fp128_constant"}
	for _, name := range []string{"traps", "general-traps"} {
		before, after := traps(t, name)
		for _, strict := range []bool{false, true} {
			results, err := Modules(t.Context(), before, after, Options{Strict: strict})
			require.NoError(t, err)
			require.NotEmpty(t, results)
			for _, result := range results {
				allowed, name := []Verdict{Refuted}, result.Function
				if slices.Contains(otherSites, name) || !strict && slices.Contains(beyondPlain, name) {
					allowed = append(allowed, Unsupported)
				}
				assert.Contains(t, allowed, result.Verdict, "strict %v: %v", strict, result)
			}
		}
	}
}

func TestNothingThatOptMakesOfTheTrapsIsRefuted(t *testing.T) {
	opt := tooltest.Need(t, "opt")
	for _, name := range []string{"traps", "general-traps"} {
		before, _ := traps(t, name)
		for _, passes := range []string{"instsimplify", "reassociate", "gvn", "simplifycfg", "default<O3>"} {
			text, err := opt.Run(t.Context(), before.File.Text, "-S", "-passes="+passes)
			require.NoError(t, err)
			results, err := Modules(t.Context(), before, parse(t, passes, string(text)), Options{Trials: 100})
			require.NoError(t, err)
			for _, result := range results {
				assert.NotEqual(t, Refuted, result.Verdict, "%v", result)
			}
		}
	}
}
