package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Binding is what an occurrence of a shape gives the variables of its scope.
type Binding struct {
	Values     [pattern.MaxTerms]egraph.ID
	Types      [pattern.MaxTerms]TypeID
	Predicates pattern.Predicates
	Carried    ir.Flags // those on every operator that carries them
	Accuracy   Accuracy // that of every operator that carries all the fast-math flags
	// Dropped are the flags that the occurrence has and the shape does not account for.
	Dropped ir.Flags
	// Exact is set if the occurrence is an instance of the shape, and not merely refined by one.
	Exact bool
}

// Bind reports whether an occurrence has the types, predicates, flags and numbers that its shape
// asks for, and fills in b.
func (b *Binding) Bind(g *Graph, s *Shape, nodes []egraph.NodeID, variables []egraph.ID) bool {
	clear(b.Types[:len(s.Scope.Types)])
	clear(b.Values[:len(s.Scope.Variables)])
	b.Predicates, b.Carried, b.Accuracy, b.Dropped, b.Exact = pattern.Predicates{}, ^ir.Flags(0), 0, 0, true
	for i, t := range s.Variables {
		b.Values[t.Variable] = variables[i]
		if !b.bindType(g, s, t, variables[i]) {
			return false
		}
	}
	var offered ir.Flags
	for i, n := range nodes {
		if n == 0 { // an instruction outside the graph
			continue
		}
		t, label := s.Nodes[i].Term, g.Label(n)
		switch {
		case !b.bindType(g, s, t, egraph.ID(n)):
			return false
		case t.Kind != pattern.Operation:
			if !b.bindConstant(g, s, i, n) {
				return false
			}
		case t.Op.Pure():
			if !b.bindOperator(s, t, label) {
				return false
			}
			offered |= label.Flags() & t.Carried
		}
	}
	b.Carried &= offered
	b.Dropped |= offered &^ b.Carried
	b.Exact = b.Exact && b.Dropped == 0
	return true
}

func (b *Binding) bindType(g *Graph, s *Shape, t *pattern.Term, class egraph.ID) bool {
	actual := g.TypeOf(class)
	if bound := b.Types[t.Type]; bound != 0 {
		return bound == actual
	}
	b.Types[t.Type] = actual
	return s.Scope.Types[t.Type].Allows(g.Pool.types[actual-1])
}

func (b *Binding) bindOperator(s *Shape, t *pattern.Term, label Label) bool {
	flags := label.Flags()
	if !flags.Has(t.Flags) ||
		(t.Op == ir.ICmp || t.Op == ir.FCmp) && !b.Predicates.Match(&t.Predicate, t.Op, label.Predicate(), s.Scope) {
		return false
	}
	b.Carried &^= t.Carried &^ flags
	b.Dropped |= flags &^ t.FlagsGiven(flags)
	if accuracy := label.Accuracy(); accuracy != 0 {
		// With several operators, one's accuracy says nothing of the whole: full accuracy serves.
		if CarriesAccuracy(t) && s.arithmetic() == 1 {
			b.Accuracy = accuracy
		} else {
			b.Exact = false
		}
	}
	return true
}

// CarriesAccuracy reports whether a term passes !fpmath on, as arithmetic marked * does.
func CarriesAccuracy(t *pattern.Term) bool {
	return t.Op.Is(ir.Arithmetic) && (t.Flags | t.Carried).Has(ir.FastMath)
}

func (s *Shape) arithmetic() (count int) {
	for _, n := range s.Nodes {
		if n.Op.Is(ir.Arithmetic) {
			count++
		}
	}
	return count
}

func (b *Binding) bindConstant(g *Graph, s *Shape, index int, n egraph.NodeID) bool {
	t, id, class := &s.Nodes[index], ConstantID(g.Data(n)), g.ClassOf(n)
	if t.Kind == pattern.Number {
		want := g.Pool.Literal(t.Term, g.TypeOf(class))
		b.Exact = b.Exact && id == want
		return id == want || g.Pool.Resembles(id, want)
	}
	bound := b.Values[t.Variable]
	b.Values[t.Variable] = class
	// An undef lane may differ from one use to the next, except in a shuffle's mask.
	isMask := t.Parent >= 0 && s.Nodes[t.Parent].Op == ir.Shuffle && s.Nodes[t.Parent].Args[2] == t.Term
	return (bound == 0 || bound == class) && (isMask || t.Parent < 0 || !g.Pool.constants[id-1].Has(ir.Undef))
}
