package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A window is a few neighbouring classes of the graph, as a problem of their own.
//
// The rest of the annealer's choice stays as it is. What it computes is free to
// the window, and what it takes from the window is a root. So a cheaper choice
// for the window is a cheaper choice for the whole, and finding it takes no
// longer in a large graph than in a small one.
type window struct {
	problem Problem
	start   []Node  // the annealer's nodes
	nodes   []int32 // by node of problem: that of the graph

	classes []int32 // by class of problem: that of the graph
	open    int     // so many of them may change their node; the others only complete the problem
	inner   []Class // by class of the graph: 1 + its class in problem, or 0
	refs    []int32 // by class of problem: its references from the window's used classes
	groups  []windowGroup
	grouped []Group // those whose entries are in use

	operands []Class
	garbage  []int32
}

// A windowGroup is what a window knows about a group of the graph.
type windowGroup struct {
	inner Group // 1 + its group in the problem, or 0
	load  int32 // its nodes that the window uses
}

// maxFanOut is the most users that a window grows through. More make a class common to all, like a constant.
const maxFanOut = 64

func (w *window) reset(g *graph) {
	g.indexUsers()
	w.inner, w.groups = scratch.Zeroed(w.inner, g.classes()), scratch.Zeroed(w.groups, g.groups)
	w.classes, w.grouped = w.classes[:0], w.grouped[:0]
}

// admit gives c a class in the problem, unless it has one.
func (w *window) admit(c int32) {
	if w.inner[c] == 0 {
		w.classes = append(w.classes, c)
		w.inner[c] = w.problem.AddClass() + 1
	}
}

// grow opens the classes nearest to seed, until they have about so many nodes.
func (w *window) grow(g *graph, seed int32, nodes int) {
	for _, c := range w.classes {
		w.inner[c] = 0
	}
	for _, group := range w.grouped {
		w.groups[group] = windowGroup{}
	}
	w.problem.Reset()
	w.classes, w.grouped = w.classes[:0], w.grouped[:0]
	w.admit(seed)
	counted := 0
	for i := 0; i < len(w.classes) && nodes > 0; i++ {
		c := w.classes[i]
		for n := g.first[c]; n < g.first[c+1]; n++ {
			for _, used := range g.uses(n) {
				w.admit(used)
			}
		}
		if users := g.usersOf(c); len(users) <= maxFanOut {
			for _, user := range users {
				w.admit(g.nodes[max(user, ^user)].class)
			}
		}
		for ; counted < len(w.classes); counted++ {
			nodes -= int(g.first[w.classes[counted]+1] - g.first[w.classes[counted]])
		}
	}
	w.open = len(w.classes)
}

// options returns the range of nodes that the class at an index may take.
func (w *window) options(a *annealer, index int) (lo, hi int32) {
	c := w.classes[index]
	if index < w.open {
		return a.graph.first[c], a.graph.first[c+1]
	}
	return a.choice[c], a.choice[c] + 1
}

// complete admits each class that an option uses, unless it is paid for and no cycle can pass through it.
func (w *window) complete(a *annealer) {
	g := a.graph
	for i := 0; i < len(w.classes); i++ {
		c := w.classes[i]
		for n, hi := w.options(a, i); n < hi; n++ {
			for _, used := range g.uses(n) {
				if a.refs[used] == 0 || g.together(c, used) {
					w.admit(used)
				}
			}
		}
	}
}

// addRoots finds what the rest of the choice takes from the window, and which groups the window holds.
func (w *window) addRoots(a *annealer) {
	g := a.graph
	w.refs = scratch.Zeroed(w.refs, len(w.classes))
	for _, c := range w.classes {
		if a.refs[c] == 0 {
			continue
		}
		for _, used := range g.uses(a.choice[c]) {
			if w.inner[used] != 0 {
				w.refs[w.inner[used]-1]++
			}
		}
		if group := g.nodes[a.choice[c]].group; group != absent {
			w.group(group).load++
		}
	}
	for i, c := range w.classes {
		if a.refs[c] > w.refs[i] {
			w.problem.AddRoot(Class(i))
		}
	}
}

func (w *window) group(group Group) *windowGroup {
	entry := &w.groups[group]
	if entry.inner == 0 {
		entry.inner = w.problem.AddGroup() + 1
		w.grouped = append(w.grouped, group)
	}
	return entry
}

// state fills in the problem around seed.
func (w *window) state(a *annealer, seed int32, nodes int) {
	w.grow(a.graph, seed, nodes)
	w.complete(a)
	w.addRoots(a)
	w.start, w.nodes = w.start[:0], w.nodes[:0]
	for i := range w.classes {
		for n, hi := w.options(a, i); n < hi; n++ {
			w.addNode(a, n)
		}
	}
}

func (w *window) addNode(a *annealer, n int32) {
	g, node := a.graph, &a.graph.nodes[n]
	if node.group != absent && a.loads[node.group] > w.group(node.group).load {
		return
	}
	w.operands = w.operands[:0]
	for _, c := range g.operands(n) {
		if w.inner[c] != 0 {
			w.operands = append(w.operands, w.inner[c]-1)
		}
	}
	added := w.problem.AddNode(w.inner[node.class]-1, node.cost, w.operands...)
	for _, c := range g.edges[node.mid:node.hi] {
		if w.inner[c] != 0 {
			w.problem.AddNeed(added, w.inner[c]-1)
		}
	}
	if node.group != absent {
		w.problem.SetGroup(added, w.group(node.group).inner-1)
	}
	if a.choice[node.class] == n {
		w.start = append(w.start, added)
	}
	w.nodes = append(w.nodes, n)
}

// apply gives the annealer a choice for the window. Operands go first, so no step makes a cycle.
func (w *window) apply(a *annealer, choice []Node, order []Class) {
	for _, inner := range order {
		switch c, n := w.classes[inner], w.nodes[choice[inner]]; {
		case a.refs[c] == 0:
			a.choice[c] = n
		case a.choice[c] != n:
			a.swap(n)
		}
	}
	w.garbage = w.garbage[:0]
	for inner, c := range w.classes {
		if choice[inner] == None && a.refs[c] > 0 {
			w.garbage = append(w.garbage, c)
		}
	}
	a.discard(w.garbage)
}
