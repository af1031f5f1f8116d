package compare

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// findCauses runs the experiments on each function in which greedy lost.
func (s *subject) findCauses(ctx context.Context, settings greedy.Settings) error {
	strategies, err := compileStrategies(s.job.Rules, settings)
	if err != nil {
		return err
	}
	losers := map[string]*Function{}
	for i := range s.functions {
		if f := &s.functions[i]; f.gap() > 0 {
			losers[f.Name] = f
		}
	}
	var lock sync.Mutex
	blame := func(function string, loss Loss) {
		lock.Lock()
		defer lock.Unlock()
		losers[function].Losses = withLoss(losers[function].Losses, loss)
	}
	job := *s.job
	job.Selects = func(d *ir.Definition) bool { return losers[d.Name] != nil }
	job.NewEngine = func() pipeline.Engine {
		return &examiner{strategies: strategies, blame: blame, combiner: greedy.NewCombiner(strategies[0]), saturation: new(pipeline.Saturation)}
	}
	_, err = job.Run(ctx)
	for _, f := range losers {
		f.settleLosses()
	}
	return err
}

// settleLosses makes a function's losses add up to its gap. Pieces that share a constant do not
// quite add up by themselves: the saving comes only once both have let go of it.
func (f *Function) settleLosses() {
	var settled []Loss
	left := f.gap()
	for _, loss := range append(f.Losses, Loss{Cause: SharedValue, Cost: left}) {
		if loss.Cost = min(loss.Cost, left); loss.Cost > 0 {
			settled, left = withLoss(settled, loss), left-loss.Cost
		}
	}
	for i := range settled {
		settled[i].Functions = 1
	}
	f.Losses = settled
}

// strategies are greedy as it was asked for, then without its depth limit, then also in other orders.
type strategies []*greedy.Strategy

func compileStrategies(set *saturate.Set, asked greedy.Settings) (all strategies, err error) {
	deep := asked
	deep.Style, deep.Depth = greedy.Recursive, greedy.MaxDepth
	variants := []greedy.Settings{asked, deep}
	for _, order := range []string{greedy.Rest, greedy.Reverse, greedy.Shuffle + "1", greedy.Shuffle + "2"} {
		if deep.Order = []string{order}; !slices.Equal(deep.Order, asked.Order) {
			variants = append(variants, deep)
		}
	}
	all = make(strategies, len(variants))
	for i, variant := range variants {
		if all[i], err = greedy.Compile(set, variant); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// An examiner is the saturation engine, which first takes away greedy's handicaps one after another.
// Each is blamed for as much of the gap as closes without it.
type examiner struct {
	strategies strategies
	blame      func(function string, loss Loss)
	combiner   *greedy.Combiner
	saturation *pipeline.Saturation
}

// Propose implements [pipeline.Engine].
func (e *examiner) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	best := priceAfter(ctx, e.saturation, task)
	gap := e.greedyPrice(ctx, task, e.strategies[:1]) - best
	try := func(cause Cause, remaining func() float64) {
		if gap <= 0 {
			return
		}
		if left := max(remaining(), 0); left < gap {
			e.blame(task.Program.Function.Definition.Name, Loss{Cause: cause, Cost: gap - left})
			gap = left
		}
	}
	try(DepthLimit, func() float64 { return e.greedyPrice(ctx, task, e.strategies[1:2]) - best })
	try(RuleOrder, func() float64 { return e.greedyPrice(ctx, task, e.strategies[2:]) - best })
	// Greedy cannot be given a way across these, but extraction can be denied one.
	try(Phi, func() float64 { return e.gapWithout(ctx, task, isPhi, gap) })
	try(SharedValue, func() float64 { return e.gapWithout(ctx, task, isPhiOrShared, gap) })
	// What is left lies in trees, in which greedy stopped because no step was downhill.
	try(NeutralStep, func() float64 { return 0 })
	return e.saturation.Propose(ctx, task, decide)
}

func isPhi(v *code.Value, _ int) bool { return v.Op == ir.Phi }

func isPhiOrShared(v *code.Value, uses int) bool { return v.Op == ir.Phi || v.Op.Pure() && uses > 1 }

// greedyPrice returns the least that greedy reaches by any of some strategies.
func (e *examiner) greedyPrice(ctx context.Context, task *pipeline.Task, among strategies) float64 {
	least := math.Inf(1)
	for _, e.combiner.Strategy = range among {
		least = min(least, priceAfter(ctx, e.combiner, task))
	}
	return least
}

// gapWithout returns the gap between the engines when neither can see through some values.
func (e *examiner) gapWithout(ctx context.Context, task *pipeline.Task, opaque func(*code.Value, int) bool, unchanged float64) float64 {
	blind := *task
	if blind.Program = cut(task.Program, opaque); blind.Program == nil {
		return unchanged
	}
	return e.greedyPrice(ctx, &blind, e.strategies) - priceAfter(ctx, e.saturation, &blind)
}

// priceAfter is relative to the input's price.
func priceAfter(ctx context.Context, engine pipeline.Engine, task *pipeline.Task) float64 {
	return -pipeline.Saving(ctx, engine, task)
}

// cut returns a program in which each opaque value goes to an outside user, and its own users take an
// input instead. Every phi must be opaque. It returns nil if no value is.
func cut(p *code.Program, opaque func(v *code.Value, uses int) bool) *code.Program {
	uses := make([]int, len(p.Values))
	p.EachUse(func(v code.Ref, _ ir.BlockID) { uses[v]++ })
	out, seenAs, anyCut := &code.Program{Context: p.Context}, make([]code.Ref, len(p.Values)), false
	for i, v := range p.Values {
		for slot, arg := range v.Operands() {
			v.Args[slot] = seenAs[arg]
		}
		if v.Op != ir.Phi {
			seenAs[i] = out.Add(v)
		}
		if !opaque(&v, uses[i]) {
			continue
		}
		if anyCut = true; v.Op != ir.Phi {
			out.Uses = append(out.Uses, code.Use{Value: seenAs[i], Block: v.Block})
		}
		seenAs[i] = out.Add(code.Value{Label: code.Label{Op: code.Input}, Type: v.Type, Block: v.Block, Source: v.Source})
	}
	for _, edge := range p.Edges {
		out.Uses = append(out.Uses, code.Use{Value: seenAs[edge.Value], Block: edge.From})
	}
	for _, use := range p.Uses {
		use.Value = seenAs[use.Value]
		out.Uses = append(out.Uses, use)
	}
	if !anyCut {
		return nil
	}
	return out
}
