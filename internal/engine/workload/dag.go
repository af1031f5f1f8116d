package workload

import "github.com/eqsat-go/eqsat/egraph"

// A dag holds the terms of a file. What let names is stored once, as written
// out it could be exponentially larger than the file.
type dag struct {
	cells    []cell // by vertex
	operands []vertex
}

type vertex uint32

type cell struct {
	op     egraph.Op
	lo, hi uint32 // in dag.operands
}

// add stores a term, and reports whether it is free of variables.
func (d *dag) add(t egraph.Term, lets map[egraph.Op]vertex) (vertex, bool) {
	if _, isVariable := t.Variable(); isVariable {
		return 0, false
	}
	if v, named := lets[t.Op]; named && len(t.Operands) == 0 {
		return v, true
	}
	lo := len(d.operands)
	d.operands = append(d.operands, make([]vertex, len(t.Operands))...)
	for i, operand := range t.Operands {
		v, ground := d.add(operand, lets)
		if !ground {
			return 0, false
		}
		d.operands[lo+i] = v
	}
	d.cells = append(d.cells, cell{t.Op, uint32(lo), uint32(lo + len(t.Operands))})
	return vertex(len(d.cells) - 1), true
}

// A loader copies terms from a dag into a graph.
type loader struct {
	dag      *dag
	classes  []egraph.ID // by vertex; zero until loaded
	loaded   []vertex
	stack    []vertex // explicit, as a chain of lets can be as deep as the file is long
	operands []egraph.ID
}

func newLoader(d *dag) *loader { return &loader{dag: d, classes: make([]egraph.ID, len(d.cells))} }

// load adds terms to g, and returns their classes.
func (l *loader) load(g *egraph.Graph, terms []vertex) []egraph.ID {
	roots := make([]egraph.ID, len(terms))
	for i, term := range terms {
		for l.stack = append(l.stack, term); len(l.stack) > 0; {
			l.visit(g)
		}
		roots[i] = l.classes[term]
	}
	for _, v := range l.loaded {
		l.classes[v] = 0
	}
	l.loaded = l.loaded[:0]
	return roots
}

// visit adds the vertex on top of the stack, or else pushes the operands it lacks.
func (l *loader) visit(g *egraph.Graph) {
	top := len(l.stack) - 1
	v := l.stack[top]
	if l.classes[v] == 0 {
		c := l.dag.cells[v]
		l.operands = l.operands[:0]
		for _, operand := range l.dag.operands[c.lo:c.hi] {
			l.operands = append(l.operands, l.classes[operand])
			if l.classes[operand] == 0 {
				l.stack = append(l.stack, operand)
			}
		}
		if len(l.stack) > top+1 {
			return
		}
		l.classes[v], l.loaded = g.Add(c.op, 0, l.operands...), append(l.loaded, v)
	}
	l.stack = l.stack[:top]
}
