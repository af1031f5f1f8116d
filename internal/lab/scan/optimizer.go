package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A choice says whether a region is to be rewritten.
type choice func(pipeline.Proposal) bool

// A filter is the saturation engine, held to the regions that get shorter. A region that only moves work
// out of a loop is left alone, since no count of instructions could confirm it.
type filter struct {
	pipeline.Saturation
	wants   choice // nil for all
	onTaken func(p pipeline.Proposal, saving float64)
}

// Propose implements [pipeline.Engine].
func (f *filter) Propose(ctx context.Context, task *pipeline.Task, decide func(pipeline.Proposal) bool) saturate.Limit {
	return f.Saturation.Propose(ctx, task, func(p pipeline.Proposal) bool {
		if p.After == nil || f.wants != nil && !f.wants(p) {
			return false
		}
		saving := length(task, p.Before) - length(task, p.After)
		if saving <= 0 || !decide(p) {
			return false
		}
		f.onTaken(p, saving)
		return true
	})
}

// length is a program's price without the weights of its blocks.
func length(task *pipeline.Task, p *code.Program) (total float64) {
	_, charges := task.Selector.Charges(task.Model, p)
	for _, c := range charges {
		total += c.Price
	}
	return total
}

// An optimizer treats other modules as a job does its own: by the same rules, prices and LLVM release.
// Goroutines may share it.
type optimizer struct {
	job     pipeline.Job // with no module
	version int
}

func newOptimizer(job *pipeline.Job) optimizer {
	o := optimizer{*job, job.Module.Version}
	o.job.Module, o.job.Threads = nil, 1
	return o
}

// filters keeps the memory of e-graphs from one small module to the next.
var filters = sync.Pool{New: func() any { return new(filter) }}

// A rewritten module has some of its regions replaced.
type rewritten struct {
	module   *ir.Module
	outcomes []pipeline.Outcome
	changed  bool
	rules    []string // behind the changes, sorted
}

// rewrite replaces the regions that get shorter and are wanted.
func (o optimizer) rewrite(ctx context.Context, module *ir.Module, wants choice) (rewritten, error) {
	r := rewritten{module: module.ForVersion(o.version), rules: []string{}}
	engine := filters.Get().(*filter)
	defer filters.Put(engine)
	engine.wants = wants
	engine.onTaken = func(p pipeline.Proposal, _ float64) { r.changed, r.rules = true, append(r.rules, p.Rules...) }
	o.job.Module, o.job.NewEngine = r.module, func() pipeline.Engine { return engine }
	outcomes, err := o.job.Run(ctx)
	slices.Sort(r.rules)
	r.outcomes, r.rules = outcomes, slices.Compact(r.rules)
	return r, err
}

// within wants the regions that need no rule but these.
func within(rules []string) choice {
	return func(p pipeline.Proposal) bool { return isSubset(p.Rules, rules) }
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}

func parse(text []byte) (*ir.Module, error) {
	return ir.Parse(diag.File{Name: "<example>", Text: text})
}
