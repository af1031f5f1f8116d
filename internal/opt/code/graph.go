package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// A Graph is an e-graph of the forms that a program's values can take.
type Graph struct {
	*egraph.Graph
	Program *Program
	Pool    *Pool
	Views   *Views
	Users   Users // of the program's values
	// Bypassed lists the classes that some added form looks through, and Dropped those that one does
	// without, with all that they are computed from. They need not be canonical.
	Bypassed, Dropped []egraph.ID

	analyses
	types    []TypeID // by ID
	loaded   egraph.NodeID
	forms    forms
	phis     []Phi
	consumed map[egraph.NodeID][]egraph.ID
	classes  []egraph.ID // the memory of the last two
}

// A Phi is a node that stands for one of the program's phis, or for a view of one.
// It is a leaf, and is never merged with an input: it could then be chosen to compute itself.
type Phi struct {
	Value   Ref
	Inputs  []egraph.ID // by edge; they need not be canonical
	Derived bool
}

// NewGraph returns an empty graph. With facts, it keeps a [Graph.FactOf] each class.
func NewGraph(views *Views, withFacts bool) *Graph {
	var commutative []egraph.Op
	for op := range ir.NumOps {
		if op.Is(ir.Commutative) {
			commutative = append(commutative, egraph.Op(op))
		}
	}
	g := &Graph{Graph: egraph.New(commutative...), Views: views, consumed: map[egraph.NodeID][]egraph.ID{}}
	g.attachAnalyses(withFacts)
	return g
}

// Load makes g hold just a program, and sets the class and the node of each of its values.
func (g *Graph) Load(p *Program) {
	g.Reset()
	g.Program, g.Pool, g.types = p, p.Pool, append(g.types[:0], 0)
	g.phis, g.classes = g.phis[:0], g.classes[:0]
	g.forms.starts = g.forms.starts[:0]
	clear(g.consumed)
	g.Bypassed, g.Dropped = g.Bypassed[:0], g.Dropped[:0]
	g.Users.Index(p)
	for i := range p.Values {
		g.loading = Ref(i)
		g.loadValue(&p.Values[i])
	}
	g.loading, g.loaded = None, egraph.NodeID(g.IDLimit())
	for i := range g.phis {
		phi := &g.phis[i]
		first := len(g.classes)
		for _, edge := range p.Incoming(&p.Values[phi.Value]) {
			g.classes = append(g.classes, p.Values[edge.Value].Class)
		}
		phi.Inputs = g.classes[first:]
	}
}

// loadValue gives each leaf but a constant a payload of its own, so that no two are merged.
func (g *Graph) loadValue(v *Value) {
	label := v.Label
	switch label.Op {
	case ir.Phi:
		label.Data = uint32(len(g.phis))
		g.phis = append(g.phis, Phi{Value: g.loading})
	case Input, ir.Load:
		label.Data = uint32(g.loading)
	}
	var buffer [MaxOperands]egraph.ID
	args := buffer[:0]
	for _, arg := range v.Operands() {
		args = append(args, g.Program.Values[arg].Class)
	}
	v.Class = g.insert(label, v.Type, args)
	v.Node = egraph.NodeID(v.Class)
}

func (g *Graph) insert(label Label, t TypeID, args []egraph.ID) egraph.ID {
	g.types = append(g.types, t) // the analyses ask for it
	id := g.Add(egraph.Op(label.Op), label.Data, args...)
	g.types = g.types[:g.IDLimit()]
	return id
}

// IsLoaded reports whether a node is one of the program's, and not one that was added since.
func (g *Graph) IsLoaded(n egraph.NodeID) bool { return n < g.loaded }

// NodeOf returns the live node that a value of the program is. The graph must be rebuilt.
func (g *Graph) NodeOf(v *Value) egraph.NodeID {
	if g.Live(v.Node) {
		return v.Node
	}
	return g.LookupNode(g.Op(v.Node), g.Data(v.Node), g.Operands(v.Node)...)
}

// Label returns the label of a node.
func (g *Graph) Label(n egraph.NodeID) Label { return Label{ir.Op(g.Op(n)), g.Data(n)} }

// TypeOf returns the type of a class.
func (g *Graph) TypeOf(class egraph.ID) TypeID { return g.types[class] }

// Leaf returns the value of the program that an input, a load or a phi stands for.
func (g *Graph) Leaf(n egraph.NodeID) Ref {
	if g.Op(n) == egraph.Op(ir.Phi) {
		return g.Phi(n).Value
	}
	return Ref(g.Data(n))
}

// Phi describes a node that is a phi.
func (g *Graph) Phi(n egraph.NodeID) *Phi { return &g.phis[g.Data(n)] }

// AddPhi returns the class of a new phi, with the edges of one of the program's and other inputs.
func (g *Graph) AddPhi(like Ref, inputs []egraph.ID) egraph.ID {
	g.phis = append(g.phis, Phi{like, g.keep(inputs), true})
	return g.insert(Label{ir.Phi, uint32(len(g.phis) - 1)}, g.TypeOf(inputs[0]), nil)
}

// keep returns a copy that lasts until the next load.
func (g *Graph) keep(classes []egraph.ID) []egraph.ID {
	first := len(g.classes)
	g.classes = append(g.classes, classes...)
	return g.classes[first:]
}

// AddConstant returns the class of a constant, or 0 if the pool has too many types.
func (g *Graph) AddConstant(id ConstantID) egraph.ID {
	t := g.Pool.TypeID(g.Pool.Constant(id).Type)
	if t == 0 {
		return 0
	}
	return g.insert(Label{Constant, uint32(id)}, t, nil)
}

// AddOperation returns the class of a pure operation.
func (g *Graph) AddOperation(label Label, args ...egraph.ID) egraph.ID {
	return g.insert(label, label.Type(), args)
}

// Operation returns the class of a pure operation or a constant if the graph has it, and otherwise 0.
func (g *Graph) Operation(label Label, args ...egraph.ID) egraph.ID {
	id, _ := g.Lookup(egraph.Op(label.Op), label.Data, args...)
	return id
}

// Fold returns the constant that a pure operation gives, or 0 if it gives none.
func (g *Graph) Fold(label Label, args ...egraph.ID) ConstantID {
	var constants [MaxOperands]ConstantID
	for i, arg := range args {
		constants[i] = g.ConstantOf(arg)
		if constants[i] == 0 {
			return 0
		}
	}
	return g.Pool.Fold(label, constants)
}
