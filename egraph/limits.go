package egraph

import "math"

// Limits bound a run; zero means no limit. They are checked as matches are
// applied, so a run stops within an iteration, at the same point on every
// machine. It can pass Nodes by what one match adds, and Memory by what 128
// matches add. What [Analysis.Modify] adds can pass either by an eighth. If any
// limit is set, an analysis that does not settle stops the run too.
type Limits struct {
	Iterations int
	Nodes      int // live nodes in the graph
	Matches    int // found in the whole run
	// Memory is the bytes of the graph and the runner, without what facts point to.
	// A large graph that nears it has Go collect the arrays that it has outgrown.
	Memory int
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
	AnalysisLimit      // one Rebuild took an analysis a million steps, and 64 more for each node
)

func (s StopReason) String() string {
	return [...]string{
		"running", "saturated", "iteration limit", "node limit", "match limit", "memory limit", "canceled",
		"stopped by hook", "stopped by scheduler", "analysis limit",
	}[s]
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

// hasRoom reports whether the graph may grow, and otherwise stops the run.
func (r *Runner) hasRoom() bool {
	switch {
	case r.graph.numNodes >= orUnlimited(r.Limits.Nodes):
		r.stop(NodeLimit)
	case !r.fits(r.index.bytes()):
		r.stop(MemoryLimit)
	default:
		return true
	}
	return false
}

// allowsAnalysis reports whether a Rebuild that began with some nodes may take
// another step, and otherwise stops the run. Every bound has some slack, so that
// an analysis which does settle is not cut short by a run that was ending anyway.
func (r *Runner) allowsAnalysis(g *Graph, steps, nodes int) bool {
	const (
		pollEvery                   = 64
		stepsBase, stepsPerNode     = 1 << 20, 64
		canceledBase, canceledSteps = 256, 8
	)
	if steps%pollEvery != 0 {
		return true
	}
	size := nodes
	if r.Limits.Nodes > 0 || r.Limits.Memory > 0 {
		size = max(nodes, g.numNodes) // it cannot grow for ever
	}
	switch {
	case farOver(g.numNodes, max(r.Limits.Nodes, nodes)) && r.Limits.Nodes > 0:
		r.stop(NodeLimit)
	case r.Limits.Memory > 0 && g.numNodes > nodes && farOver(r.bytes()+r.index.bytes(), r.Limits.Memory):
		r.stop(MemoryLimit)
	case r.Limits != Limits{} && (steps-stepsBase)/stepsPerNode > size:
		r.stop(AnalysisLimit)
	default:
		return (steps-canceledBase)/canceledSteps < nodes || !r.canceled()
	}
	return false
}

func farOver(amount, limit int) bool { return amount-limit > limit/8 }

func orUnlimited(limit int) int {
	if limit <= 0 {
		return math.MaxInt
	}
	return limit
}
