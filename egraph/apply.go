package egraph

// The builder's queue may hold this many words, and more for each node, so that
// memory depends on the size of the graph and never on the number of matches.
const (
	minWaiting     = 1 << 16
	waitingPerNode = 16
)

// deliver applies a batch from the matcher, as far as the limits allow.
func (r *Runner) deliver(b batch) bool {
	r.patient = true
	r.apply(b)
	if r.waiting.words > minWaiting+waitingPerNode*r.graph.numNodes {
		r.applyWaiting()
	}
	return r.report.Stop == 0 && !r.canceled()
}

// admit counts a match that has not been waiting, and reports whether it is within the limit.
func (r *Runner) admit(rule *compiledRule) bool {
	switch {
	case !r.patient:
		return true
	case r.report.Matches == r.Limits.Matches && r.Limits.Matches > 0:
		return false
	case len(r.stats) > 0:
		r.stats[rule.index].Matches++
	}
	r.report.Matches++
	return true
}

func (r *Runner) applyWaiting() {
	r.patient = false
	for _, b := range r.waiting.batches {
		if r.canceled() {
			break
		}
		r.apply(b)
	}
	r.waiting.clear()
}

// apply applies matches until the graph is out of room.
func (r *Runner) apply(b batch) {
	if r.Threads > 1 {
		r.forecast.update(r.graph)
	}
	for room := 0; len(b) > 0; {
		rule := &r.set.rules[b[0]]
		byBlock := !r.matcher.withNodes(rule)
		match := b[:rule.size(!byBlock)]
		if r.most >= room || r.full() || !byBlock {
			r.finish()
			if room = r.room(); room <= 0 {
				return
			}
		}
		if !r.admit(rule) {
			r.stop(MatchLimit)
			break
		}
		if byBlock {
			r.enlist(rule, match)
		} else {
			r.applyMatch(rule, match)
			room = 0
		}
		b = b[len(match):]
	}
	r.finish()
}

// room returns how many nodes may be added before the limits are checked again.
// If there is none, it stops the run.
func (r *Runner) room() int {
	room := orUnlimited(r.Limits.Nodes) - r.graph.numNodes
	switch {
	case room <= 0:
		r.stop(NodeLimit)
	case r.Limits.Memory > 0 && r.graph.bytes()+r.index.bytes()+r.backlog.bytes()+4*r.waiting.words >= r.Limits.Memory:
		r.stop(MemoryLimit)
		return 0
	}
	return room
}

// applyMatch applies one match of any rule, as a batch holds it.
func (r *Runner) applyMatch(rule *compiledRule, words []uint32) {
	g, m, before := r.graph, r.decode(rule, words), r.graph.changes
	if rule.If != nil && !rule.If(g, m) || !r.approved(m, words) {
		return
	}
	if g.proof != nil {
		if rule.plain && g.holds(m.Root, rule.RHS, m.Vars) {
			return // most matches change nothing, and their exact terms would fill the memory
		}
		g.proof.begin(g, rule, m)
		defer g.proof.end()
	}
	if rule.Apply != nil {
		rule.Apply(g, m)
	} else {
		g.Union(m.Root, g.AddTerm(rule.RHS, m.Vars...))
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

func (r *Runner) decode(rule *compiledRule, words []uint32) *Match {
	g, m := r.graph, &r.match
	m.Rule, m.Root, m.Vars, m.Nodes = rule.index, g.class[words[1]], m.Vars[:0], m.Nodes[:0]
	vars, nodes := words[2:2+len(rule.varRegs)], words[2+len(rule.varRegs):]
	for _, v := range vars {
		m.Vars = append(m.Vars, g.class[v])
	}
	for _, n := range nodes {
		m.Nodes = append(m.Nodes, NodeID(n))
	}
	return m
}
