package egraph

// A Scheduler decides which matches a run applies, and when. It is called on
// the goroutine that called [Runner.Run].
type Scheduler interface {
	// Decide is asked about each match that the rule's condition has approved.
	// If it answers [Apply], the rule is applied at once. An iteration offers
	// its deferred matches first, oldest first, and then the new ones.
	Decide(g *Graph, m *Match) Decision
	// Resume is asked whether to go on when an iteration has changed nothing, but
	// some matches are deferred or have been dropped. It may loosen its ration, or
	// change the graph. If it answers false, the run stops as [StoppedByScheduler].
	Resume(g *Graph, deferred int) bool
}

// A Decision is a scheduler's answer about one match.
type Decision uint8

// The decisions about a match.
const (
	Apply Decision = iota // apply it now
	Defer                 // offer it again in the next iteration
	Drop                  // offer it again only if its nodes or their facts change
)

// A backlog holds what a scheduler has kept a run from applying.
type backlog struct {
	deferred batch
	due      batch // deferred before this iteration
	count    int   // of the matches in deferred
	dropped  bool
}

func (b *backlog) reset() {
	b.deferred, b.count, b.dropped = b.deferred[:0], 0, false
}

func (b *backlog) keep(match []uint32) {
	b.deferred = append(b.deferred, match...)
	b.count++
}

func (b *backlog) bytes() int { return sizeOf(b.deferred) + sizeOf(b.due) }

// approved asks the scheduler about a match, and reports whether to apply it now.
func (r *Runner) approved(m *Match, words []uint32) bool {
	switch r.Scheduler.Decide(r.graph, m) {
	case Apply:
		return true
	case Defer:
		r.backlog.keep(words)
	default:
		r.backlog.dropped = true
	}
	return false
}

// applyDeferred offers the deferred matches again. It must come first in an
// iteration, while the graph is still the one that the index shows.
func (r *Runner) applyDeferred() {
	b := &r.backlog
	earlier := b.deferred
	b.deferred, b.due, b.count = b.due[:0], earlier[:0], 0
	for len(earlier) > 0 {
		rule := &r.set.rules[earlier[0]]
		match := earlier[:rule.size(true)]
		earlier = earlier[len(match):]
		switch since := r.horizon.ofRule(rule); {
		case since == never: // the rule is banned
			b.keep(match)
		case !rule.Naive && !r.superseded(match[rule.size(false):], since):
			b.due = append(b.due, match...)
		}
	}
	r.pass = deferPass
	r.apply(b.due)
	b.due = b.due[:0]
}

// superseded reports whether a deferred match of some nodes is no longer needed.
// If a node has changed, the search finds the match again. If one has been
// retired, the same match of its duplicate has been offered, or is about to be.
func (r *Runner) superseded(nodes []uint32, since stamp) bool {
	for i, n := range nodes {
		changed := r.graph.nodes[n].stamp
		if changed == retired || r.graph.links[n].subsumed {
			return true
		}
		if i == 0 {
			changed -= rootDiscount
		}
		if changed >= since {
			return true
		}
	}
	return false
}

// conclude ends the run after an iteration that changed nothing, unless a
// scheduler has held something back and wants to go on.
func (r *Runner) conclude() {
	g, b := r.graph, &r.backlog
	if r.schedule.liftBans(r.report.Iterations) || r.report.Stop != 0 {
		return
	}
	if b.count == 0 && !b.dropped {
		r.stop(Saturated)
		return
	}
	before := g.changes
	resume := r.Scheduler.Resume(g, b.count)
	g.Rebuild()
	if !resume || b.count == 0 && g.changes == before {
		r.stop(StoppedByScheduler)
	}
}
