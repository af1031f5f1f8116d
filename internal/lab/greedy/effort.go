package greedy

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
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
	var operands [code.MaxOperands]code.Label
	for i, arg := range t.args {
		sum += c.termEffort(arg)
		switch {
		case t.label.Op == ir.Phi:
		case arg.value != none:
			operands[i] = c.dag.nodes[arg.value].Label
		default:
			operands[i] = arg.label
		}
	}
	if t.value == none && t.label.Op.Pure() {
		sum += c.labelEffort(t.label, operands)
	}
	return sum
}

func (c *Combiner) valueEffort(v ref) int {
	var operands [code.MaxOperands]code.Label
	for i, arg := range c.dag.nodes[v].Operands() {
		operands[i] = c.dag.nodes[arg].Label
	}
	return c.labelEffort(c.dag.nodes[v].Label, operands)
}

// labelEffort also counts a sign that is hidden in another operation: a subtraction from zero, or a select
// with false first or true last, which is a logical and or or with an inverted condition. LLVM avoids both.
func (c *Combiner) labelEffort(label code.Label, operands [code.MaxOperands]code.Label) int {
	isLogical := label.Op == ir.Select && c.dag.source.Pool.Type(label.Type()).Element() == ir.Bool
	switch {
	case label.Op.IsSign():
		return signEffort
	case label.Op == ir.Sub && c.isSplat(operands[0], 0),
		isLogical && (c.isSplat(operands[1], 0) || c.isSplat(operands[2], 1)):
		return instructionEffort + signEffort
	default:
		return instructionEffort
	}
}

func (c *Combiner) isSplat(label code.Label, bits uint64) bool {
	if label.Op != code.Constant || label.Data == 0 { // the zero label is that of a move's result
		return false
	}
	constant := c.dag.source.Pool.Constant(code.ConstantID(label.Data))
	return constant.IsSplat() && constant.Lanes[0].Bits.IsUint64() && constant.Lanes[0].Bits.Uint64() == bits
}
