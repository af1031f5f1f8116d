package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file says where a class may be computed. Work stays in the block that the program did it in,
// and what the program lacks is computed where it is needed.

// A site is a block that has, or may have, a class of some kin.
type site struct {
	block  ir.BlockID
	next   int32
	listed bool     // the blocks that it dominates may take the class from it
	work   bool     // the program computes the kin here
	near   code.Ref // plus one: the first value that does so
	uses   int32

	group extract.Group // plus one; see [cover.computeOnce]
}

func (s *survey) addSite(kin egraph.ID, block ir.BlockID) int32 {
	index, added := s.sites.ensure(uint32(kin), block)
	if !added {
		return index
	}
	s.sites.values[index] = site{block: block, listed: true}
	info := s.touch(kin)
	if info.firstSite == 0 {
		info.firstSite = index
	} else {
		s.sites.values[info.lastSite].next = index
	}
	info.lastSite = index
	return index
}

// nearSites is how many of a kin's sites are searched for one that dominates a block, when the
// block has one of its own or one has been found. It keeps the search linear.
const nearSites = 16

// eachAbove visits sites of a kin that strictly dominate a block, the outermost first.
func (s *survey) eachAbove(kin egraph.ID, block ir.BlockID, visit func(index int32)) {
	index, served := s.local[kin].firstSite, false
	for seen := 0; index != 0 && seen < nearSites; seen++ {
		if above := s.sites.values[index].block; above != block && s.program.Flow.Dominates(above, block) {
			served = true
			visit(index)
		}
		index = s.sites.values[index].next
	}
	if index == 0 || served || s.sites.find(uint32(kin), block) != 0 {
		return
	}
	if far := s.farSite(kin, index, block); far != 0 {
		visit(far)
	}
}

// farSite returns a site that dominates a block that has none, or 0. The kin's list, from an index
// on, may be long, and so may the way up the dominator tree, so it takes a step of each in turn.
func (s *survey) farSite(kin egraph.ID, index int32, block ir.BlockID) (found int32) {
	flow := s.program.Flow
	for up := flow.Idom(block); index != 0 && up != ir.NoBlock; up, index = flow.Idom(up), s.sites.values[index].next {
		if flow.Dominates(s.sites.values[index].block, block) {
			return index
		}
		above := s.sites.find(uint32(kin), up)
		if s.sites.values[above].work {
			return above
		}
		if s.sites.values[above].listed {
			found = above
		}
	}
	return found
}

// workAbove returns a site that strictly dominates a block and does the kin's work, or 0.
func (s *survey) workAbove(kin egraph.ID, block ir.BlockID) (found int32) {
	if !s.local[kin].hasWorkSite {
		return 0
	}
	s.eachAbove(kin, block, func(index int32) {
		if s.sites.values[index].work {
			found = index
		}
	})
	return found
}

// workSite returns the site at which a class may be computed in a block, or 0 if it may not.
func (s *survey) workSite(class egraph.ID, block ir.BlockID) int32 {
	kin := s.kin(class)
	index := s.sites.find(uint32(kin), block)
	switch {
	case s.sites.values[index].work:
		return index
	case !s.searching || s.local[kin].hasInput || s.isOutside(class) || s.workAbove(kin, block) != 0:
		return 0
	}
	index, _ = s.sites.ensure(uint32(kin), block)
	s.sites.values[index].block = block
	return index
}

// isOutside reports whether a class belongs to a value of the function that the region cannot see.
func (s *survey) isOutside(class egraph.ID) bool {
	return s.classes[class].isLoaded && !s.local[class].present
}

// homeOf returns the block that computes a class for a user's block: its own, or one above.
func (s *survey) homeOf(class egraph.ID, block ir.BlockID) ir.BlockID {
	kin := s.kin(class)
	if s.sites.values[s.sites.find(uint32(kin), block)].work {
		return block
	}
	if above := s.workAbove(kin, block); above != 0 {
		return s.sites.values[above].block
	}
	return block
}
