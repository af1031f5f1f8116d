package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// This file holds back the matches that seldom lead to a change. -effort max does without it.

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
	case grows && s.buriesConstant(m), isNew && found.rewrite.Fuses && s.onlyFuses(m):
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

// buriesConstant reports whether a match only regroups a constant from its root into an inner operation.
// At the root it is an immediate or an offset, and may meet the constant of a user.
func (s *Saturator) buriesConstant(m *egraph.Match) bool {
	g, b := s.builder.Graph, &s.builder
	isConstant := func(class egraph.ID) bool { return g.ConstantNode(class) != 0 }
	staysConstant := func(part uint8) bool { return b.planned[part].label.Op == code.Constant }
	return b.rewrite.regroups && slices.ContainsFunc(g.Operands(m.Nodes[0])[:2], isConstant) &&
		!slices.ContainsFunc(b.rewrite.parts[b.body()].args[:2], staysConstant)
}

// onlyFuses reports whether llc would do as much as a match that fuses: the product has no other user,
// and no sign has come to the sum.
func (s *Saturator) onlyFuses(m *egraph.Match) bool {
	g := s.builder.Graph
	return !g.Shared(g.ClassOf(m.Nodes[1])) && g.Opposite(m.Root, ir.FNeg) == 0
}

// foresee returns a limit that forbids a match whatever it would add, or NoLimit.
func (s *Saturator) foresee(found *search, m *egraph.Match) Limit {
	switch {
	case s.isPinned(m.Root):
		return CounterLimit
	case s.lacksOpposite(found, m):
		return ViewLimit
	default:
		return NoLimit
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

// pins marks the values that [Guide.Pinned] names, and their nodes.
type pins struct{ values, nodes []bool }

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

// isPinned reports whether a class is that of a value which extraction will leave as it is.
func (s *Saturator) isPinned(class egraph.ID) bool {
	return int(class) < len(s.pinned.nodes) && s.pinned.nodes[class]
}
