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
	GrowthLimit    Limit = "the filter on matches that grow a term"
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
	s.patience--
	if s.isImpatient() && !found.outlastsPatience() {
		s.limit = MatchLimit
		s.report(found, m, NoObstacle, MatchLimit)
		return egraph.Drop
	}
	s.depth, s.isPlain = 0, true
	for _, n := range m.Nodes {
		depth, isPlain := s.originOf(n)
		s.depth, s.isPlain = max(s.depth, depth), s.isPlain && isPlain
	}
	s.isNews = s.prepare(found, m)
	if !s.isNews {
		return egraph.Apply
	}
	limit := s.charge(found, m, s.growthOf(found, m))
	if limit == NoLimit {
		return egraph.Apply
	}
	s.limit = limit
	s.report(found, m, NoObstacle, limit)
	return egraph.Drop
}

// isImpatient is false in the first iteration, so that every rule sees all of the function's own code.
func (s *Saturator) isImpatient() bool { return s.patience < 0 && s.log.iteration > 1 }

// outlastsPatience reports whether a search only shrinks its term, or moves its involutions.
func (found *search) outlastsPatience() bool {
	if r := found.rewrite; r != nil {
		return r.shrinks || r.shifts && !found.refined
	}
	return found.step != nil
}

// Resume implements [egraph.Scheduler]. Nothing is deferred, so there is nothing to go on with.
func (s *Saturator) Resume(*egraph.Graph, int) bool { return false }

// charge takes what a match adds from its family's ration, or returns the limit that forbids it.
func (s *Saturator) charge(found *search, m *egraph.Match, adds growth) Limit {
	r := found.rewrite
	switch {
	case r != nil && r.shrinks && s.isPlain && (adds.opposites == 0 || adds.operations == 0):
		return NoLimit
	case adds == growth{} && (found.step != nil || r != nil && r.shifts && s.depth == 0 && !found.refined):
		return NoLimit
	case s.isImpatient():
		return MatchLimit
	case adds == growth{}:
		s.isPlain = false
		return NoLimit
	case r != nil && r.shifts && !r.makesViews && adds.opposites > 0 && s.effort.Filters:
		return ViewLimit
	case s.depth >= s.effort.Depth:
		return DepthLimit
	case r != nil && adds.operations > r.inner && !s.mayGrow(m, adds.operations-r.inner):
		return GrowthLimit
	}
	left := &s.rations[found.family].first
	if s.depth > 0 {
		left = &s.rations[found.family].further
	}
	if *left <= 0 {
		return RationLimit
	}
	*left -= adds.operations + adds.opposites
	s.depth, s.isPlain = s.depth+1, false
	return NoLimit
}

// mayGrow reports whether a match may leave its term with more operations than it had.
func (s *Saturator) mayGrow(m *egraph.Match, more int) bool {
	g, guide := s.builder.Graph, s.offers.guide
	return guide == nil || len(g.Program.Values) <= s.effort.Small || guide.IsDear(g, m.Nodes, more)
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

// originOf returns how many speculative matches a node rests on, and whether it is plain: the
// program's own, or made from those by shrinking.
func (s *Saturator) originOf(n egraph.NodeID) (depth int, isPlain bool) {
	if maker := s.log.maker(n); maker >= 0 {
		a := &s.log.applications[maker]
		return a.depth, a.isPlain || s.builder.Graph.Label(n).Op == code.Constant
	}
	return 0, s.builder.Graph.IsLoaded(n) || s.builder.Graph.Label(n).Op == code.Constant
}
