package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A frontier lays out the states of a sweep, which decides the classes from last to first.
//
// A state is a set of bits: one for each class that may be needed but is not
// yet decided, and one for each item that more than one class may draw on.
// A bit is reused once nothing later refers to it, so a state is as small as
// the graph is narrow.
type frontier struct {
	slots   int     // bits in a state
	words   int     // in a state
	slot    []int32 // by item: its bit, or absent
	top     []int32 // by item: the first class whose decision refers to it
	bottom  []int32 // by item: the last
	claim   []int32 // by class: the group's item, if merely needing the class uses a group up
	certain []bool  // by class: every choice uses it, so it needs no bit

	firstOpen, firstClose []int32 // by class: the head of a list of the items with it as top, or bottom
	nextOpen, nextClose   []int32 // by item
	spare                 []int32
}

func (f *frontier) layOut(g *graph, required []bool) {
	classes := int32(g.classes())
	items := len(required)
	f.top, f.bottom = filled(f.top, items, absent), filled(f.bottom, items, classes)
	f.certain = append(f.certain[:0], required[:classes]...)
	for _, root := range g.roots {
		f.certain[root] = true
	}
	for n := range g.nodes {
		node := &g.nodes[n]
		for _, c := range g.edges[node.lo:node.hi] {
			f.refer(c, node.class)
		}
		f.refer(node.item, node.class)
	}
	f.claim = filled(f.claim, g.classes(), absent)
	for c := range classes {
		f.refer(c, c)
	}
	for c := range classes {
		if g.nodes[g.first[c]].group == absent || f.certain[c] || f.guessed(c) {
			continue
		}
		if item := g.soleItem(c); item != absent && f.top[item] != f.bottom[item] {
			f.claim[c] = item
			f.refer(item, f.top[c])
		}
	}
	f.assignSlots(g.classes(), items)
}

func (f *frontier) refer(item, from int32) {
	f.top[item], f.bottom[item] = max(f.top[item], from), min(f.bottom[item], from)
}

// guessed reports whether c is decided before one of its users, so that the sweep must try it both ways.
func (f *frontier) guessed(c int32) bool { return f.bottom[c] < c }

func (f *frontier) assignSlots(classes, items int) {
	f.slot = filled(f.slot, items, absent)
	f.firstOpen, f.firstClose = filled(f.firstOpen, classes, absent), filled(f.firstClose, classes, absent)
	f.nextOpen, f.nextClose = scratch.Zeroed(f.nextOpen, items), scratch.Zeroed(f.nextClose, items)
	for item := range int32(items) {
		top, bottom := f.top[item], f.bottom[item]
		if top > bottom && (int(item) >= classes || !f.certain[item]) {
			f.nextOpen[item], f.firstOpen[top] = f.firstOpen[top], item
			f.nextClose[item], f.firstClose[bottom] = f.firstClose[bottom], item
		}
	}
	f.spare = f.spare[:0]
	slots := int32(0)
	for c := classes - 1; c >= 0; c-- {
		for item := f.firstOpen[c]; item != absent; item = f.nextOpen[item] {
			if len(f.spare) == 0 {
				f.spare = append(f.spare, slots)
				slots++
			}
			f.slot[item] = scratch.Pop(&f.spare)
		}
		for item := f.firstClose[c]; item != absent; item = f.nextClose[item] {
			f.spare = append(f.spare, f.slot[item])
		}
	}
	f.slots, f.words = int(slots), int(slots)/64+1
}

// A bitset is the bits of one state.
type bitset []uint64

func (b bitset) has(slot int32) bool { return b[slot>>6]>>(slot&63)&1 != 0 }
func (b bitset) add(slot int32)      { b[slot>>6] |= 1 << (slot & 63) }
