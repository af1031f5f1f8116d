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
	StrayLimit     Limit = "the filter on matches that stray from the function's values"
	CounterLimit   Limit = "the filter on loop counters, which llc rewrites by itself"
	RationLimit    Limit = "a family's ration of new operations"
	NodeLimit      Limit = "the size of the e-graph"
	MatchLimit     Limit = "the number of matches"
	IterationLimit Limit = "the number of iterations"
)

// A ration is how many new operations a family may still add by speculative matches.
type ration struct{ first, further int }

// Decide implements [egraph.Scheduler]. Unless a filter foresees no use for it, a match is applied if it
// shrinks its term, or if its inner operations exist or fold to constants. The rest are speculative, and
// are rationed.
func (s *Saturator) Decide(_ *egraph.Graph, m *egraph.Match) egraph.Decision {
	found := &s.set.searches[m.Rule]
	if !s.isPinned(m.Root) {
		s.patience--
	}
	if s.isImpatient() && !found.outlastsPatience() {
		return s.refuse(found, m, MatchLimit)
	}
	foreseen := s.foresee(found, m)
	// Planning such a match only tells whether the graph is saturated, and what a watcher should hear.
	if foreseen != NoLimit && s.limit != NoLimit && s.OnMatch == nil {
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
	if foreseen != NoLimit {
		return s.refuse(found, m, foreseen)
	}
	if limit := s.charge(found, m, s.growthOf(found, m)); limit != NoLimit {
		return s.refuse(found, m, limit)
	}
	return egraph.Apply
}

func (s *Saturator) refuse(found *search, m *egraph.Match, limit Limit) egraph.Decision {
	s.limit = limit
	s.report(found, m, NoObstacle, limit)
	return egraph.Drop
}

// isImpatient reports whether speculation is over. It is false in the first iteration, so that every rule
// sees all of the function's own code.
func (s *Saturator) isImpatient() bool {
	iteration := s.log.iteration
	return s.patience < 0 && iteration > 1 || iteration > s.effort.Rounds && s.isFiltered()
}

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
		s.hasShrunk = true
		return NoLimit
	case r != nil && !r.shrinks && s.isFiltered() && s.strays(found, m, adds):
		return StrayLimit
	case adds == growth{} && (found.step != nil || r != nil && r.shifts && s.depth == 0 && !found.refined):
		return NoLimit
	case s.isImpatient():
		return MatchLimit
	case adds == growth{}:
		s.isPlain = false
		return NoLimit
	case adds.wrapsRoot && s.needsOffers(r):
		return ViewLimit
	case s.depth >= s.effort.Depth:
		return DepthLimit
	case r != nil && adds.operations > r.inner && !s.mayGrow(m, adds.operations-adds.renamings-r.inner):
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

// originOf returns how many speculative matches a node rests on, and whether it is plain: the
// program's own, or made from those by shrinking.
func (s *Saturator) originOf(n egraph.NodeID) (depth int, isPlain bool) {
	if maker := s.log.maker(n); maker >= 0 {
		a := &s.log.applications[maker]
		return a.depth, a.isPlain || s.builder.Graph.Label(n).Op == code.Constant
	}
	return 0, s.builder.Graph.IsLoaded(n) || s.builder.Graph.Label(n).Op == code.Constant
}
