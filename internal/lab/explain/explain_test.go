package explain_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
	"github.com/eqsat-go/eqsat/internal/lab/study"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// The rules of a chain must be all that the change needs, and its instructions must add up.
func TestAnExplanationIsComplete(t *testing.T) {
	paths, err := filepath.Glob("../../../examples/reviews/*.ll")
	require.NoError(t, err)
	paths = append(paths, "../../../examples/negate.ll", "../../../../shared/cases/core.ll", "../../../../shared/cases/missed.ll")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if os.IsNotExist(err) {
				t.Skip("the shared cases are absent")
			}
			module, err := ir.Parse(diag.File{Name: path, Text: text})
			require.NoError(t, err)
			settings := pipeline.Settings{Machine: pipeline.Machine{Name: "x86-64"}}
			functions, _, err := explain.Module(t.Context(), module, settings, explain.Options{})
			require.NoError(t, err)
			for _, f := range functions {
				checkItemized(t, f)
				checkSufficient(t, module, settings, f)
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

func checkSufficient(t *testing.T, module *ir.Module, settings pipeline.Settings, f explain.Function) {
	job, err := pipeline.NewJob(module, settings)
	require.NoError(t, err)
	for _, entry := range study.Catalog(rules.Builtin()) {
		if !slices.Contains(f.Rules(), entry.Name) {
			settings.Config.Disabled = append(settings.Config.Disabled, entry.Name)
		}
	}
	few, err := pipeline.NewJob(module, settings)
	require.NoError(t, err)
	job.Rules = few.Rules // lifting still reaches as far as all the rules say
	job.Selects = func(d *ir.Definition) bool { return d.Name == f.Name }
	trace, err := explain.Run(t.Context(), job, false)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, saving(explain.Function{Changes: trace.Changes[f.Name]}), saving(f), "@%s with only %v", f.Name, f.Rules())
}

func saving(f explain.Function) float64 {
	before, after := f.Prices()
	return before - after
}
