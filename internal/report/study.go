package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/study"
)

// Catalog writes a row for each rule.
func Catalog(w io.Writer, entries []study.Entry) error {
	t := table{{"name", "kind", "rule"}}
	for _, e := range entries {
		text := e.Text
		if len(e.Conditions) > 0 {
			text += "   when " + strings.Join(e.Conditions, "; ")
		}
		t.add(printable(e.Name), string(e.Kind), printable(text))
	}
	return t.write(w)
}

// Interactions writes each rule's relations, and then the groups.
func Interactions(w io.Writer, g *study.Graph) error {
	t := table{{"rule", "relation", "rules"}}
	for _, rule := range g.Rules {
		for _, relation := range []study.Relation{study.Feeds, study.Undoes, study.Overlaps} {
			if others := g.Related(rule, relation); len(others) > 0 {
				t.add(printable(rule), string(relation), printable(strings.Join(others, " ")))
			}
		}
	}
	t.add("")
	t.add(fmt.Sprintf("Groups in which each rule feeds all the others: %d", len(g.Groups)))
	for _, group := range g.Groups {
		t.add(fmt.Sprintf("  %d rules", len(group)), printable(strings.Join(group, " ")))
	}
	return t.write(w)
}

// Ablation writes what each rule that matched is worth, and then the pairs and the redundant rules.
func Ablation(w io.Writer, f study.Findings) error {
	t := table{{fmt.Sprintf("%d functions change, and save %s in all.", f.Changed, number(f.Saving))}, {""}}
	t.add("rule", "matches", "nodes", "wins", "functions hurt without it", "saving lost")
	var idle []string
	redundant := table{{""}, {"redundant rule", "wins", "what takes its place"}}
	for _, r := range f.Rules {
		if r.Matches == 0 && r.Wins == 0 {
			idle = append(idle, r.Rule)
			continue
		}
		t.add(printable(r.Rule), strconv.Itoa(r.Matches), strconv.Itoa(r.Nodes), strconv.Itoa(r.Wins), strconv.Itoa(r.Hurt), number(r.Lost))
		if r.Wins > 0 && r.Hurt == 0 {
			redundant.add(printable(r.Rule), strconv.Itoa(r.Wins), printable(strings.Join(r.CoveredBy, " ")))
		}
	}
	t.add("")
	t.add("rules that pay only together", "functions", "saving")
	for _, pair := range f.Pairs {
		t.add(printable(pair.Rules[0]+" + "+pair.Rules[1]), strconv.Itoa(pair.Functions), number(pair.Saving))
	}
	t = append(t, redundant...)
	t.add("")
	t.add(fmt.Sprintf("Never matched (%d): %s", len(idle), printable(strings.Join(idle, " "))))
	return t.write(w)
}

// Identities writes a rule file.
func Identities(w io.Writer, expressions int, found []study.Identity) error {
	t := table{{fmt.Sprintf("; Among %d expressions, these %d identities hold and the rules do not derive them.", expressions, len(found))}}
	for _, identity := range found {
		t.add(identity.Text, fmt.Sprint("; ", identity.Verdict))
	}
	return t.write(w)
}
