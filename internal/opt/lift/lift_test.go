package lift

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// lifted returns the members of each piece of a function body, and the weights of its blocks.
func lifted(t *testing.T, machine, body string) (pieces []string, weights []float64) {
	t.Helper()
	module, err := ir.Parse(diag.File{Text: []byte("define void @f(float %x, float %y, i32 %i, i1 %c, ptr %p) {\n" + body + "\n}\n" +
		"declare float @llvm.fma.f32(float, float, float)\n!0 = !{!\"branch_weights\", i32 1, i32 4}\n")})
	require.NoError(t, err)
	var f ir.Function
	require.NoError(t, module.ParseFunction(0, &f))
	set, err := rules.Compile(rules.Builtin(), rules.Config{})
	require.NoError(t, err)
	target, named, err := targets.Named(machine)
	require.NoError(t, err)
	var l Lifter
	count, err := l.Lift(&f, NewGuide(set), cost.NewModel(target, target.Features(named.Features...)))
	require.NoError(t, err)
	for piece := range count {
		var members []string
		p := l.Program(piece)
		for _, v := range p.Values {
			if v.IsInstruction() {
				members = append(members, f.Name(v.Source))
			}
		}
		pieces, weights = append(pieces, strings.Join(members, " ")), p.Weights
	}
	return pieces, weights
}

func TestPiecesReachAsFarAsSignsDo(t *testing.T) {
	const fused = "%n = fneg float %x\n%r = call float @llvm.fma.f32(float %n, float %y, float %y)\nret void"
	for _, tc := range []struct {
		name, machine, body string
		want                []string
	}{
		{"no seed", "generic", "%m = fmul float %x, %y\nret void", nil},
		{"a sum stops a sign", "generic", "%n = fneg float %x\n%m = fmul float %n, %y\n%s = fadd float %m, %y\n%q = fdiv float %s, %s\nret void", []string{"%n %m %s"}},
		{"unless it has nsz", "generic", "%n = fneg float %x\n%s = fsub nsz float %n, %y\n%q = fdiv float %s, %s\nret void", []string{"%n %s %q"}},
		{"two signs leave a sum", "generic", "%n = fneg float %x\n%m = fneg float %y\n%s = fadd nsz float %n, %m\n%q = fdiv float %s, %s\nret void", []string{"%n %m %s %q"}},
		{"an input's other users stay out", "generic", "%n = fneg float %x\nstore float %n, ptr %p\n%q = fdiv float %x, %y\nret void", []string{"%n"}},
		{"unconnected signs", "generic", "%n = fneg float %x\n%j = xor i32 %i, -1\nstore float %n, ptr %p\nstore i32 %j, ptr %p\nret void", []string{"%n", "%j"}},
		{"a sign that costs", "generic", fused, []string{"%n %r"}},
		{"the same sign for free", "aarch64", fused, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			pieces, _ := lifted(t, tc.machine, tc.body)
			assert.Equal(t, tc.want, pieces)
		})
	}
}

func TestBlocksWeighByLoopsAndProfile(t *testing.T) {
	_, weights := lifted(t, "generic", `%n = fneg float %x
		store float %n, ptr %p
		br i1 %c, label %cold, label %loop, !prof !0
		cold: br label %done
		loop: br i1 %c, label %done, label %loop, !prof !0
		done: ret void`)
	assert.Equal(t, []float64{1, 0.25, 8, 1}, weights)
}
