package rules

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// Inversion and negation together reach x+1, x+2 and so on for ever, and reassociation is as bad,
// so a rewrite may make new classes only this many steps from the program's own values.
const reach = 1

// The budget of a saturation, which grows with the program.
const (
	maxIterations  = 24
	baseNodes      = 2000
	nodesPerValue  = 8  // enough for any float code
	extraPerValue  = 52 // for sums of integers, which can be regrouped
	extraValues    = 2000
	matchesPerNode = 16
)

// An Application is one rewrite that changed the graph.
type Application struct {
	Rewrite   *Rewrite
	Iteration int             // from 1
	Matched   []egraph.NodeID // as in [egraph.Match]; valid only during the call that gets it
	Result    egraph.ID
	Equal     bool // the result was merged with the matched class, not made a refinement of it
	// The nodes that it made are numbered from FirstNew up to the graph's IDLimit.
	FirstNew egraph.NodeID
}

// A Saturator applies a set of rules to one graph after another. It serves one goroutine.
type Saturator struct {
	// OnMatch, if set, is told of each match that is tried, by its index in the set's rewrites.
	OnMatch func(rewrite int)
	// OnApply, if set, is told of each rewrite that changed the graph.
	OnApply func(Application)
	// OnIteration, if set, sees the graph when the signs have been offered, as iteration 0,
	// and after each iteration. If the graph is started afresh, the count starts again.
	OnIteration func(iteration int)

	set       *Set
	builder   Builder
	runner    egraph.Runner
	iteration int
	cautious  bool // leave out the rules by which nsz negates a result
	flagSets  []ir.Flags
}

// Saturate grows a loaded graph, and leaves it settled. It reports whether it ran until no rule
// could add anything, rather than out of budget.
func (s *Saturator) Saturate(ctx context.Context, g *code.Graph, set *Set) bool {
	s.set, g.Client = set, s
	s.builder.Graph, s.builder.Reach, s.builder.OfferedOnly, s.builder.KeepFastMath = g, reach, true, set.IgnoresFastMath()
	s.cautious = false
	saturated := s.run(ctx)
	if g.ConfusesSigns() { // two values turned out equal after their nsz difference had been negated
		g.Load(g.Program)
		s.cautious = true
		saturated = s.run(ctx)
	}
	return saturated
}

func (s *Saturator) run(ctx context.Context) bool {
	g, set := s.builder.Graph, s.set
	s.offerSigns()
	if s.runner.AfterIteration == nil {
		s.runner.AfterIteration = s.afterIteration
	}
	s.afterIteration(nil, 0)
	values := len(g.Program.Values)
	nodes := baseNodes + nodesPerValue*values + extraPerValue*min(values, extraValues)
	s.runner.Limits = egraph.Limits{Iterations: maxIterations, Nodes: nodes, Matches: matchesPerNode * nodes}
	stop := s.runner.Run(ctx, g.Graph, set.compiled).Stop
	if set.Has(ShareTwins) {
		s.shareTwins()
	}
	g.Settle()
	return stop == egraph.Saturated
}

func (s *Saturator) afterIteration(_ *egraph.Graph, iteration int) bool {
	s.builder.Graph.Settle()
	s.iteration = iteration + 1
	if s.OnIteration != nil {
		s.OnIteration(iteration)
	}
	return true
}

// offerSigns gives each value the twins that lifting found a sign can reach. A sign then crosses
// any number of operations in one iteration, since every class on its way already exists.
func (s *Saturator) offerSigns() {
	g := s.builder.Graph
	for i := range g.Program.Values {
		v := &g.Program.Values[i]
		for sign := range code.NumSigns {
			if !v.Offers.Has(sign) {
				continue
			}
			g.Offer(v.Class, sign, s.set.cancels.Has(sign))
			if v.Op == ir.Phi && s.set.Has(FlipPhi[sign]) {
				g.FlipPhi(code.Ref(i), sign)
			}
		}
	}
}

func applyMatch(graph *egraph.Graph, m *egraph.Match) {
	s := graph.Client.(*Saturator)
	index := s.set.saturating[m.Rule]
	if s.OnMatch != nil {
		s.OnMatch(index)
	}
	g, rewrite, firstNew := s.builder.Graph, s.set.Rewrites[index], graph.IDLimit()
	root := g.Find(m.Root)
	if s.cautious && rewrite.OldNSZ {
		return
	}
	if g.ConstantOf(root) != 0 || rewrite.From.IsSign() && rewrite.To.Kind == pattern.Variable && len(m.Vars) == 1 && m.Vars[0] == root {
		return // a constant is final, and twins were merged when they were offered
	}
	result, equal := s.builder.Build(rewrite, m.Nodes, m.Vars)
	// Under nsz, x-x can take the same values as its negation, but never at the same time.
	if result == 0 || result == root || equal && g.Pool.Type(g.TypeOf(root)).IsFloat() && g.Twin(root, code.FNeg) == result {
		return
	}
	changed := equal && g.Merge(m.Root, result) || !equal && g.Refine(m.Root, result, s.set.cancels)
	if equal && rewrite.To.Kind == pattern.Variable && !rewrite.From.IsSign() {
		g.Subsume(m.Nodes[0]) // such as a+0, which other rules would only restate
	}
	if changed && s.OnApply != nil {
		s.OnApply(Application{rewrite, s.iteration, m.Nodes, result, equal, egraph.NodeID(firstNew)})
	}
}

// maxFlagSets bounds the search for twins, which tries every flag set that an operator has.
const maxFlagSets = 32

// shareTwins lets operations that differ only in their flags be computed once, with the common ones.
func (s *Saturator) shareTwins() {
	g := s.builder.Graph
	g.Settle()
	s.flagSets = s.flagSets[:0]
	for i := range g.Program.Values {
		v := &g.Program.Values[i]
		if v.Op.Pure() && len(s.flagSets) < maxFlagSets && !slices.Contains(s.flagSets, v.Flags()) {
			s.flagSets = append(s.flagSets, v.Flags())
		}
	}
	for n, end := egraph.NodeID(1), egraph.NodeID(g.IDLimit()); len(s.flagSets) > 1 && n < end; n++ {
		if label := g.Label(n); g.Live(n) && label.Op.Pure() && label.Flags() != 0 {
			s.shareWithTwins(n, label)
		}
	}
}

func (s *Saturator) shareWithTwins(n egraph.NodeID, label code.Label) {
	g := s.builder.Graph
	var buffer [code.MaxOperands]egraph.ID
	args := append(buffer[:0], g.Operands(n)...)
	for _, other := range s.flagSets {
		lost := label.Flags() &^ other
		if lost == 0 || s.builder.KeepFastMath && lost&ir.FastMath != 0 || !label.Op.Info().Flags.Has(other) {
			continue
		}
		if g.Operation(label.WithFlags(other), args...) != 0 {
			common := g.AddOperation(label.WithFlags(label.Flags()&^lost), g.Distance(g.ClassOf(n)), args...)
			g.Refine(g.ClassOf(n), common, s.set.cancels)
		}
	}
}
