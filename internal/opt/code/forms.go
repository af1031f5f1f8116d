package code

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
)

// forms lists the live nodes of each class, side by side.
type forms struct {
	starts []int32 // by class, into nodes; empty until the lists are made
	nodes  []egraph.NodeID
}

// Forms returns the nodes of a class, once saturation is over. [egraph.Graph.Nodes] also steps over
// every duplicate that was merged away, which is too slow to do for each value of a long chain.
func (g *Graph) Forms(class egraph.ID) []egraph.NodeID {
	if len(g.forms.starts) != g.IDLimit()+1 {
		g.listForms()
	}
	class = g.Find(class)
	return g.forms.nodes[g.forms.starts[class]:g.forms.starts[class+1]]
}

func (g *Graph) listForms() {
	f := &g.forms
	f.starts, f.nodes = f.starts[:0], f.nodes[:0]
	for class := range egraph.ID(g.IDLimit()) {
		f.starts = append(f.starts, int32(len(f.nodes)))
		if class != 0 && g.Find(class) == class {
			f.nodes = slices.AppendSeq(f.nodes, g.Nodes(class))
		}
	}
	f.starts = append(f.starts, int32(len(f.nodes)))
}
