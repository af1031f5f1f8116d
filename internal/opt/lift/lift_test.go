package lift

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

func lifted(t *testing.T, attributes, body string) *code.Program {
	t.Helper()
	text := "define void @f(float %x, i32 %i, i1 %c, ptr %p) " + attributes + " {\n" + body + "\n}\n" +
		"!0 = !{!\"branch_weights\", i32 1, i32 4}\n"
	module, err := ir.Parse(diag.File{Text: []byte(text)})
	require.NoError(t, err)
	f := new(ir.Function)
	require.NoError(t, module.ParseFunction(0, f))
	p, err := new(Lifter).Lift(f, new(saturate.Set))
	require.NoError(t, err)
	return p
}

func TestOnlyWhatRulesMayTouchIsLifted(t *testing.T) {
	const both = "%n = fneg float %x\n%s = fadd float %n, %x\n%j = add i32 %i, 1\nret void"
	for _, tc := range []struct {
		name, attributes, body string
		want                   []string
	}{
		{"all pure code", "", both, []string{"%n", "%s", "%j"}},
		{"no floats under strictfp", "strictfp", both, []string{"%j"}},
		{"no arithmetic where denormals are uneven", `"denormal-fp-math"="positive-zero"`, both, []string{"%n", "%j"}},
		{
			"no user of a pointer that a collector may move", `gc "statepoint-example"`,
			"%n = icmp eq ptr %p, null\n%j = zext i1 %n to i32\nret void", []string{"%j"},
		},
		{"no effects", "", "%v = load i32, ptr %p\n%j = add i32 %v, 1\nret void", []string{"%j"}},
		{"nothing that dead code uses", "", "%j = add i32 %i, 1\nret void\ndead:\n%k = add i32 %j, 1\nret void", nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var names []string
			p := lifted(t, tc.attributes, tc.body)
			for _, v := range p.Values {
				if v.IsInstruction() {
					names = append(names, p.Function.Name(v.Source))
				}
			}
			assert.Equal(t, tc.want, names)
		})
	}
}

func TestBlocksWeighByLoopsAndProfile(t *testing.T) {
	p := lifted(t, "", `br i1 %c, label %cold, label %loop, !prof !0
		cold: br label %done
		loop: br i1 %c, label %done, label %loop, !prof !0
		done: ret void`)
	assert.Equal(t, []float64{1, 0.25, 8, 1}, p.Weights)
}
