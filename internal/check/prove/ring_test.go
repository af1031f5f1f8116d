package prove

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// randomTerm builds the same term of 4 bits from the same seed, in any algebra.
func randomTerm(a sem.Algebra[sem.Term, sem.Term], seed uint64, terms ...sem.Term) sem.Term {
	const width = 4
	ops := []ir.Op{
		ir.Add, ir.Sub, ir.Mul, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr,
		ir.UDiv, ir.URem, ir.SDiv, ir.SRem,
	}
	random := rand.New(rand.NewPCG(seed, 0))
	terms = append(terms, a.Literal(sem.Int(width, -1)), a.Literal(sem.Uint(width, random.Uint64N(1<<width))))
	recent := func() sem.Term { return terms[max(random.IntN(len(terms)), random.IntN(len(terms)))] }
	widened := func(x sem.Term, to uint32) sem.Term { return a.Extend(x, to, random.IntN(2) == 0) }
	for range 8 {
		x, y, op := recent(), recent(), ops[random.IntN(len(ops))]
		if op.Is(ir.MayTrap) { // an algebra may give anything for a zero divisor
			y = a.If(a.Equal(y, a.Literal(sem.Uint(width, 0))), terms[2], y)
		}
		switch low := width * random.Uint32N(3) / 2; random.IntN(8) {
		case 0:
			x = a.If(a.Equal(x, y), recent(), recent())
		case 1:
			x = a.If(a.MulOverflows(x, y, random.IntN(2) == 0), recent(), recent())
		case 2:
			x = a.Extract(a.Binary(op, widened(widened(x, width+1), 2*width), a.Concat(recent(), y)), low, width)
		case 3:
			x = a.Extract(widened(a.Extract(a.Concat(x, y), low, width-1), 2*width), random.Uint32N(2), width)
		default:
			x = a.Binary(op, x, y)
		}
		terms = append(terms, x)
	}
	return terms[len(terms)-1]
}

// A wrong law could prove a wrong rule, and nothing else would notice.
func TestTheRingsLawsChangeNoValue(t *testing.T) {
	z3 := tooltest.Need(t, "z3")
	const seeds = 2000
	var script strings.Builder
	rewritten := 0
	for seed := range uint64(seeds) {
		s := sem.NewSymbolic()
		x, y := s.Variable(4), s.Variable(4)
		lawful, plain := randomTerm(newRing(s), seed, x, y), randomTerm(s, seed, x, y)
		if lawful != plain {
			rewritten++
			fmt.Fprintf(&script, "(push)\n%s(check-sat-using %s)\n(pop)\n", s.Assert(s.Not(s.Equal(lawful, plain))),
				tactic)
		}
	}
	require.Greater(t, rewritten, seeds/10)
	output, err := z3.Run(t.Context(), []byte(script.String()), "-in")
	require.NoError(t, err)
	assert.Equal(t, rewritten, strings.Count(string(output), "unsat"))
}
