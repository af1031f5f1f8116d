package sem

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// linearResults applies each linear primitive to an unknown x and a constant k, of 4 bits.
func linearResults[B, C any](a Algebra[B, C], x B, k uint64) []B {
	constant := a.Literal(Uint(4, k))
	results := []B{
		a.Extract(a.Concat(x, constant), 1, 5), a.Extend(x, 7, true), a.Extend(x, 7, false),
		a.Binary(ir.Sub, constant, x),
		a.If(a.Xor(a.Less(x, constant, true), a.Not(a.Less(x, constant, false))), x, constant),
	}
	for _, op := range []ir.Op{
		ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.UDiv, ir.URem, ir.SDiv, ir.SRem,
	} {
		if k != 0 || !op.Is(ir.MayTrap) {
			results = append(results, a.Binary(op, x, constant))
		}
	}
	return results
}

func TestLinearArithmeticAgreesWithRunning(t *testing.T) {
	z3 := tooltest.Need(t, "z3")
	var script strings.Builder
	constants := []uint64{0, 1, 3, 5, 8, 13}
	for _, k := range constants {
		s := NewSymbolic()
		x, anyDiffers := s.Variable(4), s.Truth(false)
		formulas := linearResults[Term, Term](s, x, k)
		for value := range uint64(16) {
			for i, want := range linearResults[Bits, bool](new(Concrete), Uint(4, value), k) {
				differs := s.Not(s.Equal(formulas[i], s.Literal(want)))
				anyDiffers = s.Or(anyDiffers, s.And(s.Equal(x, s.Literal(Uint(4, value))), differs))
			}
		}
		for _, condition := range []Term{anyDiffers, s.Not(anyDiffers)} {
			text, ok := s.AssertLinear(condition)
			require.True(t, ok)
			fmt.Fprintf(&script, "(push)\n%s(check-sat)\n(pop)\n", text)
		}
	}
	output, err := z3.Run(t.Context(), []byte(script.String()), "-in")
	require.NoError(t, err, "%s", output)
	assert.Equal(t, strings.Fields(strings.Repeat("unsat sat ", len(constants))), strings.Fields(string(output)))
}

func TestAProductOfUnknownsIsNotLinear(t *testing.T) {
	s := NewSymbolic()
	x := s.Variable(8)
	_, ok := s.AssertLinear(s.Equal(s.Binary(ir.Mul, x, x), x))
	assert.False(t, ok)
}
