package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/study"
)

// dotString quotes text for Graphviz, which also reads backslashes and HTML entities in a label.
func dotString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(printable(text)) + `"`
}

const rulesStyle = `  rankdir=LR; nodesep=0.08; ranksep=0.7; color="#b4bcc6";
  node [shape=box, style="rounded,filled", fillcolor=white, color="#8792a0", height=0.28,
    fontname="sans-serif", fontsize=10];
  edge [arrowsize=0.6];
`

var relationStyles = map[study.Relation]string{
	study.Feeds:    `color="#66707c", tooltip=feeds`,
	study.Undoes:   `color="#c0392b", tooltip=undoes, penwidth=1.5`,
	study.Overlaps: `color="#2563c9", tooltip=overlaps, style=dashed, dir=none`,
}

// InteractionsDOT writes the rule graph for Graphviz, with a box around each group.
func InteractionsDOT(w io.Writer, g *study.Graph) error {
	_, err := io.WriteString(w, rulesDOT(g, false))
	return err
}

// rulesDOT may link each rule to its section of a page.
func rulesDOT(g *study.Graph, linked bool) string {
	var text strings.Builder
	text.WriteString("digraph rules {\n" + rulesStyle)
	if linked {
		text.WriteString("  pack=12; packmode=array_i3;\n")
	}
	for _, rule := range g.Rules {
		attributes := ""
		if linked {
			attributes = " [" + ruleLink(rule) + "]"
		}
		fmt.Fprintf(&text, "  %s%s;\n", dotString(rule), attributes)
	}
	for i, group := range g.Groups {
		fmt.Fprintf(&text, "  subgraph cluster_%d {", i)
		for _, rule := range group {
			fmt.Fprintf(&text, " %s;", dotString(rule))
		}
		text.WriteString(" }\n")
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&text, "  %s -> %s [%s];\n", dotString(e.From), dotString(e.To), relationStyles[e.Relation])
	}
	return text.String() + "}\n"
}

// ruleLink escapes the name itself, since Graphviz copies an address into its SVG as it is.
func ruleLink(rule string) string { return `href="#` + address("rule", rule) + `"` }
