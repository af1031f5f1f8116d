package eqsat

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

// A user's rule chains, matches in either order and reuses what the function has, as a built-in one
// does. The rules are proved elsewhere; assuming them here needs no Z3.
func TestAUsersRulesReachAsFarAsBuiltInOnes(t *testing.T) {
	for _, tc := range []struct {
		name, target, part string
		count              int
	}{
		{"chain", "", "lshr", 1},
		{"commuted", "", "call float @llvm.copysign", 2},
		{"neutral-step", "", "xor", 1},
		{"sharing", "", "mul", 2 + 3},
		{"constant", "", "-305419896", 0},
		{"disguised", "generic", " = ", 234},
	} {
		t.Run(tc.name, func(t *testing.T) {
			path := filepath.Join("testdata", "reach", tc.name)
			options := Options{Target: tc.target, Rules: parseRules(t, readText(t, path+".rules")), AssumeRules: true, Verify: true}
			for _, options.Only = range [][]string{nil, {"my"}} {
				got := optimized(t, readText(t, path+".ll"), options)
				assert.Equal(t, tc.count, strings.Count(got, tc.part), "with only %v:\n%s", options.Only, got)
			}
		})
	}
}

func TestOneWayRulesChainAtAnyLength(t *testing.T) {
	const shifts = 100
	var body strings.Builder
	body.WriteString("%sum = lshr i8 %x, 3\n")
	last := "%sum"
	for i := range shifts {
		next := last + "." + string(rune('a'+i%26))
		body.WriteString(strings.NewReplacer("NEXT", next, "LAST", last).Replace(
			"NEXT.in = load volatile i8, ptr %p\nNEXT.shift = lshr i8 NEXT.in, 3\nNEXT = or i8 NEXT.shift, LAST\n"))
		last = next
	}
	added := parseRules(t, "or-lshrs: (or (lshr a #k) (lshr b #k)) => (lshr (or a b) #k)")
	module := "define i8 @f(i8 %x, ptr %p) {\n" + body.String() + "ret i8 " + last + "\n}\n"
	assert.Equal(t, 1, strings.Count(optimized(t, module, Options{Rules: added, AssumeRules: true, Verify: true}), "lshr"))
}

func TestAValueIsReusedFromADominatingBlock(t *testing.T) {
	const module = `define i8 @f(i8 %a, i8 %b, i8 %c, i1 %go, ptr %p) {
  %bc = mul i8 %b, %c
  store i8 %bc, ptr %p
  br i1 %go, label %then, label %else
then:
  %ab = mul i8 %a, %b
  %abc = mul i8 %ab, %c
  ret i8 %abc
else:
  ret i8 0
}
`
	assert.Regexp(t, `then:\n  %abc = mul i8 (%a, %bc|%bc, %a)\n`, optimized(t, module, Options{Verify: true}))
}

func TestANewViewNeedsOnlyARuleFile(t *testing.T) {
	const views = `family bytes
swap-twice: (bswap (bswap a)) <=> a
swap-and: (bswap (and a b)) <=> (and (bswap a) (bswap b))
offer-swaps: offer bswap
swap-phi: cross bswap
`
	const module = `define i16 @f(i16 %first, ptr %p) {
entry:
  %start = call i16 @llvm.bswap.i16(i16 %first)
  br label %loop
loop:
  %all = phi i16 [ %start, %entry ], [ %next, %loop ]
  %word = load volatile i16, ptr %p
  %swapped = call i16 @llvm.bswap.i16(i16 %word)
  %next = and i16 %all, %swapped
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit
exit:
  %result = call i16 @llvm.bswap.i16(i16 %next)
  ret i16 %result
}
declare i16 @llvm.bswap.i16(i16)
`
	options := Options{Rules: parseRules(t, views), AssumeRules: true, Verify: true}
	assert.NotContains(t, optimized(t, module, options), "call")
	options.Disable = []string{"bytes"}
	assert.Equal(t, module, optimized(t, module, options))
}

func TestAUsersRuleMayHaveABuiltInName(t *testing.T) {
	const module = "define i8 @f(i8 %x) {\n  %n = xor i8 %x, -1\n  %m = xor i8 %n, -1\n  %r = udiv i8 %m, 1\n  ret i8 %r\n}\n"
	options := Options{Rules: parseRules(t, "not-not: (udiv a:i8 1) <=> a")}
	assert.Contains(t, optimized(t, module, options), "ret i8 %x")
	options.Disable = []string{"not-not"}
	assert.Contains(t, optimized(t, module, options), "udiv i8 %x, 1", "the name means the user's rule")
}

func TestAnOptimizerServesManyModules(t *testing.T) {
	optimizer, err := NewOptimizer(t.Context(), Options{Rules: parseRules(t, "by-one: (udiv a:i8 1) <=> a")})
	require.NoError(t, err)
	for _, name := range []string{"f", "g"} {
		text := "define i8 @" + name + "(i8 %x) {\n  %r = udiv i8 %x, 1\n  ret i8 %r\n}\n"
		result, err := optimizer.Optimize(t.Context(), diag.File{Text: []byte(text)})
		require.NoError(t, err)
		assert.Equal(t, []Rewrite{{Rules: []string{"by-one"}, Before: 4}}, result.Functions[0].Rewrites)
	}
}
