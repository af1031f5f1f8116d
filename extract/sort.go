package extract

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A sorter lists the classes that the roots reach, depth first, each after the
// classes that it uses. That keeps a class close to its first user.
//
// A cycle has to be broken somewhere, and a sweep must guess the class at the
// break. The best place is a class with needs, a phi: there are few of them, and
// the break then hides no cycle of operands. So when the walk runs into its own
// path from below such a class, it backs out, and tries that class again later.
type sorter struct {
	order   []Class
	entries []sortEntry // by class
	stack   []Class     // ^c closes c
	path    []Class     // the open classes, outermost first
	needy   []Class     // those of them that have needs
	ready   []Class     // classes whose wait is over
	fuel    int         // bounds the work that backing out may waste
}

type sortEntry struct {
	visit  visit
	needy  bool
	tries  uint8
	depth  int32 // in path, while it is open
	waiter Class // 1 + the head of the list of classes that wait for it to close
	next   Class // 1 + the next in the list that it is in
}

func (s *sorter) sort(v *view) []Class {
	p := v.problem
	s.order, s.entries = s.order[:0], scratch.Zeroed(s.entries, len(p.newest))
	s.fuel = 16 * (len(p.nodes) + len(p.operands) + len(p.needs))
	for _, root := range p.roots {
		for s.stack = append(s.stack, root); len(s.stack)+len(s.ready) > 0; {
			if len(s.ready) > 0 {
				s.open(v, scratch.Pop(&s.ready))
			} else if c := scratch.Pop(&s.stack); c < 0 {
				s.close(^c)
			} else if s.entries[c].visit == unseen {
				s.open(v, c)
			}
		}
	}
	return s.order
}

func (s *sorter) open(v *view, c Class) {
	p, e := v.problem, &s.entries[c]
	e.visit, e.depth = open, int32(len(s.path))
	s.path, s.stack = append(s.path, c), append(s.stack, ^c)
	hit := e.depth // the outermost open class without needs that c uses
	for n := p.newest[c]; n != None; n = p.nodes[n].older {
		if v.dropped[n] {
			continue
		}
		for i := p.nodes[n].need; i != absent; i = p.needs[i].next {
			e.needy = true
			hit = s.schedule(p.needs[i].class, hit)
		}
		for _, operand := range slices.Backward(v.operands(n)) {
			hit = s.schedule(operand, hit)
		}
	}
	if e.needy {
		s.needy = append(s.needy, c)
	}
	if len(s.needy) > 0 && hit < s.entries[s.needy[len(s.needy)-1]].depth && s.fuel > 0 {
		s.backOut(scratch.Pop(&s.needy), hit)
	}
}

func (s *sorter) schedule(c Class, hit int32) int32 {
	s.fuel--
	switch e := &s.entries[c]; {
	case e.visit == unseen:
		s.stack = append(s.stack, c)
	case e.visit == open && !e.needy:
		return min(hit, e.depth)
	}
	return hit
}

func (s *sorter) close(c Class) {
	e := &s.entries[c]
	e.visit = closed
	s.order = append(s.order, scratch.Pop(&s.path))
	if e.needy {
		scratch.Pop(&s.needy)
	}
	for w := e.waiter; w != 0; w = s.entries[w-1].next {
		s.ready = append(s.ready, w-1)
	}
}

// backOut abandons the walk from c, until the class at depth hit has closed.
// Each further time it waits for a class twice as far out, so that it tries only a few times.
func (s *sorter) backOut(c Class, hit int32) {
	for top := Class(0); top != ^c; {
		top = scratch.Pop(&s.stack)
		if top < 0 {
			s.entries[scratch.Pop(&s.path)].visit = unseen
		}
	}
	e := &s.entries[c]
	blocker := &s.entries[s.path[max(0, hit+1-1<<e.tries)]]
	e.visit, e.tries = closed, min(e.tries+1, 30)
	e.next, blocker.waiter = blocker.waiter, c+1
}
