// Package greedy applies the rules one at a time and destructively, as LLVM's combiners do, so that
// extraction has something fair to be compared with.
//
// It knows no identity and no price of its own. Each step is made, priced with its surroundings by
// the target's model, and kept or undone. A nondeterministic value is looked through only if the step then
// removes it, so all its users still derive from one computation. The number of steps is at most
// linear in the size of a function, whatever the rules.
package greedy

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Combiner is the greedy [pipeline.Engine]. It serves one goroutine.
type Combiner struct {
	// OnLoop, if set, is told of each loop. The combiner goes on from there, accepting fewer steps.
	OnLoop func(*pipeline.Task, Loop)
	// Focus, if set, holds the only instructions of the input to visit.
	Focus map[ir.ValueID]bool
	// Memo, if set, must be new or have served only this task.
	Memo Memo

	*Strategy
	task     *pipeline.Task
	accept   Accept // the strategy's, until it loops
	dag      dag
	pinned   []bool // by value of the task
	window   window
	matcher  matcher
	trial    trial
	watch    watch
	worklist []ref
	stopped  bool
	used     []string // the rules of the steps that were kept
	result   code.Program

	negations map[signed]*move // for the instruction being visited
}

// NewCombiner returns a combiner that follows a strategy.
func NewCombiner(strategy *Strategy) *Combiner {
	c := &Combiner{Strategy: strategy, negations: map[signed]*move{}}
	c.window.dag, c.matcher.graph = &c.dag, strategy.set.NewGraph()
	c.matcher.builder = saturate.Builder{Graph: c.matcher.graph, Set: strategy.set, HasOneUse: c.hasOneUse}
	return c
}

// maxPasses bounds how often every instruction is visited. The worklist follows a change only to
// its neighbours, and one that frees a value may matter further off.
const maxPasses = 8

// Unwatched implements [pipeline.Engine].
func (c *Combiner) Unwatched() pipeline.Engine { return c }

// Propose implements [pipeline.Engine].
func (c *Combiner) Propose(
	ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool,
) saturate.Limit {
	c.task, c.accept, c.stopped, c.used = task, c.settings.Accept, false, c.used[:0]
	c.pinned = task.Model.Pinned(task.Program, c.pinned)
	c.dag.load(task.Program)
	c.watch.reset(c.focus())
	for range maxPasses {
		if !c.pass(ctx) {
			break
		}
	}
	if c.watch.steps > 0 {
		decide(c.proposal())
	}
	if c.stopped {
		return saturate.IterationLimit
	}
	return saturate.NoLimit
}

// focus marks the nodes that are not to be visited, and returns how many others there are.
func (c *Combiner) focus() (count int) {
	nodes := c.dag.nodes
	for i := range nodes {
		n := &nodes[i]
		switch {
		case c.Focus == nil:
		case n.isSink:
			n.ignored = n.Args[0] == none || nodes[n.Args[0]].ignored
		default:
			n.ignored = !c.Focus[n.Source]
		}
		if !n.ignored {
			count++
		}
	}
	return count
}

// proposal offers the whole function as one region.
func (c *Combiner) proposal() pipeline.Proposal {
	c.dag.export(&c.result)
	slices.Sort(c.used)
	p := pipeline.Proposal{Rules: slices.Clone(slices.Compact(c.used))}
	p.Before, p.Price = c.task.Program, c.task.Selector.Price(c.task.Model, c.task.Program)
	p.NewPrice = p.Price
	if price := c.task.Selector.Price(c.task.Model, &c.result); price < p.Price && !math.IsInf(p.Price, 1) {
		p.After, p.NewPrice = &c.result, price
	}
	return p
}

// pass visits every instruction, operands first, and reports whether it changed any.
func (c *Combiner) pass(ctx context.Context) bool {
	before := c.watch.steps
	for v := range slices.Backward(c.dag.nodes) {
		c.push(ref(v))
	}
	for len(c.worklist) > 0 {
		v := c.worklist[len(c.worklist)-1]
		c.worklist, c.dag.nodes[v].queued = c.worklist[:len(c.worklist)-1], false
		c.stopped = c.stopped || ctx.Err() != nil
		if !c.stopped && c.dag.isLive(v) {
			c.visit(v)
		}
	}
	return c.watch.steps > before && !c.stopped
}

func (c *Combiner) push(v ref) {
	n := &c.dag.nodes[v]
	if !n.queued && !n.ignored && (n.IsInstruction() || n.isBranch()) && c.dag.isLive(v) {
		n.queued, c.worklist = true, append(c.worklist, v)
	}
}

// visit takes the first step at a value that is cheaper, or else the first that the strategy accepts.
func (c *Combiner) visit(v ref) {
	var fallback func() bool
	for _, step := range c.steps(v) {
		switch verdict := c.try(step); {
		case verdict == cheaper:
			c.commit()
			return
		case fallback == nil && c.accept.allows(verdict):
			fallback = step
		}
		c.dag.rollBack()
	}
	// Undoing may reorder a value's users, so the step is judged again.
	if fallback != nil && c.accept.allows(c.try(fallback)) {
		c.commit()
	} else {
		c.dag.rollBack()
	}
}

// commit keeps the step on trial, and queues whatever it may have opened a way for.
func (c *Combiner) commit() {
	for _, change := range slices.Backward(c.dag.journal) {
		if change.other != none && len(c.dag.nodes[change.other].users) == 1 {
			c.push(c.dag.nodes[change.other].users[0].user)
		}
		c.push(change.user)
	}
	c.dag.commit()
	for _, name := range c.trial.rules {
		c.used = append(c.used, strings.TrimSuffix(name, Reversed))
	}
	loop, found := c.watch.see(&c.dag, c.trial.rules)
	if !found {
		return
	}
	if c.OnLoop != nil {
		c.OnLoop(c.task, loop)
	}
	switch c.accept {
	case Cheaper:
		c.stopped = true
	case Canonical:
		c.accept = Cheaper
	default:
		c.accept = Canonical
	}
}

// signsOf returns the signs that a value's type has.
func (c *Combiner) signsOf(v ref) []ir.Op {
	switch t := c.dag.typeOf(v); {
	case t.IsFloat():
		return floatSigns
	case t.Element() == ir.Bool:
		return integerSigns[:1]
	case t.IsInt():
		return integerSigns
	default:
		return nil
	}
}

var (
	floatSigns   = []ir.Op{ir.FNeg}
	integerSigns = []ir.Op{ir.Not, ir.Neg}
)

// isBareSign reports whether a label is a not, neg or fneg without flags, which undoes itself exactly.
func isBareSign(l code.Label) bool { return l.Op.IsSign() && l.Flags() == 0 }
