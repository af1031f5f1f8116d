package pipeline

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/rules"
)

// Saturation is the engine that grows an e-graph by every rule, and extracts its cheapest program.
// The zero value is ready to use.
type Saturation struct {
	Graph     *code.Graph // of the last function
	Saturator saturate.Saturator

	rules *saturate.Set // that made the graph
}

// Propose implements [Engine]. It leaves the graph that its proposals came from.
func (s *Saturation) Propose(ctx context.Context, task *Task, decide func(Proposal) bool) saturate.Limit {
	if task.Effort.Lesser == nil {
		return s.propose(ctx, task, task.Effort, decide)
	}
	var rival *effort.Effort
	most := 0.0
	for e := task.Effort.Lesser; e != nil; e = e.Lesser {
		if _, saving, _ := s.rehearse(ctx, task, e); saving >= most {
			rival, most = e, saving
		}
	}
	proposals, saving, limit := s.rehearse(ctx, task, task.Effort)
	if saving < most {
		return s.propose(ctx, task, rival, decide)
	}
	for _, proposal := range proposals {
		decide(proposal)
	}
	return limit
}

// Unwatched implements [Engine], also for those that embed a Saturation to watch it.
func (s *Saturation) Unwatched() Engine { return s }

// rehearse returns what an effort would propose, and how much that would save.
func (s *Saturation) rehearse(
	ctx context.Context, task *Task, e *effort.Effort,
) (all []Proposal, saving float64, limit saturate.Limit) {
	limit = s.propose(ctx, task, e, func(p Proposal) bool {
		p.Before = p.Before.Clone()
		if p.After != nil {
			p.After, saving = p.After.Clone(), saving+p.Price-p.NewPrice
		}
		all = append(all, p)
		return true
	})
	return all, saving, limit
}

func (s *Saturation) propose(
	ctx context.Context, task *Task, e *effort.Effort, decide func(Proposal) bool,
) saturate.Limit {
	limit := s.Saturate(ctx, task, e)
	freedom := cost.Freedom{
		SwapTargets:  task.Rules.Has(rules.SwapTargets),
		Hoist:        task.Rules.Has(rules.Hoist),
		MergeFlags:   task.Rules.Has(rules.MergeFlags),
		MarkInBounds: task.Rules.Has(rules.MarkInBounds),
	}
	task.Selector.Extract(task.Model, s.Graph, e, freedom, func(found cost.Extraction) bool {
		proposal := Proposal{Extraction: found, Graph: s.Graph}
		if found.After != nil && !task.OmitRules {
			proposal.Rules = s.Saturator.RulesBehind(found.Before, found.After)
		}
		return decide(proposal)
	})
	return limit
}

// Saturate grows the graph of a task's program.
func (s *Saturation) Saturate(ctx context.Context, task *Task, e *effort.Effort) saturate.Limit {
	if s.rules != task.Rules {
		s.Graph, s.rules = task.Rules.NewGraph(), task.Rules
	}
	var guide saturate.Guide
	if e.Filters {
		guide = task.Selector.Filter(task.Model)
	}
	return s.Saturator.Saturate(ctx, s.Graph, task.Program, task.Rules, e, guide)
}
