package greedy

import (
	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/ir"
)

// Effort ranks the ways to negate a value, before any is priced: a sign is worse than another
// instruction, and to use a sign that exists anyway is not quite free.
const (
	signUseEffort     = 1
	instructionEffort = 2
	signEffort        = instructionEffort + signUseEffort
)

// effort is below zero for a cheaper move, zero for a neutral one and above for an expensive one.
func (c *Combiner) effort(m *move) int { return c.termEffort(m.result) - m.saves }

func (c *Combiner) termEffort(t *term) (sum int) {
	if t.move != nil {
		return c.effort(t.move)
	}
	var arms [code.MaxOperands]code.Label
	for i, arg := range t.args {
		if sum += c.termEffort(arg); t.label.Op == ir.Select {
			if arms[i] = arg.label; arg.value != none {
				arms[i] = c.dag.nodes[arg.value].Label
			}
		}
	}
	if t.value == none && t.label.Op.Pure() {
		sum += c.labelEffort(t.label, arms)
	}
	return sum
}

func (c *Combiner) valueEffort(v ref) int {
	var arms [code.MaxOperands]code.Label
	for i, arg := range c.dag.nodes[v].Operands() {
		arms[i] = c.dag.nodes[arg].Label
	}
	return c.labelEffort(c.dag.nodes[v].Label, arms)
}

// labelEffort follows LLVM in keeping a logical and or or in its usual form: a select with false first
// or true last has only hidden the inversion of its condition.
func (c *Combiner) labelEffort(label code.Label, operands [code.MaxOperands]code.Label) int {
	switch {
	case label.Op.IsSign():
		return signEffort
	case label.Op == ir.Select && (c.isTruth(operands[1], 0) || c.isTruth(operands[2], 1)):
		return instructionEffort + signEffort
	default:
		return instructionEffort
	}
}

func (c *Combiner) isTruth(label code.Label, bit uint) bool {
	if label.Op != code.Constant || label.Data == 0 {
		return false
	}
	constant := c.dag.source.Pool.Constant(code.ConstantID(label.Data))
	return constant.Type.Element() == ir.Bool && constant.IsSplat() && constant.Lanes[0].Bits.Bit(0) == bit
}
