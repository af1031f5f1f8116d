// Package study finds out how rules interact: which feed or undo which, what each is worth on real
// code, and which true identities none of them derives. Its results are plain data.
package study

import (
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/rules"
)

// A Kind says what an entry of the catalog is.
type Kind string

// The kinds.
const (
	Equivalence Kind = "equivalence"
	OneWay      Kind = "one-way"
	Step        Kind = "step"
)

// An Entry describes a rule or a step.
type Entry struct {
	Name       string   `json:"name"`
	Family     string   `json:"family"`
	Kind       Kind     `json:"kind"`
	Text       string   `json:"text"`
	Conditions []string `json:"conditions"`
}

// Catalog describes some rules and steps.
func Catalog(all []*rules.Rule) []Entry {
	entries := []Entry{}
	for _, r := range all {
		if r.Step != nil {
			entries = append(entries, Entry{r.Name, r.Family, Step, r.Text, []string{}})
			continue
		}
		body, guards, _ := strings.Cut(strings.Join(strings.Fields(r.Text), " "), " if ")
		entry := Entry{r.Name, r.Family, OneWay, body, conditions(r, guards)}
		if r.Equivalence {
			entry.Kind = Equivalence
		}
		entries = append(entries, entry)
	}
	return entries
}

func conditions(r *rules.Rule, guards string) []string {
	all := []string{}
	for t := range r.Left.All() {
		if t.Kind == pattern.Operation && t.Flags != 0 {
			all = append(all, t.Op.String()+" has "+strings.Join(t.Op.FlagNames(t.Flags), " "))
		}
	}
	for _, v := range r.Scope.Variables {
		if strings.HasPrefix(v.Name, "#") {
			all = append(all, v.Name+" is constant")
		}
	}
	if guards != "" {
		all = append(all, guards)
	}
	return all
}
