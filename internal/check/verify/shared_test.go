package verify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/ir"
)

func sharedModule(t *testing.T, name string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../../../shared", name))
	if os.IsNotExist(err) {
		t.Skip("../shared is not beside the repository")
	}
	require.NoError(t, err)
	return parse(t, name, string(text))
}

func TestEveryWrongTrapIsRefuted(t *testing.T) {
	// These two move or merge a call, which changes no value.
	otherEffects := map[string]bool{"musttail_result": true, "convergent_twins": true}
	before, after := sharedModule(t, "soundness/traps.ll"), sharedModule(t, "soundness/traps-wrong.ll")
	for _, strict := range []bool{false, true} {
		results, err := Modules(t.Context(), before, after, Options{Strict: strict})
		require.NoError(t, err)
		require.NotEmpty(t, results)
		for _, result := range results {
			want := Refuted
			if otherEffects[result.Function] || result.Function == "fpmath_twins" && !strict {
				want = Unsupported
			}
			assert.Equal(t, want, result.Verdict, "strict %v: %v", strict, result)
		}
	}
}

func TestEveryBestFormPasses(t *testing.T) {
	for _, name := range []string{"core", "missed", "planted-10", "planted-40", "planted-300"} {
		before, after := sharedModule(t, "cases/"+name+".ll"), sharedModule(t, "cases/"+name+"-best.ll")
		results, err := Modules(t.Context(), before, after, Options{Trials: 100})
		require.NoError(t, err)
		require.NotEmpty(t, results)
		for _, result := range results {
			assert.LessOrEqual(t, result.Verdict, Tested, "%s: %v", name, result)
		}
	}
}
