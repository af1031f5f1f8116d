package greedy_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

var functions = flag.Int("functions", 300, "how many random functions to combine and verify")

// With few operators and types, more values are shared and more rules meet.
var vocabularies = []irgen.Options{
	{},
	{Types: []ir.Type{ir.FloatType(ir.Float)}, Ops: []ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FMA, ir.FCmp, ir.Select}},
	{Types: []ir.Type{ir.IntType(8)}, Ops: []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Xor, ir.SDiv, ir.ICmp, ir.Select}},
}

func TestNoSettingMiscompiles(t *testing.T) {
	styles := []greedy.Style{greedy.Recursive, greedy.Worklist}
	accepts := []greedy.Accept{greedy.Canonical, greedy.Cheaper, greedy.Canonical, greedy.Neutral, greedy.Uphill}
	machines, changed, looped := targets.Names(), 0, 0
	for seed := range *functions {
		input := string(irgen.Module(irgen.Generate(uint64(seed), vocabularies[seed%len(vocabularies)])))
		r := run{target: machines[seed%len(machines)], Settings: greedy.Settings{
			Style: styles[seed%len(styles)], Accept: accepts[seed%len(accepts)], Order: []string{fmt.Sprint(greedy.Shuffle, seed)},
		}}
		got, loops := r.combine(t, input)
		if got != input {
			changed++
			requireRefines(t, input, got)
		}
		if len(loops) > 0 && (r.Accept == greedy.Canonical || r.Accept == greedy.Cheaper) {
			looped++
			t.Log(r.Accept, loops)
		}
	}
	require.LessOrEqual(t, looped, *functions/100, "without neutral steps a loop should be rare")
	require.Greater(t, changed, *functions/4)
}

// The functions are made of the rules' own patterns and of near misses, so that facts, addresses,
// overflow pairs and freezes all meet the combiner.
func TestNoRuleMiscompiles(t *testing.T) {
	var added []*rules.Rule
	for _, path := range []string{"../../../rules/testdata/general.rules", "../pairs/testdata/recent.rules"} {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		added = append(added, parseRules(t, string(text))...)
	}
	var own, builtin []irgen.Pattern
	for _, rule := range added {
		own = append(own, irgen.Pattern{Term: rule.Left, Scope: &rule.Scope})
	}
	for _, rule := range rules.WithoutSteps(rules.Builtin()) {
		builtin = append(builtin, irgen.Pattern{Term: rule.Left, Scope: &rule.Scope})
	}
	accepts, changed := []greedy.Accept{greedy.Canonical, greedy.Neutral, greedy.Uphill}, 0
	for seed := range *functions {
		patterns := [][]irgen.Pattern{own, builtin}[seed%2]
		input := string(irgen.Module(irgen.Generate(uint64(seed), irgen.Options{Size: 6, Patterns: patterns})))
		r := run{added: added, config: saturate.Config{Only: []string{"all"}}, Settings: greedy.Settings{
			Accept: accepts[seed%len(accepts)], Order: []string{fmt.Sprint(greedy.Shuffle, seed)},
		}}
		if got, _ := r.combine(t, input); got != input {
			changed++
			requireRefines(t, input, got)
		}
	}
	require.Greater(t, changed, *functions/4)
}
