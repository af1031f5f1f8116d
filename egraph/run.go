package egraph

import "context"

// A Report describes a run.
type Report struct {
	Stop       StopReason
	Iterations int // begun, counting the one that found nothing to change
	Matches    int // found; one that is deferred counts once
	// Rules is indexed like the rule set. It is empty unless Runner.RuleStats is
	// set, and valid until the runner's next run.
	Rules []RuleStats
}

// RuleStats counts what one rule did in a run.
type RuleStats struct {
	Matches int // offered to the rule
	Changes int // of those, how many changed the graph
	Bans    int // by the back-off scheduler
}

// A Runner saturates graphs. The zero value applies every match of every rule,
// on one thread, without limits. A Runner keeps its memory between runs, and
// serves one at a time.
type Runner struct {
	Limits Limits
	// BackOff, if set, holds back rules that match too often.
	BackOff *BackOff
	// Scheduler, if set, decides about each match that BackOff lets through.
	Scheduler Scheduler
	// Threads above 1 lets other goroutines search while the caller's applies what
	// they find. That never changes the result, and callbacks stay on the caller's.
	Threads int
	// RuleStats asks for Report.Rules.
	RuleStats bool
	// AfterIteration, if set, sees the rebuilt graph after each iteration,
	// numbered from 1. It may change the graph, and returns whether to go on.
	AfterIteration func(g *Graph, iteration int) bool

	builder
	match    Match
	done     <-chan struct{}
	report   Report
	index    index
	horizon  horizon
	matcher  matcher
	schedule schedule
	backlog  backlog

	capacity      int // of the largest arrays, when outgrown ones were last released
	pass          pass
	share         int // of the index, that is being applied
	overflowShare int // the first whose matches may have found no room to wait
	blockLeft     int // matches until the limits are checked again
	nodeLimit     int
	matchLimit    int
}

// Run applies rules to g until nothing changes or something stops it, and
// leaves g rebuilt. An iteration finds the matches in the graph as it stood
// when the iteration began, applies them, and rebuilds.
func (r *Runner) Run(ctx context.Context, g *Graph, rules *RuleSet) Report {
	r.done = ctx.Done()
	r.report = Report{Rules: r.report.Rules[:0]}
	if r.RuleStats {
		r.report.Rules = resized(r.report.Rules, rules.Len())
		clear(r.report.Rules)
	}
	r.prepare(g, rules, r.report.Rules)
	r.horizon = horizon{byRule: r.horizon.byRule[:0], byStep: r.horizon.byStep[:0]}
	r.matcher.index, r.matcher.set, r.matcher.horizon = &r.index, rules, &r.horizon
	r.matcher.detailed = r.Scheduler != nil
	r.schedule.reset(r)
	r.backlog.reset()
	r.nodeLimit, r.matchLimit = orUnlimited(r.Limits.Nodes), orUnlimited(r.Limits.Matches)
	r.index.reset()

	outerMatch, outerRunner := g.match, g.settling.runner
	defer func() { g.match, g.settling.runner = outerMatch, outerRunner }()
	g.match = &r.match
	g.supervise(r)
	g.Rebuild()
	for r.report.Stop == 0 {
		r.iterate()
	}
	return r.report
}

func (r *Runner) iterate() {
	g := r.graph
	switch {
	case r.report.Iterations >= orUnlimited(r.Limits.Iterations):
		r.stop(IterationLimit)
		return
	case !r.fits(indexBytes(g)):
		r.stop(MemoryLimit)
		return
	case r.canceled():
		return
	}
	r.report.Iterations++
	r.index.build(g, r.set, r.schedule.floor(r.horizon.all))
	g.clock += tick
	before := g.changes
	r.schedule.plan(r)
	r.blockLeft = 0
	r.applyDeferred()
	r.applyMatches()
	r.horizon.all = g.clock
	g.Rebuild()
	if r.AfterIteration != nil {
		if !r.AfterIteration(g, r.report.Iterations) {
			r.stop(StoppedByHook)
		}
		g.Rebuild()
	}
	if g.changes == before {
		r.conclude()
	}
}
