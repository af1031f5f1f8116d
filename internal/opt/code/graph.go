package code

import (
	"cmp"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// A Graph is an e-graph of the forms that a program's values can take.
type Graph struct {
	*egraph.Graph
	Program *Program
	Pool    *Pool
	// Refinements are the one-way steps. Matching never crosses one; extraction may.
	Refinements []Refinement

	facts    []facts // by ID
	bypasses []bypass
}

// A Refinement says that the class From may be computed as the class To, but not the reverse.
type Refinement struct{ From, To egraph.ID }

type facts struct {
	typ      TypeID
	distance uint8 // how many rewrites lie between the class and the program's own values
	uses     uint8 // by the program, of either sign; it stops counting at 2
	constant egraph.NodeID
	twins    [NumSigns]egraph.ID // those that were offered
	refined  egraph.ID           // the last class that it was refined to
}

// NewGraph returns an empty graph.
func NewGraph() *Graph {
	var commutative []egraph.Op
	for op := range ir.NumOps {
		if op.Is(ir.Commutative) {
			commutative = append(commutative, egraph.Op(op))
		}
	}
	return &Graph{Graph: egraph.New(commutative...)}
}

// Load makes g hold just a program, and sets the class of each of its values.
func (g *Graph) Load(p *Program) {
	g.Reset()
	g.bypasses = g.bypasses[:0]
	g.Program, g.Pool, g.Refinements, g.facts = p, p.Pool, g.Refinements[:0], append(g.facts[:0], facts{})
	for i := range p.Values {
		v := &p.Values[i]
		var args [MaxOperands]egraph.ID
		v.Class = g.insert(g.LabelOf(Ref(i)), v.Type, 0, g.argsOf(v, &args))
	}
	p.EachUse(func(v Ref) {
		f := &g.facts[p.Values[v].Class]
		f.uses = min(f.uses+1, 2)
	})
}

// LabelOf returns the label that a value of the loaded program has in the graph.
// A leaf's payload is its place in the program, so that no two are merged.
func (g *Graph) LabelOf(v Ref) Label {
	label := g.Program.Values[v].Label
	if !label.Op.Pure() && label.Op != Constant {
		label.Data = uint32(v) << leafShift
	}
	return label
}

// NodeOf returns the node that a value of the loaded program is. The graph must be rebuilt.
func (g *Graph) NodeOf(v Ref) egraph.NodeID {
	var args [MaxOperands]egraph.ID
	label := g.LabelOf(v)
	return g.LookupNode(egraph.Op(label.Op), label.Data, g.argsOf(&g.Program.Values[v], &args)...)
}

func (g *Graph) argsOf(v *Value, buffer *[MaxOperands]egraph.ID) []egraph.ID {
	args := buffer[:0]
	for _, arg := range v.Operands() {
		args = append(args, g.Program.Values[arg].Class)
	}
	return args
}

func (g *Graph) insert(label Label, t TypeID, distance uint8, args []egraph.ID) egraph.ID {
	id := g.Add(egraph.Op(label.Op), label.Data, args...)
	if int(id) == len(g.facts) {
		f := facts{typ: t, distance: distance}
		if label.Op == Constant {
			f.constant = egraph.NodeID(id)
		}
		g.facts = append(g.facts, f)
	}
	return id
}

// Label returns the label of a node.
func (g *Graph) Label(n egraph.NodeID) Label { return Label{ir.Op(g.Op(n)), g.Data(n)} }

// TypeOf returns the type of a class.
func (g *Graph) TypeOf(class egraph.ID) TypeID { return g.facts[class].typ }

// ConstantNode returns the node of the constant that a canonical class holds, or 0.
func (g *Graph) ConstantNode(class egraph.ID) egraph.NodeID { return g.facts[class].constant }

// ConstantOf returns the constant that a canonical class holds, or 0.
func (g *Graph) ConstantOf(class egraph.ID) ConstantID {
	if n := g.facts[class].constant; n != 0 {
		return ConstantID(g.Data(n))
	}
	return 0
}

// Distance is how many rewrites lie between a canonical class and the program's own values.
func (g *Graph) Distance(class egraph.ID) uint8 { return g.facts[class].distance }

// Shared reports whether the program uses a canonical class more than once, counting both signs.
func (g *Graph) Shared(class egraph.ID) bool { return g.facts[class].uses > 1 }

// AddConstant returns the class of a constant, or 0 if the pool has too many types.
func (g *Graph) AddConstant(id ConstantID) egraph.ID {
	t := g.Pool.TypeID(g.Pool.Constant(id).Type)
	if t == 0 {
		return 0
	}
	return g.insert(Label{Constant, uint32(id)}, t, 0, nil)
}

// AddOperation returns the class of a pure operation. A new class has the given distance.
func (g *Graph) AddOperation(label Label, distance uint8, args ...egraph.ID) egraph.ID {
	return g.insert(label, label.Type(), distance, args)
}

// Operation returns the class of a pure operation if the graph has it, and otherwise 0.
func (g *Graph) Operation(label Label, args ...egraph.ID) egraph.ID {
	id, _ := g.Lookup(egraph.Op(label.Op), label.Data, args...)
	return id
}

// Merge records that either of two classes may replace the other, and reports whether that is news.
func (g *Graph) Merge(a, b egraph.ID) bool {
	a, b = g.Find(a), g.Find(b)
	if !g.Union(a, b) {
		return false
	}
	g.absorb(a)
	g.absorb(b)
	return true
}

// Settle rebuilds the graph, and brings the facts about classes that it merged up to date.
func (g *Graph) Settle() {
	g.Rebuild()
	for id := 1; id < len(g.facts); id++ {
		g.absorb(egraph.ID(id))
	}
}

// absorb moves the facts of a class that was merged away to the class that took it.
func (g *Graph) absorb(id egraph.ID) {
	if root := g.Find(id); root != id {
		from, to := &g.facts[id], &g.facts[root]
		to.distance, to.constant = min(to.distance, from.distance), max(to.constant, from.constant)
		for sign, twin := range from.twins {
			to.twins[sign] = cmp.Or(to.twins[sign], twin)
		}
		to.uses, from.uses = min(to.uses+from.uses, 2), 0
	}
}
