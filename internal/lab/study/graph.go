package study

import (
	"cmp"
	"slices"

	"github.com/dominikbraun/graph"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/rules"
)

// A Relation is how one rule bears on another, when both are applied as written, from left to right.
type Relation string

// The relations.
const (
	Feeds    Relation = "feeds"    // an operation that the first builds can be matched by the second
	Undoes   Relation = "undoes"   // the first turns what the second builds back, but for signs that cancel
	Overlaps Relation = "overlaps" // both can match one operation, so a greedy combiner must pick
)

// An Edge is a relation between two rules. Overlapping is mutual, and listed once.
type Edge struct {
	From     string   `json:"from"`
	Relation Relation `json:"relation"`
	To       string   `json:"to"`
}

// A Graph is how some rules interact.
type Graph struct {
	Rules []string `json:"rules"`
	Edges []Edge   `json:"edges"`
	// Groups are the sets of several rules in which each feeds, in some steps, all the others, the largest first.
	Groups [][]string `json:"groups"`
}

// Interactions relates the rules in focus to all the rules, and to each other. With no focus, it
// relates all.
func Interactions(all, focus []*rules.Rule) (*Graph, error) {
	all = rules.WithoutSteps(all)
	result := &Graph{Edges: []Edge{}, Groups: [][]string{}}
	feeding := graph.New(graph.StringHash, graph.Directed())
	for _, r := range all {
		if err := feeding.AddVertex(r.Name); err != nil {
			return nil, r.Errorf("there is already a rule named %s", r.Name)
		}
	}
	inFocus := func(r *rules.Rule) bool { return len(focus) == 0 || slices.Contains(focus, r) }
	for i, a := range all {
		for j, b := range all {
			for _, relation := range relations(a, b, i < j) {
				if inFocus(a) || inFocus(b) {
					result.Edges = append(result.Edges, Edge{a.Name, relation, b.Name})
				}
				if relation == Feeds {
					if err := feeding.AddEdge(a.Name, b.Name); err != nil {
						return nil, err
					}
				}
			}
		}
	}
	for _, r := range all {
		if inFocus(r) || slices.ContainsFunc(result.Edges, func(e Edge) bool { return e.From == r.Name || e.To == r.Name }) {
			result.Rules = append(result.Rules, r.Name)
		}
	}
	groups, err := graph.StronglyConnectedComponents(feeding)
	for _, group := range groups {
		if len(group) > 1 && slices.ContainsFunc(all, func(r *rules.Rule) bool { return inFocus(r) && slices.Contains(group, r.Name) }) {
			result.Groups = append(result.Groups, slices.Sorted(slices.Values(group)))
		}
	}
	slices.SortFunc(result.Groups, func(a, b []string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a[0], b[0])) })
	return result, err
}

func relations(a, b *rules.Rule, withOverlap bool) (found []Relation) {
	first := func(t *pattern.Term) placed { return placed{t, &a.Scope, 0} }
	second := func(t *pattern.Term) placed { return placed{t, &b.Scope, 1} }
	if meet(first(a.Right), second(b.Left)) {
		found = append(found, Feeds)
	}
	restores := func(s substitution) bool { return s.same(first(a.Right), second(b.Left)) }
	if a != b && b.Right.Kind == pattern.Operation && (substitution{}).unify(first(a.Left), second(b.Right), restores) {
		found = append(found, Undoes)
	}
	if withOverlap && meet(first(a.Left), second(b.Left)) {
		found = append(found, Overlaps)
	}
	return found
}

// meet reports whether one term can share an operation with another. Sharing only a sign does not
// count: nearly every rule of a type would meet every other.
func meet(a, b placed) bool { return meetsWithin(a, b) || meetsWithin(b, a) }

func meetsWithin(whole, host placed) bool {
	if !hasWork(whole.Term) {
		return false
	}
	for t := range host.All() {
		if hasWork(t) && (substitution{}).unify(whole, placed{t, host.scope, host.side}, func(substitution) bool { return true }) {
			return true
		}
	}
	return false
}

func hasWork(t *pattern.Term) bool {
	for t.IsSign() {
		t = t.Args[0]
	}
	return t.Kind == pattern.Operation && !t.IsConstant()
}

// Related returns the rules to which one has a relation.
func (g *Graph) Related(rule string, relation Relation) (others []string) {
	for _, e := range g.Edges {
		switch {
		case e.Relation != relation:
		case e.From == rule:
			others = append(others, e.To)
		case e.To == rule && relation == Overlaps:
			others = append(others, e.From)
		}
	}
	return others
}
