package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// RulesBehind names the rules and steps by which one program was extracted in place of another, sorted.
func (s *Saturator) RulesBehind(before, after *code.Program) []string {
	var names []string
	derivation := s.Derivation(before, after)
	for _, a := range derivation {
		names = append(names, a.Rule.Name)
	}
	for _, rule := range s.Unlogged(before, after, derivation) {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unlogged returns the rules and steps behind a change that no application records, since offering
// views or extraction took them.
func (s *Saturator) Unlogged(before, after *code.Program, derivation []Application) []*rules.Rule {
	var all, distinct []*rules.Rule
	for _, view := range s.offeredViews(before, after, derivation) {
		if s.set.Views.Inverse[view] != ir.Unknown {
			all = append(all, s.set.Step(rules.Offer, view), s.set.Canceller(view))
		}
	}
	all = append(all, s.moves(before, after)...)
	if slices.ContainsFunc(after.Uses, func(use code.Use) bool { return use.Inverted }) {
		all = append(all, s.set.Step(rules.SwapTargets, ir.Unknown))
	}
	if slices.ContainsFunc(after.Values, s.isMarkedInBounds) {
		all = append(all, s.set.Step(rules.MarkInBounds, ir.Unknown))
	}
	for _, rule := range all {
		if rule != nil && !slices.Contains(distinct, rule) {
			distinct = append(distinct, rule)
		}
	}
	return distinct
}

// isMarkedInBounds reports whether a new value has that flag, and the node that it came from does not.
func (s *Saturator) isMarkedInBounds(v code.Value) bool {
	g := s.builder.Graph
	return v.Op == ir.GetElementPtr && v.Flags().Has(ir.InBounds) && !g.Label(v.Node).Flags().Has(ir.InBounds)
}

// offeredViews returns the operators that a change may have needed offered, or cancelled by their inverses.
func (s *Saturator) offeredViews(before, after *code.Program, derivation []Application) (views []ir.Op) {
	g := s.builder.Graph
	used := map[egraph.NodeID]bool{} // by the new form, or by a match
	use := func(n egraph.NodeID) {
		used[n] = true
		if !g.IsLoaded(n) && len(g.Operands(n)) == 1 {
			views = append(views, g.Label(n).Op, g.Label(n).Op.Undoer())
		}
	}
	for i := range after.Values {
		use(after.Values[i].Node)
	}
	for _, a := range derivation {
		for _, n := range a.Matched {
			use(n)
		}
		for i := 0; a.Rewrite != nil && i < len(a.Rewrite.parts); i++ {
			if p := &a.Rewrite.parts[i]; !p.constant && isInvolution(p.Term, g.Views) {
				views = append(views, p.Op)
			}
		}
	}
	for i := range before.Values {
		if v := &before.Values[i]; g.Views.IsInvolution(v.Label) && !used[g.NodeOf(v)] {
			views = append(views, v.Op)
		}
	}
	return views
}

// moves returns the steps by which operations came to other blocks.
func (s *Saturator) moves(before, after *code.Program) (steps []*rules.Rule) {
	g := s.builder.Graph
	blocks := map[egraph.NodeID][]ir.BlockID{}
	for i := range before.Values {
		if v := &before.Values[i]; v.Op.Pure() {
			blocks[g.NodeOf(v)] = append(blocks[g.NodeOf(v)], v.Block)
		}
	}
	for i := range after.Values {
		v := &after.Values[i]
		old := blocks[v.Node]
		switch {
		case old == nil || slices.Contains(old, v.Block):
		case g.Views.Placed[v.Op] && after.Flow.Dominates(old[0], v.Block), g.Views.IsInvolution(v.Label):
			steps = append(steps, s.set.Step(rules.Place, v.Op))
		case len(old) > 1:
			steps = append(steps, s.set.Step(rules.Hoist, v.Op))
		}
	}
	return steps
}
