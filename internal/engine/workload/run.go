package workload

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/eqsat-go/eqsat/egraph"
)

// Options say how to run a workload.
type Options struct {
	Limits    egraph.Limits // for each graph, but Memory is for all at once; the file gives the iterations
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
	runner := &egraph.Runner{Limits: opts.Limits, Threads: opts.Threads, RuleStats: opts.RuleStats}
	result.add(w.saturate(ctx, runner, g))
	return result
}

// runSeparately gives each thread its share of the memory. Terms that a limit
// cuts short are run again afterwards, one at a time, so the threads change no result.
func (w *Workload) runSeparately(ctx context.Context, opts Options) Result {
	total := Result{Report: egraph.Report{Stop: egraph.Saturated}}
	terms := w.terms
	if threads := min(opts.Threads, len(terms)); threads > 1 {
		terms = w.runInParallel(ctx, opts, threads, &total)
	}
	worker := w.newWorker(opts)
	for _, term := range terms {
		total.add(worker.run(ctx, term))
	}
	return total
}

// runInParallel returns the terms that were cut short, and adds the others to a total.
func (w *Workload) runInParallel(ctx context.Context, opts Options, threads int, total *Result) (unfinished []vertex) {
	var (
		next    atomic.Int64
		mutex   sync.Mutex
		workers sync.WaitGroup
	)
	if opts.Limits.Memory > 0 {
		opts.Limits.Memory = max(opts.Limits.Memory/threads, 1)
	}
	for range threads {
		workers.Go(func() {
			worker := w.newWorker(opts)
			for i := next.Add(1); int(i) <= len(w.terms); i = next.Add(1) {
				counts, report := worker.run(ctx, w.terms[i-1])
				mutex.Lock()
				if report.Stop > egraph.IterationLimit {
					unfinished = append(unfinished, w.terms[i-1])
				} else {
					total.add(counts, report)
				}
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
	if len(unfinished) > 0 {
		debug.FreeOSMemory() // the workers' graphs
	}
	return unfinished
}

// A worker saturates one term after another, in the same memory.
type worker struct {
	*Workload
	graph  *egraph.Graph
	loader *loader
	runner egraph.Runner
}

func (w *Workload) newWorker(opts Options) *worker {
	return &worker{w, egraph.New(), newLoader(&w.dag), egraph.Runner{Limits: opts.Limits, RuleStats: opts.RuleStats}}
}

func (w *worker) run(ctx context.Context, term vertex) (Counts, egraph.Report) {
	w.graph.Reset()
	w.loader.load(w.graph, []vertex{term})
	return w.saturate(ctx, &w.runner, w.graph)
}

func (w *Workload) saturate(ctx context.Context, runner *egraph.Runner, g *egraph.Graph) (Counts, egraph.Report) {
	report := egraph.Report{Stop: egraph.IterationLimit}
	if w.Iterations != 0 { // which a Runner would take for no limit
		report = runner.Run(ctx, g, w.Rules)
	}
	return Counts{g.NumClasses(), g.NumNodes()}, report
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
