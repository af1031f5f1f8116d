package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// This file measures what a match would add, for the scheduler.

// growth is what a match would add, besides the root of its right side.
type growth struct {
	operations int
	renamings  int  // those of the operations that only give bits another name
	opposites  int  // of classes that the graph has
	wrapsRoot  bool // one of those is the root's
}

func (s *Saturator) growthOf(found *search, m *egraph.Match) growth {
	g := s.builder.Graph
	switch {
	case found.step != nil && g.Views.IsInvolution(g.Label(m.Nodes[0])):
		return growth{}
	case found.rewrite == nil:
		return growth{operations: 1}
	}
	b, parts := &s.builder, found.rewrite.parts
	var adds growth
	body := b.body()
	for i := range body {
		switch p, plan := &parts[i], b.planned[i]; {
		case plan.class != 0 || plan.label.Op == code.Constant:
		case g.Views.IsInvolution(plan.label) && b.planned[p.args[0]].class != 0:
			adds.opposites++
		case !s.existsWithOtherFlags(plan.label, p):
			adds.operations++
			if plan.label.Op == ir.Recast || plan.label.Op == ir.Freeze {
				adds.renamings++
			}
		}
	}
	plan := b.planned[body]
	isNew := plan.class == 0 && plan.label.Op.Pure() && !s.existsWithOtherFlags(plan.label, &parts[body])
	if isNew && body < len(parts)-1 && g.Opposite(m.Root, parts[body+1].Op) == 0 {
		adds.opposites++
		adds.wrapsRoot = true
	}
	if isNew && found.refined && !found.rewrite.shrinks {
		adds.operations++
	}
	return adds
}

func (s *Saturator) existsWithOtherFlags(label code.Label, p *part) bool {
	for _, flags := range s.flagSets[label.Op] {
		if flags != label.Flags() && s.builder.lookup(label.WithFlags(flags), p) != 0 {
			return true
		}
	}
	return false
}

// mayGrow reports whether a match may leave its term with more operations than it had.
func (s *Saturator) mayGrow(m *egraph.Match, more int) bool {
	return !s.isFiltered() || s.offers.guide.IsDear(s.builder.Graph, m.Nodes, more)
}

func (s *Saturator) isFiltered() bool {
	return s.offers.guide != nil && len(s.builder.Graph.Program.Values) > s.effort.Small
}

// strays reports whether a match leads further from the function's own values. Speculation pays when it
// comes back to those, and the matches that do not are most of a dense graph.
func (s *Saturator) strays(found *search, m *egraph.Match, adds growth) bool {
	g, b := s.builder.Graph, &s.builder
	usesForeign := false
	for _, plan := range b.planned[:b.body()] {
		usesForeign = usesForeign || plan.class != 0 && g.IsForeign(plan.class)
	}
	isShared := func(n egraph.NodeID) bool { return g.Shared(g.ClassOf(n)) }
	grows, isNew := adds != growth{}, b.planned[b.body()].class == 0
	switch {
	case found.refined && grows, found.rewrite.shifts && usesForeign:
		return true
	case g.IsForeign(m.Root) && isNew && s.log.iteration >= s.effort.Rounds: // no later round could lead back
		return true
	case s.depth == 0: // speculation starts in the first round
		return adds.operations > 0 && s.log.iteration > 1
	case !g.IsForeign(m.Root):
		return usesForeign || grows
	case grows:
		return usesForeign || slices.ContainsFunc(m.Nodes[1:], isShared)
	default: // it would only regroup what was speculative already
		return isNew && !found.rewrite.shifts && !found.rewrite.Fuses
	}
}

// needsOffers reports whether a rewrite only moves involutions, and may add none that was not offered.
func (s *Saturator) needsOffers(r *Rewrite) bool {
	return r != nil && r.shifts && !r.makesViews && s.effort.Filters
}

// lacksOpposite reports whether a match would take an opposite of an operand that was not offered one.
func (s *Saturator) lacksOpposite(found *search, m *egraph.Match) bool {
	g := s.builder.Graph
	if !s.needsOffers(found.rewrite) {
		return false
	}
	for _, wanted := range found.rewrite.opposites {
		class := m.Vars[wanted.variable]
		if g.ConstantNode(class) == 0 && g.Opposite(class, wanted.involution) == 0 {
			return true
		}
	}
	return false
}

func (s *Saturator) listPinned(guide Guide) {
	g, pinned := s.builder.Graph, &s.pinned
	pinned.nodes = scratch.Zeroed(pinned.nodes, g.IDLimit())
	if guide == nil {
		return
	}
	pinned.values = guide.Pinned(g.Program, pinned.values)
	for i, isPinned := range pinned.values {
		pinned.nodes[g.Program.Values[i].Node] = isPinned
	}
}

// isPinned reports whether a class is named after a value that no other form could replace.
func (s *Saturator) isPinned(class egraph.ID) bool {
	return int(class) < len(s.pinned.nodes) && s.pinned.nodes[class]
}
