package explain

import (
	"maps"
	"reflect"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Snapshot is part of an e-graph after one iteration.
type Snapshot struct {
	Iteration int // 0 before any rule
	Classes   []Class
	Omitted   int // classes
}

// Has reports whether a class was not omitted.
func (s Snapshot) Has(class egraph.ID) bool {
	return slices.ContainsFunc(s.Classes, func(c Class) bool { return c.ID == class })
}

// A Class is a set of equal forms.
type Class struct {
	ID      egraph.ID
	Name    string
	Nodes   []Node
	Omitted int // nodes
}

// A Node is one form. An operand may be a class that was omitted.
type Node struct {
	Label    string
	Operands []egraph.ID
	Chosen   bool   // it is in the final program
	Rule     string // that made it, if that was in this iteration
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

// The most that a drawing can show and still be read. Chosen nodes are shown regardless.
const (
	maxClasses    = 18
	maxClassNodes = 5
)

// growth cuts each frame down to the classes that changed and their operands, and leaves out the
// iterations that did nothing to those.
func (c *chain) growth(history []frame, before, chosen *code.Program) (snapshots []Snapshot) {
	if len(history) == 0 {
		return nil
	}
	part := newFocus(c.graph, before, chosen)
	var previous []Class
	var newest egraph.NodeID
	for i, f := range history {
		s := c.snapshot(f, part, newest)
		if s.Iteration = i; !reflect.DeepEqual(s.Classes, previous) {
			snapshots = append(snapshots, s)
		}
		newest = f[len(f)-1].id
		previous = c.snapshot(f, part, newest).Classes
	}
	return snapshots
}

// snapshot names the rule behind each node that came after the newest.
func (c *chain) snapshot(f frame, part focus, newest egraph.NodeID) Snapshot {
	g, classes, omitted := c.graph, map[egraph.ID]Class{}, map[egraph.ID]bool{}
	for _, n := range f {
		if g.ConstantOf(g.Find(n.class)) != 0 { // its users spell it out
			continue
		}
		if !part.shown[g.Find(n.class)] {
			omitted[n.class] = true
			continue
		}
		label, class := g.Label(n.id), classes[n.class]
		class.ID, class.Name = n.class, c.class(n.class)
		settled := g.LookupNode(egraph.Op(label.Op), label.Data, n.operands...)
		node := Node{Label: c.node(n.id), Operands: n.operands, Chosen: part.picked[settled]}
		if label.Op == code.Input {
			node.Label = "input"
		} else if label.Op == ir.Phi && part.original[settled] {
			node.Label = "phi"
		}
		if n.id > newest {
			node.Rule = c.maker(n.id)
		}
		switch {
		case g.Views.IsInvolution(label) && !node.Chosen && !part.original[settled] && c.own[g.Find(n.class)] != "":
			// That a value is the sign of its own sign goes without saying.
		case node.Chosen || len(class.Nodes) < maxClassNodes:
			class.Nodes = append(class.Nodes, node)
		default:
			class.Omitted++
		}
		classes[n.class] = class
	}
	return Snapshot{Classes: slices.SortedFunc(maps.Values(classes), func(a, b Class) int { return int(a.ID) - int(b.ID) }), Omitted: len(omitted)}
}

// A focus is the nodes of the two programs, and the classes of what came or went, with their operands.
type focus struct {
	picked, original map[egraph.NodeID]bool
	shown            map[egraph.ID]bool
}

func newFocus(g *code.Graph, before, chosen *code.Program) focus {
	f := focus{map[egraph.NodeID]bool{}, map[egraph.NodeID]bool{}, map[egraph.ID]bool{}}
	for i := range before.Values {
		f.original[g.NodeOf(&before.Values[i])] = true
	}
	for i := range chosen.Values {
		f.picked[g.NodeOf(&chosen.Values[i])] = true
	}
	// Going by class keeps a new node beside the one that it replaces.
	changed := slices.DeleteFunc(slices.Collect(g.AllNodes()), func(n egraph.NodeID) bool { return f.picked[n] == f.original[n] })
	if len(changed) == 0 { // the same nodes went to other blocks
		changed = slices.DeleteFunc(slices.Collect(g.AllNodes()), func(n egraph.NodeID) bool { return !f.picked[n] })
	}
	slices.SortStableFunc(changed, func(a, b egraph.NodeID) int { return int(g.ClassOf(a)) - int(g.ClassOf(b)) })
	for _, n := range changed {
		if len(f.shown) < maxClasses {
			f.shown[g.ClassOf(n)] = true
			for _, operand := range g.Operands(n) {
				f.shown[operand] = true
			}
		}
	}
	return f
}
