package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/ir"
)

// analyses are what a graph keeps up to date about each class.
type analyses struct {
	summaries egraph.Analysis[summary]
	facts     egraph.Analysis[facts.Fact]
	hasFacts  bool
	loading   Ref // the value that is being added, if it is one of the program's
}

type summary struct {
	constant egraph.NodeID
	shared   bool
	mayTrap  bool
	chooses  bool

	hidesPoison bool // see [Value.HidesPoison]
}

func (g *Graph) attachAnalyses(withFacts bool) {
	g.summaries = egraph.Analysis[summary]{Make: g.summarize, Join: func(a, b summary) summary {
		return summary{
			max(a.constant, b.constant), a.shared || b.shared, a.mayTrap || b.mayTrap, a.chooses || b.chooses,
			a.hidesPoison || b.hidesPoison,
		}
	}}
	g.summaries.Attach(g.Graph)
	g.hasFacts = withFacts
	if withFacts {
		g.facts = egraph.Analysis[facts.Fact]{Make: g.deduce, Join: facts.Meet}
		g.facts.Attach(g.Graph)
	}
}

func (g *Graph) summarize(_ *egraph.Graph, n egraph.NodeID) summary {
	label := g.Label(n)
	if label.Op == Constant {
		return summary{constant: n}
	}
	s := summary{shared: g.loading != None && len(g.Users.Of(g.loading)) > 1, mayTrap: label.Op.Is(ir.MayTrap)}
	// A float phi may have nsz, which a program does not show.
	s.chooses = label.IsNondeterministic() || label.Op == ir.Phi && g.Pool.Type(g.types[n]).IsFloat()
	s.hidesPoison = g.loading != None && g.Program.Values[g.loading].HidesPoison
	for _, operand := range g.Operands(n) {
		below := g.summaries.Of(g.Graph, operand)
		s.hidesPoison = s.hidesPoison || below.hidesPoison && label.Op != ir.Freeze
		s.mayTrap = s.mayTrap || below.mayTrap
		if g.Views.IsInvolution(label) {
			s.shared, s.chooses = s.shared || below.shared, below.chooses
		}
	}
	return s
}

func (g *Graph) deduce(_ *egraph.Graph, n egraph.NodeID) facts.Fact {
	label, t := g.Label(n), g.Pool.Type(g.types[n])
	switch {
	case label.Op == Constant:
		return g.Pool.Fact(ConstantID(label.Data))
	case label.Op.Pure():
		var buffer [MaxOperands]facts.Fact
		operands := g.Operands(n)
		for i, operand := range operands {
			buffer[i] = g.facts.Of(g.Graph, operand)
		}
		first := g.Pool.Type(g.types[operands[0]])
		return facts.Apply(label.Op, label.Predicate(), label.Flags(), t, first, buffer[:len(operands)]...)
	case g.loading == None:
		return facts.Unknown(t)
	default:
		return g.factOfLeaf(&g.Program.Values[g.loading], t)
	}
}

func (g *Graph) factOfLeaf(v *Value, t ir.Type) facts.Fact {
	if v.Fact != 0 {
		return g.Program.Facts[v.Fact-1]
	}
	fact := facts.Unknown(t)
	for i, edge := range g.Program.Incoming(v) {
		input := &g.Program.Values[edge.Value]
		var known facts.Fact
		switch {
		case !t.IsInt() && t.Kind != ir.Pointer: // the phi's own flags may make poison
			return fact
		case input.Op == Constant:
			known = g.Pool.Fact(ConstantID(input.Data))
		case edge.Value < g.loading:
			known = g.facts.Of(g.Graph, input.Class)
		default: // it comes round a loop
			return facts.Unknown(t)
		}
		if i > 0 {
			known = facts.Union(fact, known)
		}
		fact = known
	}
	return fact
}

// ConstantNode returns the node of the constant that a class holds, or 0.
func (g *Graph) ConstantNode(class egraph.ID) egraph.NodeID {
	return g.summaries.Of(g.Graph, class).constant
}

// ConstantOf returns the constant that a class holds, or 0.
func (g *Graph) ConstantOf(class egraph.ID) ConstantID {
	if n := g.ConstantNode(class); n != 0 {
		return ConstantID(g.Data(n))
	}
	return 0
}

// Shared reports whether the program uses a class, or its opposite, more than once.
func (g *Graph) Shared(class egraph.ID) bool { return g.summaries.Of(g.Graph, class).shared }

// IsNondeterministic reports whether some form of a class, or of its opposite, makes a choice.
func (g *Graph) IsNondeterministic(class egraph.ID) bool {
	return g.summaries.Of(g.Graph, class).chooses
}

// MayTrap reports whether computing a class from the leaves may be undefined behaviour.
func (g *Graph) MayTrap(class egraph.ID) bool { return g.summaries.Of(g.Graph, class).mayTrap }

// FactOf returns what is known of a class.
func (g *Graph) FactOf(class egraph.ID) facts.Fact {
	if !g.hasFacts {
		return facts.Unknown(g.Pool.Type(g.types[class]))
	}
	fact := g.facts.Of(g.Graph, class)
	fact.Defined = fact.Defined && !g.summaries.Of(g.Graph, class).hidesPoison
	return fact
}
