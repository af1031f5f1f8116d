package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
)

// A Limit is a budget that kept a graph from saturating.
type Limit string

// The limits.
const (
	NoLimit        Limit = ""
	ViewLimit      Limit = "the views that were offered"
	DepthLimit     Limit = "the depth of speculative matches"
	RationLimit    Limit = "a family's ration of new operations"
	NodeLimit      Limit = "the size of the e-graph"
	MatchLimit     Limit = "the number of matches"
	IterationLimit Limit = "the number of iterations"
)

// A ration is how many new operations a family may still add by speculative matches.
type ration struct{ first, further int }

// growth is what a match would add, besides the root of its right side.
type growth struct {
	operations int
	opposites  int // of classes that the graph has
}

// Decide implements [egraph.Scheduler]. A match that shrinks its term, or whose inner operations
// exist or fold to constants, is always applied. The rest are speculative, and are rationed.
func (s *Saturator) Decide(_ *egraph.Graph, m *egraph.Match) egraph.Decision {
	found := &s.set.searches[m.Rule]
	s.isNews = s.prepare(found, m)
	if !s.isNews {
		return egraph.Apply
	}
	s.depth = 0
	for _, n := range m.Nodes {
		s.depth = max(s.depth, s.log.depthOf(n))
	}
	limit := s.charge(found, s.growthOf(found, m))
	if limit == NoLimit {
		return egraph.Apply
	}
	s.limit = limit
	s.report(found, m, NoObstacle, limit)
	return egraph.Drop
}

// Resume implements [egraph.Scheduler]. Nothing is deferred, so there is nothing to go on with.
func (s *Saturator) Resume(*egraph.Graph, int) bool { return false }

// charge takes what a match adds from its family's ration, or returns the limit that forbids it.
func (s *Saturator) charge(found *search, adds growth) Limit {
	r := found.rewrite
	switch {
	case adds == growth{}:
		return NoLimit
	case r != nil && r.shrinks && s.depth == 0 && (adds.opposites == 0 || adds.operations == 0):
		return NoLimit
	case r != nil && r.shifts && adds.opposites > 0 && s.effort.Filters:
		return ViewLimit
	case s.depth >= s.effort.Depth:
		return DepthLimit
	}
	left := &s.rations[found.family].first
	if s.depth > 0 {
		left = &s.rations[found.family].further
	}
	if *left <= 0 {
		return RationLimit
	}
	*left -= adds.operations + adds.opposites
	s.depth++
	return NoLimit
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
		}
	}
	plan := b.planned[body]
	isNew := plan.class == 0 && plan.label.Op.Pure() && !s.existsWithOtherFlags(plan.label, &parts[body])
	if isNew && body < len(parts)-1 && g.Opposite(m.Root, parts[body+1].Op) == 0 {
		adds.opposites++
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
