package report

import (
	"fmt"
	"html"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
)

type snapshotView struct {
	explain.Snapshot
	Serial  int  // in the page
	Last    bool // of its e-graph
	Drawing *drawing
}

// The colors of an e-graph, which the legend in page.css repeats.
const (
	chosenInk, chosenPaper = "#1a7f4b", "#d3f2df"
	plainInk, plainPaper   = "#b4bcc6", "#ffffff"
	newInk, headingPaper   = "#b45309", "#e9edf2"
)

const classStyle = `border="0" cellborder="1" cellspacing="0" cellpadding="4"`

// snapshotDOT draws a class as a table with a row for each node. That takes a fraction of the room,
// and of Graphviz's time, that a cluster for each class would.
func snapshotDOT(s explain.Snapshot) string {
	var classes, edges strings.Builder
	for _, class := range s.Classes {
		fmt.Fprintf(&classes, `  c%d [tooltip=" ", label=<<table %s color="%s">`, class.ID, classStyle, plainInk)
		fmt.Fprintf(&classes, `<tr><td port="class" bgcolor="%s"><b>%s</b></td></tr>`,
			headingPaper, dotMarkup(class.Name))
		for i, node := range class.Nodes {
			classes.WriteString(nodeRow(i, node))
			ink := plainInk
			if node.Chosen {
				ink = chosenInk
			}
			for _, operand := range node.Operands {
				if s.Has(operand) {
					fmt.Fprintf(&edges, "  c%d:n%d -> c%d:class [color=%q];\n", class.ID, i, operand, ink)
				}
			}
		}
		if class.Omitted > 0 {
			fmt.Fprintf(&classes, `<tr><td><i>and %d more</i></td></tr>`, class.Omitted)
		}
		classes.WriteString("</table>>];\n")
	}
	return "digraph egraph {\n  rankdir=LR; nodesep=0.2; ranksep=0.35; bgcolor=transparent; tooltip=\" \";\n" +
		"  node [shape=plain, fontname=\"monospace\", fontsize=10];\n  edge [arrowsize=0.6, tooltip=\" \"];\n" +
		classes.String() + edges.String() + "}\n"
}

func nodeRow(port int, node explain.Node) string {
	text, paper := dotMarkup(node.Label), plainPaper
	if node.Chosen {
		text, paper = "✓ "+text, chosenPaper
	}
	if node.Rule != "" {
		text += fmt.Sprintf(`<br align="left"/><font color="%s" point-size="8">+ %s</font><br align="left"/>`,
			newInk, dotMarkup(node.Rule))
	}
	return fmt.Sprintf(`<tr><td port="n%d" align="left" bgcolor="%s">%s</td></tr>`, port, paper, text)
}

// dotMarkup escapes text for an HTML-like label, in which Graphviz still reads backslashes.
func dotMarkup(text string) string {
	return strings.ReplaceAll(html.EscapeString(printable(text)), `\`, `\\`)
}
