// Package eqsat optimizes LLVM IR by equality saturation.
//
// It moves negations and inversions to wherever the target's machine code is shortest. Run it
// last, between opt and llc. What it does not understand it leaves untouched, and the same input
// always gives the same bytes.
package eqsat

import (
	"bytes"
	"cmp"
	"context"
	"io"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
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
	texts  []*ir.FunctionText
}

// A Function says what became of one definition. Only the pieces of it that some rule can reach
// are priced, in machine instructions weighted by how often their blocks run.
type Function struct {
	Name          string
	Pieces        int
	Changes       int // how many pieces were replaced
	Before, After float64
	Bound         float64 // no form in the e-graphs costs less
	Saturated     bool    // every e-graph was complete within its budget
	Optimal       bool    // every search was
}

// Optimize rewrites the text of a module. A fault in the text, a rule or a target is a [*diag.Error].
func Optimize(ctx context.Context, text []byte, options Options) (*Result, error) {
	module, err := ir.Parse(diag.File{Name: cmp.Or(options.Name, "<input>"), Text: text})
	if err != nil {
		return nil, err
	}
	gate, settings := new(prove.Gate), options.settings()
	if len(options.Rules) > 0 {
		prover := prove.New()
		prover.OnProof = options.OnProof
		gate = prover.NewGate(ctx, options.AssumeRules)
		if err := gate.Admit(options.Rules, options.Threads); err != nil {
			return nil, err
		}
		settings.Config.Gate = gate
	}
	job, err := pipeline.NewJob(module, settings)
	if err != nil {
		return nil, err
	}
	job.Limit = options.BisectLimit
	outcomes, loops, err := options.Greedy.run(ctx, job)
	if err != nil {
		return nil, err
	}
	result := &Result{SkippedRules: gate.Notices(), module: module, texts: pipeline.Texts(outcomes)}
	result.Notices = append(loops, result.SkippedRules...)
	for _, o := range outcomes {
		result.Functions = append(result.Functions, Function{o.Name, o.Pieces, o.Changes, o.Before, o.After, o.Bound, o.Saturated, o.Optimal})
	}
	if job.Models.Notice != "" {
		result.Notices = append(result.Notices, job.Models.Notice)
	}
	if options.Verify {
		if err := result.verify(ctx, options.LLVMVersion); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// Print writes the module's text.
func (r *Result) Print(w io.Writer) error { return r.module.Print(w, r.texts) }

// Bytes returns the module's text.
func (r *Result) Bytes() []byte {
	text := bytes.NewBuffer(make([]byte, 0, len(r.module.File.Text)+bytes.MinRead))
	_ = r.Print(text) // a buffer takes every write
	return text.Bytes()
}
