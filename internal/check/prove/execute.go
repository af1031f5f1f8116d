package prove

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// execute computes a step from the values of the earlier ones, as numbers or as formulas.
func execute[B, C any](
	m *sem.Machine[B, C], s *step, o *sem.Operation, result []sem.Lane[B, C], values [][]sem.Lane[B, C],
) {
	var operands [maxOperands][]sem.Lane[B, C]
	for i, arg := range s.args {
		operands[i] = values[arg]
	}
	switch s.kind {
	case literalStep:
		for lane := range result {
			n := s.literal[min(lane, len(s.literal)-1)]
			result[lane] = sem.Lane[B, C]{Bits: m.Literal(n.Bits), Poison: m.Truth(n.Poison)}
		}
	case flushStep:
		for lane, x := range operands[0] {
			result[lane] = sem.Lane[B, C]{Bits: m.Flushed(s.typ.Kind, x.Bits), Poison: x.Poison}
		}
	case repeatStep:
		same := m.Truth(true)
		for _, pair := range s.pairs {
			for lane, x := range values[pair[0]] {
				y := values[pair[1]][lane]
				same = m.And(same, m.And(m.Refines(x, y), m.Refines(y, x)))
			}
		}
		for lane := range result {
			result[lane] = m.Pick(same, operands[0][lane], operands[1][lane])
		}
	case joinStep:
		copy(result[copy(result, operands[0]):], operands[1])
	case eitherStep:
		second := m.Choose(sem.Fusion) // the kind only tells a step's choices apart
		for lane := range result {
			result[lane] = m.Pick(second, operands[1][lane], operands[0][lane])
		}
	case fusionStep:
		for lane := range result {
			unfused, fused := operands[0][lane], operands[1][lane]
			fuses := m.And(m.Truth(o.Flags.Has(ir.Contract)), m.Not(m.Refines(unfused, fused)))
			if !m.Never(fuses) {
				fuses = m.And(fuses, m.Choose(sem.Fusion))
			}
			result[lane] = m.Pick(fuses, fused, unfused)
		}
	default:
		m.Apply(o, result, operands[:len(s.args)]...)
	}
}
