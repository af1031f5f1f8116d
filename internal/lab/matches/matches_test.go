package matches_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/matches"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// census follows some rules, with no others in force unless the settings name them.
func census(t *testing.T, ruleText, text string, settings pipeline.Settings, options matches.Options) matches.Result {
	t.Helper()
	var err error
	settings.Added, err = rules.Parse(diag.File{Name: "test.rules", Text: []byte(ruleText)})
	require.NoError(t, err)
	for _, rule := range settings.Added {
		settings.Config.Only = append(settings.Config.Only, rule.Name)
	}
	module, err := ir.Parse(diag.File{Name: "test.ll", Text: []byte(text)})
	require.NoError(t, err)
	c := matches.New(settings.Added, options)
	require.NoError(t, c.Add(t.Context(), module, settings))
	return c.Result()
}

func function(lines ...string) string {
	return "define i32 @f(i32 %a, i32 %b, ptr %p) {\n  " + strings.Join(lines, "\n  ") + "\n  ret i32 %r\n}\n"
}

const factor = "factor: (or (lshr a #k) (lshr b #k)) => (lshr (or a b) #k)"

func shifts(between ...string) string {
	lines := append([]string{"%x = lshr i32 %a, 8", "%y = lshr i32 %b, 8"}, between...)
	return function(append(lines, "%r = or i32 %x, %y")...)
}

const counting = `define i32 @f(i1 %c) {
  br label %loop
exit:
  ret i32 %r
loop:
  %i = phi i32 [ 0, %0 ], [ %r, %loop ]
  %r = add i32 %i, 1
  br i1 %c, label %loop, label %exit
}
`

type refuser struct{}

func (refuser) Refusal(*rules.Match) string { return "it is too wide" }

func TestOutcomes(t *testing.T) {
	noRation := *effort.Default
	noRation.Ration = effort.Budget{}
	for _, tc := range []struct {
		name, rules, text string
		settings          pipeline.Settings
		want              matches.Outcome
		prices            float64 // after less before
		detail            string
	}{
		{name: "it pays", rules: factor, text: shifts(), want: matches.Taken, prices: -1},
		{name: "one shift stays", rules: factor, text: shifts("store i32 %x, ptr %p"), want: matches.Tied},
		{
			name: "a duplicate of one stays", rules: factor, text: shifts("%z = lshr i32 %a, 8", "store i32 %z, ptr %p"),
			want: matches.Tied,
		},
		{
			name: "both stay", rules: factor, text: shifts("store i32 %x, ptr %p", "store volatile i32 %y, ptr %p"),
			want: matches.Dearer, prices: 1,
		},
		{
			name: "a rival saves more", rules: factor + "\nrival: (or (lshr a 8) (lshr b 8)) => a", text: shifts(),
			want: matches.Outdone, prices: -1, detail: "by rival",
		},
		{
			name: "a false condition", rules: factor + " if (icmp.ult #k 8)", text: shifts(),
			want: matches.FalseCondition, detail: "not known to hold: (icmp.ult #k 8)",
		},
		{
			name: "no proof", rules: factor, text: shifts(), settings: pipeline.Settings{Gate: refuser{}},
			want: matches.Unproved, detail: "it is too wide",
		},
		{
			name: "no budget", rules: "spread: (lshr (or a b) #k) => (or (lshr a #k) (lshr b #k))",
			text: function("%o = or i32 %a, %b", "%r = lshr i32 %o, 8"), settings: pipeline.Settings{Effort: &noRation},
			want: matches.HeldBack, detail: "ration",
		},
		{
			name: "a loop's counter", rules: "down: (add a 1) => (sub a -1)",
			text: counting, settings: pipeline.Settings{Machine: pipeline.Machine{Name: "x86-64"}},
			want: matches.HeldBack, detail: "loop counters",
		},
		{
			name: "a choice that others see", rules: "thaw: (and (freeze a) a) => a",
			text: function("%z = freeze i32 %a", "store i32 %z, ptr %p", "%r = and i32 %z, %a"),
			want: matches.Unsafe, detail: "nondeterministic",
		},
		{
			name: "a missing flag", rules: strings.Replace(factor, "lshr a", "lshr.exact a", 1), text: shifts(),
			want: matches.NearMiss, detail: "%x lacks exact",
		},
		{
			name: "another type", rules: strings.Replace(factor, "lshr a", "lshr a:i8", 1), text: shifts(),
			want: matches.NearMiss, detail: "does not allow i32",
		},
		{
			name: "two amounts", rules: factor, text: strings.Replace(shifts(), "%b, 8", "%b, 9", 1),
			want: matches.NearMiss, detail: "#k would be both 8 and 9",
		},
		{
			name: "a variable amount, in the other order", rules: "mine: (or (shl a 1) (lshr b #k)) => a",
			text: function("%x = lshr i32 %a, %b", "%y = shl i32 %b, 1", "%r = or i32 %x, %y"),
			want: matches.NearMiss, detail: "%b is not a constant",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			result := census(t, tc.rules, tc.text, tc.settings, matches.Options{})
			require.NotEmpty(t, result.Sites)
			site := result.Sites[0]
			assert.Equal(t, tc.want, site.Outcome)
			assert.Contains(t, site.Detail, tc.detail)
			assert.Equal(t, strings.Count(tc.text, "\n")-2, site.Line)
			assert.Equal(t, map[matches.Outcome]int{tc.want: 1}, result.Tallies[0].Counts)
			if tc.prices != 0 || tc.want == matches.Tied {
				require.NotNil(t, site.Prices)
				assert.InDelta(t, tc.prices, site.Prices.After-site.Prices.Before, 0)
			}
		})
	}
}

