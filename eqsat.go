// Package eqsat optimizes LLVM IR by equality saturation.
//
// Rules add equal forms of a function's pure code to an e-graph, and a model of the target extracts
// the one with the shortest machine code. Run it last, between opt and llc. What it does not
// understand it leaves untouched, and the same input always gives the same bytes.
package eqsat

import (
	"cmp"
	"context"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/lab/greedy"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
)

// Optimize rewrites the text of a module. A fault in the text, a rule or a target is a [*diag.Error].
// For several modules, an [Optimizer] is faster.
func Optimize(ctx context.Context, text []byte, options Options) (*Result, error) {
	optimizer, err := NewOptimizer(ctx, options)
	if err != nil {
		return nil, err
	}
	return optimizer.Optimize(ctx, diag.File{Name: options.Name, Text: text})
}

// An Optimizer rewrites one module after another, and compiles and proves its rules only once.
// Goroutines may share it.
type Optimizer struct {
	options  Options
	settings pipeline.Settings
	prover   *prove.Prover // nil if no rules were added
}

// NewOptimizer checks the options, and the rules that they add.
func NewOptimizer(ctx context.Context, options Options) (*Optimizer, error) {
	settings, err := options.settings()
	if err != nil {
		return nil, err
	}
	settings.Sets = new(pipeline.Sets)
	o := &Optimizer{options: options, settings: settings}
	if len(options.Rules) == 0 {
		return o, nil
	}
	o.prover = prove.New()
	o.prover.OnProof = options.OnProof
	if err := o.prover.NewGate(ctx, options.AssumeRules).Admit(options.Rules, options.Threads); err != nil {
		return nil, err
	}
	return o, nil
}

// Optimize rewrites a module. A fault in its text is a [*diag.Error].
func (o *Optimizer) Optimize(ctx context.Context, file diag.File) (*Result, error) {
	return o.Search(ctx, file, 1, func(*Candidate) error { return nil })
}

// Search is like Optimize, for a caller that can measure code better than the model does. It shows judge
// some versions of the module, and judge undoes in each what it does not want. The first is what Optimize
// returns. Each later one varies what is left, in ways that the model sees no gain in.
// Under [Options.BisectLimit] there is only the first.
func (o *Optimizer) Search(
	ctx context.Context, file diag.File, versions int, judge func(*Candidate) error,
) (*Result, error) {
	r, gate := run{o.options, o.settings}, new(prove.Gate)
	if o.prover != nil {
		gate = o.prover.NewGate(ctx, o.options.AssumeRules)
		r.settings.Gate = gate
	}
	file.Name = cmp.Or(file.Name, "<input>")
	job, err := r.newJob(file)
	if err != nil {
		return nil, err
	}
	job.Limit = o.options.BisectLimit
	outcomes, loops, err := r.runJob(ctx, job)
	if err != nil {
		return nil, err
	}
	result, err := r.search(ctx, newResult(job, outcomes, loops), versions, judge)
	if err != nil {
		return nil, err
	}

	result.SkippedRules = gate.Notices()
	result.Notices = append(result.Notices, result.SkippedRules...)
	if job.Models.Notice != "" {
		result.Notices = append(result.Notices, job.Models.Notice)
	}
	if o.options.Verify {
		if err := result.verify(ctx, o.options.LLVMVersion); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// A run is an optimizer at work on one module.
type run struct {
	options  Options
	settings pipeline.Settings
}

func (r *run) newJob(file diag.File) (*pipeline.Job, error) {
	module, err := ir.Parse(file)
	if err != nil {
		return nil, err
	}
	return pipeline.NewJob(module, r.settings)
}

func (r *run) runJob(ctx context.Context, job *pipeline.Job) ([]pipeline.Outcome, map[string]greedy.Loop, error) {
	job.OmitRules = r.options.OmitRules
	if r.options.Greedy != nil {
		return greedy.Run(ctx, *job, r.options.Greedy.settings())
	}
	outcomes, err := job.Run(ctx)
	return outcomes, nil, err
}
