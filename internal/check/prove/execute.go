package prove

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// execute computes a step from the values of the earlier ones, as numbers or as formulas.
func execute[B, C any](m *sem.Machine[B, C], s *step, o *sem.Operation, result []sem.Lane[B, C], values [][]sem.Lane[B, C]) {
	var operands [maxOperands][]sem.Lane[B, C]
	for i, arg := range s.args {
		operands[i] = values[arg]
	}
	switch s.kind {
	case literalStep:
		for lane := range result {
			result[lane] = m.Defined(m.Literal(s.literal))
		}
	case eitherStep:
		second := m.Choose(sem.Fusion) // the kind only tells a step's choices apart
		for lane := range result {
			result[lane] = pick(m, second, operands[1][lane], operands[0][lane])
		}
	case fusionStep:
		for lane := range result {
			unfused, fused := operands[0][lane], operands[1][lane]
			fuses := m.And(m.Truth(o.Flags.Has(ir.Contract)), m.Not(m.Refines(unfused, fused)))
			if !m.Never(fuses) {
				fuses = m.And(fuses, m.Choose(sem.Fusion))
			}
			result[lane] = pick(m, fuses, fused, unfused)
		}
	default:
		m.Apply(o, result, operands[:len(s.args)]...)
	}
}

func pick[B, C any](m *sem.Machine[B, C], c C, then, otherwise sem.Lane[B, C]) sem.Lane[B, C] {
	poison := m.Or(m.And(c, then.Poison), m.And(m.Not(c), otherwise.Poison))
	return sem.Lane[B, C]{Bits: m.If(c, then.Bits, otherwise.Bits), Poison: poison}
}
