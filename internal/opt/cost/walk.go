package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A Walk is the memory for visiting the blocks near one.
type Walk struct{ blocks []ir.BlockID }

// reach returns how many blocks up the dominator tree a value may come from. From further up it would hold
// a register too long. A walk visits twice as many before it gives the safe answer.
func reach(f *ir.Function) int {
	if f.Attributes.ForSize() {
		return 24
	}
	return 8
}

func (w *Walk) visit(b ir.BlockID) {
	if !slices.Contains(w.blocks, b) {
		w.blocks = append(w.blocks, b)
	}
}

// IsClear reports whether a value can stay in any register from one instruction to another that it dominates.
func (w *Walk) IsClear(f *ir.Function, flow *ir.Flow, from, to ir.ValueID) bool {
	first, last := f.Instrs[from].Block, f.Instrs[to].Block
	if first == last {
		return !mayClobber(f, from, to)
	}
	if mayClobber(f, from, f.Blocks[first].End) || mayClobber(f, f.Blocks[last].First, to) {
		return false
	}
	w.blocks = append(w.blocks[:0], first, last)
	for i := 1; i < len(w.blocks); i++ {
		b := w.blocks[i]
		if i > 2*reach(f) || b != last && mayClobber(f, f.Blocks[b].First, f.Blocks[b].End) {
			return false
		}
		for _, predecessor := range flow.Predecessors(b) {
			w.visit(predecessor)
		}
	}
	return true
}

// mayClobber reports whether a value that is live across some instructions might have to be saved.
// A long stretch is taken to need its register anyway.
func mayClobber(f *ir.Function, first, end ir.ValueID) bool {
	const longStretch = 64
	return end-first > longStretch || slices.ContainsFunc(f.Instrs[first:max(first, end)], ir.Instr.IsCall)
}
