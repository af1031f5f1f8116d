package compare

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/rules"
)

func compared(t *testing.T, c *Comparison, target, text string) *Result {
	t.Helper()
	settings := pipeline.Settings{Machine: pipeline.Machine{Name: target}, Config: saturate.Config{Only: []string{"signs"}}}
	require.NoError(t, c.Add(t.Context(), diag.File{Name: "test.ll", Text: []byte(text)}, settings))
	return &c.Result
}

const (
	chain = `define float @chain(float %a, float %b, float %c) {
  %d = fsub nsz float %a, %b
  %m = fmul float %d, %c
  %r = fneg float %m
  ret float %r
}
`
	shared = `define float @shared(float %a, float %b, ptr %p) {
  %d = fsub nsz float %a, %b
  %s = fadd float %a, %d
  store float %s, ptr %p
  %r = fneg float %d
  ret float %r
}
`
	carried = `define float @carried(float %x, float %y, ptr %p) {
entry:
  %first = fneg float %x
  br label %loop
loop:
  %v = phi float [ %first, %entry ], [ %next, %loop ]
  %next = fmul float %v, %y
  %again = load volatile i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  %r = fneg float %next
  ret float %r
}
`
	// The inner negation could fold into the difference, or cross the sext and cancel.
	rivals = `define i64 @rivals(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  %n = sub nsw i32 0, %d
  %w = sext i32 %n to i64
  %r = sub i64 0, %w
  ret i64 %r
}
`
)

func TestCauses(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		settings   greedy.Settings
		want       []Loss
	}{
		{"no loss", chain, greedy.Settings{}, nil},
		{"too shallow", chain, greedy.Settings{Depth: 1}, []Loss{{DepthLimit, 1, 1}}},
		{"no recursion", chain, greedy.Settings{Style: greedy.Worklist}, []Loss{{DepthLimit, 1, 1}}},
		{"a rule never tried", chain, greedy.Settings{Order: []string{"fneg-fmul"}}, []Loss{{RuleOrder, 1, 1}}},
		{"a second user", shared, greedy.Settings{}, []Loss{{SharedValue, 1, 1}}},
		{"a loop", carried, greedy.Settings{}, []Loss{{Phi, 2, 1}}},
		{"a local optimum that no experiment leaves", rivals, greedy.Settings{}, []Loss{{Unexplained, 1, 1}}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, compared(t, New(tc.settings, false), "generic", tc.text).Functions[0].Losses)
		})
	}
}

func TestTotals(t *testing.T) {
	c := New(greedy.Settings{}, false)
	r := compared(t, c, "generic", chain+shared+carried)
	want := Total{
		Functions: 3, GreedyLoses: 2, Losses: []Loss{{Phi, 2, 1}, {SharedValue, 1, 1}},
		Measures: map[Form]Measure{Input: {Cost: 16, Signs: 4}, Greedy: {Cost: 15, Signs: 3}, Extraction: {Cost: 12}},
	}
	assert.Equal(t, want, r.Total)
	assert.False(t, r.Counted())

	compared(t, c, "aarch64", chain)
	want.Target = "generic"
	require.Len(t, r.Targets, 2)
	assert.Equal(t, want, r.Targets[0])
	assert.Equal(t, 4, r.Total.Functions)
}

func TestLLVMForms(t *testing.T) {
	tooltest.Need(t, "opt")
	tooltest.Need(t, "llc")
	const unused = "define private i32 @\"un used\"(i32 %a) {\n  %r = xor i32 %a, -1\n  ret i32 %r\n}\n"
	r := compared(t, New(greedy.Settings{}, true), "riscv64", rivals+unused)
	m := r.Functions[0].Measures
	assert.Less(t, m[InstCombine].Cost, m[Input].Cost)
	assert.Equal(t, 1, m[O2].Signs)
	assert.Less(t, m[Extraction].Instructions, m[Input].Instructions)

	deleted := r.Functions[1]
	assert.Equal(t, []Form{O2}, deleted.Deleted)
	assert.Equal(t, Measure{Cost: 1, Signs: 1, Instructions: 2}, deleted.Measures[O2])
}

func TestMissingLLVMIsNoted(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	r := compared(t, New(greedy.Settings{}, true), "aarch64", chain)
	assert.Equal(t, []Form{Input, Greedy, Extraction}, r.Forms)
	require.Len(t, r.Notices, 1)
	assert.Contains(t, r.Notices[0], "without LLVM")
}

func TestANeutralStepIsBlamedWhereTakingItClosesTheGap(t *testing.T) {
	const text = `define i64 @f(i64 %x) {
  %b = xor i64 %x, 5
  %c = shl i64 %b, 9
  %d = xor i64 %c, 77
  ret i64 %d
}`
	added, err := rules.Parse(diag.File{Name: "test.rules", Text: []byte(`
over: (shl (xor x #c) #s) => (xor (shl x #s) (shl #c #s))
join: (xor (xor x #a) #b) => (xor x (xor #a #b))`)})
	require.NoError(t, err)
	c := New(greedy.Settings{}, false)
	settings := pipeline.Settings{Added: added, Config: saturate.Config{Only: []string{"over", "join"}}}
	require.NoError(t, c.Add(t.Context(), diag.File{Name: "test.ll", Text: []byte(text)}, settings))
	assert.Equal(t, []Loss{{NeutralStep, 1, 1}}, c.Result.Functions[0].Losses)
}

func TestTheWinnerIsByLLC(t *testing.T) {
	for want, counts := range map[Winner][3]int{
		GreedyIsShorter: {9, 7, 8}, ExtractionIsShorter: {9, 9, 8}, Tie: {9, 8, 8}, NoGain: {9, 9, 10}, "": {0, 0, 0},
	} {
		f := Function{Measures: map[Form]Measure{
			Input:      {Cost: 6, Instructions: counts[0]},
			Greedy:     {Cost: 5, Instructions: counts[1]},
			Extraction: {Cost: 4, Instructions: counts[2]},
		}}
		assert.Equal(t, want, f.Winner())
	}
}

// llc makes the same code of an exact division as of a shift and a product.
func TestTheSameAssemblyIsNoGain(t *testing.T) {
	tooltest.Need(t, "opt")
	tooltest.Need(t, "llc")
	const text = "define i64 @f(i64 %x) {\n  %d = udiv exact i64 %x, 24\n  ret i64 %d\n}\n"
	r := compared(t, New(greedy.Settings{}, true), "x86-64", text)
	require.True(t, r.Counted())
	assert.Contains(t, []Winner{NoGain, ""}, r.Functions[0].Winner())
}
