package explain

import (
	"context"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/rules"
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
	applied []application
	history []frame
	matched map[string]bool
}

// An application made the nodes from its FirstNew up to endNew.
type application struct {
	rules.Application
	endNew int
}

// Run runs a job on one thread and watches it. With graphs, it also records how each e-graph grew.
func Run(ctx context.Context, job *pipeline.Job, graphs bool) (trace *Trace, err error) {
	trace = &Trace{Changes: map[string][]Change{}, Matches: map[string]int{}, Nodes: map[string]int{}}
	w := &watcher{Saturation: pipeline.NewSaturation(), Trace: trace, matched: map[string]bool{}}
	w.Saturator.OnMatch = func(rewrite int) {
		rule := job.Guide.Rules.Rewrites[rewrite].Name
		trace.Matches[rule]++
		w.matched[rule] = true
	}
	w.Saturator.OnApply = func(a rules.Application) {
		a.Matched = slices.Clone(a.Matched)
		w.applied = append(w.applied, application{a, w.Graph.IDLimit()})
		trace.Nodes[a.Rewrite.Name] += w.Graph.IDLimit() - int(a.FirstNew)
	}
	w.Saturator.OnIteration = func(iteration int) {
		if iteration == 0 {
			w.applied, w.history = w.applied[:0], w.history[:0]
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

// Decided implements [pipeline.Observer].
func (w *watcher) Decided(piece *pipeline.Piece, proposal pipeline.Proposal, _ float64, accepted bool) {
	if !accepted {
		return
	}
	names := newNames(piece.Function, w.Graph)
	function := piece.Function.Definition.Name
	chain := newChain(names, piece.Rules, w.applied)
	w.Changes[function] = append(w.Changes[function], Change{
		Matched: slices.Sorted(maps.Keys(w.matched)),
		Growth:  chain.growth(w.history, proposal.Program),
		Steps:   chain.explain(proposal.Program),
		Before:  itemize(piece, piece.Program, names),
		After:   itemize(piece, proposal.Program, names),
	})
}

// roundingError is below any price.
const roundingError = 1.0 / 1024

func itemize(piece *pipeline.Piece, p *code.Program, names *names) Price {
	total, charges := piece.Selector.Charges(piece.Model, p)
	price := Price{Total: total, Instructions: []Instruction{}}
	for _, c := range charges {
		price.Instructions = append(price.Instructions, Instruction{
			Name: c.Instruction, Value: names.class(p.Values[c.Value].Class),
			Block: piece.Function.BlockName(c.Block), Price: c.Price, Weight: c.Weight,
		})
		total -= c.Price * c.Weight
	}
	if total > roundingError {
		price.Instructions = append(price.Instructions, Instruction{Name: "(repeated operations)", Price: total, Weight: 1})
	}
	return price
}
