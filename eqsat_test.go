package eqsat

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// chain returns a function in which one sign must cross so many steps to cancel another.
func chain(name string, steps int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "define float @%s(float %%x, float %%y) {\n  %%v0 = fneg float %%x\n", name)
	for i := range steps {
		fmt.Fprintf(&text, "  %%v%d = %s float %%v%d, %%y\n", i+1, []string{"fmul", "fdiv"}[i%2], i)
	}
	fmt.Fprintf(&text, "  %%r = fneg float %%v%d\n  ret float %%r\n}\n", steps)
	return text.String()
}

func chains(count int) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(chain(fmt.Sprint("f", i), 1+i%7))
	}
	return text.String()
}

func parseRules(t *testing.T, text string) []*rules.Rule {
	t.Helper()
	t.Setenv("EQSAT_CACHE", "off")
	parsed, err := rules.Parse(diag.File{Name: "my.rules", Text: []byte(text)})
	require.NoError(t, err)
	return parsed
}

func TestThereIsNoDepthLimit(t *testing.T) {
	assert.NotContains(t, optimized(t, chain("f", 5000), Options{}), "fneg")
}

func TestThreadsDoNotChangeTheOutput(t *testing.T) {
	module := chains(1000)
	want := optimized(t, module, Options{Threads: 1})
	assert.NotContains(t, want, "fneg")
	assert.Equal(t, want, optimized(t, module, Options{Threads: 4}))
}

func TestEarlierFunctionsDoNotChangeALaterOne(t *testing.T) {
	// The later function is dense with constants, which the earlier one mentions in another order.
	const products, twins = 960, 20
	var earlier, later strings.Builder
	earlier.WriteString("define void @earlier(i32 %x) {\n")
	later.WriteString("define i32 @later(i32 %v0, ptr %p) {\n")
	for i, other := range rand.New(rand.NewPCG(1, 1)).Perm(products) {
		fmt.Fprintf(&earlier, "  %%v%d = mul i32 %%x, %d\n", i, 1001+2*other)
		fmt.Fprintf(&later, "  %%v%d = mul i32 %%v%d, %d\n", i+1, i, 1001+2*i)
	}
	for i := products - twins; i < products; i++ {
		fmt.Fprintf(&later, "  %%t%d = mul i32 %d, %%v%d\n  store i32 %%t%[1]d, ptr %%p\n", i, 1001+2*i, i)
	}
	earlier.WriteString("  ret void\n}\n")
	fmt.Fprintf(&later, "  ret i32 %%v%d\n}\n", products)
	alone := optimized(t, later.String(), Options{})
	assert.Less(t, strings.Count(alone, "mul"), products)
	assert.Equal(t, earlier.String()+alone, optimized(t, earlier.String()+later.String(), Options{}))
}

func TestThreadsReportTheFirstFault(t *testing.T) {
	module := strings.ReplaceAll(chains(1000), "ret float %r\n}\ndefine float @f5", "ret float %gone\n}\ndefine float @f5")
	_, want := Optimize(t.Context(), []byte(module), Options{Threads: 1})
	require.ErrorContains(t, want, "%gone")
	_, err := Optimize(t.Context(), []byte(module), Options{Threads: 4})
	assert.Equal(t, want, err)
}

func TestBisectLimitMakesTheFirstChangesOnly(t *testing.T) {
	for limit := range 4 {
		got := optimized(t, chains(3), Options{BisectLimit: &limit})
		assert.Equal(t, 2*(3-limit), strings.Count(got, "fneg"))
		_, last, _ := strings.Cut(got, "@f2")
		assert.Equal(t, limit < 3, strings.Contains(last, "fneg"))
	}
}

func TestResultReportsEachFunction(t *testing.T) {
	result, err := Optimize(t.Context(), []byte(chain("f", 2)+"define void @g() {\n  ret void\n}\n"), Options{})
	require.NoError(t, err)
	assert.Equal(t, []Function{
		{
			Name: "f", Pieces: 1, Changes: 1, Before: 4, After: 2, Bound: 2, Saturated: true, Optimal: true,
			Rewrites: []Rewrite{{Rules: []string{"fneg-fdiv", "fneg-fmul", "fneg-fneg", "offer-signs"}, Before: 4, After: 2}},
		},
		{Name: "g", Saturated: true, Optimal: true},
	}, result.Functions)
}

func TestCancellationStopsTheRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Optimize(ctx, []byte(chains(3)), Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestMistypedNamesGetASuggestion(t *testing.T) {
	_, err := Optimize(t.Context(), nil, Options{Disable: []string{"fneg-fmull"}})
	require.ErrorContains(t, err, "did you mean fneg-fmul?")
	_, err = Optimize(t.Context(), nil, Options{Target: "arch64"})
	require.ErrorContains(t, err, "did you mean aarch64?")
}

func TestAUseBeforeItsDefinitionIsRefused(t *testing.T) {
	_, err := Optimize(t.Context(), []byte("define i8 @f() {\n  %a = xor i8 %a, -1\n  ret i8 %a\n}\n"), Options{Name: "f.ll"})
	require.ErrorContains(t, err, "f.ll:2:")
}

func TestAnUnknownTargetGetsOnlyWhatSuitsEveryTarget(t *testing.T) {
	// One negation after the select costs less than two before it, except where they are modifiers.
	module := `target triple = "sparc64-linux-gnu"
define float @g(i1 %c, float %a, float %b) {
  %na = fneg float %a
  %nb = fneg float %b
  %r = select i1 %c, float %na, float %nb
  ret float %r
}
` + chain("f", 1)
	result, err := Optimize(t.Context(), []byte(module), Options{})
	require.NoError(t, err)
	require.Len(t, result.Notices, 1)
	assert.Contains(t, result.Notices[0], "sparc64")
	assert.Equal(t, []int{0, 1}, []int{result.Functions[0].Changes, result.Functions[1].Changes})
	assert.Equal(t, 1, strings.Count(optimized(t, module, Options{Target: targets.Generic}), "fneg"))
}

const doubling = "define i8 @f(i8 %x) {\n  %a = shl i8 %x, 1\n  %r = shl i8 %a, 2\n  ret i8 %r\n}\n"

func TestAUsersRuleAppliesWithNoSignNear(t *testing.T) {
	added := parseRules(t, "shifts: (shl (shl a:i8 1) 2) <=> (shl a 3)")
	assert.Equal(t, doubling, optimized(t, doubling, Options{Only: []string{"signs"}}))
	assert.Contains(t, optimized(t, doubling, Options{Rules: added, Only: []string{"my"}}), "%r = shl i8 %x, 3")
}

func TestAWrongRuleIsRefused(t *testing.T) {
	_, err := Optimize(t.Context(), []byte(doubling), Options{Rules: parseRules(t, "\nshifts: (shl (shl a:i8 1) 2) => (shl a 2)")})
	require.ErrorContains(t, err, "my.rules:2:1")
}

func TestRulesThatNeverSaturateStopAtTheBudget(t *testing.T) {
	added := parseRules(t, "grow: (xor a #k) <=> (xor (xor a (add #k 1)) (xor #k (add #k 1)))")
	module := "define i32 @f(i32 %x) {\n  %n = xor i32 %x, -1\n  %m = xor i32 %n, -1\n  %r = xor i32 %m, 5\n  ret i32 %r\n}\n"
	result, err := Optimize(t.Context(), []byte(module), Options{Rules: added, AssumeRules: true})
	require.NoError(t, err)
	assert.False(t, result.Functions[0].Saturated)
	assert.Len(t, regexp.MustCompile(" = ").FindAll(result.Bytes(), -1), 1)
}

func TestAnAttributeMayMakePoisonOfDefinedOperands(t *testing.T) {
	added := parseRules(t, "product: (select (icmp.eq c:i8 0) 0 (mul c a)) => (mul c a) if (noundef a)")
	module := `define i8 @f(i8 noundef %x, i8 %c) {
  %m = call ATTRIBUTE i8 @llvm.ctpop.i8(i8 %x)
  %a = urem i8 %m, 7
  %z = icmp eq i8 %c, 0
  %t = mul i8 %c, %a
  %r = select i1 %z, i8 0, i8 %t
  ret i8 %r
}
declare i8 @llvm.ctpop.i8(i8)
`
	options := Options{Rules: added, Target: "riscv64"}
	assert.NotContains(t, optimized(t, strings.Replace(module, "ATTRIBUTE", "", 1), options), "select")
	assert.Contains(t, optimized(t, strings.Replace(module, "ATTRIBUTE", "range(i8 0, 4)", 1), options), "select")
}

// Lowering prints a constant on the right, so a compare that is cheaper the other way round saves nothing.
func TestNoSavingIsClaimedForWhatIsPrintedAsItWas(t *testing.T) {
	const module = `define float @f(float %x) {
  %c = fcmp ogt float %x, 1.0
  %r = select i1 %c, float 1.0, float %x
  ret float %r
}
`
	result, err := Optimize(t.Context(), []byte(module), Options{Target: "ppc64le"})
	require.NoError(t, err)
	assert.Equal(t, module, string(result.Bytes()))
	assert.Zero(t, result.Functions[0].Changes)
}
