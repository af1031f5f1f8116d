package cost

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// LLVM leaves some results to choice: the sign of a NaN or of an nsz zero, whether fmuladd fuses, how
// reassoc rounds, what a poison freezes to. All users of one such instruction must see one choice.
//
// So a program may have only one origin for each nondeterministic kin, among the blocks that one of
// the input's computations serves. An origin is a node that computes a class of the kin, a refinement
// of one, or a refinement that consumes one. The problem states most of that, and [origins.conflicts]
// checks all of it afterwards.

// computeOnce lets at most one be chosen of a demand's latest options and those of its opposites.
func (c *cover) computeOnce(h handle, s *site, first extract.Node) {
	class := c.demands[h-1].class
	if c.classes[class].involution == ir.Unknown || !c.chooses(class) {
		return
	}
	for n := first; int(n) < len(c.options); n++ {
		if c.options[n].demand != h { // it is for the form of an operand
			continue
		}
		if s.group == 0 {
			s.group = c.problem.AddGroup() + 1
		}
		c.problem.SetGroup(n, s.group-1)
	}
}

// mayRefine reports whether a refinement leads anywhere, and consumes nothing that must stay.
func (c *cover) mayRefine(refinement egraph.NodeID, block ir.BlockID) bool {
	g := c.graph
	if g.Operands(refinement)[0] == g.ClassOf(refinement) {
		return false
	}
	return !slices.ContainsFunc(g.Consumed(refinement), func(class egraph.ID) bool {
		class = g.Find(class)
		kin := c.kin(class)
		return c.isOutside(class) || c.local[kin].hasInput || c.sites.values[c.scopeOf(kin, block)].uses > 1
	})
}

// makesChoices reports whether a refinement is an origin.
func (c *cover) makesChoices(refinement egraph.NodeID) bool {
	return c.chooses(c.graph.ClassOf(refinement)) || len(c.graph.Consumed(refinement)) > 0
}

// scopeOf returns the site of the input's computation that serves a block, or 0.
func (s *survey) scopeOf(kin egraph.ID, block ir.BlockID) int32 {
	if here := s.sites.find(uint32(kin), block); s.sites.values[here].work {
		return here
	}
	return s.workAbove(kin, block)
}

// An origin is one way in which a program comes by a nondeterministic kin.
type origin struct {
	kin    egraph.ID
	node   egraph.NodeID
	block  ir.BlockID
	option extract.Node
}

// origins collects those of a program.
type origins []origin

func (all *origins) addNode(c *cover, n egraph.NodeID, block ir.BlockID, option extract.Node) {
	if class := c.graph.ClassOf(n); c.chooses(class) {
		*all = append(*all, origin{c.kin(class), n, block, option})
	}
}

// addRefinement leaves out a kin that the refinement leads back to, which has an origin of its own.
func (all *origins) addRefinement(c *cover, n egraph.NodeID, block ir.BlockID, option extract.Node) {
	g := c.graph
	add := func(class egraph.ID) {
		if kin := c.kin(g.Find(class)); c.classes[kin].chooses && kin != c.kin(g.Operands(n)[0]) {
			*all = append(*all, origin{kin, n, block, option})
		}
	}
	add(g.ClassOf(n))
	for _, class := range g.Consumed(n) {
		add(class)
	}
}

// conflicts returns options that must not all be chosen: one for each two origins whose users could
// see different choices, and each that makes inside a loop a choice that was made once outside.
func (all origins) conflicts(c *cover) (options []extract.Node) {
	flow := c.program.Flow
	slices.SortFunc(all, func(a, b origin) int {
		return cmp.Or(
			cmp.Compare(a.kin, b.kin),
			cmp.Compare(flow.Preorder(a.block), flow.Preorder(b.block)),
			cmp.Compare(a.node, b.node),
		)
	})
	var lastScope int32
	for i, o := range all {
		scope := c.scopeOf(o.kin, o.block)
		if scope != 0 && c.sites.values[scope].block != o.block && flow.LoopDepth(o.block) > 0 {
			options = append(options, o.option)
		}
		if i > 0 && o.rivals(all[i-1], flow, scope != 0 && scope == lastScope) {
			options = append(options, c.lessOriginal(o.option, all[i-1].option))
		}
		lastScope = scope
	}
	return options
}

func (o origin) rivals(earlier origin, flow *ir.Flow, sameScope bool) bool {
	if o.kin != earlier.kin || o.node == earlier.node && o.block == earlier.block {
		return false
	}
	return sameScope || flow.Dominates(earlier.block, o.block)
}

func (c *cover) lessOriginal(a, b extract.Node) extract.Node {
	if c.options[b].changes && !c.options[a].changes {
		return b
	}
	return a
}

// pinsHideDuplicates reports whether a pinned value is computed from one of two nondeterministic
// instructions that the graph takes to be one. A region that relies on that must also merge them, and
// no region reaches past a pinned value.
func (r *regions) pinsHideDuplicates() bool {
	if !slices.Contains(r.pinned, true) {
		return false
	}
	hidden := slices.Clone(r.pinned)
	r.graph.Program.Ancestors(hidden)
	for ref, isHidden := range hidden {
		if isHidden && r.hasNondeterministicDuplicate(code.Ref(ref)) {
			return true
		}
	}
	return false
}

func (r *regions) hasNondeterministicDuplicate(ref code.Ref) bool {
	values := r.graph.Program.Values
	if !values[ref].IsNondeterministic() {
		return false
	}
	for _, class := range r.graph.WithOpposites(values[ref].Class) {
		for other := r.classes[class].value - 1; other != code.None; other = r.values[other].equal {
			if other != ref && values[other].IsNondeterministic() {
				return true
			}
		}
	}
	return false
}
