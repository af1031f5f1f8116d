package explain

import (
	"context"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
)

// A Trace is what a job did.
type Trace struct {
	Outcomes []pipeline.Outcome
	Changes  map[string][]Change // by function
	Matches  map[string]int      // by rule
	Nodes    map[string]int      // that each rule made
}

// A watcher is the saturation engine, taking notes.
type watcher struct {
	*pipeline.Saturation
	*Trace
	history []frame
	matched map[string]bool
}

// Run runs a job on one thread and watches it. With graphs, it also records how each e-graph grew.
func Run(ctx context.Context, job *pipeline.Job, graphs bool) (trace *Trace, err error) {
	trace = &Trace{Changes: map[string][]Change{}, Matches: map[string]int{}, Nodes: map[string]int{}}
	w := &watcher{Saturation: new(pipeline.Saturation), Trace: trace, matched: map[string]bool{}}
	w.Saturator.OnMatch = func(m saturate.Match) {
		if m.Obstacle != saturate.FalseCondition {
			trace.Matches[m.Rewrite.Name]++
			w.matched[m.Rewrite.Name] = true
		}
	}
	w.Saturator.OnIteration = func(iteration int) {
		if iteration == 0 {
			w.history = w.history[:0]
			clear(w.matched)
		}
		if graphs {
			w.history = append(w.history, newFrame(w.Graph))
		}
	}
	job.Threads, job.NewEngine = 1, func() pipeline.Engine { return w }
	trace.Outcomes, err = job.Run(ctx)
	return trace, err
}

// Propose implements [pipeline.Engine].
func (w *watcher) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	limit := w.Saturation.Propose(ctx, task, func(proposal pipeline.Proposal) bool {
		accepted := decide(proposal)
		if accepted {
			w.note(ctx, task, proposal)
		}
		return accepted
	})
	for _, a := range w.Saturator.Applications() {
		if a.Rule != nil {
			w.Nodes[a.Rule.Name] += int(a.EndNew - a.FirstNew)
		}
	}
	return limit
}

func (w *watcher) note(ctx context.Context, task *pipeline.Task, p pipeline.Proposal) {
	f := task.Program.Function
	chain := chain{newNames(f, w.Graph), &w.Saturator}
	w.Changes[f.Definition.Name] = append(w.Changes[f.Definition.Name], Change{
		Matched: slices.Sorted(maps.Keys(w.matched)),
		Growth:  chain.growth(w.history, p.Before, p.After),
		Steps:   chain.explain(p.Before, p.After, shorten(ctx, w.Saturation, task.Rules, p.Before, p.After)),
		Before:  itemize(task, p.Before, chain.names),
		After:   itemize(task, p.After, chain.names),
	})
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
		price.Instructions = append(price.Instructions, Instruction{Name: "(repeated operations)", Price: total, Weight: 1})
	}
	return price
}
