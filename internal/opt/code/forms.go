package code

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
)

// forms lists the live nodes of each class, side by side.
type forms struct {
	starts  []int32 // by class, into nodes; empty until the lists are made
	nodes   []egraph.NodeID
	classes int
}

// Forms returns the nodes of a class. It lists those of every class when the graph has changed, so it is
// for the stages that read a finished graph again and again.
func (g *Graph) Forms(class egraph.ID) []egraph.NodeID {
	if len(g.forms.starts) != g.IDLimit()+1 || g.forms.classes != g.NumClasses() || len(g.forms.nodes) != g.NumNodes() {
		g.listForms()
	}
	class = g.Find(class)
	return g.forms.nodes[g.forms.starts[class]:g.forms.starts[class+1]]
}

func (g *Graph) listForms() {
	f := &g.forms
	f.starts, f.nodes, f.classes = f.starts[:0], f.nodes[:0], g.NumClasses()
	for class := range egraph.ID(g.IDLimit()) {
		f.starts = append(f.starts, int32(len(f.nodes)))
		if class != 0 && g.Find(class) == class {
			f.nodes = slices.AppendSeq(f.nodes, g.Nodes(class))
		}
	}
	f.starts = append(f.starts, int32(len(f.nodes)))
}
