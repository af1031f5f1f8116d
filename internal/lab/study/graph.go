package study

import (
	"cmp"
	"slices"

	"github.com/dominikbraun/graph"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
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

// A Graph is how some rules and steps interact.
type Graph struct {
	Rules []string `json:"rules"`
	Edges []Edge   `json:"edges"`
	// Groups are the sets of several rules in which each feeds, in some steps, all the others, the largest
	// first. Steps are left out, since they would join nearly all.
	Groups [][]string `json:"groups"`
}

// Interactions relates the rules in focus to all the rules, and to each other. With no focus, it
// relates all.
func Interactions(all, focus []*rules.Rule) (*Graph, error) {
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
				if relation == Feeds && a.Step == nil && b.Step == nil {
					if err := feeding.AddEdge(a.Name, b.Name); err != nil {
						return nil, err
					}
				}
			}
		}
	}
	for _, r := range all {
		touches := func(e Edge) bool { return e.From == r.Name || e.To == r.Name }
		if inFocus(r) || slices.ContainsFunc(result.Edges, touches) {
			result.Rules = append(result.Rules, r.Name)
		}
	}
	groups, err := graph.StronglyConnectedComponents(feeding)
	for _, group := range groups {
		isShown := func(r *rules.Rule) bool { return inFocus(r) && slices.Contains(group, r.Name) }
		if len(group) > 1 && slices.ContainsFunc(all, isShown) {
			result.Groups = append(result.Groups, slices.Sorted(slices.Values(group)))
		}
	}
	slices.SortFunc(result.Groups, func(a, b []string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a[0], b[0])) })
	return result, err
}

func relations(a, b *rules.Rule, withOverlap bool) (found []Relation) {
	if a.Step != nil || b.Step != nil {
		if stepFeeds(a, b) || feedsStep(a, b) {
			return []Relation{Feeds}
		}
		return nil
	}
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

// stepFeeds reports whether a step puts a view where a rule looks for one: a crossed phi leaves it over
// each input, and a placed one comes beside its user. An offered view feeds every rule that has it, which
// says nothing.
func stepFeeds(step, rule *rules.Rule) bool {
	if step.Step == nil || rule.Step != nil {
		return false
	}
	isView := func(t *pattern.Term) bool { return isViewOf(step.Step, t) }
	switch step.Step.Action {
	case rules.Cross:
		return isView(rule.Left)
	case rules.Place:
		return slices.ContainsFunc(rule.Left.Args, isView)
	default:
		return false
	}
}

// feedsStep reports whether a rule builds what a step takes: a view of any value, which may be a phi,
// or the inverse of a condition.
func feedsStep(rule, step *rules.Rule) bool {
	if step.Step == nil || rule.Step != nil {
		return false
	}
	for t := range rule.Right.All() {
		if step.Step.Action == rules.Cross && isViewOf(step.Step, t) && t.Args[0].Kind == pattern.Variable {
			return true
		}
	}
	invertsCondition := rule.Right.Op == ir.Not && rule.Scope.Types[rule.Right.Type].Allows(ir.Bool)
	return invertsCondition && step.Step.Action == rules.SwapTargets
}

func isViewOf(step *rules.Step, t *pattern.Term) bool {
	return t.Kind == pattern.Operation && !t.IsConstant() && slices.Contains(step.Views, t.Op)
}

// meet reports whether one term can share an operation with another. Sharing only a sign does not
// count: nearly every rule of a type would meet every other.
func meet(a, b placed) bool { return meetsWithin(a, b) || meetsWithin(b, a) }

func meetsWithin(whole, host placed) bool {
	if !hasWork(whole.Term) {
		return false
	}
	always := func(substitution) bool { return true }
	for t := range host.All() {
		if hasWork(t) && (substitution{}).unify(whole, placed{t, host.scope, host.side}, always) {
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
