package code

import (
	"slices"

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
	// Holders says, for each of Variables, which node has that occurrence as an operand.
	Holders []int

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
			s.Variables, s.Holders = append(s.Variables, t), append(s.Holders, parent)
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

// Pattern returns the shape for the e-graph's own matcher. The terms that are listed must be met
// by way of a refinement, which the match then has among its nodes. Each adds a variable after the shape's.
func (s *Shape) Pattern(refined ...*pattern.Term) egraph.Term { return s.pattern(s.Term, refined) }

func (s *Shape) pattern(t *pattern.Term, refined []*pattern.Term) egraph.Term {
	var term egraph.Term
	if t.Kind == pattern.Variable {
		term = egraph.Var(s.variableIndex(t))
	} else {
		operands := make([]egraph.Term, len(t.Args))
		for i, arg := range t.Args {
			operands[i] = s.pattern(arg, refined)
		}
		data, mask := s.payloadTest(t)
		term = egraph.Masked(egraph.Op(t.Op), data, mask, operands...)
	}
	if at := slices.Index(refined, t); at >= 0 {
		return egraph.Any(egraph.Op(Refinement), term, egraph.Var(len(s.Variables)+at))
	}
	return term
}

// payloadTest returns the bits that the label of every match of a term has: its flags, and those on which
// its predicates agree. The matcher tests them at a fraction of what binding costs.
func (s *Shape) payloadTest(t *pattern.Term) (data, mask uint32) {
	data, mask = uint32(t.Flags), uint32(t.Flags)
	if t.Op != ir.ICmp && t.Op != ir.FCmp {
		return data, mask
	}
	set, cleared := ^ir.Predicate(0), ^ir.Predicate(0)
	for _, p := range ir.Predicates(t.Op) {
		if new(pattern.Predicates).Match(&t.Predicate, t.Op, p, s.Scope) {
			set, cleared = set&p, cleared&^p
		}
	}
	agreed := uint32(set|cleared) << predicateShift % (1 << accuracyShift)
	return data | uint32(set)<<predicateShift&agreed, mask | agreed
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
