package explain

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/internal/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A watcher is the saturation engine, taking notes.
type watcher struct {
	*pipeline.Saturation
	applied []application
	changes map[ir.Span][]Change // by definition
}

// An application made the nodes from its FirstNew up to endNew.
type application struct {
	rules.Application
	endNew int
}

func newWatcher() *watcher {
	w := &watcher{Saturation: pipeline.NewSaturation(), changes: map[ir.Span][]Change{}}
	w.Saturator.OnApply = func(a rules.Application) {
		a.Matched = slices.Clone(a.Matched)
		w.applied = append(w.applied, application{a, w.Graph.IDLimit()})
	}
	return w
}

// Propose implements [pipeline.Engine].
func (w *watcher) Propose(ctx context.Context, piece *pipeline.Piece) pipeline.Proposal {
	w.applied = w.applied[:0]
	return w.Saturation.Propose(ctx, piece)
}

// Decided implements [pipeline.Observer].
func (w *watcher) Decided(piece *pipeline.Piece, proposal pipeline.Proposal, _ float64, accepted bool) {
	if !accepted {
		return
	}
	names := newNames(piece.Function, w.Graph)
	span := piece.Function.Definition.Span
	w.changes[span] = append(w.changes[span], Change{
		Steps:  newChain(names, piece.Rules, w.applied).explain(proposal.Program),
		Before: itemize(piece, piece.Program, names),
		After:  itemize(piece, proposal.Program, names),
	})
}

func itemize(piece *pipeline.Piece, p *code.Program, names *names) Price {
	total, charges := piece.Selector.Charges(piece.Model, p)
	price := Price{Total: total, Instructions: []Instruction{}}
	for _, c := range charges {
		price.Instructions = append(price.Instructions, Instruction{
			Name: c.Instruction, Value: names.class(p.Values[c.Value].Class),
			Block: piece.Function.BlockName(c.Block), Price: c.Price, Weight: p.Weights[c.Block],
		})
	}
	return price
}
