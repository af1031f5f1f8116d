package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// This file plans one match, and carries it out if the scheduler agrees.

// prepare plans a match, and reports whether applying it would change the graph.
func (s *Saturator) prepare(found *search, m *egraph.Match) bool {
	g, b, r := s.builder.Graph, &s.builder, found.rewrite
	switch {
	case g.ConstantOf(m.Root) != 0: // a constant is final
		return false
	case found.step != nil:
		return s.mayCross(m) && (s.Allows == nil || s.Allows(found.step, nil, m.Nodes))
	case r == nil:
		return !g.Refines(code.Refinement, m.Root, m.Vars[0])
	case s.cautious && r.OldNSZ, s.Allows != nil && !s.Allows(r.Rule, r, m.Nodes):
		return false
	}
	nodes := m.Nodes
	if found.refined {
		nodes = s.withoutRefinements(nodes)
	}
	obstacle := b.Plan(r, nodes, m.Vars)
	if obstacle == NoObstacle && found.refined && !s.consumeRefinements(m.Nodes) {
		obstacle = SharedChoice
	}
	if obstacle != NoObstacle {
		s.report(found, m, obstacle, NoLimit)
		return false
	}
	if s.addsNothing(found, m.Root, b.planned[len(r.parts)-1].class) {
		s.report(found, m, NoObstacle, NoLimit)
		return false
	}
	return true
}

// addsNothing reports whether the graph already relates a root to the class that was planned for it.
func (s *Saturator) addsNothing(found *search, root, result egraph.ID) bool {
	switch {
	case result == 0 || result == root:
		return result == root
	case s.builder.equal:
		return s.isOpposite(root, result)
	default:
		return s.builder.Graph.Refines(s.kind(found), root, result)
	}
}

// isOpposite reports whether a float is another's negation. Under nsz, x-x can take the same values as
// its negation, but never at the same time.
func (s *Saturator) isOpposite(a, b egraph.ID) bool {
	g := s.builder.Graph
	return g.Pool.Type(g.TypeOf(a)).IsFloat() && g.Opposite(a, ir.FNeg) == b
}

func (s *Saturator) withoutRefinements(nodes []egraph.NodeID) []egraph.NodeID {
	s.nodes = s.nodes[:0]
	for _, n := range nodes {
		if !s.builder.Graph.IsRefinement(n) {
			s.nodes = append(s.nodes, n)
		}
	}
	return s.nodes
}

// consumeRefinements makes the planned match one-way, and has it consume all that the refinements
// among its nodes do. It reports whether no other user could tell.
func (s *Saturator) consumeRefinements(nodes []egraph.NodeID) bool {
	g, b := s.builder.Graph, &s.builder
	b.equal = false
	for _, n := range nodes {
		if !g.IsRefinement(n) {
			continue
		}
		class, before := g.ClassOf(n), len(b.consumed)
		b.consumed = append(b.consumed, g.Consumed(n)...)
		if g.IsNondeterministic(class) {
			b.consumed = append(b.consumed, class)
		}
		if len(b.consumed) > before && g.Shared(class) && n != nodes[0] {
			return false
		}
	}
	return true
}

func (s *Saturator) report(found *search, m *egraph.Match, obstacle Obstacle, limit Limit) {
	if s.OnMatch != nil && found.rewrite != nil && obstacle != Mismatch {
		s.OnMatch(Match{found.rewrite, m.Nodes, obstacle, limit, s.builder.refusal})
	}
}

// applyMatch carries out what [Saturator.Decide] has just planned.
func applyMatch(graph *egraph.Graph, m *egraph.Match) {
	s := graph.Client.(*Saturator)
	if !s.isNews {
		return
	}
	g, found := s.builder.Graph, &s.set.searches[m.Rule]
	a := Application{
		Rule: found.step, Rewrite: found.rewrite, FirstNew: egraph.NodeID(g.IDLimit()),
		depth: s.depth, isPlain: s.isPlain,
	}
	switch {
	case found.rewrite != nil:
		a.met = s.builder.plannedNode()
		a.Rule, a.Result, a.Equal = found.rewrite.Rule, s.builder.Build(), s.builder.equal
		s.noteRewrite(found.rewrite, m)
		s.report(found, m, NoObstacle, NoLimit)
	case found.step != nil:
		a.Result, a.Equal = s.cross(m), true
	default:
		s.builder.consumed = s.builder.consumed[:0]
		s.consumeRefinements(m.Nodes)
		a.Result = m.Vars[0]
	}
	if a.Equal {
		g.Union(m.Root, a.Result)
	} else {
		g.Refine(s.kind(found), m.Root, a.Result, s.builder.consumed)
	}
	s.log.add(a, m.Nodes, g.IDLimit())
}

// noteRewrite tells later stages what a rewrite has made dispensable, and which views it has made.
func (s *Saturator) noteRewrite(r *Rewrite, m *egraph.Match) {
	g, b := s.builder.Graph, &s.builder
	for _, n := range m.Nodes[1:] {
		g.Bypassed = append(g.Bypassed, egraph.ID(n))
	}
	for _, variable := range r.dropped {
		g.Dropped = append(g.Dropped, b.binding.Values[variable])
	}
	if s.depth == 0 && !slices.ContainsFunc(m.Nodes, s.isAdded) || s.isPlain {
		s.adoptViews(r, m.Root)
	}
	// An operation such as a+0 is its own operand, and other rules would only restate it.
	isIdentity := r.To.Kind == pattern.Variable && r.From.Args[0].Kind != pattern.Operation
	if b.equal && isIdentity && !isInvolution(r.From, g.Views) {
		g.Subsume(m.Nodes[0])
	}
}

func (s *Saturator) isAdded(n egraph.NodeID) bool { return !s.builder.Graph.IsLoaded(n) }

// adoptViews has the involutions that a rewrite has just built offered further.
func (s *Saturator) adoptViews(r *Rewrite, root egraph.ID) {
	b := &s.builder
	for i := range r.parts {
		label := b.planned[i].label
		if !b.Graph.Views.IsInvolution(label) {
			continue
		}
		s.offers.made = append(s.offers.made, madeView{b.planned[r.parts[i].args[0]].class, label.Op, false})
		if i == len(r.parts)-1 {
			s.offers.made = append(s.offers.made, madeView{root, label.Op, true})
		}
	}
}

// kind says how the match that is being decided is recorded, if it goes only one way.
func (s *Saturator) kind(found *search) ir.Op {
	if r := found.rewrite; r != nil && r.Equivalence && (!r.shrinks || !s.isPlain) {
		return code.Weakening
	}
	return code.Refinement
}
