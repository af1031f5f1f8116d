package greedy_test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

func parse(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	module, err := ir.Parse(diag.File{Name: "test.ll", Text: []byte(text)})
	require.NoError(tb, err, text)
	return module
}

// A run is the combiner's settings and all else that a job takes.
type run struct {
	greedy.Settings
	target string
	config saturate.Config
	added  []*rules.Rule
}

func (r run) combine(tb testing.TB, text string) (string, map[string]greedy.Loop) {
	tb.Helper()
	module := parse(tb, text)
	machine := pipeline.Machine{Name: r.target}
	if r.target == "" {
		machine.Name = targets.Generic
	}
	if r.config.Only == nil {
		r.config.Only = []string{"signs"}
	}
	job, err := pipeline.NewJob(module, pipeline.Settings{Machine: machine, Config: r.config, Added: r.added})
	require.NoError(tb, err)
	outcomes, loops, err := greedy.Run(tb.Context(), *job, r.Settings)
	require.NoError(tb, err, text)
	var out bytes.Buffer
	require.NoError(tb, module.Print(&out, pipeline.Texts(outcomes)))
	return out.String(), loops
}

func requireRefines(tb testing.TB, before, after string) {
	tb.Helper()
	results, err := verify.Modules(tb.Context(), parse(tb, before), parse(tb, after), verify.Options{Trials: 100, Strict: true})
	require.NoError(tb, err, after)
	for _, result := range results {
		require.NotEqual(tb, verify.Refuted, result.Verdict, "%v\n%s\n%s", result, before, after)
	}
}

func countSigns(t *testing.T, text string) (signs int) {
	t.Helper()
	module := parse(t, text)
	var f ir.Function
	for i := range module.Definitions {
		require.NoError(t, module.ParseFunction(i, &f))
		for _, in := range f.Instrs {
			if in.Op.IsSign() {
				signs++
			}
		}
	}
	return signs
}

const (
	// The fneg goes only if it passes two operations.
	twoDeep = `define float @f(float %a, float %b, float %c) {
  %d = fsub nsz float %a, %b
  %m = fmul float %d, %c
  %r = fneg float %m
  ret float %r
}`
	// The fneg goes only once both users have done without it.
	sharedSign = `define float @f(float %a, float %b, float %c) {
  %n = fneg float %a
  %s = fadd float %b, %n
  %t = fadd float %c, %n
  %r = fmul float %s, %t
  ret float %r
}`
	sharedCondition = `define i32 @f(i32 %a, i32 %b, ptr %p) {
  %c = icmp slt i32 %a, %b
  %n = xor i1 %c, true
  store i1 %n, ptr %p
  %s = select i1 %c, i32 %a, i32 7, !prof !0
  br i1 %c, label %yes, label %no
yes:
  ret i32 %s
no:
  ret i32 0
}
!0 = !{!"branch_weights", i32 1, i32 9}`
	negatedPhi = `define i32 @f(i1 %c, i32 %a, i32 %b) {
entry:
  switch i1 %c, label %other [ i1 0, label %join
    i1 1, label %join ]
other:
  %d = sub i32 %a, %b
  br label %join
join:
  %p = phi i32 [ 5, %entry ], [ 5, %entry ], [ %d, %other ]
  %r = sub i32 0, %p
  ret i32 %r
}`
	// To return %other would save the fneg, but two products may be NaNs of unrelated signs.
	sharedProduct = `define float @f(float %a, ptr %p) {
  %m = fmul float %a, 3.0
  store volatile float %m, ptr %p
  %other = fmul float %a, -3.0
  store volatile float %other, ptr %p
  %r = fneg float %m
  ret float %r
}`
	flaggedDuplicates = `define float @f(float %a, float %b) {
  %m = fmul nnan ninf float %a, %b
  %n = fmul nnan nsz float %b, %a
  %r = fdiv float %m, %n
  ret float %r
}`
)

