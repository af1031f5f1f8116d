package verify

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// misweighted returns a branch or a select of the target whose profile favours the other way than
// the source's does, or NoValue. No input could show that.
func (p *pair) misweighted() ir.ValueID {
	for in := range p.target.reachable {
		lean := p.target.lean(in)
		if lean == 0 || in.Op == ir.Select && in.operands[1].Value == in.operands[2].Value && in.operands[1].text == in.operands[2].text {
			continue
		}
		var leans []int // of the source's instructions that choose between the same two, in the target's order
		for _, other := range p.source.filter(in.block, func(other *instr) bool { return other.Op == in.Op }) {
			switch before, after := other.operands, in.operands; {
			case in.Op == ir.Br && p.swapped(in.block):
				leans = append(leans, -p.source.lean(other))
			case in.Op == ir.Br || p.sameOperand(&before[1], &after[1]) && p.sameOperand(&before[2], &after[2]):
				leans = append(leans, p.source.lean(other))
			case p.sameOperand(&before[1], &after[2]) && p.sameOperand(&before[2], &after[1]):
				leans = append(leans, -p.source.lean(other))
			default:
				leans = append(leans, 0) // it may be the one that was rewritten
			}
		}
		if len(leans) > 0 && !slices.ContainsFunc(leans, func(other int) bool { return other != -lean }) {
			return in.id
		}
	}
	return ir.NoValue
}

// lean is 1 if a profile favours the first of two ways, -1 if the second, and otherwise 0.
func (p *program) lean(in *instr) int {
	if in.Op == ir.Br || in.Op == ir.Select {
		if weights := p.BranchWeights(in.id); len(weights) == 2 {
			return cmp.Compare(weights[0], weights[1])
		}
	}
	return 0
}
