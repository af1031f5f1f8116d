package eqsat

import (
	"context"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// A Candidate is a version of a module that [Optimizer.Search] puts to its judge.
// Functions are named by their index in [Result.Functions].
type Candidate struct {
	proposed, kept *Result // with and without its changes
}

// Bytes returns the module's text.
func (c *Candidate) Bytes() []byte { return c.proposed.Bytes() }

// Changes returns how many changes to a function are new in this version.
func (c *Candidate) Changes(function int) int {
	return c.proposed.Functions[function].Changes - c.kept.Functions[function].Changes
}

// Undo gives a function the form that it had before this version.
func (c *Candidate) Undo(function int) {
	c.proposed.Functions[function], c.proposed.texts[function] = c.kept.Functions[function], c.kept.texts[function]
}

// search shows a judge a first result and then variations, each of what the judge left of the last.
func (r *run) search(ctx context.Context, first *Result, versions int, judge func(*Candidate) error) (*Result, error) {
	input := first.clone()
	input.Revert(func(int) bool { return true })
	candidate := &Candidate{proposed: first, kept: input}
	for n := 0; ; n++ {
		if err := judge(candidate); err != nil {
			return nil, err
		}
		best := candidate.proposed
		if n+1 >= versions || r.options.BisectLimit != nil {
			return best, nil
		}
		varied, err := r.vary(ctx, best, n)
		if err != nil {
			return nil, err
		}
		candidate = &Candidate{proposed: varied, kept: best}
	}
}

// vary returns the n'th variation of a result.
func (r *run) vary(ctx context.Context, from *Result, n int) (*Result, error) {
	job, err := r.newJob(diag.File{Name: "<output>", Text: from.Bytes()})
	if err != nil {
		return nil, err
	}
	job.Vary(n)
	outcomes, _, err := r.runJob(ctx, job)
	if err != nil {
		return nil, err
	}
	varied := from.clone()
	for i, text := range from.module.Supersede(from.texts, textsOf(outcomes)) {
		if text != nil {
			varied.texts[i] = text
			varied.Functions[i].addVariation(outcomes[i].Changes)
		}
	}
	return varied, nil
}

func (r *Result) clone() *Result {
	clone := *r
	clone.Functions, clone.texts = slices.Clone(r.Functions), slices.Clone(r.texts)
	return &clone
}

// addVariation counts changes that may well raise the price.
func (f *Function) addVariation(changes []pipeline.Change) {
	f.Rewrites = slices.Clip(f.Rewrites)
	for _, change := range changes {
		f.Changes++
		f.Rewrites = append(f.Rewrites, Rewrite(change))
		f.After += change.After - change.Before
		f.Optimal = f.Optimal && change.After == change.Before
	}
	f.Bound = min(f.Bound, f.After)
}

// textsOf returns the new text of each function, or nil for one that is unchanged.
func textsOf(outcomes []pipeline.Outcome) []*ir.FunctionText {
	texts := make([]*ir.FunctionText, len(outcomes))
	for i := range outcomes {
		texts[i] = outcomes[i].Text
	}
	return texts
}