func TestAMatchOnWhatAnotherRuleBuiltIsListedIfItIsTaken(t *testing.T) {
	const two = `over: (shl (xor x #c) #s) => (xor (shl x #s) (shl #c #s))
join: (xor (xor x #a) #b) => (xor x (xor #a #b))`
	text := function("%x = xor i32 %a, 5", "%y = shl i32 %x, 9", "%r = xor i32 %y, 77")
	result := census(t, two, text, pipeline.Settings{}, matches.Options{Effects: true})
	require.Len(t, result.Sites, 2)
	assert.Equal(t, "%r = xor i32 %y, 77", result.Sites[1].Instruction)
	for i, rule := range []string{"over", "join", matches.Together} {
		assert.Equal(t, matches.Effect{Rule: rule, Target: "generic", Functions: 1, Saving: 1}, result.Effects[i])
	}
}

func TestTheNetEffectIsByLLC(t *testing.T) {
	tooltest.Need(t, "llc")
	settings := pipeline.Settings{Machine: pipeline.Machine{Name: "riscv64"}}
	products := function("%x = mul i32 %a, %a", "%y = mul i32 %a, %b", "%r = add i32 %x, %y")
	text := strings.ReplaceAll(shifts()+strings.Replace(products, "@f", "@g", 1), "i32", "i64")
	both := factor + "\nproducts: (add (mul a b) (mul a c)) => (mul a (add b c))"
	effects := census(t, both, text, settings, matches.Options{Effects: true, LLC: true}).Effects
	require.Len(t, effects, 3)
	knownToLLC := matches.Effect{Rule: "factor", Target: "riscv64", Functions: 1, Saving: 1, Counted: 1}
	assert.Equal(t, knownToLLC, effects[0])
	assert.Equal(t, -1, effects[1].Instructions)
	assert.Equal(t, []int{2, 1, 0}, []int{effects[2].Counted, effects[2].Shorter, effects[2].Longer})
}

// The rules are those that package pairs makes of the same file, each named after its own example.
func TestEachRecentFoldFiresOnItsExampleOrIsToldWhyNot(t *testing.T) {
	ruleText, err := os.ReadFile("../pairs/testdata/recent.rules")
	require.NoError(t, err)
	text, err := os.ReadFile("../pairs/testdata/recent.ll")
	require.NoError(t, err)
	settings := pipeline.Settings{Effort: effort.Max}
	result := census(t, string(ruleText), string(text), settings, matches.Options{NearMisses: true})
	notTaken := map[string]string{}
	for _, tally := range result.Tallies {
		notTaken[tally.Rule] = "nothing is said"
	}
	for _, site := range result.Sites {
		switch {
		case site.Function != "src_"+site.Rule:
		case site.Outcome == matches.Taken:
			delete(notTaken, site.Rule)
		default:
			notTaken[site.Rule] = strings.TrimSpace(string(site.Outcome) + " " + site.Detail)
		}
	}
	assert.Equal(t, map[string]string{
		"udiv_shl":     "tied",
		"or_above_sum": "condition false not known to hold: (notundef x)",
		"uadd_sat_sub": "near miss %n is not a constant; %C is not a constant",
		"umax_sub":     "near miss %n is not a constant; %C is not a constant",
		"mul_lshr":     "near miss %m is not a constant; %C is not a constant",
		"sub_masks":    "near miss %C1 is not a constant; %C2 is not a constant",
	}, notTaken)
}
