package sem

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool/tooltest"
	"github.com/eqsat-go/eqsat/ir"
)

// solve gives Z3 one query for each script, and returns its answers.
func solve(t *testing.T, scripts []string) []string {
	t.Helper()
	const between = "(check-sat-using (then simplify solve-eqs simplify smt))\n(pop)\n(push)\n"
	text := "(push)\n" + strings.Join(scripts, between)
	out, err := tooltest.Need(t, "z3").Run(t.Context(), []byte(text+"(check-sat)\n"), "-in")
	require.NoError(t, err, "%s", out)
	answers := strings.Fields(string(out))
	require.Len(t, answers, len(scripts))
	return answers
}

// agreement is the condition that, with variables set to the sample's operands and every choice
// false, the symbolic result is the concrete one.
func agreement(s *Symbolic, c sample, want []Number) (inputs, agrees Term) {
	m, inputs, agrees := s.Machine(Environment{}), trueTerm, trueTerm
	operands := make([][]Formula, len(c.operands))
	for i, operand := range c.operands {
		for _, lane := range operand {
			v := s.Variable(lane.Bits.Width())
			operands[i], inputs = append(operands[i], m.Defined(v)), s.And(inputs, s.Equal(v, s.Literal(lane.Bits)))
		}
	}
	result := make([]Formula, len(want))
	m.Apply(&c.Operation, result, operands...)
	for _, choice := range s.Choices {
		inputs = s.And(inputs, s.Not(choice.Term))
	}
	for i, lane := range want {
		expected := Formula{s.Literal(lane.Bits), s.Truth(lane.Poison)}
		agrees = s.And(agrees, s.And(m.Refines(expected, result[i]), m.Refines(result[i], expected)))
	}
	return inputs, s.And(agrees, s.Not(m.UB))
}

// Z3's own floats and bit-vectors check the concrete algebra here, and the reverse.
func TestSymbolicAgreesWithConcrete(t *testing.T) {
	i8, tiny := ir.IntType(8), ir.FloatType(ir.Float8)
	var scripts, want []string
	var checked []sample
	types := []ir.Type{
		ir.Bool, i8, ir.IntType(32), ir.IntType(80), i8.Vector(2), ir.IntType(32).Vector(2),
		tiny, tiny.Vector(2), ir.FloatType(ir.Half), ir.FloatType(ir.Double), ir.FloatType(ir.FP128),
	}
	for _, c := range samples(16, ^ir.Flags(0), types...) {
		outcomes := c.outcomes()
		for _, abstract := range []bool{false, true} {
			s := NewSymbolic()
			s.Abstract = abstract
			if outcomes == nil || abstract && !c.Operand.IsFloat() && !c.Result.IsFloat() {
				continue
			}
			// An uninterpreted function must leave room for the true result; an interpreted one must force it.
			if inputs, agrees := agreement(s, c, outcomes[0]); s.Uninterpreted {
				scripts, want = append(scripts, s.Assert(s.And(inputs, agrees))), append(want, "sat")
			} else {
				scripts, want = append(scripts, s.Assert(s.And(inputs, s.Not(agrees)))), append(want, "unsat")
			}
			checked = append(checked, c)
		}
	}
	for i, answer := range solve(t, scripts) {
		assert.Equal(t, want[i], answer, "%v", checked[i])
	}
}

func TestSplittingOffSignsKeepsIEEEArithmetic(t *testing.T) {
	ops := []ir.Op{ir.FAdd, ir.FMul, ir.FDiv, ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.RoundEven}
	var scripts []string
	for _, op := range ops {
		s, t := NewSymbolic(), ir.FloatType(ir.Float8)
		if op.Arity() == 1 {
			t = ir.FloatType(ir.Half) // Z3 cannot round to an integer in the smaller format
		}
		f, args := s.format(t.Kind), []Term{s.Variable(t.Bits), s.Variable(t.Bits)}
		split, whole := s.Float(op, t.Kind, args[0], args[1], 0), f.core(op, args[:op.Arity()]...)
		scripts = append(scripts, s.Assert(s.Not(s.Equal(f.float(split), f.float(whole)))))
	}
	assert.Equal(t, slices.Repeat([]string{"unsat"}, len(ops)), solve(t, scripts))
}

func TestModels(t *testing.T) {
	s := NewSymbolic()
	x, flag := s.Variable(7), s.Variable(0)
	greatest := s.Less(s.Literal(Uint(7, 62)), x, true)
	script := s.Assert(s.And(greatest, flag)) + "(check-sat)\n" + s.GetValues(x, flag, s.Extend(x, 12, false))
	out, err := tooltest.Need(t, "z3").Run(t.Context(), []byte(script), "-in")
	require.NoError(t, err)
	assert.Equal(t, []Bits{Uint(7, 63), Uint(1, 1), Uint(12, 63)}, ParseValues(string(out)))
}
