package eqsat

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tangle returns a function of densely shared integer operations in which half the values are
// computed inverted, and inverted back for each user that wants them. It needs no inversion at all.
func tangle(seed uint64, operations int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("define void @f(i32 %v0, i32 %v1, i32 %v2, i32 %v3, ptr %p) {\n")
	inverted, used := make([]bool, 4+operations), make([]bool, 4+operations)
	count := 0
	operand := func(v int, wantInverted bool) string {
		if used[v] = true; inverted[v] == wantInverted {
			return fmt.Sprintf("%%v%d", v)
		}
		count++
		fmt.Fprintf(&text, "  %%n%d = xor i32 %%v%d, -1\n", count, v)
		return fmt.Sprintf("%%n%d", count)
	}
	for v := 4; v < len(inverted); v++ {
		inverted[v] = random.IntN(2) == 0
		first := v - 1 - random.IntN(min(v-1, 20))
		second := first - 1 - random.IntN(min(first, 20))
		kind, side := random.IntN(4), 0
		if inverted[v] {
			side = 1
		}
		// Inverting a sum inverts one operand, and a bitwise operation both.
		op := [...][2]string{{"and", "or"}, {"or", "and"}, {"add", "sub"}, {"sub", "add"}}[kind][side]
		a, b := operand(first, inverted[v]), operand(second, inverted[v] && kind < 2)
		fmt.Fprintf(&text, "  %%v%d = %s i32 %s, %s\n", v, op, a, b)
	}
	for v := 4; v < len(inverted); v++ {
		if !used[v] {
			fmt.Fprintf(&text, "  store volatile i32 %s, ptr %%p\n", operand(v, false))
		}
	}
	return text.String() + "  ret void\n}\n"
}

func TestALongTangleLosesAllItsInversions(t *testing.T) {
	for seed := range uint64(3) {
		got := optimized(t, tangle(seed, 600), Options{Target: "ppc64le"})
		assert.Zero(t, strings.Count(got, "xor"), "seed %d", seed)
	}
}

// A value that very many blocks compute is found by way of the dominator tree.
func TestAUseFindsItsValueAmongManySiblings(t *testing.T) {
	var cases, blocks strings.Builder
	for i := range 40 {
		fmt.Fprintf(&cases, " i32 %d, label %%case%[1]d", i)
		fmt.Fprintf(&blocks, "case%d:\n%%p%[1]d = fmul float %%x, 3.0\nbr label %%use%[1]d\n", i)
		fmt.Fprintf(&blocks, "use%d:\n%%n%[1]d = fneg float %%p%[1]d\nstore float %%n%[1]d, ptr %%p\nbr label %%end\n", i)
	}
	module := "define void @f(float %x, i32 %y, ptr %p) {\nswitch i32 %y, label %end [" + cases.String() + "]\n" +
		blocks.String() + "end:\nret void\n}\n"
	got := optimized(t, module, Options{Verify: true})
	assert.NotContains(t, got, "fneg")
	assert.Equal(t, 40, strings.Count(got, "fmul"))
}

// A worker starts afresh once it has met many constants, which must not show in the output.
func TestAModuleWithVeryManyConstantsIsOptimizedThroughout(t *testing.T) {
	const count = 9000
	var module strings.Builder
	for i := range count {
		fmt.Fprintf(&module, "define float @f%d(float %%x) {\n  %%n = fneg float %%x\n"+
			"  %%r = fmul float %%n, %[1]d.5\n  ret float %%r\n}\n", i)
	}
	got := optimized(t, module.String(), Options{Target: "generic", Threads: 1})
	assert.NotContains(t, got, "fneg")
	assert.Equal(t, got, optimized(t, module.String(), Options{Target: "generic", Threads: 3}))
}

func TestOmitRulesChangesNothingElse(t *testing.T) {
	text := []byte(tangle(0, 30))
	named, err := Optimize(t.Context(), text, Options{})
	require.NoError(t, err)
	unnamed, err := Optimize(t.Context(), text, Options{OmitRules: true})
	require.NoError(t, err)
	assert.Equal(t, named.Bytes(), unnamed.Bytes())
	assert.NotEmpty(t, named.Functions[0].Rewrites[0].Rules)
	assert.Empty(t, unnamed.Functions[0].Rewrites[0].Rules)
}
