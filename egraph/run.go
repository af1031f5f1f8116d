package egraph

import (
	"context"
	"math"
)

// Limits bound a run; zero means no limit. They are checked as matches are
// applied, so a run stops within an iteration, at the same point on every
// machine. It can pass Nodes by what one match adds, and Memory by what a block
// of 128 matches adds, or an iteration's index.
type Limits struct {
	Iterations int
	Nodes      int // live nodes in the graph
	Matches    int // applied in the whole run
	Memory     int // bytes in use by the graph and the matcher's index
}

// A StopReason says why a run ended.
type StopReason uint8

// The reasons for a run to end.
const (
	Saturated StopReason = iota + 1 // no rule can change the graph
	IterationLimit
	NodeLimit
	MatchLimit
	MemoryLimit
	Canceled           // the context is done
	StoppedByHook      // AfterIteration returned false
	StoppedByScheduler // nothing changes, but the scheduler has deferred or dropped a match
)

func (s StopReason) String() string {
	return [...]string{
		"running", "saturated", "iteration limit", "node limit", "match limit", "memory limit", "canceled",
		"stopped by hook", "stopped by scheduler",
	}[s]
}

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
	forecast forecast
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
	r.matcher.detailed = r.Scheduler != nil || g.proof != nil
	r.schedule.reset(r)
	r.backlog.reset()
	g.Rebuild()
	for r.report.Stop == 0 {
		r.iterate()
	}
	r.forecast.finish()
	return r.report
}

func (r *Runner) iterate() {
	g := r.graph
	switch {
	case r.report.Iterations >= orUnlimited(r.Limits.Iterations):
		r.stop(IterationLimit)
		return
	case r.canceled():
		return
	}
	r.report.Iterations++
	r.index.build(g, r.set, r.schedule.floor(r.horizon.all))
	g.clock += tick
	before := g.changes
	r.schedule.plan(r)
	r.applyDeferred()
	r.searchAndApply()
	r.applyWaiting()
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

// stop ends the run. The first reason given stands.
func (r *Runner) stop(reason StopReason) {
	if r.report.Stop == 0 {
		r.report.Stop = reason
	}
}

func (r *Runner) canceled() bool {
	select {
	case <-r.done:
		r.stop(Canceled)
		return true
	default:
		return false
	}
}

func orUnlimited(limit int) int {
	if limit <= 0 {
		return math.MaxInt
	}
	return limit
}

// bytes returns the memory in use. It ignores spare capacity, which depends on
// what the graph held before its last Reset.
func (g *Graph) bytes() int {
	const slotBytes = 4 * 8 // the table is between a quarter and half full
	total := sizeOf(g.class) + sizeOf(g.nodes) + sizeOf(g.links) + sizeOf(g.wide) + sizeOf(g.uses) + slotBytes*g.numNodes
	for _, a := range g.analyses {
		total += a.bytes()
	}
	if g.proof != nil {
		total += g.proof.bytes()
	}
	return total
}
