package verify

import (
	"cmp"

	"github.com/eqsat-go/eqsat/ir"
)

// misweighted returns a branch or a select of the target whose profile favours the other way than
// the source's does, or NoValue. No input could show that.
func (p *pair) misweighted() ir.ValueID {
	for in := range p.target.reachable {
		successors := p.target.Blocks[in.block].Successors
		if in.Op == ir.Br && len(successors) == 2 && successors[0] != successors[1] {
			agreement := p.target.lean(in) * p.source.lean(&p.source.code[p.twin[in.id]])
			if agreement != 0 && p.swapped(in.block) == (agreement > 0) {
				return in.id
			}
		}
	}
	return p.misweightedSelect()
}

// misweightedSelect judges only if each condition has as many weighted selects as before. Otherwise
// it cannot tell which select became which.
func (p *pair) misweightedSelect() ir.ValueID {
	type balance struct{ selects, lean int } // the target's less the source's
	balances := map[ir.ValueID]balance{}     // by source condition
	for in := range p.source.reachable {
		if condition, lean := p.source.conditionLean(in); lean != 0 {
			balances[condition] = balance{balances[condition].selects - 1, balances[condition].lean - lean}
		}
	}
	for in := range p.target.reachable {
		if condition, lean := p.target.conditionLean(in); lean != 0 {
			twin := p.twin[condition]
			balances[twin] = balance{balances[twin].selects + 1, balances[twin].lean + lean}
		}
	}
	tilted := 0
	for _, b := range balances {
		if b.lean != 0 {
			tilted++
		}
		// Where one condition is the inverse of another, their selects may have changed places.
		if b.selects != 0 || tilted > 1 {
			return ir.NoValue
		}
	}
	for in := range p.target.reachable {
		if condition, lean := p.target.conditionLean(in); lean != 0 && lean*balances[p.twin[condition]].lean > 0 {
			return in.id
		}
	}
	return ir.NoValue
}

// conditionLean returns a select's condition without its inversions, and whether a profile expects it to be true.
func (p *program) conditionLean(in *instr) (condition ir.ValueID, lean int) {
	if in.Op != ir.Select {
		return ir.NoValue, 0
	}
	for condition, lean = in.operands[0].Value, p.lean(in); condition != ir.NoValue; lean = -lean {
		if p.code[condition].Op != ir.Not {
			return condition, lean
		}
		condition = p.code[condition].operands[0].Value
	}
	return ir.NoValue, 0
}

// lean is 1 if a profile favours the first of two ways, -1 if the second, and otherwise 0.
func (p *program) lean(in *instr) int {
	if weights := p.BranchWeights(in.id); len(weights) == 2 {
		return cmp.Compare(weights[0], weights[1])
	}
	return 0
}
