package eqsat

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/targets"
)

// Each machine makes it cheapest for one user to absorb an open value and for another to refine it.
func TestNoPricesSplitAnOpenValue(t *testing.T) {
	for _, tc := range []struct{ name, instructions, body string }{
		{
			"the sign of a NaN", "mul: (fmul x y) 4\nstore: (store (fmul x y)) 0 shared",
			"%n = fmul float %x, -1.0\nstore float %n, ptr %p\n%r = fneg float %n\nstore float %r, ptr %q",
		},
		{
			"the twin of a zero", "abs: (fabs x) 4\nstore: (store (fabs x)) 0 shared",
			"%a = call nsz float @llvm.fabs.f32(float %x)\nstore float %a, ptr %p\n%r = fneg float %a\nstore float %r, ptr %q",
		},
		{
			"a zero that a rule looks through", "xor: (xor a b) 4\nstore: (store (bitcast (fneg x))) 0 shared",
			"%s = fsub float %x, %y\n%n = fneg nsz float %s\n%b = bitcast float %n to i32\nstore i32 %b, ptr %p\n" +
				"%r = xor i32 %b, -2147483648\nstore i32 %r, ptr %q",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			target, err := targets.Parse(diag.File{Text: []byte("machine odd\nfneg: (fneg x) 4\n" + tc.instructions)})
			require.NoError(t, err)
			module := "define void @f(float %x, float %y, ptr %p, ptr %q) {\n" + tc.body + "\nret void\n}\ndeclare float @llvm.fabs.f32(float)\n"
			_, err = Optimize(t.Context(), []byte(module), Options{CustomTarget: target, Verify: true})
			require.NoError(t, err)
		})
	}
}
