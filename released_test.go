package eqsat

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/engine/workload"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// testdata/released holds files as the first version, commit 476c88f, wrote them. They never change.
// The figures below are what that version made of them.

// namedLine matches the start of a rule, or of an instruction of a target.
var namedLine = regexp.MustCompile(`(?m)^[\w.-]+:`)

func released(t *testing.T, glob string) []diag.File {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "released", glob))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var files []diag.File
	for _, path := range paths {
		files = append(files, diag.File{Name: filepath.Base(path), Text: []byte(readText(t, path))})
	}
	return files
}

func releasedRules(t *testing.T, file diag.File) []*rules.Rule {
	t.Helper()
	all, err := rules.Parse(file)
	require.NoError(t, err)
	require.Len(t, all, len(namedLine.FindAll(file.Text, -1)), file.Name)
	return all
}

func savingOf(t *testing.T, module diag.File, options Options) (saving float64) {
	t.Helper()
	options.Verify = true
	result, err := Optimize(t.Context(), module.Text, options)
	require.NoError(t, err)
	for _, f := range result.Functions {
		saving += f.Before - f.After
	}
	return saving
}

// The pipeline is called directly, since the library would first spend seconds on checking each rule.
func TestReleasedRulesWorkOnTheirOwn(t *testing.T) {
	var settings pipeline.Settings
	for _, file := range released(t, "rules/*") {
		settings.Added = append(settings.Added, releasedRules(t, file)...)
	}
	for _, rule := range slices.Concat(settings.Added, rules.Builtin()) {
		// That version took the steps on signs without a line to declare them.
		if !rule.Builtin || rule.Step != nil && rule.Family == "signs" {
			settings.Config.Only = append(settings.Config.Only, rule.Name)
		}
	}
	module, err := ir.Parse(released(t, "examples/negate.ll")[0])
	require.NoError(t, err)
	job, err := pipeline.NewJob(module, settings)
	require.NoError(t, err)
	outcomes, err := job.Run(t.Context())
	require.NoError(t, err)
	var got bytes.Buffer
	require.NoError(t, module.Print(&got, pipeline.Texts(outcomes)))
	assert.NotContains(t, got.String(), "fneg")
	assert.Contains(t, got.String(), "call i32 @llvm.umin.i32")
}

func TestReleasedExampleRulesApply(t *testing.T) {
	t.Setenv("EQSAT_CACHE", "off")
	module := released(t, "examples/fields.ll")[0]
	with := func(name string) Options {
		added := releasedRules(t, released(t, "examples/"+name+".rules")[0])
		return Options{Rules: added, Only: []string{name}, AssumeRules: true}
	}
	assert.Equal(t, 2.0, savingOf(t, module, with("shift")))
	assert.Equal(t, 2.0, savingOf(t, module, with("folds")))
	_, err := Optimize(t.Context(), module.Text, with("idea"))
	assert.ErrorContains(t, err, "or-lshrs is wrong")
}

func TestReleasedTargetsPriceAsTheyDid(t *testing.T) {
	savings := map[string]float64{"aarch64": 10, "amdgpu": 10, "generic": 11, "ppc64le": 11, "riscv64": 10, "x86": 19}
	for _, file := range released(t, "targets/*") {
		t.Run(file.Name, func(t *testing.T) {
			target, err := targets.Parse(file)
			require.NoError(t, err)
			for _, line := range namedLine.FindAllIndex(file.Text, -1) {
				isRead := func(in *targets.Instruction) bool { return in.Offset >= line[0] && in.Offset <= line[1] }
				assert.True(t, slices.ContainsFunc(target.Instructions, isRead), "%s", file.Text[line[0]:line[1]])
			}
			saving := savingOf(t, released(t, "examples/negate.ll")[0], Options{CustomTarget: target})
			assert.InDelta(t, savings[strings.TrimSuffix(file.Name, ".target")], saving, 0.5) // it printed whole numbers
		})
	}
}

func TestReleasedWorkloadsReachTheSameGraphs(t *testing.T) {
	want := map[string]workload.Counts{
		"calculus.eqs": {Classes: 59538, Nodes: 119770},
		"fusion.eqs":   {Classes: 88730, Nodes: 310078},
		"matrix.eqs":   {Classes: 12457, Nodes: 73213},
		"peano.eqs":    {Classes: 6241, Nodes: 19513},
		"sums.eqs":     {Classes: 15, Nodes: 54},
	}
	for _, file := range released(t, "workloads/*") {
		w, err := workload.Parse(file)
		require.NoError(t, err)
		result := w.Run(t.Context(), workload.Options{Threads: 1})
		assert.Equal(t, want[file.Name], result.Counts, file.Name)
	}
}
