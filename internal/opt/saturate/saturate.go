package saturate

import (
	"context"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/scratch"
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
	pinned    pins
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
	s.rations = scratch.Zeroed(s.rations, len(s.set.families)+1)
	for i := range s.rations {
		s.rations[i] = ration{s.effort.Ration.For(size), s.effort.Bonus.For(size)}
	}
	s.listFlagSets()
	s.listPinned(guide)
	s.offers.start(g, s.set, guide)
	if !s.isFiltered() {
		s.patience += s.effort.SmallPatience
	}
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
