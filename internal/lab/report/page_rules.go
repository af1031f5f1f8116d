package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/study"
)

// What a drawing of rules can hold and still be read.
const (
	maxEdges         = 150
	maxNeighbors     = 7 // for each role
	maxNeighborhoods = 400
	maxGroups        = 60
	maxMembers       = 30 // of a group
)

type rulesView struct {
	Rules    []ruleView
	Groups   [][]string
	Edges    int
	Overview *drawing
	Grouped  *drawing
	Drawn    int // of the edges
}

type ruleView struct {
	study.Entry
	Roles   []role
	Drawing *drawing
}

// A role is the rules that stand in one relation to some rule.
type role struct {
	Name     string
	Relation study.Relation
	Rules    []string

	inward bool // they are the subject of the relation
}

// InteractionsPage shows the rule graph as a whole, and around each rule. The catalog describes the rules.
func InteractionsPage(ctx context.Context, subject string, g *study.Graph, catalog []study.Entry) (Page, error) {
	overview := overviewOf(g)
	view := rulesView{Groups: g.Groups, Edges: len(g.Edges), Drawn: len(overview.Edges)}
	view.Overview, view.Grouped = &drawing{dot: rulesDOT(overview, true)}, &drawing{dot: groupsDOT(g)}
	drawings, roles := []*drawing{view.Overview, view.Grouped}, rolesByRule(g)
	for _, entry := range catalog {
		if roles[entry.Name] == nil {
			continue
		}
		rule := ruleView{entry, roles[entry.Name], new(drawing)}
		if len(view.Rules) < maxNeighborhoods {
			rule.Drawing.dot, drawings = neighborhoodDOT(rule), append(drawings, rule.Drawing)
		}
		view.Rules = append(view.Rules, rule)
	}
	f := frame{Title: "How the rules interact", Subject: subject, Filter: "rules"}
	return render(ctx, "rules.html", f, view, drawings)
}

// overviewOf cuts a large graph down to the rules that undo each other, which are what can loop.
func overviewOf(g *study.Graph) *study.Graph {
	if len(g.Edges) <= maxEdges {
		return g
	}
	part := new(study.Graph)
	for _, e := range g.Edges {
		if e.Relation == study.Undoes && len(part.Edges) < maxEdges {
			part.Edges, part.Rules = append(part.Edges, e), append(part.Rules, e.From, e.To)
		}
	}
	slices.Sort(part.Rules)
	part.Rules = slices.Compact(part.Rules)
	return part
}

// groupsDOT draws each group as one box, with an arrow where any of its rules feeds one of another.
func groupsDOT(g *study.Graph) string {
	var text strings.Builder
	text.WriteString("digraph groups {\n" + rulesStyle)
	text.WriteString("  pack=10; packmode=\"graph\"; node [shape=plain, style=solid];\n")
	groupOf := map[string]int{}
	for i, group := range g.Groups[:min(len(g.Groups), maxGroups)] {
		fmt.Fprintf(&text, `  g%d [label=<<table style="rounded" cellborder="0" cellspacing="0" color=%q>`,
			i+1, plainInk)
		for row := range slices.Chunk(group[:min(len(group), maxMembers)], 1+min(len(group), maxMembers)/10) {
			text.WriteString("<tr>")
			for _, rule := range row {
				fmt.Fprintf(&text, `<td align="left" %s>%s</td>`, ruleLink(rule), dotMarkup(rule))
			}
			text.WriteString("</tr>")
		}
		if len(group) > maxMembers {
			fmt.Fprintf(&text, "<tr><td><i>and %d more</i></td></tr>", len(group)-maxMembers)
		}
		text.WriteString("</table>>];\n")
		for _, rule := range group {
			groupOf[rule] = i + 1
		}
	}
	drawn := map[[2]int]bool{}
	for _, e := range g.Edges {
		ends := [2]int{groupOf[e.From], groupOf[e.To]}
		if e.Relation == study.Feeds && ends[0] != ends[1] && min(ends[0], ends[1]) > 0 && !drawn[ends] {
			drawn[ends] = true
			fmt.Fprintf(&text, "  g%d -> g%d [%s];\n", ends[0], ends[1], relationStyles[study.Feeds])
		}
	}
	return text.String() + "}\n"
}

func rolesByRule(g *study.Graph) map[string][]role {
	roles := map[string][]role{}
	for _, rule := range g.Rules {
		roles[rule] = []role{
			{Name: "fed by", Relation: study.Feeds, inward: true}, {Name: "feeds", Relation: study.Feeds},
			{Name: "undone by", Relation: study.Undoes, inward: true}, {Name: "undoes", Relation: study.Undoes},
			{Name: "overlaps", Relation: study.Overlaps},
		}
	}
	add := func(rule, other string, relation study.Relation, inward bool) {
		at := slices.IndexFunc(roles[rule], func(r role) bool { return r.Relation == relation && r.inward == inward })
		roles[rule][at].Rules = append(roles[rule][at].Rules, other)
	}
	for _, e := range g.Edges {
		add(e.From, e.To, e.Relation, false)
		add(e.To, e.From, e.Relation, e.Relation != study.Overlaps)
	}
	return roles
}

// neighborhoodDOT puts what leads to a rule on its left, and the rest on its right.
func neighborhoodDOT(rule ruleView) string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph rule {\n%s  rule [label=%s, fillcolor=\"#dbe7fb\"];\n",
		rulesStyle, dotString(rule.Name))
	for i, r := range rule.Roles {
		for j, other := range r.Rules[:min(len(r.Rules), maxNeighbors)] {
			from, to := "rule", fmt.Sprintf("r%d_%d", i, j)
			if hidden := len(r.Rules) - j; j == maxNeighbors-1 && hidden > 1 {
				fmt.Fprintf(&text, "  %s [label=\"%d more\", style=\"rounded,dashed\"];\n", to, hidden)
			} else {
				fmt.Fprintf(&text, "  %s [label=%s, %s];\n", to, dotString(other), ruleLink(other))
			}
			if r.inward || r.Relation == study.Overlaps && len(rule.Roles[0].Rules) < len(rule.Roles[1].Rules) {
				from, to = to, from
			}
			fmt.Fprintf(&text, "  %s -> %s [%s];\n", from, to, relationStyles[r.Relation])
		}
	}
	return text.String() + "}\n"
}
