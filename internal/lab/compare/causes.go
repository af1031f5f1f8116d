package compare

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// findCauses runs the experiments on each function in which greedy lost.
func (s *subject) findCauses(ctx context.Context, settings greedy.Settings) error {
	losers := map[string]*Function{}
	for i := range s.functions {
		if f := &s.functions[i]; f.gap() > 0 {
			losers[f.Name] = f
		}
	}
	if len(losers) == 0 {
		return nil
	}
	strategies, err := compileStrategies(s.job.Rules, settings)
	if err != nil {
		return err
	}
	job := *s.job
	job.Selects = func(d *ir.Definition) bool { return losers[d.Name] != nil }
	job.NewEngine = func() pipeline.Engine {
		return &examiner{strategies: strategies, losers: losers, combiner: greedy.NewCombiner(strategies.asked[0])}
	}
	_, err = job.Run(ctx)
	return err
}

// strategies are greedy as it was asked for, and then with fewer and fewer handicaps.
// Each list has those before it too.
type strategies struct {
	asked, deep, reordered, daring []*greedy.Strategy
}

func compileStrategies(set *saturate.Set, asked greedy.Settings) (strategies, error) {
	deep := asked
	deep.Style, deep.Depth = greedy.Recursive, greedy.MaxDepth
	var reordered, daring []greedy.Settings
	for _, order := range []string{greedy.Rest, greedy.Reverse, greedy.Shuffle + "1", greedy.Shuffle + "2"} {
		variant := deep
		variant.Order = []string{order}
		if !slices.Equal(variant.Order, deep.Order) {
			reordered = append(reordered, variant)
		}
		variant.Accept = greedy.Neutral
		daring = append(daring, variant)
	}
	uphill := deep
	uphill.Order, uphill.Accept = nil, greedy.Uphill

	var all []*greedy.Strategy
	for _, settings := range slices.Concat([]greedy.Settings{asked, deep}, reordered, append(daring, uphill)) {
		strategy, err := greedy.Compile(set, settings)
		if err != nil {
			return strategies{}, err
		}
		all = append(all, strategy)
	}
	return strategies{asked: all[:1], deep: all[:2], reordered: all[:2+len(reordered)], daring: all}, nil
}

// An examiner is an engine that changes nothing. It takes away greedy's handicaps one after another,
// and blames each for as much of the gap as closes without it.
type examiner struct {
	strategies strategies
	losers     map[string]*Function // each is written by the one goroutine that has its task
	combiner   *greedy.Combiner
	saturation pipeline.Saturation
}

// Unwatched implements [pipeline.Engine].
func (e *examiner) Unwatched() pipeline.Engine { return e }

// Propose implements [pipeline.Engine].
func (e *examiner) Propose(ctx context.Context, task *pipeline.Task, _ func(pipeline.Proposal) bool) saturate.Limit {
	f := e.losers[task.Program.Function.Definition.Name]
	// Greedy cannot be made to see through a phi or a shared value, so these trials hide them from both engines.
	whole, trees := e.newTrial(ctx, task), e.newTrial(ctx, cut(task, isPhiOrShared))
	noPhis := whole
	if len(task.Program.Edges) > 0 {
		noPhis = e.newTrial(ctx, cut(task, isPhi))
	}
	last := whole.gap(ctx, e.strategies.asked)
	left := f.gap()
	for _, experiment := range []struct {
		cause Cause
		trial *trial
		among []*greedy.Strategy
	}{
		{DepthLimit, whole, e.strategies.deep},
		{RuleOrder, whole, e.strategies.reordered},
		{Phi, noPhis, e.strategies.reordered},
		{SharedValue, trees, e.strategies.reordered},
		{NeutralStep, trees, e.strategies.daring},
	} {
		if last <= 0 || left <= 0 {
			break
		}
		gap := min(last, max(experiment.trial.gap(ctx, experiment.among), 0))
		closed := min(last-gap, left)
		f.blame(experiment.cause, closed)
		last, left = gap, left-closed
	}
	f.blame(Unexplained, left)
	return saturate.NoLimit
}

func (f *Function) blame(cause Cause, cost float64) {
	if cost > 0 {
		f.Losses = withLoss(f.Losses, Loss{cause, cost, 1})
	}
}

// A trial sets the engines against each other on one program, and runs each only once.
type trial struct {
	*examiner
	task              *pipeline.Task
	improved          map[ir.ValueID]bool // the instructions of the regions where extraction saves
	memo              greedy.Memo
	tried             int     // strategies
	greedy, extracted float64 // the best savings
}

// newTrial runs extraction. Greedy can lose only where that saves, so it will look nowhere else.
func (e *examiner) newTrial(ctx context.Context, task *pipeline.Task) *trial {
	t := &trial{examiner: e, task: task, improved: map[ir.ValueID]bool{}, memo: greedy.Memo{}}
	e.saturation.Propose(ctx, task, func(p pipeline.Proposal) bool {
		if p.After == nil {
			return false
		}
		t.extracted += p.Price - p.NewPrice
		for _, v := range p.Before.Values {
			if v.IsInstruction() {
				t.improved[v.Source] = true
			}
		}
		return true
	})
	return t
}

// gap returns how much more extraction saves than the best of some strategies, which must start
// with those of the last call.
func (t *trial) gap(ctx context.Context, among []*greedy.Strategy) float64 {
	t.combiner.Focus, t.combiner.Memo = t.improved, t.memo
	for ; t.tried < len(among) && t.greedy < t.extracted; t.tried++ {
		t.combiner.Strategy = among[t.tried]
		t.greedy = max(t.greedy, pipeline.Saving(ctx, t.combiner, t.task))
	}
	return t.extracted - t.greedy
}

func isPhi(v *code.Value, _ int) bool { return v.Op == ir.Phi }

func isPhiOrShared(v *code.Value, uses int) bool { return v.Op == ir.Phi || v.Op.Pure() && uses > 1 }

// cut returns a task in which each opaque value goes to an outside user, and its own users take an
// input instead. Every phi must be opaque.
func cut(task *pipeline.Task, opaque func(v *code.Value, uses int) bool) *pipeline.Task {
	p := task.Program
	uses := make([]int, len(p.Values))
	p.EachUse(func(v code.Ref, _ ir.BlockID) { uses[v]++ })
	out, seenAs := &code.Program{Context: p.Context}, make([]code.Ref, len(p.Values))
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
		if v.Op != ir.Phi {
			out.Uses = append(out.Uses, code.Use{Value: seenAs[i], Block: v.Block})
		}
		input := code.Value{Label: code.Label{Op: code.Input}, Type: v.Type, Block: v.Block, Source: v.Source}
		seenAs[i] = out.Add(input)
	}
	for _, edge := range p.Edges {
		out.Uses = append(out.Uses, code.Use{Value: seenAs[edge.Value], Block: edge.From})
	}
	for _, use := range p.Uses {
		use.Value = seenAs[use.Value]
		out.Uses = append(out.Uses, use)
	}
	blind := *task
	blind.Program = out
	return &blind
}
