package egraph

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// An Export says how to write a graph out. The graph must be rebuilt.
type Export struct {
	// Label names a node; [Symbols.Label] fits. By default it shows the numbers.
	Label func(op Op, data uint32) string
	// Cost prices a node, for JSON. By default every node costs 1.
	Cost  func(n NodeID) float64
	Roots []ID
}

func (e Export) label(g *Graph, n NodeID) string {
	if e.Label == nil {
		return fmt.Sprintf("%d[%d]", g.Op(n), g.Data(n))
	}
	return e.Label(g.Op(n), g.Data(n))
}

// representative returns a live node of a class, of which there is always one.
func (g *Graph) representative(class ID) NodeID {
	n := NodeID(g.class[class])
	if !g.Live(n) {
		return g.LookupNode(g.Op(n), g.Data(n), g.Operands(n)...)
	}
	return n
}

// Graphviz reads backslash sequences and HTML entities even in a quoted label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`, "\r", `\r`, "\x00", "")

// WriteDOT draws the graph for Graphviz: a box around each class, bold for a
// root, and an arrow from each node to the class of each operand. Subsumed
// nodes are grey.
func (g *Graph) WriteDOT(w io.Writer, e Export) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "digraph egraph {\n\tcompound=true\n\tnode [shape=box, style=rounded]\n")
	isRoot := map[ID]bool{}
	for _, root := range e.Roots {
		isRoot[g.Find(root)] = true
	}
	for class := range g.Classes() {
		style := "dashed"
		if isRoot[class] {
			style = "bold"
		}
		fmt.Fprintf(out, "\tsubgraph cluster_%d {\n\t\tstyle=%s\n", class, style)
		for n := range g.Nodes(class) {
			color := ""
			if g.Subsumed(n) {
				color = ", color=grey, fontcolor=grey"
			}
			fmt.Fprintf(out, "\t\tn%d [label=\"%s\"%s]\n", n, dotEscaper.Replace(e.label(g, n)), color)
		}
		fmt.Fprint(out, "\t}\n")
	}
	for n := range g.AllNodes() {
		g.writeArrows(out, n)
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

func (g *Graph) writeArrows(out *bufio.Writer, n NodeID) {
	operands := g.Operands(n)
	for i, class := range operands {
		var attributes []string
		if class != g.ClassOf(n) { // Graphviz cannot clip an arrow to the box that it starts in
			attributes = append(attributes, fmt.Sprintf("lhead=cluster_%d", class))
		}
		if len(operands) > 1 {
			attributes = append(attributes, fmt.Sprintf("taillabel=%d", i))
		}
		fmt.Fprintf(out, "\tn%d -> n%d [%s]\n", n, g.representative(class), strings.Join(attributes, ", "))
	}
}

type jsonNode struct {
	Op       string   `json:"op"`
	Children []string `json:"children"`
	Class    string   `json:"eclass"`
	Cost     float64  `json:"cost"`
	Subsumed bool     `json:"subsumed,omitempty"`
}

// WriteJSON writes the graph in the format of extraction-gym, where an operand
// is the name of any node in its class. A cost must be finite.
func (g *Graph) WriteJSON(w io.Writer, e Export) error {
	file := struct {
		Nodes map[string]jsonNode `json:"nodes"`
		Roots []string            `json:"root_eclasses"`
	}{make(map[string]jsonNode, g.numNodes), []string{}}
	for n := range g.AllNodes() {
		entry := jsonNode{e.label(g, n), []string{}, className(g.ClassOf(n)), 1, g.Subsumed(n)}
		if e.Cost != nil {
			entry.Cost = e.Cost(n)
		}
		for _, class := range g.Operands(n) {
			entry.Children = append(entry.Children, nodeName(g.representative(class)))
		}
		file.Nodes[nodeName(n)] = entry
	}
	for _, root := range e.Roots {
		file.Roots = append(file.Roots, className(g.Find(root)))
	}
	return json.NewEncoder(w).Encode(file)
}

func className(id ID) string   { return "c" + strconv.Itoa(int(id)) }
func nodeName(n NodeID) string { return "n" + strconv.Itoa(int(n)) }
