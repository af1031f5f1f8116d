package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// viewOfPhi is the pattern of an operator on a phi and constants.
func viewOfPhi(view ir.Op) egraph.Term {
	operands := []egraph.Term{egraph.Any(egraph.Op(ir.Phi))}
	for range view.Arity() - 1 {
		operands = append(operands, egraph.Any(egraph.Op(code.Constant)))
	}
	return egraph.Any(egraph.Op(view), operands...)
}

// mayCross reports whether a match of viewOfPhi gives a new phi. A float phi may have nsz, and so make
// a choice; only for an involution does extraction see to it that just one of the two phis is used.
func (s *Saturator) mayCross(m *egraph.Match) bool {
	g := s.builder.Graph
	label, phi := g.Label(m.Nodes[0]), g.Phi(m.Nodes[1])
	isFloat := g.Pool.Type(g.TypeOf(egraph.ID(m.Nodes[1]))).IsFloat()
	if phi.Derived || isFloat && !g.Views.IsInvolution(label) || g.Pool.Type(label.Type()).Kind == ir.Pair {
		return false
	}
	for n := range g.Nodes(m.Root) {
		if g.Op(n) == egraph.Op(ir.Phi) && g.Leaf(n) == phi.Value {
			return false
		}
	}
	return true
}

// cross returns the class of a phi of the views of another's inputs.
func (s *Saturator) cross(m *egraph.Match) egraph.ID {
	g := s.builder.Graph
	label, phi := g.Label(m.Nodes[0]), *g.Phi(m.Nodes[1])
	args := make([]egraph.ID, label.Op.Arity())
	for i, constant := range m.Nodes[2:] {
		args[1+i] = g.ClassOf(constant)
	}
	s.inputs = s.inputs[:0]
	for _, input := range phi.Inputs {
		args[0] = g.Find(input)
		var view egraph.ID
		switch folded := g.Fold(label, args...); {
		case folded != 0:
			view = g.AddConstant(folded)
		case g.Views.IsInvolution(label):
			view = g.Offer(label, args[0])
		default:
			view = g.AddOperation(label, args...)
		}
		s.inputs = append(s.inputs, view)
	}
	g.Bypassed = append(g.Bypassed, egraph.ID(m.Nodes[1]))
	return g.AddPhi(phi.Value, s.inputs)
}

// maxFlagSets bounds the search for an operation with other flags, which tries each set that its operator has.
const maxFlagSets = 8

func (s *Saturator) listFlagSets() {
	for op := range s.flagSets {
		s.flagSets[op] = s.flagSets[op][:0]
	}
	values := s.builder.Graph.Program.Values
	for i := range values {
		v := &values[i]
		if sets := s.flagSets[v.Op]; v.Op.Pure() && len(sets) < maxFlagSets && !slices.Contains(sets, v.Flags()) {
			s.flagSets[v.Op] = append(sets, v.Flags())
		}
	}
}

// mergeFlags lets operations that differ only in their flags be computed once, with the common ones.
// It comes last, since a rule matches an operation whatever further flags it has.
func (s *Saturator) mergeFlags(step *rules.Rule) {
	g := s.builder.Graph
	for n := range egraph.NodeID(g.IDLimit()) {
		if n == 0 || !g.Live(n) || !g.Label(n).Op.Pure() || g.Label(n).Flags() == 0 {
			continue
		}
		label := g.Label(n)
		s.mergeWith(step, n, 0)
		for _, flags := range s.flagSets[label.Op] {
			if flags != 0 {
				s.mergeWith(step, n, flags)
			}
		}
	}
	g.Rebuild()
}

func (s *Saturator) mergeWith(step *rules.Rule, n egraph.NodeID, other ir.Flags) {
	g := s.builder.Graph
	label := g.Label(n)
	lost := label.Flags() &^ other
	if lost == 0 || s.set.config.IgnoreFastMath && lost&ir.FastMath != 0 {
		return
	}
	if g.Operation(label.WithFlags(other), g.Operands(n)...) == 0 {
		return
	}
	if s.Allows != nil && !s.Allows(step, nil, []egraph.NodeID{n}) {
		return
	}
	a := Application{Rule: step, FirstNew: egraph.NodeID(g.IDLimit())}
	s.inputs = append(s.inputs[:0], g.Operands(n)...)
	a.Result = g.AddOperation(label.WithFlags(label.Flags()&other), s.inputs...)
	g.Refine(code.Weakening, g.ClassOf(n), a.Result, nil)
	s.log.add(a, []egraph.NodeID{n}, g.IDLimit())
}
