package explain_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	module, err := ir.Parse(diag.File{Name: "test.ll", Text: []byte(text)})
	require.NoError(t, err)
	return module
}

func parseRules(t *testing.T, text string) []*rules.Rule {
	t.Helper()
	parsed, err := rules.Parse(diag.File{Name: "test.rules", Text: []byte(text)})
	require.NoError(t, err)
	return parsed
}

// The rules of a chain must be all that the change needs, and its instructions must add up.
// So must the rules that the optimizer itself names be enough.
func TestAnExplanationIsComplete(t *testing.T) {
	reviews, err := filepath.Glob("../../../examples/reviews/*.ll")
	require.NoError(t, err)
	cases := []string{"../../../testdata/cases/core.ll", "../../../testdata/cases/missed.ll"}
	for _, path := range append(reviews, cases...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			module, settings := parse(t, string(text)), pipeline.Settings{Machine: pipeline.Machine{Name: "x86-64"}}
			functions, _, err := explain.Module(t.Context(), module, settings, explain.Options{})
			require.NoError(t, err)
			for _, f := range functions {
				checkItemized(t, f)
				saving, named := optimize(t, module, settings, f.Name)
				for source, names := range map[string][]string{"explain": f.Rules(), "the optimizer": named} {
					few := settings
					few.Config.Only, few.Effort = names, effort.Max // the default offers views by the other rules too
					again, _ := optimize(t, module, few, f.Name)
					assert.GreaterOrEqual(t, again, saving, "@%s with only %v, as %s says", f.Name, names, source)
				}
			}
		})
	}
}

func checkItemized(t *testing.T, f explain.Function) {
	for _, change := range f.Changes {
		for _, price := range []explain.Price{change.Before, change.After} {
			sum := 0.0
			for _, in := range price.Instructions {
				sum += in.Price * in.Weight
			}
			assert.InDelta(t, price.Total, sum, 0.01, f.Name)
		}
	}
}

func optimize(t *testing.T, module *ir.Module, settings pipeline.Settings, name string) (saving float64, by []string) {
	job, err := pipeline.NewJob(module, settings)
	require.NoError(t, err)
	job.Selects = func(d *ir.Definition) bool { return d.Name == name }
	outcomes, err := job.Run(t.Context())
	require.NoError(t, err)
	for _, outcome := range outcomes {
		for _, change := range outcome.Changes {
			saving, by = saving+change.Before-change.After, append(by, change.Rules...)
		}
	}
	return saving, by
}

func TestAChainHasNoNeedlessSteps(t *testing.T) {
	module := parse(t, `define i64 @f(i64 %lo, i64 %hi) {
  %c = icmp eq i64 %lo, 0
  %n = sub i64 0, %hi
  %i = xor i64 %hi, -1
  %r = select i1 %c, i64 %n, i64 %i
  ret i64 %r
}`)
	for _, e := range []*effort.Effort{effort.Default, effort.Max} {
		settings := pipeline.Settings{
			Effort: e, Added: parseRules(t, "sel-neg-not: (select c (neg y) (not y)) => (sub (sext (not c)) y)"),
		}
		functions, _, err := explain.Module(t.Context(), module, settings, explain.Options{})
		require.NoError(t, err)
		require.Len(t, functions, 1)
		require.Len(t, functions[0].Changes, 1)
		// icmp-swap is needed where the search happens to choose 0 != lo.
		needed := []string{"icmp-swap", "not-icmp", "not-not", "offer-signs", "sel-neg-not"}
		assert.Subset(t, needed, functions[0].Rules())
		settings.Config.Only = []string{"signs", "sel-neg-not"}
		_, named := optimize(t, module, settings, "f")
		assert.LessOrEqual(t, len(named), 8, named)
	}
}
