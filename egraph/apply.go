package egraph

// An iteration applies its matches in passes. A match that lacks an inner node
// of its right side would start a new class for it. That is wasted if another
// match then adds the node to an old class, or merges its operands, and so is
// everything built on it. So such matches wait until all others are done.
type pass uint8

const (
	firstPass  pass = iota // matches are counted and judged, and may have to wait
	deferPass              // what a scheduler deferred is judged again
	secondPass             // matches that found no room to wait are searched for again
)

// The matches that wait may take this many words, and more for each node, so that
// memory depends on the size of the graph and never on the number of matches.
const (
	minWaiting     = 1 << 20
	waitingPerNode = 16
)

// Once no more can wait, the first pass only looks for matches that need not. It
// gives up on a rule after this many in a row that were left for the second.
const maxFutile = 1 << 15

// applyMatches applies what is new in the index.
func (r *Runner) applyMatches() {
	r.pass, r.patient, r.overflowed = firstPass, true, false
	r.searchAndApply(0)
	r.patient = false
	r.applyWaiting()
	if r.overflowed {
		r.pass, r.overflowed = secondPass, false
		r.searchAndApply(r.overflowShare)
	}
}

// deliver applies a batch from the matcher, as far as the limits allow.
func (r *Runner) deliver(b batch) bool {
	r.apply(b)
	room := minWaiting + waitingPerNode*r.graph.numNodes
	if r.waiting.words > room && !r.overflowed {
		r.overflowed, r.overflowShare = true, r.share
		r.futile = resized(r.futile, r.set.Len())
		clear(r.futile)
	}
	if r.waiting.words > 2*room { // a condition is asked once, so its matches cannot be found again
		r.patient = false
		r.applyWaiting()
		r.patient = true
	}
	return r.report.Stop == 0 && !r.canceled()
}

// apply applies matches until the graph is out of room.
func (r *Runner) apply(b batch) {
	for len(b) > 0 && r.ready() {
		rule := &r.set.rules[b[0]]
		match := b[:rule.size(r.matcher.withNodes(rule))]
		b = b[len(match):]
		if r.pass == firstPass && !r.admit(rule) {
			break
		}
		switch {
		case rule.plain && r.Scheduler == nil:
			if !r.overflowed || r.futile[rule.index] < maxFutile {
				r.enlist(rule, match)
			}
		case r.pass != secondPass:
			r.judge(rule, match)
		}
	}
	r.finish()
}

func (r *Runner) applyWaiting() {
	for _, b := range r.waiting.batches {
		if r.canceled() {
			break
		}
		for len(b) > 0 && r.ready() {
			rule := &r.set.rules[b[0]]
			r.enlist(rule, b)
			b = b[rule.size(false):]
		}
	}
	r.finish()
	r.waiting.clear()
}

// ready reports whether there is room for another match. It checks the limits
// once for each block, and more often when the nodes near theirs.
func (r *Runner) ready() bool {
	r.blockLeft--
	return r.blockLeft > 0 && r.graph.numNodes+r.most < r.nodeLimit || r.nextBlock()
}

func (r *Runner) nextBlock() bool {
	r.finish()
	if !r.hasRoom() {
		return false
	}
	r.blockLeft = blockJobs
	return true
}

// admit counts a new match, and reports whether it is within the limit.
func (r *Runner) admit(rule *compiledRule) bool {
	if r.report.Matches == r.matchLimit {
		r.stop(MatchLimit)
		return false
	}
	if len(r.stats) > 0 {
		r.stats[rule.index].Matches++
	}
	r.report.Matches++
	return true
}

// judge shows a match to its rule's condition and to the scheduler, and applies it if they agree.
func (r *Runner) judge(rule *compiledRule, words []uint32) {
	g, m := r.graph, &r.match
	m.decode(g, rule, words)
	switch {
	case rule.If != nil && !rule.If(g, m):
	case r.Scheduler == nil && rule.buildable:
		r.enlist(rule, words)
	case r.Scheduler == nil || r.approved(m, words):
		r.applyMatch(rule, m)
	}
}

// applyMatch applies one match of any rule, at once.
func (r *Runner) applyMatch(rule *compiledRule, m *Match) {
	g, before := r.graph, r.graph.changes
	switch {
	case rule.Apply == nil:
		g.rewrite(rule, m)
	case g.proof == nil:
		rule.Apply(g, m)
	default:
		m.Root = g.addLeftSide(rule, m)
		outer := g.proof.suspend(motive{reason: rule.reason()})
		rule.Apply(g, m)
		g.proof.resume(outer)
	}
	if rule.Subsume {
		g.Subsume(m.Nodes[0])
	}
	// Repairing at once keeps later matches from adding nodes that exist already.
	g.repair()
	if len(r.stats) > 0 && g.changes != before {
		r.stats[rule.index].Changes++
	}
}

// rewrite adds the right side of a rule, and merges it with the match.
func (g *Graph) rewrite(rule *compiledRule, m *Match) {
	vars := &scope{vars: m.Vars}
	if g.proof == nil {
		g.Union(m.Root, g.addTerm(&rule.RHS, vars))
		return
	}
	// Most matches change nothing, and their exact terms would fill the memory.
	if g.lookupTerm(&rule.RHS, vars) != g.class[m.Root] {
		g.UnionBecause(g.addLeftSide(rule, m), g.addTerm(&rule.RHS, vars), rule.reason())
	}
}
