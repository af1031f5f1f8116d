package egraph

import "cmp"

// Union merges two classes, and reports whether they were distinct. What
// follows by congruence waits for [Graph.Rebuild]. Explanations put it down to the
// rule or the analysis that is at work, and otherwise call it [Given].
func (g *Graph) Union(a, b ID) bool {
	if g.proof != nil {
		return g.UnionBecause(a, b, g.proof.motive.reason)
	}
	return g.unite(a, b)
}

// UnionBecause is like [Graph.Union], but states the reason that explanations give.
func (g *Graph) UnionBecause(a, b ID, reason string) bool {
	if p := g.proof; p != nil && g.class[a] != g.class[b] {
		a, b = g.endpoint(a), g.endpoint(b)
		if g.class[a] == g.class[b] {
			return true // finding the endpoints has repaired the graph
		}
		p.link(g, a, b, p.because(cmp.Or(reason, Given)))
	}
	return g.unite(a, b)
}

func (g *Graph) unite(a, b ID) bool {
	if g.class[a] == g.class[b] {
		return false
	}
	g.merge(g.class[a], g.class[b])
	return true
}

// merge joins two distinct canonical classes. The heavier keeps its ID, so a
// node is relabelled or repaired a logarithmic number of times.
func (g *Graph) merge(keep, drop ID) {
	kept, dropped := &g.links[keep], &g.links[drop]
	if kept.weight < dropped.weight || kept.weight == dropped.weight && keep > drop {
		keep, drop, kept, dropped = drop, keep, dropped, kept
	}
	for _, a := range g.analyses {
		a.merged(g, keep, drop)
	}
	for n := NodeID(drop); ; {
		g.class[n] = keep
		if nd := &g.nodes[n]; nd.stamp != retired {
			nd.stamp = max(nd.stamp, g.clock)
		}
		n = g.links[n].next
		if n == NodeID(drop) {
			break
		}
	}
	kept.next, dropped.next = dropped.next, kept.next
	kept.weight += dropped.weight
	if len(g.visible) > 0 {
		g.joinRings(NodeID(keep), NodeID(drop))
	}
	if dropped.firstUse != 0 {
		g.stale = append(g.stale, drop)
	}
	g.numClasses--
	g.merges++
	g.changes++
}

// repair restores congruence. It hands the uses of each class that was merged
// away to the class that took its place.
func (g *Graph) repair() {
	for len(g.stale) > 0 {
		last := len(g.stale) - 1
		dropped := g.stale[last]
		g.stale = g.stale[:last]
		for u := g.links[dropped].firstUse; u != 0; {
			current := g.uses[u]
			if g.Live(current.node) && g.reinsert(current.node) {
				l := &g.links[g.class[dropped]]
				g.uses[u].next, l.firstUse = l.firstUse, u
			}
			u = current.next
		}
	}
}

// reinsert files n under its canonical operands, and reports whether it is
// still live: if another node is there already, n is retired in its favour.
func (g *Graph) reinsert(n NodeID) bool {
	nd, operands := &g.nodes[n], g.Operands(n)
	if g.canonical(operands) {
		return true // repaired through another of its operands
	}
	g.table.remove(g.hash(n), n)
	g.canonicalize(nd.head, operands)
	hash := g.hash(n)
	var duplicate NodeID
	if nd.head.wide() {
		duplicate = g.findWide(hash, nd.head, nd.data, operands)
	} else {
		duplicate = g.find(hash, nd.head, nd.data, nd.args[0], nd.args[1], nd.args[2])
	}
	if duplicate != 0 {
		g.retire(n, duplicate)
		return false
	}
	nd.stamp = g.clock + 1
	g.table.insert(hash, n)
	g.outdate(n)
	return true
}

func (g *Graph) retire(n, duplicate NodeID) {
	g.hide(n)
	g.nodes[n].stamp = retired
	g.numNodes--
	if g.links[n].subsumed {
		g.Subsume(duplicate)
	}
	if g.class[n] == g.class[duplicate] {
		return
	}
	if g.proof != nil {
		g.proof.link(g, ID(n), ID(duplicate), g.proof.congruence(g, ID(n), ID(duplicate)))
	}
	g.merge(g.class[n], g.class[duplicate])
}

func (g *Graph) canonical(ids []ID) bool {
	for _, id := range ids {
		if g.class[id] != id {
			return false
		}
	}
	return true
}

func (g *Graph) hash(n NodeID) uint32 {
	nd := &g.nodes[n]
	if nd.head.wide() {
		return hashWide(nd.head, nd.data, g.Operands(n))
	}
	return hashNode(nd.head, nd.data, nd.args[0], nd.args[1], nd.args[2])
}

// Touch says that something which rules read about a class has changed outside
// the graph. The next iteration offers again every match that involves the
// class. Analyses do this by themselves.
func (g *Graph) Touch(class ID) {
	class = g.class[class]
	for n := range g.Visible(class) {
		g.nodes[n].stamp = g.clock + 1
	}
	// Uses that still wait on a stale list are stamped when they are repaired.
	for n := range g.users(class) {
		g.nodes[n].stamp = g.clock + 1
		g.outdate(n)
	}
	g.changes++
}
