package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/study"
)

// Catalog writes a row for each rule.
func Catalog(w io.Writer, entries []study.Entry) error {
	t := table{{"name", "family", "kind", "rule"}}
	for _, e := range entries {
		text := e.Text
		if len(e.Conditions) > 0 {
			text += "   when " + strings.Join(e.Conditions, "; ")
		}
		t.add(printable(e.Name), printable(e.Family), string(e.Kind), printable(text))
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
	t.add(fmt.Sprintf("Groups in which each rule feeds, in some steps, all the others: %d", len(g.Groups)))
	for _, group := range g.Groups {
		t.add(fmt.Sprintf("  %d rules", len(group)), printable(strings.Join(group, " ")))
	}
	return t.write(w)
}

// Ablation writes what each rule that matched is worth, and then the pairs and the redundant rules.
func Ablation(w io.Writer, f study.Findings) error {
	var worths, pairs, redundant table
	var idle []string
	for _, r := range f.Rules {
		if r.Matches == 0 && r.Wins == 0 {
			idle = append(idle, r.Rule)
			continue
		}
		worths.add(printable(r.Rule), strconv.Itoa(r.Matches), strconv.Itoa(r.Nodes),
			strconv.Itoa(r.Wins), strconv.Itoa(r.Hurt), number(r.Lost))
		if r.Wins > 0 && r.Hurt == 0 {
			standIns := cmp.Or(strings.Join(r.CoveredBy, " "), "the other rules of the same change")
			redundant.add(printable(r.Rule), strconv.Itoa(r.Wins), printable(standIns))
		}
	}
	for _, pair := range f.Pairs {
		pairs.add(printable(pair.Rules[0]+" + "+pair.Rules[1]), strconv.Itoa(pair.Functions), number(pair.Saving))
	}
	t := table{{fmt.Sprintf("Functions changed: %d, for a saving of %s.", f.Changed, number(f.Saving))}}
	t.addSection(worths, "rule", "matches", "nodes", "wins", "functions hurt without it", "saving lost")
	t.addSection(pairs, "rules that pay only together", "functions", "saving")
	t.addSection(redundant, "redundant rule", "wins", "what takes its place")
	var names table
	for line := range slices.Chunk(idle, namesPerLine) {
		names.add("  " + printable(strings.Join(line, " ")))
	}
	t.addSection(names, fmt.Sprintf("Never matched: %d", len(idle)))
	return t.write(w)
}

const namesPerLine = 7

// addSection adds some rows under a heading, if there are any.
func (t *table) addSection(rows table, heading ...string) {
	if len(rows) > 0 {
		*t = slices.Concat(*t, table{{""}, heading}, rows)
	}
}

// Identities writes a rule file.
func Identities(w io.Writer, expressions int, found []study.Identity) error {
	t := table{{fmt.Sprintf("; Among %d expressions, these %d identities hold and the rules do not derive them.",
		expressions, len(found))}}
	for _, identity := range found {
		t.add(identity.Text, fmt.Sprint("; ", identity.Verdict))
	}
	return t.write(w)
}
