// Package pipeline takes the functions of a module through lifting, an engine and lowering.
package pipeline

import (
	"context"
	"math"

	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/lower"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Piece is a part of a function that rules can reach. It is valid only during the call that gets it.
type Piece struct {
	Function *ir.Function
	Program  *code.Program
	Price    float64 // of Program
	Rules    *rules.Set
	Model    *cost.Model
	Selector *cost.Selector // for whoever has the piece to use
}

// A Proposal is an engine's answer for a piece.
type Proposal struct {
	// Program, if set, may replace the piece. Its values have the classes of the piece's values
	// that they equal, and its uses are the piece's, in order.
	Program   *code.Program
	Saturated bool    // the rules could add nothing more
	Optimal   bool    // the search proved that it has no cheaper form
	Bound     float64 // no form that it has costs less
}

// An Engine looks for a cheaper form of each piece. It serves one goroutine.
type Engine interface {
	Propose(ctx context.Context, piece *Piece) Proposal
}

// An Observer is an [Engine] that wants to know what came of each proposal.
type Observer interface {
	// Decided gets the proposal's price, and whether it replaces the piece.
	Decided(piece *Piece, proposal Proposal, price float64, accepted bool)
}

// An Outcome is what became of one function.
type Outcome struct {
	Name          string
	Text          *ir.FunctionText // nil if it is unchanged
	Pieces        int
	Changes       int     // the pieces that were replaced
	Before, After float64 // the price of its pieces
	Bound         float64
	Saturated     bool // every piece
	Optimal       bool // every piece
}

// A worker optimizes one function after another, in memory that it keeps.
type worker struct {
	*Job
	engine   Engine
	function ir.Function
	lifter   lift.Lifter
	selector cost.Selector
	lowerer  lower.Lowerer
}

// optimize rewrites a function, replacing at most limit pieces of it.
func (w *worker) optimize(ctx context.Context, index, limit int) (Outcome, error) {
	f := &w.function
	if err := w.Module.ParseFunction(index, f); err != nil {
		return Outcome{}, err
	}
	model := w.Models.For(f.Attributes)
	pieces, err := w.lifter.Lift(f, w.Guide, model)
	outcome := Outcome{Name: f.Definition.Name, Saturated: true, Optimal: true}
	var edit *ir.Edit
	for i := range pieces {
		piece := Piece{Function: f, Program: w.lifter.Program(i), Rules: w.Guide.Rules, Model: model, Selector: &w.selector}
		piece.Price = w.selector.Price(model, piece.Program)
		if !w.selector.PaidForSign() && w.lifter.OnlyNegates(i) {
			w.lifter.Keep(piece.Program)
			continue
		}
		proposal := w.engine.Propose(ctx, &piece)
		final, price := w.decide(&piece, proposal, outcome.Changes < limit)
		if final != piece.Program {
			if outcome.Changes++; edit == nil {
				edit = ir.NewEdit(f)
			}
			w.lowerer.Apply(edit, &w.lifter)
		}
		w.lifter.Keep(final)
		outcome.add(&piece, proposal, price)
	}
	if edit != nil {
		outcome.Text, err = edit.Render()
	}
	return outcome, err
}

// decide returns the program that a piece ends up as, and its price. No change beats a neutral one.
func (w *worker) decide(piece *Piece, proposal Proposal, mayChange bool) (*code.Program, float64) {
	price := piece.Price
	if proposal.Program != nil {
		price = w.selector.Price(piece.Model, proposal.Program)
	}
	accepted := mayChange && price < piece.Price && !math.IsInf(piece.Price, 1) && w.suitsEveryWitness(piece.Program, proposal.Program) &&
		w.lowerer.Plan(piece.Function, piece.Program, proposal.Program)
	if observer, ok := w.engine.(Observer); ok {
		observer.Decided(piece, proposal, price, accepted)
	}
	if accepted {
		return proposal.Program, price
	}
	return piece.Program, piece.Price
}

func (w *worker) suitsEveryWitness(before, after *code.Program) bool {
	for _, witness := range w.Models.Witnesses() {
		if w.selector.Price(witness, after) > w.selector.Price(witness, before) {
			return false
		}
	}
	return true
}

func (o *Outcome) add(piece *Piece, proposal Proposal, price float64) {
	o.Pieces++
	o.Before, o.After, o.Bound = o.Before+piece.Price, o.After+price, o.Bound+min(proposal.Bound, price)
	o.Saturated, o.Optimal = o.Saturated && proposal.Saturated, o.Optimal && proposal.Optimal
}
