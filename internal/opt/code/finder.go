package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
)

// A Finder finds the occurrences of a shape at one node, by operators alone; see [Binding] for the
// rest. It serves those who ask about one place at a time. Saturation searches the whole graph at once.
type Finder struct {
	// These collect the occurrences end to end. The caller may truncate them. For each node,
	// Refinements has the one by way of which it was reached, or 0.
	Nodes, Refinements []egraph.NodeID
	Variables          []egraph.ID
	// GaveUp is set once a search has stopped short. The caller may clear it.
	GaveUp bool

	graph       *Graph
	shape       *Shape
	found       int
	entered     int
	nodes       [pattern.MaxTerms]egraph.NodeID
	refinements [pattern.MaxTerms]egraph.NodeID
	values      [pattern.MaxTerms]egraph.ID
	operands    [pattern.MaxTerms][MaxOperands]egraph.ID
}

// Find appends the occurrences of a shape whose root is n, and returns how many there are.
// The graph must be rebuilt.
func (f *Finder) Find(g *Graph, s *Shape, n egraph.NodeID) int {
	f.graph, f.shape, f.found, f.entered = g, s, 0, 0
	f.enter(0, n, 0)
	return f.found
}

// FindUse is like Find for a shape whose root is an instruction outside the graph, with one
// operand. The root's node is zero.
func (f *Finder) FindUse(g *Graph, s *Shape, operand egraph.ID) int {
	f.graph, f.shape, f.found, f.entered = g, s, 0, 0
	f.nodes[0], f.refinements[0], f.operands[0][0] = 0, 0, operand
	f.match(1)
	return f.found
}

// Forget drops the last occurrences of a shape.
func (f *Finder) Forget(s *Shape, count int) {
	nodes := len(f.Nodes) - count*len(s.Nodes)
	f.Nodes, f.Refinements = f.Nodes[:nodes], f.Refinements[:nodes]
	f.Variables = f.Variables[:len(f.Variables)-count*len(s.Variables)]
}

// maxEntered bounds one search. Where a class is its own operand, the occurrences are a power of its size.
const maxEntered = 1 << 10

func (f *Finder) enter(at int, n, refinement egraph.NodeID) {
	if f.entered++; f.entered > maxEntered {
		f.GaveUp = true
		return
	}
	st := &f.shape.steps[at]
	f.nodes[st.index], f.refinements[st.index] = n, refinement
	operands := &f.operands[st.index]
	copy(operands[:], f.graph.Operands(n))
	f.match(at + 1)
	if st.swaps && operands[0] != operands[1] {
		operands[0], operands[1] = operands[1], operands[0]
		f.match(at + 1)
	}
}

func (f *Finder) match(at int) {
	for steps := f.shape.steps; at < len(steps); at++ {
		st := &steps[at]
		class := f.operands[st.parent][st.slot]
		switch st.kind {
		case bindStep:
			f.values[st.index] = class
		case compareStep:
			if f.values[st.index] != class {
				return
			}
		case constantStep:
			f.nodes[st.index], f.refinements[st.index] = f.graph.ConstantNode(class), 0
			if f.nodes[st.index] == 0 {
				return
			}
		default:
			f.descend(at, class, 0)
			return
		}
	}
	f.Nodes = append(f.Nodes, f.nodes[:len(f.shape.Nodes)]...)
	f.Refinements = append(f.Refinements, f.refinements[:len(f.shape.Nodes)]...)
	f.Variables = append(f.Variables, f.values[:len(f.shape.Variables)]...)
	f.found++
}

func (f *Finder) descend(at int, class egraph.ID, refinement egraph.NodeID) {
	g, op := f.graph, egraph.Op(f.shape.steps[at].op)
	for _, n := range g.Forms(class) {
		switch {
		// LLVM folds an operation on constants before it selects anything.
		case g.Op(n) == op && g.ConstantNode(class) == 0:
			f.enter(at, n, refinement)
		case g.IsRefinement(n) && refinement == 0 && g.Operands(n)[0] != class:
			f.descend(at, g.Operands(n)[0], n)
		}
	}
}
