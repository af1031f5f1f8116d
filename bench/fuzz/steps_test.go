package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/rules"
)

// No proof covers a step, so the fuzzer must reach each. Those that move signs act on most functions anyway.
func TestRandomFunctionsReachEveryKindOfStep(t *testing.T) {
	var functions []*irgen.Function
	for seed := range uint64(1500) {
		functions = append(functions, irgen.Generate(seed, irgen.Options{}))
	}
	module, only := irgen.Module(functions...), []string{"addresses"} // other rules would only take time
	actions, unreached := map[string]rules.Action{}, map[rules.Action]bool{}
	for _, rule := range rules.Builtin() {
		if rule.Step != nil && rule.Step.Views == nil && rule.Step.Action != rules.SwapTargets {
			only = append(only, rule.Name)
			actions[rule.Name], unreached[rule.Step.Action] = rule.Step.Action, true
		}
	}
	for _, target := range []string{"aarch64", "amdgpu", "ppc64le", "riscv64", "x86-64"} {
		result, err := eqsat.Optimize(t.Context(), module, eqsat.Options{Target: target, Only: only})
		require.NoError(t, err)
		for _, f := range result.Functions {
			for _, rewrite := range f.Rewrites {
				for _, name := range rewrite.Rules {
					delete(unreached, actions[name])
				}
			}
		}
	}
	assert.Empty(t, unreached)
}
