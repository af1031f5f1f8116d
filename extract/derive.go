package extract

import (
	"math"

	"github.com/eqsat-go/eqsat/extract/internal/scratch"
)

// A deriver gives each class the node with the cheapest tree, from the leaves
// up. Trees pay for shared classes many times and ignore needs and groups, so
// this is only a start; but it never makes a cycle, and it reaches every class
// that has a finite term.
type deriver struct {
	choice  []int32   // by class; absent where there is no finite term
	price   []float64 // by node
	value   []float64 // by class: the price of its tree
	waiting []int32   // by node: its operands that have no final value yet
	queue   queue
}

// derive fills d.choice, and returns the steps it took. No price may be negative; +Inf bars a node.
func (d *deriver) derive(g *graph, price func(n int) float64) (steps int) {
	g.indexUsers()
	d.value = filled(d.value, g.classes(), infinity)
	d.waiting = scratch.Zeroed(d.waiting, len(g.nodes))
	d.choice, d.price = filled(d.choice, g.classes(), absent), scratch.Zeroed(d.price, len(g.nodes))
	for n := range g.nodes {
		d.price[n] = price(n)
		if d.waiting[n] = g.nodes[n].mid - g.nodes[n].lo; d.waiting[n] == 0 {
			d.propose(g, int32(n))
		}
	}
	for len(d.queue) > 0 {
		next := d.queue.pop()
		if next.value > d.value[next.index] {
			continue
		}
		for _, n := range g.usersOf(next.index) {
			if n < 0 {
				continue
			}
			if d.waiting[n]--; d.waiting[n] == 0 {
				d.propose(g, n)
			}
		}
	}
	return 2 * g.size()
}

func (d *deriver) propose(g *graph, n int32) {
	value := d.price[n]
	if value == infinity {
		return
	}
	for _, c := range g.operands(n) {
		value += d.value[c]
	}
	if value > math.MaxFloat64 { // a deep, shared graph has an astronomical tree
		value = math.MaxFloat64
	}
	if c := g.nodes[n].class; value < d.value[c] {
		d.value[c], d.choice[c] = value, n
		d.queue.push(entry{value, c})
	}
}

// A queue is a binary heap with the least value first. Package container/heap would allocate for each entry.
type queue []entry

type entry struct {
	value float64
	index int32
}

func (q *queue) push(e entry) {
	*q = append(*q, e)
	heap, i := *q, len(*q)-1
	for ; i > 0 && e.value < heap[(i-1)/2].value; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = e
}

func (q *queue) pop() entry {
	heap := *q
	least, last, i := heap[0], heap[len(heap)-1], 0
	*q = heap[:len(heap)-1]
	for child := 1; child < len(*q); i, child = child, 2*child+1 {
		if heap[child+1].value < heap[child].value {
			child++
		}
		if last.value <= heap[child].value {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = last
	return least
}
