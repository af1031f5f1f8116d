package pipeline

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
)

// A Task is one function for an engine to improve. It is valid only during the call that gets it.
type Task struct {
	Program  *code.Program // all of the function's pure code
	Rules    *saturate.Set
	Model    *cost.Model
	Effort   *effort.Effort
	Selector *cost.Selector // for whoever has the task to use
	// OmitRules says that nobody reads [Proposal.Rules], which can take a tenth of the time to work out.
	OmitRules bool
}

// A Proposal is an engine's answer for one region of a function. No two regions overlap.
type Proposal struct {
	cost.Extraction
	Rules []string    // those that After rests on, sorted
	Graph *code.Graph // that After was extracted from, if it was
}

// An Engine looks for cheaper forms of a function's code. It serves one goroutine.
type Engine interface {
	// Propose offers each region to decide, which says whether its new form is taken.
	// It returns a budget that held the rules back, if one did.
	Propose(ctx context.Context, task *Task, decide func(Proposal) bool) saturate.Limit
	// Unwatched returns the engine that this one takes notes on, or else this one.
	Unwatched() Engine
}

// Saving returns how much an engine could take off a task's price.
func Saving(ctx context.Context, engine Engine, task *Task) (saving float64) {
	engine.Propose(ctx, task, func(p Proposal) bool {
		saving += p.Price - p.NewPrice
		return true
	})
	return saving
}
