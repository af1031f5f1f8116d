package workload

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/eqsat-go/eqsat/egraph"
)

// Options say how to run a workload.
type Options struct {
	Limits    egraph.Limits // for each graph; the file gives the iterations
	Threads   int
	RuleStats bool
	// Loaded, if set, is called just before saturation. With Separate, each term
	// is loaded as its turn comes, so that is after the call.
	Loaded func()
}

// A Result sums up the graphs of a run.
type Result struct {
	Counts
	// Report has the most iterations of any graph, and the sums of the rest. A
	// limit that cut a graph short takes precedence as the reason for stopping.
	egraph.Report

	// Unless the workload is Separate: the graph, and the class of each term.
	Graph *egraph.Graph
	Roots []egraph.ID
}

// Complete reports whether the run did all that the file asks.
func (r *Result) Complete() bool { return r.Stop <= egraph.IterationLimit }

// Run saturates the workload's terms. The result does not depend on the threads.
func (w *Workload) Run(ctx context.Context, opts Options) Result {
	opts.Limits.Iterations = max(w.Iterations, 0)
	if opts.Loaded == nil {
		opts.Loaded = func() {}
	}
	if w.Separate {
		opts.Loaded()
		return w.runSeparately(ctx, opts)
	}
	g := egraph.New()
	result := Result{Graph: g, Roots: newLoader(&w.dag).load(g, w.terms)}
	opts.Loaded()
	w.saturate(ctx, &egraph.Runner{Limits: opts.Limits, Threads: opts.Threads, RuleStats: opts.RuleStats}, g, &result)
	return result
}

func (w *Workload) runSeparately(ctx context.Context, opts Options) Result {
	var (
		total   = Result{Report: egraph.Report{Stop: egraph.Saturated}}
		next    atomic.Int64
		mutex   sync.Mutex
		workers sync.WaitGroup
	)
	for range min(max(opts.Threads, 1), len(w.terms)) {
		workers.Go(func() {
			var sum Result
			g, terms, runner := egraph.New(), newLoader(&w.dag), egraph.Runner{Limits: opts.Limits, RuleStats: opts.RuleStats}
			for i := next.Add(1); int(i) <= len(w.terms); i = next.Add(1) {
				g.Reset()
				terms.load(g, w.terms[i-1:i])
				w.saturate(ctx, &runner, g, &sum)
			}
			mutex.Lock()
			defer mutex.Unlock()
			total.add(sum.Counts, sum.Report)
		})
	}
	workers.Wait()
	return total
}

func (w *Workload) saturate(ctx context.Context, runner *egraph.Runner, g *egraph.Graph, sum *Result) {
	report := egraph.Report{Stop: egraph.IterationLimit}
	if w.Iterations != 0 { // which a Runner would take for no limit
		report = runner.Run(ctx, g, w.Rules)
	}
	sum.add(Counts{g.NumClasses(), g.NumNodes()}, report)
}

func (r *Result) add(counts Counts, report egraph.Report) {
	r.Classes += counts.Classes
	r.Nodes += counts.Nodes
	r.Stop = max(r.Stop, report.Stop)
	r.Iterations = max(r.Iterations, report.Iterations)
	r.Matches += report.Matches
	if r.Rules == nil {
		r.Rules = append(r.Rules, report.Rules...)
		return
	}
	for i, stats := range report.Rules {
		r.Rules[i].Matches += stats.Matches
		r.Rules[i].Changes += stats.Changes
	}
}
