package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A brancher searches depth first through all choices, from the roots down,
// and abandons each as soon as its bound shows that it cannot win. It is slower
// than a sweep, but exact on any graph.
type brancher struct {
	choice []int32 // by class
	needed []bool  // by class: it is in agenda
	taken  []bool  // by group
	agenda []int32 // the classes needed so far; the first len(levels) have a node
	levels []level
	bound  float64 // on any choice that completes this one
	walker walker
}

// A level is what it takes to undo the decision of one class.
type level struct {
	agenda int // its length
	bound  float64
}

// branch reports whether it saw every choice of interest within so many steps.
func (s *Solver) branch(steps int) bool {
	g, b := &s.graph, &s.brancher
	b.choice, b.needed = filled(b.choice, g.classes(), absent), scratch.Zeroed(b.needed, g.classes())
	b.taken = scratch.Zeroed(b.taken, g.groups)
	b.agenda, b.levels, b.bound = b.agenda[:0], b.levels[:0], s.ascent.bound
	b.require(g.roots)
	for end, from := max(s.floor, s.steps-steps), int32(0); s.steps > end; {
		if len(b.levels) == len(b.agenda) {
			s.offer(b.choice)
		} else if n := s.candidate(b.agenda[len(b.levels)], from); n != absent {
			b.choose(g, n, s.ascent.reduced[n])
			from = 0
			continue
		}
		if len(b.levels) == 0 {
			return true
		}
		from = b.undo(g) + 1
	}
	return false
}

// candidate returns the first node of c, from the given one on, that is worth trying.
func (s *Solver) candidate(c, from int32) int32 {
	g, b := &s.graph, &s.brancher
	for n := max(from, g.first[c]); n < g.first[c+1]; n++ {
		s.steps -= 2
		if group := g.nodes[n].group; group != absent && b.taken[group] || !s.wanted(b.bound+s.ascent.reduced[n]) {
			continue
		}
		closes, steps := b.walker.closesCycle(g, b.choice, n)
		s.steps -= steps + len(g.uses(n))
		if !closes {
			return n
		}
	}
	return absent
}

func (b *brancher) choose(g *graph, n int32, reduced float64) {
	b.levels = append(b.levels, level{len(b.agenda), b.bound})
	b.bound += reduced
	b.choice[g.nodes[n].class] = n
	if group := g.nodes[n].group; group != absent {
		b.taken[group] = true
	}
	b.require(g.uses(n))
}

// undo takes back the last decision, and returns its node.
func (b *brancher) undo(g *graph) int32 {
	last := scratch.Pop(&b.levels)
	for len(b.agenda) > last.agenda {
		b.needed[scratch.Pop(&b.agenda)] = false
	}
	c := b.agenda[len(b.levels)]
	n := b.choice[c]
	b.choice[c], b.bound = absent, last.bound
	if group := g.nodes[n].group; group != absent {
		b.taken[group] = false
	}
	return n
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
func (w *walker) closesCycle(g *graph, choice []int32, n int32) (closes bool, steps int) {
	target := g.nodes[n].class
	if !g.onCycle(target) {
		return false, 0
	}
	if len(w.seen) < len(choice) {
		w.seen = scratch.Zeroed(w.seen, len(choice))
	}
	found := false
	w.queue = append(w.queue[:0], n)
	for i := 0; i < len(w.queue) && !found; i++ {
		for _, c := range g.operands(w.queue[i]) {
			found = found || c == target
			if !w.seen[c] && choice[c] != absent && g.together(c, target) {
				w.seen[c] = true
				w.queue = append(w.queue, choice[c])
			}
		}
	}
	for _, m := range w.queue {
		w.seen[g.nodes[m].class] = false
	}
	return found, 2 * len(w.queue)
}