func TestSteps(t *testing.T) {
	with := func(s greedy.Settings) run { return run{Settings: s} }
	for _, tc := range []struct {
		name, input string
		run
		want string // a regular expression; if it is empty, nothing may change
	}{
		{"recursion passes two operations", twoDeep, run{}, `fsub nsz float %b, %a`},
		{"but not at depth one", twoDeep, with(greedy.Settings{Depth: 1}), ""},
		{"nor as a worklist", twoDeep, with(greedy.Settings{Style: greedy.Worklist}), ""},
		{"nor without the inner rule", twoDeep, with(greedy.Settings{Order: []string{"fneg-fmul"}}), ""},
		{"canonical steps free a shared sign", sharedSign, with(greedy.Settings{Style: greedy.Worklist}), `(?s)fsub.*fsub`},
		{"cheaper steps alone do not", sharedSign, with(greedy.Settings{Accept: greedy.Cheaper}), ""},
		{"all users of a condition adapt", sharedCondition, run{}, `(?s)icmp sge.*i32 7, i32 %a.*label %no, label %yes.*i32 9, i32 1`},
		{"unless the branch may not", sharedCondition, run{config: saturate.Config{Disabled: []string{"invert-branch"}}}, ""},
		{"a phi takes a negation", negatedPhi, run{}, `(?s)sub i32 %b, %a.*\[ -5, %entry \], \[ -5, %entry \]`},
		{"unless that step is off", negatedPhi, run{config: saturate.Config{Disabled: []string{"neg-phi"}}}, ""},
		{"a nondeterministic value is never computed twice", sharedProduct, with(greedy.Settings{Order: []string{"fneg-fmul"}}), ""},
		{"duplicates keep their common flags", flaggedDuplicates, run{}, `fmul nnan float[^\n]*\n  %r = fdiv`},
		{"or stay apart to keep them all", flaggedDuplicates, run{config: saturate.Config{IgnoreFastMath: true}}, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, loops := tc.combine(t, tc.input)
			assert.Empty(t, loops)
			if tc.want == "" {
				assert.Equal(t, tc.input, got)
				return
			}
			assert.Regexp(t, regexp.MustCompile(tc.want), got)
			assert.Zero(t, countSigns(t, got), got)
			requireRefines(t, tc.input, got)
		})
	}
}

func parseRules(t *testing.T, text string) []*rules.Rule {
	t.Helper()
	parsed, err := rules.Parse(diag.File{Name: "test.rules", Text: []byte(text)})
	require.NoError(t, err)
	return parsed
}

func TestConditions(t *testing.T) {
	const (
		twice  = "(xor (xor a b) b) => a"
		masked = "(and a 15) => a if (icmp.ult a 16)"
		xors   = "%x = xor i8 %a, %b\n%r = xor i8 %x, %b\n"
	)
	for _, tc := range []struct {
		name, rule, body string
		fires            bool
	}{
		{"one use", twice + " if (oneuse (xor a b))", xors, true},
		{"two uses", twice + " if (oneuse (xor a b))", xors + "store i8 %x, ptr %p\n", false},
		{"two uses, and no condition", twice, xors + "store i8 %x, ptr %p\n", true},
		{"a fact from below the pattern", masked, "%s = lshr i8 %a, 4\n%o = or i8 %s, 1\n%r = and i8 %o, 15\n", true},
		{"no such fact", masked, "%s = lshr i8 %a, 3\n%o = or i8 %s, 1\n%r = and i8 %o, 15\n", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			input := "define i8 @f(i8 %a, i8 %b, ptr %p) {\n" + tc.body + "ret i8 %r\n}\n"
			r := run{added: parseRules(t, "mine: "+tc.rule), config: saturate.Config{Only: []string{"mine"}}}
			got, _ := r.combine(t, input)
			assert.Equal(t, tc.fires, got != input, got)
			requireRefines(t, input, got)
		})
	}
}

