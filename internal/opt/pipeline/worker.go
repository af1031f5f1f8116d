// Package pipeline takes the functions of a module through lifting, an engine and lowering.
package pipeline

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/cost/steer"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/lower"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An Outcome is what became of one function.
type Outcome struct {
	Name          string
	Text          *ir.FunctionText // nil if it is unchanged
	Regions       int
	Changes       []Change
	Before, After float64 // the price of its regions
	Bound         float64
	Limit         saturate.Limit // that held the rules back
	Optimal       bool           // in every region
}

// A Change is a region that was replaced.
type Change struct {
	Rules         []string
	Before, After float64
}

// A worker optimizes one function after another, in memory that it keeps.
type worker struct {
	*Job
	engine      Engine
	function    ir.Function
	lifter      lift.Lifter
	selector    cost.Selector
	recurrences cost.Recurrences
	steerer     steer.Steerer
	lowerer     lower.Lowerer
}

// optimize rewrites a function, replacing at most limit regions of it.
func (w *worker) optimize(ctx context.Context, index, limit int) (Outcome, error) {
	f := &w.function
	if err := w.Module.ParseFunction(index, f); err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Name: f.Definition.Name, Optimal: true}
	if f.Attributes.OptNone || !f.Editable() || w.Rules.IsEmpty() {
		return outcome, nil
	}
	pass := pass{engine: w.engine, rules: &pinningRules{Set: w.Rules}, limit: limit}
	if w.Rules.IgnoresFastMath() {
		return w.rewriteKeepingFastMath(ctx, pass, outcome)
	}
	_, err := w.rewrite(ctx, pass, &outcome)
	return outcome, err
}

// A pass is one attempt at rewriting a function.
type pass struct {
	engine Engine
	rules  *pinningRules
	limit  int // of regions to replace
}

// rewrite fills in the outcome of the parsed function, and returns the instructions that lose a
// fast-math flag in it.
func (w *worker) rewrite(ctx context.Context, pass pass, outcome *Outcome) ([]ir.ValueID, error) {
	f := &w.function
	program, err := w.lifter.Lift(f, pass.rules)
	if err != nil || len(program.Uses) == 0 {
		return nil, err
	}
	if w.variation.order != 0 {
		return nil, w.variation.rearrange(program, outcome)
	}
	var edit *ir.Edit
	w.recurrences.Reset()
	model := w.Models.For(f.Attributes)
	task := Task{
		Program: program, Rules: w.Rules, Model: model, Effort: w.Effort, Selector: &w.selector, OmitRules: w.OmitRules,
	}
	decide := func(p Proposal) bool {
		accepted := len(outcome.Changes) < pass.limit && w.accepts(model, p)
		if accepted && edit == nil {
			edit = ir.NewEdit(f)
		}
		if accepted {
			w.lowerer.Apply(edit, &w.lifter)
			w.lowerer.Describe(edit, p.Graph)
		}
		outcome.add(p, accepted)
		return accepted
	}
	outcome.Limit = pass.engine.Propose(ctx, &task, decide)
	w.proposeSteering(&task, func() *ir.Edit { return edit }, decide)
	quiet := quietCalls(&task, pass.limit, outcome)
	var lostFastMath []ir.ValueID
	switch {
	case edit != nil:
		lostFastMath = w.lowerer.Finish(edit, program)
	case quiet != nil:
		edit = ir.NewEdit(f)
	default:
		return nil, nil
	}
	for _, call := range quiet {
		edit.DenyMemory(call)
	}
	outcome.Text, err = edit.Render()
	return lostFastMath, err
}

// proposeSteering takes the steps that follow any engine; see [steer.Steerer].
func (w *worker) proposeSteering(task *Task, edit func() *ir.Edit, decide func(Proposal) bool) {
	take := func(action rules.Action, propose func(offer func(cost.Extraction))) {
		if step := task.Rules.Step(action, ir.Unknown); step != nil {
			propose(func(found cost.Extraction) { decide(Proposal{Extraction: found, Rules: []string{step.Name}}) })
		}
	}
	w.steerer.Start(task.Model, w.selector.Filter(task.Model), task.Program, edit)
	take(rules.ShareBases, w.steerer.ShareBases)
	take(rules.CopyOffsets, w.steerer.CopyOffsets)
	take(rules.ShareConstants, w.steerer.ShareConstants)
	take(rules.CountDown, w.steerer.CountDown)
	take(rules.HideCounters, w.steerer.HideCounters)
	take(rules.WidenCounts, w.steerer.WidenCounts)
	take(rules.SplitBranches, w.steerer.SplitBranches)
	take(rules.JoinBranches, w.steerer.JoinBranches)
}

// accepts reports whether a proposal has a new form whose saving is not in doubt, that slows no loop
// and that suits every witness, and plans its lowering.
func (w *worker) accepts(model *cost.Model, p Proposal) bool {
	if p.After == nil || model.IsDoubtful(p.Price-p.NewPrice) || w.recurrences.Lengthens(model, p.Before, p.After) {
		return false
	}
	for _, witness := range w.Models.Witnesses() {
		if w.selector.Price(witness, p.After) > w.selector.Price(witness, p.Before) {
			return false
		}
	}
	return w.lowerer.Plan(&w.function, p.Before, p.After)
}

func (o *Outcome) add(p Proposal, accepted bool) {
	price := p.Price
	if accepted {
		price = p.NewPrice
		o.Changes = append(o.Changes, Change{p.Rules, p.Price, p.NewPrice})
	}
	o.Regions++
	o.Before, o.After, o.Bound = o.Before+p.Price, o.After+price, o.Bound+min(p.Bound, price)
	o.Optimal = o.Optimal && p.Optimal && price == p.NewPrice
}
