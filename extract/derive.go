package extract

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/scratch"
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
	unseen  []int32   // by class: its nodes that are yet to be priced; negative once its value has been passed on

	// A class whose nodes have all been priced is final. Only a cycle needs the queue, which is slow.
	final     []int32
	tentative []int32 // their values have fallen since the queue was last used
	queue     queue
}

// derive fills d.choice, and returns the steps it took. No price may be negative; +Inf bars a node.
func (d *deriver) derive(g *graph, price func(n int) float64) (steps int) {
	g.indexUsers()
	d.value, d.unseen = filled(d.value, g.classes(), infinity), scratch.Zeroed(d.unseen, g.classes())
	d.waiting = scratch.Zeroed(d.waiting, len(g.nodes))
	d.choice, d.price = filled(d.choice, g.classes(), absent), scratch.Zeroed(d.price, len(g.nodes))
	for n := range g.nodes {
		d.price[n], d.waiting[n] = price(n), g.nodes[n].mid-g.nodes[n].lo
		if d.price[n] == infinity {
			d.waiting[n] = -1
		} else {
			d.unseen[g.nodes[n].class]++
		}
	}
	for n := range g.nodes {
		if d.waiting[n] == 0 {
			d.propose(g, int32(n))
		}
	}
	for c := d.next(); c != absent; c = d.next() {
		d.unseen[c] = -1
		for _, n := range g.usersOf(c) {
			if n < 0 {
				continue
			}
			d.waiting[n]--
			if d.waiting[n] == 0 {
				d.propose(g, n)
			}
		}
	}
	return 2 * g.size()
}

// next returns a class whose value can fall no further, or absent.
func (d *deriver) next() int32 {
	if len(d.final) > 0 {
		return scratch.Pop(&d.final)
	}
	for _, c := range d.tentative {
		if d.unseen[c] > 0 {
			d.queue.push(entry{d.value[c], c})
		}
	}
	d.tentative = d.tentative[:0]
	for len(d.queue) > 0 {
		if c := d.queue.pop().index; d.unseen[c] > 0 {
			return c
		}
	}
	return absent
}

func (d *deriver) propose(g *graph, n int32) {
	c, value := g.nodes[n].class, d.price[n]
	if d.unseen[c] < 0 {
		return
	}
	for _, operand := range g.operands(n) {
		value += d.value[operand]
	}
	value = min(value, math.MaxFloat64) // a deep, shared graph has an astronomical tree
	if value < d.value[c] {
		d.value[c], d.choice[c], d.tentative = value, n, append(d.tentative, c)
	}
	d.unseen[c]--
	if d.unseen[c] == 0 {
		d.final = append(d.final, c)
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
