package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Shape is a term prepared for matching. An occurrence of it is the class that each of its
// variables stands for, and a node for each operator and constant, in preorder: an [egraph.Match].
type Shape struct {
	Term  *pattern.Term
	Scope *pattern.Scope
	Nodes []ShapeNode
	// Variables holds the first occurrence of each variable that is not a constant one.
	Variables []*pattern.Term

	steps []step
}

// A ShapeNode is an operator or a constant of a shape.
type ShapeNode struct {
	*pattern.Term
	Parent int // among the nodes; -1 for the root
}

// A step matches one term against one operand of an earlier step's node.
type step struct {
	op           ir.Op
	parent, slot uint8 // the parent is numbered among the nodes
	index        uint8 // among the nodes or the variables
	kind         stepKind
	swaps        bool // the other order of a commutative operator's operands is another occurrence
}

type stepKind uint8

const (
	operatorStep stepKind = iota
	constantStep
	bindStep
	compareStep
)

// NewShape prepares a term. Where alike says that two operands of a commutative operator are
// interchangeable, only one of their orders is matched.
func NewShape(term *pattern.Term, scope *pattern.Scope, alike func(a, b *pattern.Term) bool) *Shape {
	s := &Shape{Term: term, Scope: scope}
	s.add(term, -1, 0, alike)
	return s
}

func (s *Shape) add(t *pattern.Term, parent, slot int, alike func(a, b *pattern.Term) bool) {
	next := step{op: t.Op, parent: uint8(parent), slot: uint8(slot), index: uint8(len(s.Nodes))}
	switch t.Kind {
	case pattern.Variable:
		next.kind, next.index = bindStep, uint8(len(s.Variables))
		if at := s.variableIndex(t); at >= 0 {
			next.kind, next.index = compareStep, uint8(at)
		} else {
			s.Variables = append(s.Variables, t)
		}
	case pattern.Operation:
		next.swaps = t.Op.Is(ir.Commutative) && (alike == nil || !alike(t.Args[0], t.Args[1]))
		s.Nodes = append(s.Nodes, ShapeNode{t, parent})
	default:
		next.kind = constantStep
		s.Nodes = append(s.Nodes, ShapeNode{t, parent})
	}
	s.steps = append(s.steps, next)
	for i, arg := range t.Args {
		s.add(arg, int(next.index), i, alike)
	}
}

func (s *Shape) variableIndex(t *pattern.Term) int {
	for i, v := range s.Variables {
		if v.Variable == t.Variable {
			return i
		}
	}
	return -1
}

// Pattern returns the shape for the e-graph's own matcher.
func (s *Shape) Pattern() egraph.Term { return s.pattern(s.Term) }

func (s *Shape) pattern(t *pattern.Term) egraph.Term {
	if t.Kind == pattern.Variable {
		return egraph.Var(s.variableIndex(t))
	}
	operands := make([]egraph.Term, len(t.Args))
	for i, arg := range t.Args {
		operands[i] = s.pattern(arg)
	}
	return egraph.Any(egraph.Op(t.Op), operands...)
}

// Build folds an occurrence from its leaves up. It calls variable with a variable's index, and
// node with a node's index and the results for its operands.
func (s *Shape) Build(variable func(index int) Ref, node func(index int, args [MaxOperands]Ref) Ref) Ref {
	var args [pattern.MaxTerms][MaxOperands]Ref
	for i := len(s.steps) - 1; ; i-- {
		var result Ref
		if st := s.steps[i]; st.kind >= bindStep {
			result = variable(int(st.index))
		} else {
			result = node(int(st.index), args[st.index])
		}
		if i == 0 {
			return result
		}
		args[s.steps[i].parent][s.steps[i].slot] = result
	}
}

// A Finder finds the occurrences of a shape at one node, by operators alone; see [Binding] for the
// rest. Saturation does not use it: it searches the whole graph at once.
type Finder struct {
	// Nodes and Variables collect the occurrences end to end. The caller may truncate them.
	Nodes     []egraph.NodeID
	Variables []egraph.ID

	graph    *Graph
	shape    *Shape
	found    int
	nodes    [pattern.MaxTerms]egraph.NodeID
	values   [pattern.MaxTerms]egraph.ID
	operands [pattern.MaxTerms][MaxOperands]egraph.ID
}

// Find appends the occurrences of a shape whose root is n, and returns how many there are.
// The graph must be settled.
func (f *Finder) Find(g *Graph, s *Shape, n egraph.NodeID) int {
	f.graph, f.shape, f.found = g, s, 0
	f.enter(0, n)
	return f.found
}

// FindUse is like Find for a shape whose root is an instruction outside the graph, with one
// operand. The root's node is zero.
func (f *Finder) FindUse(g *Graph, s *Shape, operand egraph.ID) int {
	f.graph, f.shape, f.found = g, s, 0
	f.nodes[0], f.operands[0][0] = 0, operand
	f.match(1)
	return f.found
}

func (f *Finder) enter(at int, n egraph.NodeID) {
	st := &f.shape.steps[at]
	f.nodes[st.index] = n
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
		switch constant := f.graph.facts[class].constant; st.kind {
		case bindStep:
			f.values[st.index] = class
		case compareStep:
			if f.values[st.index] != class {
				return
			}
		case constantStep:
			if f.nodes[st.index] = constant; constant == 0 {
				return
			}
		default:
			if constant == 0 { // LLVM folds an operation on constants before it selects anything
				f.descend(at, class)
			}
			return
		}
	}
	f.Nodes = append(f.Nodes, f.nodes[:len(f.shape.Nodes)]...)
	f.Variables = append(f.Variables, f.values[:len(f.shape.Variables)]...)
	f.found++
}

func (f *Finder) descend(at int, class egraph.ID) {
	op := egraph.Op(f.shape.steps[at].op)
	for n := range f.graph.Nodes(class) {
		if f.graph.Op(n) == op {
			f.enter(at, n)
		}
	}
}
