package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/ir"
)

// analyses are what a graph keeps up to date about each class.
type analyses struct {
	summaries egraph.Facts[summary]
	facts     egraph.Facts[facts.Fact]
	hasFacts  bool
	loading   Ref // the value that is being added, if it is one of the program's
}

type summary struct {
	constant egraph.NodeID
	traits
}

// traits are what holds of some node of a class.
type traits uint8

const (
	isShared traits = 1 << iota
	mayTrap
	chooses
	hidesPoison // see [Value.HidesPoison]
	isGiven     // it is a constant, a phi, or a node of the program
	isKin       // it is given, or the opposite of a class that is
)

func (t traits) has(trait traits) bool { return t&trait != 0 }

func traitIf(holds bool, trait traits) traits {
	if holds {
		return trait
	}
	return 0
}

func (g *Graph) attachAnalyses(withFacts bool) {
	summaries := egraph.Analysis[summary]{
		Make:  g.summarize,
		Join:  func(a, b summary) summary { return summary{max(a.constant, b.constant), a.traits | b.traits} },
		Equal: func(a, b summary) bool { return a == b },
	}
	g.summaries, g.hasFacts = summaries.Attach(g.Graph), withFacts
	if withFacts {
		known := egraph.Analysis[facts.Fact]{Make: g.deduce, Join: facts.Meet}
		g.facts = known.Attach(g.Graph)
	}
}

func (g *Graph) summarize(_ *egraph.Graph, n egraph.NodeID) summary {
	label := g.Label(n)
	if label.Op == Constant {
		return summary{n, isGiven | isKin}
	}
	// A float phi may have nsz, which a program does not show.
	isFloatPhi := label.Op == ir.Phi && g.Pool.Type(g.types[n]).IsFloat()
	t := traitIf(label.IsNondeterministic() || isFloatPhi, chooses) | traitIf(label.Op.Is(ir.MayTrap), mayTrap)
	t |= traitIf(g.loading != None || label.Op == ir.Phi, isGiven|isKin)
	if g.loading != None {
		t |= traitIf(len(g.Users.Of(g.loading)) > 1, isShared)
		t |= traitIf(g.Program.Values[g.loading].HidesPoison, hidesPoison)
	}
	inherited := mayTrap | traitIf(label.Op != ir.Freeze, hidesPoison)
	if g.Views.IsInvolution(label) {
		inherited |= isShared | chooses
		t |= traitIf(g.summaries.Of(g.Operands(n)[0]).has(isGiven), isKin)
	}
	for _, operand := range g.Operands(n) {
		t |= g.summaries.Of(operand).traits & inherited
	}
	return summary{traits: t}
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
			buffer[i] = g.facts.Of(operand)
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
			known = g.facts.Of(input.Class)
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
	return g.summaries.Of(class).constant
}

// ConstantOf returns the constant that a class holds, or 0.
func (g *Graph) ConstantOf(class egraph.ID) ConstantID {
	if n := g.ConstantNode(class); n != 0 {
		return ConstantID(g.Data(n))
	}
	return 0
}

// Shared reports whether the program uses a class, or its opposite, more than once.
func (g *Graph) Shared(class egraph.ID) bool { return g.summaries.Of(class).has(isShared) }

// IsNondeterministic reports whether some form of a class, or of its opposite, makes a choice.
func (g *Graph) IsNondeterministic(class egraph.ID) bool {
	return g.summaries.Of(class).has(chooses)
}

// MayTrap reports whether computing a class from the leaves may be undefined behaviour.
func (g *Graph) MayTrap(class egraph.ID) bool { return g.summaries.Of(class).has(mayTrap) }

// FactOf returns what is known of a class.
func (g *Graph) FactOf(class egraph.ID) facts.Fact {
	if !g.hasFacts {
		return facts.Unknown(g.Pool.Type(g.types[class]))
	}
	fact := g.facts.Of(class)
	fact.Defined = fact.Defined && !g.summaries.Of(class).has(hidesPoison)
	return fact
}

// IsForeign reports whether a class is no constant, and no value of the program or opposite of one.
func (g *Graph) IsForeign(class egraph.ID) bool { return !g.summaries.Of(class).has(isKin) }
