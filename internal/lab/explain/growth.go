package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Snapshot is part of an e-graph after one iteration.
type Snapshot struct {
	Iteration int // 0 before any rule
	Classes   []Class
	// These count the classes that are left out: those of the change, for want of room, and the others.
	Cut, Unrelated int
}

// Has reports whether a class was not left out.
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

// A Node is one form. An operand may be a class that was left out.
type Node struct {
	Label    string
	Operands []egraph.ID // of a phi, its inputs
	Chosen   bool        // it is in the final program
	Rule     string      // that made it, if that was in this iteration
}

// A frame is a whole e-graph at one time. It is cut down once the choice is known.
type frame []frameNode

type frameNode struct {
	id     egraph.NodeID
	class  egraph.ID
	inputs []egraph.ID
}

func newFrame(g *code.Graph) (f frame) {
	for n := range g.AllNodes() {
		f = append(f, frameNode{n, g.ClassOf(n), inputsOf(g, n)})
	}
	return f
}

// inputsOf returns the classes that a node is computed from. To the graph, a phi has no operands, and a
// refinement has its own class for a second one.
func inputsOf(g *code.Graph, n egraph.NodeID) (classes []egraph.ID) {
	inputs := g.Operands(n)
	if g.Label(n).Op == ir.Phi {
		inputs = g.Phi(n).Inputs
	} else if g.IsRefinement(n) {
		inputs = inputs[:1]
	}
	for _, input := range inputs {
		classes = append(classes, g.Find(input))
	}
	return classes
}

// settled returns the node that stands for n, now that others may have been merged with it.
func settled(g *code.Graph, n egraph.NodeID) egraph.NodeID { return g.NodeOf(&code.Value{Node: n}) }

// The most that a drawing shows. The nodes of the two programs are shown regardless.
const (
	maxClasses    = 48
	maxClassNodes = 4
)

// growth cuts each frame down to the change, and leaves out the iterations that did nothing to that.
func (c *chain) growth(history []frame, before, chosen *code.Program) (snapshots []Snapshot) {
	if len(history) == 0 {
		return nil
	}
	part := newFocus(c.graph, before, chosen)
	var previous []Class
	var newest egraph.NodeID
	for i, f := range history {
		s := c.snapshot(f, part, newest)
		s.Iteration = i
		if !slices.EqualFunc(s.Classes, previous, hasNotGrown) {
			snapshots = append(snapshots, s)
		}
		previous, newest = s.Classes, f[len(f)-1].id
	}
	return snapshots
}

func hasNotGrown(now, before Class) bool {
	isOld := func(n, old Node) bool {
		return n.Rule == "" && n.Label == old.Label && slices.Equal(n.Operands, old.Operands)
	}
	return now.ID == before.ID && now.Omitted == before.Omitted && slices.EqualFunc(now.Nodes, before.Nodes, isOld)
}

// snapshot names the rule behind each node that came after the newest.
func (c *chain) snapshot(f frame, part focus, newest egraph.NodeID) Snapshot {
	g, classes := c.graph, map[egraph.ID]Class{}
	var s Snapshot
	leftOut := make([]bool, g.IDLimit())
	for _, n := range f {
		if leftOut[n.class] || g.ConstantOf(g.Find(n.class)) != 0 { // a constant's users spell it out
			continue
		}
		switch rank, isRelated := part.ranks[g.Find(n.class)]; {
		case !isRelated:
			leftOut[n.class] = true
			s.Unrelated++
		case rank >= maxClasses:
			leftOut[n.class] = true
			s.Cut++
		default:
			class := classes[n.class]
			c.addNode(&class, n, part, n.id > newest)
			classes[n.class] = class
		}
	}
	byID := func(a, b Class) int { return int(a.ID) - int(b.ID) }
	s.Classes = slices.SortedFunc(maps.Values(classes), byID)
	return s
}

func (c *chain) addNode(class *Class, n frameNode, part focus, isNew bool) {
	g, id := c.graph, settled(c.graph, n.id)
	class.ID, class.Name = n.class, c.class(n.class)
	node := Node{Label: c.label(n), Operands: n.inputs, Chosen: part.picked[id]}
	if isNew {
		node.Rule = c.maker(n.id)
	}
	isInProgram := node.Chosen || part.original[id]
	switch {
	case !isInProgram && g.Views.IsInvolution(g.Label(n.id)) && c.own[g.Find(n.class)] != "":
		// Every value is (not (not x)) or the like, which would only clutter the drawing.
	case isInProgram || len(class.Nodes) < maxClassNodes:
		class.Nodes = append(class.Nodes, node)
	default:
		class.Omitted++
	}
}

func (c *chain) label(n frameNode) string {
	var inputs []string
	for _, input := range n.inputs {
		inputs = append(inputs, c.class(input))
	}
	switch op := c.graph.Label(n.id).Op; {
	case op == code.Input:
		return "input"
	case op == ir.Phi:
		return "(phi " + strings.Join(inputs, " ") + ")"
	case c.graph.IsRefinement(n.id):
		return "⇒ " + inputs[0]
	default:
		return c.node(n.id)
	}
}

// A focus is the nodes of the two programs, and the classes of the change in the order in which to draw them.
type focus struct {
	picked, original map[egraph.NodeID]bool
	ranks            map[egraph.ID]int
}

// newFocus goes back from the end of the chosen program. Each new node brings the classes of its
// operands, and so each old node that it replaces; the old nodes that nothing replaces come last.
func newFocus(g *code.Graph, before, chosen *code.Program) focus {
	f := focus{map[egraph.NodeID]bool{}, map[egraph.NodeID]bool{}, map[egraph.ID]int{}}
	old, now := nodesOf(g, before), nodesOf(g, chosen)
	for _, n := range old {
		f.original[n] = true
	}
	for _, n := range now {
		f.picked[n] = true
	}
	isKept := func(n egraph.NodeID) bool { return f.picked[n] && f.original[n] }
	changed := slices.DeleteFunc(slices.Concat(now, old), isKept)
	if len(changed) == 0 { // the same nodes went to other blocks
		changed = now
	}
	for _, n := range changed {
		for _, class := range append([]egraph.ID{g.ClassOf(n)}, inputsOf(g, n)...) {
			if _, isRanked := f.ranks[class]; !isRanked && g.ConstantOf(class) == 0 {
				f.ranks[class] = len(f.ranks)
			}
		}
	}
	return f
}

// nodesOf returns those of a program, users before their operands.
func nodesOf(g *code.Graph, p *code.Program) (nodes []egraph.NodeID) {
	for _, standIn := range slices.Backward(p.StandIns) {
		if standIn.Node != 0 {
			nodes = append(nodes, settled(g, standIn.Node))
		}
	}
	for i := range slices.Backward(p.Values) {
		nodes = append(nodes, g.NodeOf(&p.Values[i]))
	}
	return nodes
}
