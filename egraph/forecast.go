package egraph

import "sync"

// A forecast prepares a graph's next, larger arrays on another goroutine. The
// system zeroes fresh memory on its first use, which is much of the cost of a
// graph that grows fast.
type forecast struct {
	nodes successor[node]
	links successor[links]
	class successor[ID]
	uses  successor[use]
	slots successor[slot]

	running sync.WaitGroup
}

// update starts on the arrays that are filling up, and moves into those that are ready.
func (f *forecast) update(g *Graph) {
	g.nodes = f.nodes.replace(g.nodes, &f.running)
	g.links = f.links.replace(g.links, &f.running)
	g.class = f.class.replace(g.class, &f.running)
	g.uses = f.uses.replace(g.uses, &f.running)
	t := &g.table
	if cap(t.spare) < 2*len(t.slots) {
		t.spare = f.slots.poll(2*t.count, len(t.slots), &f.running)
	}
}

// finish waits for the arrays on order, and lets go of them.
func (f *forecast) finish() {
	f.running.Wait()
	f.nodes.ready, f.links.ready, f.class.ready, f.uses.ready, f.slots.ready = nil, nil, nil, nil, nil
}

// A successor is an array twice as large as one in use.
type successor[T any] struct {
	ready chan []T // nil unless one was ordered
}

// poll orders the array once most of the present one is used, and returns it
// when it is ready. It never waits: without it, an array grows as usual.
func (s *successor[T]) poll(used, capacity int, running *sync.WaitGroup) []T {
	const minCapacity = 1 << 16
	if s.ready == nil && capacity >= minCapacity && used > capacity/4*3 {
		ready := make(chan []T, 1)
		s.ready = ready
		running.Go(func() {
			array := make([]T, 2*capacity)
			clear(array) // to have its pages mapped
			ready <- array
		})
	}
	select {
	case array := <-s.ready:
		if s.ready = nil; len(array) > capacity {
			return array
		}
	default:
	}
	return nil
}

func (s *successor[T]) replace(current []T, running *sync.WaitGroup) []T {
	if array := s.poll(len(current), cap(current), running); array != nil {
		return append(array[:0], current...)
	}
	return current
}
