package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// addHoistingSites lets a kin that several blocks compute be computed in their dominator instead.
func (s *survey) addHoistingSites() {
	for _, kin := range s.touched {
		if !s.local[kin].hasWorkSite || s.graph.MayTrap(kin) {
			continue
		}
		var duplicates []ir.ValueID
		for index := s.local[kin].firstSite; index != 0 && len(duplicates) < nearSites; {
			here := &s.sites.values[index]
			if here.work {
				duplicates = append(duplicates, s.program.Values[here.near-1].Source)
			}
			index = here.next
		}
		for i := 1; i < len(duplicates); i++ {
			s.hoistPair(kin, duplicates[i-1], duplicates[i])
		}
	}
}

// hoistPair keeps a value out of a call's way: even under optsize, the longer life would cost more bytes
// in copies and spills than the duplicate does. Otherwise it also keeps work off a path that does without it.
func (s *survey) hoistPair(kin egraph.ID, a, b ir.ValueID) {
	f, flow := s.program.Function, s.program.Flow
	above := commonDominator(flow, f.Instrs[a].Block, f.Instrs[b].Block)
	if above == ir.NoBlock {
		return
	}
	end := f.Blocks[above].End - 1
	if !f.CanInsertBefore(end) || s.sites.find(uint32(kin), above) != 0 {
		return
	}
	if !s.bias.PastCalls && (!s.walk.isClear(f, flow, end, a) || !s.walk.isClear(f, flow, end, b)) {
		return
	}
	if f.Attributes.OptSize || f.Attributes.MinSize || s.everyPathComputes(kin, above) {
		s.addSite(kin, above)
	}
}

// maxHoist is the most blocks that an operation is hoisted across. Further up it would hold a register too long.
const maxHoist = 8

func commonDominator(flow *ir.Flow, a, b ir.BlockID) ir.BlockID {
	for range maxHoist {
		if flow.Dominates(a, b) {
			return a
		}
		a = flow.Idom(a)
	}
	return ir.NoBlock
}

// everyPathComputes reports whether each path from a block does a kin's work before it returns or
// comes back to that block.
func (s *survey) everyPathComputes(kin egraph.ID, from ir.BlockID) bool {
	f, w := s.program.Function, &s.walk
	w.blocks = append(w.blocks[:0], from)
	for i := 0; i < len(w.blocks); i++ {
		next := f.Blocks[w.blocks[i]].Successors
		if len(next) == 0 || len(w.blocks) > maxWalk || slices.Contains(next, from) {
			return false
		}
		for _, b := range next {
			if !s.sites.values[s.sites.find(uint32(kin), b)].work {
				w.visit(b)
			}
		}
	}
	return true
}
