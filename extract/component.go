package extract

import "github.com/eqsat-go/eqsat/internal/scratch"

// A componentFinder finds the strongly connected components of the operands, by the path-based algorithm.
type componentFinder struct {
	number []int32 // by class: 1 + its place in open, 0 before it is reached, or closedComponent
	open   []int32 // the classes reached and not yet in a component
	bounds []int32 // the numbers at which a component may begin
	stack  []int32 // ^c leaves c
}

const closedComponent = -1

// find fills in g.component, and reports whether there is a cycle.
func (f *componentFinder) find(g *graph) (cyclic bool) {
	f.number, g.component = scratch.Zeroed(f.number, g.classes()), filled(g.component, g.classes(), absent)
	for first := range int32(g.classes()) {
		for f.stack = append(f.stack, first); len(f.stack) > 0; {
			switch c := scratch.Pop(&f.stack); {
			case c < 0:
				cyclic = f.leave(g, ^c) || cyclic
			case f.number[c] == 0:
				f.enter(g, c)
			case f.number[c] != closedComponent:
				for f.bounds[len(f.bounds)-1] > f.number[c] {
					scratch.Pop(&f.bounds)
				}
			}
		}
	}
	return cyclic
}

func (f *componentFinder) enter(g *graph, c int32) {
	f.open = append(f.open, c)
	f.number[c] = int32(len(f.open))
	f.bounds, f.stack = append(f.bounds, f.number[c]), append(f.stack, ^c)
	for n := g.first[c]; n < g.first[c+1]; n++ {
		for _, operand := range g.operands(n) {
			if f.number[operand] != closedComponent {
				f.stack = append(f.stack, operand)
			}
		}
	}
}

// leave closes the component of c if c is its first class, and reports whether that holds a cycle.
func (f *componentFinder) leave(g *graph, c int32) bool {
	if f.bounds[len(f.bounds)-1] != f.number[c] {
		return false
	}
	first := scratch.Pop(&f.bounds) - 1
	members := f.open[first:]
	f.open = f.open[:first]
	for _, member := range members {
		f.number[member] = closedComponent
		if len(members) > 1 {
			g.component[member] = c
		}
	}
	return len(members) > 1
}

// onCycle reports whether some cycle of operands passes through c.
func (g *graph) onCycle(c int32) bool { return g.cyclic && g.component[c] != absent }

// together reports whether some cycle of operands passes through both classes.
func (g *graph) together(c, d int32) bool { return g.onCycle(c) && g.component[c] == g.component[d] }
