package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// addHoistingSites lets a kin that several blocks compute be computed in their dominator instead.
func (s *survey) addHoistingSites() {
	for _, kin := range s.touched {
		if !s.local[kin].hasWorkSite || s.graph.MayTrap(kin) {
			continue
		}
		var last *code.Value
		for index, seen := s.local[kin].firstSite, 0; index != 0 && seen < nearSites; seen++ {
			here := s.sites.values[index]
			if here.work {
				duplicate := &s.program.Values[here.near-1]
				if last != nil {
					s.hoistPair(kin, last, duplicate)
				}
				last = duplicate
			}
			index = here.next
		}
	}
}

// addRaisingSites lets a compare test what the program computes from its operands further down, such as
// their difference. That pays only if the compare gets cheaper by that one operation, so no path gains work.
func (s *survey) addRaisingSites() {
	g := s.graph
	for i := range s.program.Values {
		compare := &s.program.Values[i]
		if compare.Op != ir.ICmp {
			continue
		}
		for _, n := range g.Forms(compare.Class) {
			if g.Label(n).Op == ir.ICmp {
				s.raise(s.kin(g.Operands(n)[0]), compare)
			}
		}
	}
}

func (s *survey) raise(kin egraph.ID, compare *code.Value) {
	p, first := s.program, s.sites.values[s.local[kin].firstSite]
	if !first.work || first.block == compare.Block || !p.Flow.Dominates(compare.Block, first.block) {
		return
	}
	v := &p.Values[first.near-1]
	isOther := func(arg code.Ref) bool { return !slices.Contains(compare.Operands(), arg) }
	if s.graph.MayTrap(kin) || slices.ContainsFunc(v.Operands(), isOther) {
		return
	}
	if s.walk.IsClear(p.Function, p.Flow, compare.Source, v.Source) {
		s.addSite(kin, compare.Block)
	}
}

// hoistPair lists the dominator of two duplicates. Unless only size counts, it keeps work out of a loop,
// and off a path that does without it.
func (s *survey) hoistPair(kin egraph.ID, a, b *code.Value) {
	f, flow := s.program.Function, s.program.Flow
	above := flow.CommonDominator(a.Block, b.Block, reach(f))
	if above == ir.NoBlock {
		return
	}
	if !f.Attributes.ForSize() && flow.LoopDepth(above) > min(flow.LoopDepth(a.Block), flow.LoopDepth(b.Block)) {
		return
	}
	end := f.Blocks[above].End - 1
	if !f.CanInsertBefore(end) || s.sites.find(uint32(kin), above) != 0 {
		return
	}
	// Adding an offset takes hardly more bytes than the copy that would often replace it.
	maySpeculate := f.Attributes.ForSize() && !s.program.IsOffset(a)
	if !maySpeculate && !s.everyPathComputes(kin, above) {
		return
	}
	// Saving a value from a call costs more than the duplicate does, unless it stands in for two operands.
	mayPassCalls := s.bias.PastCalls || variables(s.program, a) > 1
	if mayPassCalls || s.walk.IsClear(f, flow, end, a.Source) && s.walk.IsClear(f, flow, end, b.Source) {
		s.addSite(kin, above)
	}
}

// variables counts the operands of a value that are not constants.
func variables(p *code.Program, v *code.Value) (count int) {
	for _, arg := range v.Operands() {
		if p.Values[arg].Op != code.Constant {
			count++
		}
	}
	return count
}

// everyPathComputes reports whether each path from a block does a kin's work before it returns or
// comes back to that block.
func (s *survey) everyPathComputes(kin egraph.ID, from ir.BlockID) bool {
	f, w := s.program.Function, &s.walk
	w.blocks = append(w.blocks[:0], from)
	for i := 0; i < len(w.blocks); i++ {
		next := f.Blocks[w.blocks[i]].Successors
		if len(next) == 0 || len(w.blocks) > 2*reach(f) || slices.Contains(next, from) {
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
