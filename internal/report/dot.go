package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/eqsat-go/eqsat/internal/study"
)

// dotString quotes text for Graphviz, which also reads backslashes and HTML entities in a label.
func dotString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace(printable(text)) + `"`
}

var relationStyles = map[study.Relation]string{
	study.Feeds:    `color="#555555"`,
	study.Undoes:   `color="#c0392b"`,
	study.Overlaps: `color="#2874a6", style=dashed, dir=none, constraint=false`,
}

// InteractionsDOT writes the rule graph for Graphviz, with a box around each group.
func InteractionsDOT(w io.Writer, g *study.Graph) error {
	var text strings.Builder
	text.WriteString("digraph rules {\n  node [shape=box, fontname=\"sans-serif\"];\n")
	for i, group := range g.Groups {
		fmt.Fprintf(&text, "  subgraph cluster_%d {", i)
		for _, rule := range group {
			fmt.Fprintf(&text, " %s;", dotString(rule))
		}
		text.WriteString(" }\n")
	}
	for _, rule := range g.Rules {
		fmt.Fprintf(&text, "  %s;\n", dotString(rule))
	}
	for _, e := range g.Edges {
		fmt.Fprintf(&text, "  %s -> %s [%s, tooltip=%q];\n", dotString(e.From), dotString(e.To), relationStyles[e.Relation], e.Relation)
	}
	_, err := io.WriteString(w, text.String()+"}\n")
	return err
}
