package egraph

import "slices"

// Rebuild restores the invariants after unions: it merges the classes of nodes
// that have become alike, and brings analyses up to date. Its cost depends on
// what changed, not on the size of the graph.
//
// Only a run can stop an analysis that never settles. Facts then stay as they
// were when it stopped, and the next run takes them up again.
func (g *Graph) Rebuild() {
	g.repair()
	s := &g.settling
	if len(g.analyses) == 0 || s.active { // Modify may call Rebuild
		return
	}
	s.active, s.steps, s.nodes = true, 0, g.numNodes
	defer func() { s.active = false }()
	for g.refreshFacts() {
		g.repair()
	}
}

// settling is the state of the analyses' search for their fixed point.
type settling struct {
	runner    *Runner // whose limits apply; nil outside a run
	active    bool
	steps     int  // calls of Make and Modify in this Rebuild
	nodes     int  // when it began
	abandoned bool // whether a run has thrown work away
}

// step reports whether an analysis may take another step. After a no, the
// remaining work is skipped, which empties the queues.
func (s *settling) step(g *Graph) bool {
	if s.runner == nil {
		return true
	}
	s.steps++
	s.abandoned = s.abandoned || !s.runner.allowsAnalysis(g, s.steps, s.nodes)
	return !s.abandoned
}

// supervise puts the analyses under a runner's limits, and queues again what an earlier run abandoned.
func (g *Graph) supervise(r *Runner) {
	g.settling.runner = r
	if !g.settling.abandoned {
		return
	}
	g.settling.abandoned = false
	for n := range g.AllNodes() {
		g.outdate(n)
		for _, a := range g.analyses {
			a.enqueue(g.class[n])
		}
	}
}

// outdate queues a node to have its facts made again.
func (g *Graph) outdate(n NodeID) {
	if len(g.analyses) > 0 && !g.links[n].outdated {
		g.links[n].outdated = true
		g.outdated = append(roomy(g.outdated), n)
	}
}

// refreshFacts carries changed facts up to their users, and reports whether
// Modify then ran, which may leave more to repair.
func (g *Graph) refreshFacts() bool {
	for len(g.outdated) > 0 {
		round := len(g.outdated) // a changed fact lengthens the list
		for i := range round {
			g.remake(g.outdated[i])
		}
		g.outdated = slices.Delete(g.outdated, 0, round)
	}
	modified := false
	for _, a := range g.analyses {
		modified = a.modify(g) || modified
	}
	return modified
}

func (g *Graph) remake(n NodeID) {
	g.links[n].outdated = false
	if g.Live(n) && g.settling.step(g) {
		for _, a := range g.analyses {
			a.remake(g, n)
		}
	}
}
