package eqsat

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Result is an optimized module.
type Result struct {
	// Functions has an entry for each definition, in order.
	Functions []Function
	// Notices are things that the user should know, one line each.
	Notices []string
	// SkippedRules are those of the notices that say where a rule of [Options.Rules] was not applied.
	SkippedRules []string

	module *ir.Module
	texts  []*ir.FunctionText // by index in Functions; nil if it is unchanged
}

// A Function says what became of one definition. Only its regions are priced: the parts in which the
// rules leave a choice. Prices are machine instructions, weighted by how often their blocks run.
type Function struct {
	Name          string
	Pieces        int // its regions
	Changes       int // how many were replaced
	Before, After float64
	Bound         float64 // no form in those regions costs less
	Saturated     bool    // no match of a rule was held back
	Optimal       bool    // the search in each region was complete
	// Rewrites describes each change.
	Rewrites []Rewrite
}

// A Rewrite is one region that was replaced, or, with neither rules nor prices, a new order.
type Rewrite struct {
	Rules         []string // those that the new form rests on, sorted
	Before, After float64
}

func newResult(job *pipeline.Job, outcomes []pipeline.Outcome, loops map[string]greedy.Loop) *Result {
	r := &Result{Functions: make([]Function, len(outcomes)), module: job.Module, texts: textsOf(outcomes)}
	for i, o := range outcomes {
		f := &r.Functions[i]
		*f = Function{
			Name: o.Name, Pieces: o.Regions, Changes: len(o.Changes), Before: o.Before, After: o.After, Bound: o.Bound,
			Saturated: o.Limit == saturate.NoLimit, Optimal: o.Optimal,
		}
		for _, change := range o.Changes {
			f.Rewrites = append(f.Rewrites, Rewrite(change))
		}
		if loop, ok := loops[o.Name]; ok {
			r.Notices = append(r.Notices, fmt.Sprintf("the greedy combiner loops in @%s: %s", o.Name, loop))
		}
	}
	return r
}

// Print writes the module's text.
func (r *Result) Print(w io.Writer) error { return r.module.Print(w, r.texts) }

// Bytes returns the module's text.
func (r *Result) Bytes() []byte {
	text := bytes.NewBuffer(make([]byte, 0, len(r.module.File.Text)+bytes.MinRead))
	_ = r.Print(text) // a buffer takes every write
	return text.Bytes()
}

// Changed reports whether the module's text differs from the input.
func (r *Result) Changed() bool {
	return slices.ContainsFunc(r.texts, func(text *ir.FunctionText) bool { return text != nil })
}

// LLVMVersion returns the major version of the LLVM that wrote the input, or 0 if nothing tells.
func (r *Result) LLVMVersion() int { return r.module.Version }

// Revert undoes the changes to each function for whose index in Functions unwanted returns true.
// It asks only about functions that have changes.
func (r *Result) Revert(unwanted func(index int) bool) {
	for i := range r.Functions {
		f := &r.Functions[i]
		if f.Changes > 0 && unwanted(i) {
			f.Changes, f.Rewrites, f.After, r.texts[i] = 0, nil, f.Before, nil
		}
	}
}

// Source returns where the function with an index in Functions was written, or "" if it has no debug information.
func (r *Result) Source(index int) (file string, line int) { return r.module.Source(index) }
