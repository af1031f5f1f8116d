package saturate

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Saturator applies a set of rules to one graph after another. It serves one goroutine.
type Saturator struct {
	// OnMatch, if set, is told what came of each match that has the rule's types, flags and numbers.
	OnMatch func(Match)
	// OnIteration, if set, sees the graph when the first views have been offered, as iteration 0,
	// and after each iteration. If the graph is started afresh, the count starts again.
	OnIteration func(iteration int)
	// Allows, if set, says which matches may be applied. A step has no rewrite.
	Allows func(rule *rules.Rule, rewrite *Rewrite, nodes []egraph.NodeID) bool

	set       *Set
	effort    *effort.Effort
	builder   Builder
	offers    offers
	runner    egraph.Runner
	log       log
	rations   []ration // by family
	flagSets  [ir.NumOps][]ir.Flags
	patience  int  // how many more matches may be tried before only the plainest are applied
	hasShrunk bool // a plain term, in this iteration
	limit     Limit
	cautious  bool // leave out the rules by which nsz negates a result

	// These describe the match that is being decided.
	nodes   []egraph.NodeID // without its refinements
	inputs  []egraph.ID
	isNews  bool
	depth   int
	isPlain bool
}

// A Match is an occurrence of a rewrite's left side. With no obstacle and no limit, the graph has its right side.
type Match struct {
	Rewrite  *Rewrite
	Nodes    []egraph.NodeID // as in [egraph.Match]; valid only during the call that gets it
	Obstacle Obstacle
	Limit    Limit
	Refusal  string // the gate's
}

// Saturate loads a program into a graph that the set made, grows it, and leaves it rebuilt.
// It returns the last budget that held a match back, if any did.
func (s *Saturator) Saturate(
	ctx context.Context, g *code.Graph, p *code.Program, set *Set, e *effort.Effort, guide Guide,
) Limit {
	s.set, s.effort, g.Client = set, e, s
	s.builder.Graph, s.builder.Set, s.builder.Offers = g, set, true
	s.cautious = false
	s.run(ctx, p, guide)
	if s.offers.count > 0 && g.EqualsItsOpposite() { // two values proved equal after their nsz difference was negated
		s.cautious = true
		s.run(ctx, p, guide)
	}
	return s.limit
}

func (s *Saturator) run(ctx context.Context, p *code.Program, guide Guide) {
	g, size := s.builder.Graph, effort.Size(len(p.Values))
	g.Load(p)
	s.limit, s.patience = NoLimit, s.effort.Patience.For(size)
	s.log.reset()
	s.rations = code.Zeroed(s.rations, len(s.set.families)+1)
	for i := range s.rations {
		s.rations[i] = ration{s.effort.Ration.For(size), s.effort.Bonus.For(size)}
	}
	s.listFlagSets()
	s.offers.start(g, s.set, guide)
	if s.runner.Scheduler == nil {
		s.runner.Scheduler, s.runner.AfterIteration = s, s.afterIteration
	}
	s.afterIteration(nil, 0)
	s.runner.Limits = egraph.Limits{
		Iterations: s.effort.Iterations.For(size), Nodes: s.effort.Nodes.For(size), Matches: s.effort.Matches.For(size),
	}
	switch s.runner.Run(ctx, g.Graph, s.set.compiled).Stop {
	case egraph.Saturated, egraph.StoppedByScheduler:
	case egraph.NodeLimit:
		s.limit = NodeLimit
	case egraph.MatchLimit:
		s.limit = MatchLimit
	default:
		s.limit = IterationLimit
	}
	if step := s.set.Step(rules.MergeFlags, ir.Unknown); step != nil {
		s.mergeFlags(step)
	}
}

func (s *Saturator) afterIteration(_ *egraph.Graph, iteration int) bool {
	s.offers.spread()
	s.builder.Graph.Rebuild()
	s.log.iteration = iteration + 1
	if s.OnIteration != nil {
		s.OnIteration(iteration)
	}
	goesOn := s.hasShrunk || !s.isImpatient() || !s.isFiltered()
	s.hasShrunk = false
	return goesOn || s.log.isQuiet(iteration)
}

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