func TestOrderChoosesBetweenEqualSteps(t *testing.T) {
	const input = `define float @f(float %a, float %b) {
  %q = fdiv float 3.0, %a
  %r = fmul float %b, 5.0
  %s = fdiv float %q, %r
  %n = fneg float %s
  ret float %n
}`
	for order, want := range map[string]string{"...": "-3.0", "reverse": "-5.0", "fneg-fdivisor ...": "-5.0", "reverse fneg-fdivisor": "-3.0"} {
		got, _ := run{Settings: greedy.Settings{Order: strings.Fields(order)}}.combine(t, input)
		assert.Contains(t, got, want, order)
	}
}

func TestALoopIsReportedAndLeft(t *testing.T) {
	got, loops := run{Settings: greedy.Settings{Accept: greedy.Neutral, Order: []string{"icmp-swap", "..."}}}.combine(t, sharedCondition)
	assert.Equal(t, "icmp-swap, then icmp-swap, and back", loops["f"].String())
	assert.Zero(t, countSigns(t, got))
}

func TestGrowthWithoutEndIsStopped(t *testing.T) {
	_, loops := run{Settings: greedy.Settings{Style: greedy.Worklist, Accept: greedy.Uphill, Order: []string{"fadd-fneg.rev", "fsub-fneg.rev"}}}.combine(t, sharedSign)
	assert.True(t, loops["f"].Drifts)
}

func TestWrongSettings(t *testing.T) {
	set, err := saturate.Compile(rules.Builtin(), saturate.Config{})
	require.NoError(t, err)
	for want, settings := range map[string]greedy.Settings{
		"recursive or worklist": {Style: "eager"},
		"from 1 to 64":          {Depth: 65},
		`not "all"`:             {Accept: "all"},
		"fneg-fmul":             {Order: []string{"fneg-fmull"}},
		"takes a number":        {Order: []string{"shuffle=x"}},
	} {
		_, err := greedy.Compile(set, settings)
		assert.ErrorContains(t, err, want)
	}
}

func TestRemovesAsManyNegationsAsInstCombine(t *testing.T) {
	planted, err := os.ReadFile("../../../testdata/cases/planted-10.ll")
	require.NoError(t, err)
	combined, err := tooltest.Need(t, "opt").Run(t.Context(), planted, "-S", "-passes=instcombine<no-verify-fixpoint>")
	require.NoError(t, err)
	for _, style := range []greedy.Style{greedy.Recursive, greedy.Worklist} {
		got, loops := run{Settings: greedy.Settings{Style: style}}.combine(t, string(planted))
		assert.Empty(t, loops)
		assert.LessOrEqual(t, countSigns(t, got), countSigns(t, string(combined)), style)
	}
}

// Each shape at two sizes, whose times should differ about tenfold.
func TestOnlyTheFocusIsVisited(t *testing.T) {
	module := parse(t, `define void @f(i8 %a, i8 %b, i8 %c, ptr %p) {
  %d = sub i8 %a, %b
  %near = sub i8 0, %d
  store volatile i8 %near, ptr %p
  %e = sub i8 %a, %c
  %far = sub i8 0, %e
  store volatile i8 %far, ptr %p
  ret void
}`)
	var f ir.Function
	require.NoError(t, module.ParseFunction(0, &f))
	near := ir.ValueID(slices.IndexFunc(f.Instrs, func(in ir.Instr) bool { return in.Op == ir.Neg }))
	job, err := pipeline.NewJob(module, pipeline.Settings{})
	require.NoError(t, err)
	strategy, err := greedy.Compile(job.Rules, greedy.Settings{})
	require.NoError(t, err)
	combiner := greedy.NewCombiner(strategy)
	combiner.Focus = map[ir.ValueID]bool{near: true}
	job.NewEngine = func() pipeline.Engine { return combiner }
	outcomes, err := job.Run(t.Context())
	require.NoError(t, err)
	got := string(pipeline.Print(module, outcomes))
	assert.Contains(t, got, "%near = sub i8 %b, %a")
	assert.Contains(t, got, "%far = sub i8 0, %e")
}
