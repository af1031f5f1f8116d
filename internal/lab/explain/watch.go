package explain

import (
	"context"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
)

// A Trace is what a job did.
type Trace struct {
	Outcomes []pipeline.Outcome
	Changes  map[string][]Change // by function
}

// A watcher is the saturation engine, taking notes.
type watcher struct {
	*pipeline.Saturation
	*Trace
	history []frame
}

// Run runs a job on one thread and watches it. With graphs, it also records how each e-graph grew.
func Run(ctx context.Context, job *pipeline.Job, graphs bool) (trace *Trace, err error) {
	trace = &Trace{Changes: map[string][]Change{}}
	w := &watcher{Saturation: new(pipeline.Saturation), Trace: trace}
	w.Saturator.OnIteration = func(iteration int) {
		if iteration == 0 {
			w.history = w.history[:0]
		}
		if graphs {
			w.history = append(w.history, newFrame(w.Graph))
		}
	}
	job.Threads, job.NewEngine = 1, func() pipeline.Engine { return w }
	trace.Outcomes, err = job.Run(ctx)
	for _, outcome := range trace.Outcomes {
		trace.noteLateSteps(outcome)
	}
	return trace, err
}

// noteLateSteps adds the changes that follow the engine. Each is one step, and has no e-graph.
func (t *Trace) noteLateSteps(outcome pipeline.Outcome) {
	for _, late := range outcome.Changes[len(t.Changes[outcome.Name]):] {
		t.Changes[outcome.Name] = append(t.Changes[outcome.Name], Change{
			Steps:  []Step{{Rule: late.Rules[0]}},
			Before: Price{Total: late.Before, Instructions: []Instruction{}},
			After:  Price{Total: late.After, Instructions: []Instruction{}},
		})
	}
}

// Propose implements [pipeline.Engine].
func (w *watcher) Propose(
	ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool,
) saturate.Limit {
	// The graph is final by the first proposal, and naming its classes takes a pass over the function.
	classNames := sync.OnceValue(func() *names { return newNames(task.Program.Function, w.Graph) })
	return w.Saturation.Propose(ctx, task, func(proposal pipeline.Proposal) bool {
		accepted := decide(proposal)
		if accepted {
			w.note(ctx, task, proposal, classNames())
		}
		return accepted
	})
}

// MaxDrawnChanges is how many of a function's changes get their [Change.Growth].
const MaxDrawnChanges = 20

func (w *watcher) note(ctx context.Context, task *pipeline.Task, p pipeline.Proposal, names *names) {
	function, chain := task.Program.Function.Definition.Name, chain{names, &w.Saturator}
	derivation := Chain(ctx, w.Saturation, task.Rules, p.Before, p.After)
	unlogged := unloggedRules(ctx, w.Saturation, task.Rules, p.Before, p.After, derivation)
	change := Change{
		Steps:  chain.explain(p.After, derivation, unlogged),
		Before: itemize(task, p.Before, names),
		After:  itemize(task, p.After, names),
	}
	if len(w.Changes[function]) < MaxDrawnChanges {
		change.Growth = chain.growth(w.history, p.Before, p.After)
	}
	w.Changes[function] = append(w.Changes[function], change)
}

// roundingError is below any price.
const roundingError = 1.0 / 1024

func itemize(task *pipeline.Task, p *code.Program, names *names) Price {
	total, charges := task.Selector.Charges(task.Model, p)
	price := Price{Total: total, Instructions: []Instruction{}}
	for _, c := range charges {
		price.Instructions = append(price.Instructions, Instruction{
			Name: c.Instruction, Value: names.class(p.Values[c.Value].Class),
			Block: task.Program.Function.BlockName(c.Block), Price: c.Price, Weight: c.Weight,
		})
		total -= c.Price * c.Weight
	}
	if total > roundingError {
		rest := Instruction{Name: "(repeated operations)", Price: total, Weight: 1}
		price.Instructions = append(price.Instructions, rest)
	}
	return price
}
