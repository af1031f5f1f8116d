package explain

import (
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/egraph"
)

// A Snapshot is part of an e-graph after one iteration.
type Snapshot struct {
	Classes []Class
	Omitted int // classes
}

// A Class is a set of equal forms.
type Class struct {
	ID    egraph.ID
	Name  string
	Nodes []Node
}

// A Node is one form. An operand may be a class that was omitted.
type Node struct {
	Label    string
	Operands []egraph.ID
	Chosen   bool // it is in the final program
	New      bool // this iteration made it
}

// A frame is a whole e-graph at one time. It is cut down once the choice is known.
type frame []frameNode

type frameNode struct {
	id       egraph.NodeID
	class    egraph.ID
	operands []egraph.ID
}

func newFrame(g *code.Graph) (f frame) {
	for n := range g.AllNodes() {
		f = append(f, frameNode{n, g.ClassOf(n), slices.Clone(g.Operands(n))})
	}
	return f
}

// maxClasses is the most that a drawing can show and still be read.
const maxClasses = 24

// growth cuts each frame down to the classes that changed and their operands.
func growth(history []frame, chosen *code.Program, names *names) (snapshots []Snapshot) {
	if len(history) == 0 {
		return nil
	}
	g := names.graph
	picked, shown := focus(g, chosen)
	var newest egraph.NodeID
	for i, f := range history {
		if i > 0 && slices.EqualFunc(f, history[i-1], func(a, b frameNode) bool { return a.id == b.id && a.class == b.class }) {
			continue
		}
		classes, omitted := map[egraph.ID]Class{}, map[egraph.ID]bool{}
		for _, n := range f {
			if !shown[g.Find(n.class)] {
				omitted[n.class] = true
				continue
			}
			label, class := g.Label(n.id), classes[n.class]
			node := Node{label.String(), n.operands, picked[g.LookupNode(egraph.Op(label.Op), label.Data, n.operands...)], i > 0 && n.id > newest}
			if !label.Op.Pure() {
				node.Label = names.node(n.id)
			}
			classes[n.class] = Class{n.class, names.class(n.class), append(class.Nodes, node)}
		}
		newest = f[len(f)-1].id
		sorted := slices.SortedFunc(maps.Values(classes), func(a, b Class) int { return int(a.ID) - int(b.ID) })
		snapshots = append(snapshots, Snapshot{sorted, len(omitted)})
	}
	return snapshots
}

// focus returns the chosen nodes, and the classes of what came or went, with their operands.
func focus(g *code.Graph, chosen *code.Program) (picked map[egraph.NodeID]bool, shown map[egraph.ID]bool) {
	picked, shown = map[egraph.NodeID]bool{}, map[egraph.ID]bool{}
	original := map[egraph.NodeID]bool{}
	for i := range g.Program.Values {
		original[g.NodeOf(code.Ref(i))] = true
	}
	for i := range chosen.Values {
		picked[nodeOf(g, chosen, &chosen.Values[i])] = true
	}
	for n := range g.AllNodes() {
		if picked[n] != original[n] && len(shown) < maxClasses {
			shown[g.ClassOf(n)] = true
			for _, operand := range g.Operands(n) {
				shown[operand] = true
			}
		}
	}
	return picked, shown
}
