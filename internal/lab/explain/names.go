package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// names spells the classes of a saturated graph by the function's own values.
type names struct {
	f     *ir.Function
	graph *code.Graph
	own   map[egraph.ID]string
}

func newNames(f *ir.Function, g *code.Graph) *names {
	n := &names{f, g, map[egraph.ID]string{}}
	for i := len(g.Program.Values) - 1; i >= 0; i-- { // so that the earliest name wins
		if v := &g.Program.Values[i]; v.Op != code.Constant {
			n.own[g.Find(v.Class)] = n.value(v)
		}
	}
	return n
}

func (n *names) value(v *code.Value) string { return n.graph.Program.Name(v) }

// loaded names the first of the function's values that a node was loaded from.
func (n *names) loaded(node egraph.NodeID) string {
	values := n.graph.Program.Values
	return n.value(&values[slices.IndexFunc(values, func(v code.Value) bool { return v.Node == node })])
}

// maxNesting is how deep a class without a name is spelled out.
const maxNesting = 3

func (n *names) class(class egraph.ID) string { return n.classWithin(class, maxNesting) }

func (n *names) classWithin(class egraph.ID, depth int) string {
	g := n.graph
	class = g.Find(class)
	if constant := g.ConstantOf(class); constant != 0 {
		return g.Pool.Constant(constant).String()
	}
	if name, ok := n.own[class]; ok {
		return name
	}
	if depth == 0 {
		return "..."
	}
	var plainest egraph.NodeID
	for node := range g.Nodes(class) {
		if g.Views.IsInvolution(g.Label(node)) && n.own[g.Operands(node)[0]] != "" {
			return n.nodeWithin(node, depth)
		}
		if plainest == 0 || node < plainest {
			plainest = node
		}
	}
	return n.nodeWithin(plainest, depth)
}

func (n *names) node(node egraph.NodeID) string { return n.nodeWithin(node, maxNesting) }

func (n *names) nodeWithin(node egraph.NodeID, depth int) string {
	label := n.graph.Label(node)
	if label.Op == code.Constant {
		return n.class(n.graph.ClassOf(node))
	}
	if n.graph.IsRefinement(node) {
		return n.classWithin(n.graph.Operands(node)[0], depth-1)
	}
	if !label.Op.Pure() {
		name := n.value(&n.graph.Program.Values[n.graph.Leaf(node)])
		if label.Op == ir.Phi && n.graph.Phi(node).Derived {
			return fmt.Sprintf("a phi like %s, with that operation on each input", name)
		}
		return name
	}
	parts := []string{label.String()}
	for _, operand := range n.graph.Operands(node) {
		parts = append(parts, n.classWithin(operand, depth-1))
	}
	return "(" + strings.Join(parts, " ") + ")"
}
