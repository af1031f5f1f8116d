package extract

// A brancher searches depth first through all choices, from the roots down,
// and abandons each as soon as its bound shows that it cannot win.
type brancher struct {
	choice []int32 // by class
	needed []bool  // by class: it is in agenda
	taken  []bool  // by group
	agenda []int32 // the classes needed so far; the first len(levels) have a node
	levels []level
	walker walker
}

// A level is what it takes to undo the decision of one class.
type level struct {
	agenda int     // its length before
	bound  float64 // before
}

// branch reports whether it saw every choice of interest before the steps ran out.
func (s *Solver) branch() bool {
	g, b := &s.graph, &s.brancher
	b.choice = filled(b.choice, g.classes(), absent)
	b.needed = zeroed(b.needed, g.classes())
	b.taken = zeroed(b.taken, g.groups)
	b.agenda, b.levels = b.agenda[:0], b.levels[:0]
	bound := 0.0
	for c := range g.classes() {
		if g.first[c] < g.first[c+1] {
			bound += min(0, g.nodes[g.first[c]].cost)
		}
	}
	b.require(g.roots)
	for from := int32(0); s.steps > 0; {
		if len(b.levels) == len(b.agenda) {
			s.offer(b.choice)
		} else {
			c := b.agenda[len(b.levels)]
			n := max(from, g.first[c])
			extra := 0.0
			for ; n < g.first[c+1]; n++ {
				s.steps--
				node := &g.nodes[n]
				extra = node.cost - min(0, g.nodes[g.first[c]].cost)
				if s.wanted(bound+extra) && (node.group == absent || !b.taken[node.group]) && !b.walker.closesCycle(g, b.choice, n, &s.steps) {
					break
				}
			}
			if n < g.first[c+1] {
				b.levels = append(b.levels, level{len(b.agenda), bound})
				bound += extra
				b.choice[c] = n
				if group := g.nodes[n].group; group != absent {
					b.taken[group] = true
				}
				b.require(g.uses(n))
				from = 0
				continue
			}
		}
		if len(b.levels) == 0 {
			return true
		}
		l := pop(&b.levels)
		for len(b.agenda) > l.agenda {
			b.needed[pop(&b.agenda)] = false
		}
		c := b.agenda[len(b.levels)]
		n := b.choice[c]
		if group := g.nodes[n].group; group != absent {
			b.taken[group] = false
		}
		b.choice[c], from, bound = absent, n+1, l.bound
	}
	return false
}

func (b *brancher) require(classes []int32) {
	for _, c := range classes {
		if !b.needed[c] {
			b.needed[c] = true
			b.agenda = append(b.agenda, c)
		}
	}
}

// A walker tests nodes for cycles.
type walker struct {
	seen  []bool // by class; all false between calls
	queue []int32
}

// closesCycle reports whether the operands of n lead, through choice, to the class of n.
func (w *walker) closesCycle(g *graph, choice []int32, n int32, steps *int) bool {
	if !g.cyclic {
		return false
	}
	if len(w.seen) < len(choice) {
		w.seen = zeroed(w.seen, len(choice))
	}
	target, found := g.nodes[n].class, false
	w.queue = append(w.queue[:0], n)
	for i := 0; i < len(w.queue) && !found; i++ {
		for _, c := range g.operands(w.queue[i]) {
			found = found || c == target
			if !w.seen[c] && choice[c] != absent {
				w.seen[c] = true
				w.queue = append(w.queue, choice[c])
			}
		}
	}
	for _, m := range w.queue {
		w.seen[g.nodes[m].class] = false
	}
	*steps -= len(w.queue)
	return found
}
