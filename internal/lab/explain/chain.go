package explain

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/rules"
)

// A chain spells the steps from a region to the form that replaced it.
type chain struct {
	*names
	saturator *saturate.Saturator
}

func (c *chain) explain(before, after *code.Program) []Step {
	var steps []Step
	for _, a := range c.saturator.Derivation(after) {
		if step := c.step(a); step.Value != step.Form && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, rule := range c.saturator.Unlogged(before, after) {
		if !slices.ContainsFunc(steps, func(s Step) bool { return s.Rule == rule.Name }) {
			steps = append(steps, c.unlogged(rule, after))
		}
	}
	return steps
}

func (c *chain) step(a saturate.Application) Step {
	s := Step{Rule: a.Rule.Name, Reversed: a.Rewrite != nil && a.Rewrite.Reversed(), OneWay: !a.Equal}
	s.Value, s.Form = c.class(c.graph.ClassOf(a.Matched[0])), c.class(a.Result)
	switch root := egraph.NodeID(a.Result); {
	case root > a.FirstNew && a.Equal && c.graph.Views.IsInvolution(c.graph.Label(root)): // the news lies under it
		s.Value, s.Form = c.class(c.graph.ClassOf(root-1)), c.node(root-1)
	case root >= a.FirstNew:
		s.Form = c.node(root)
	case a.Equal:
		s.Value = c.node(a.Matched[0])
	}
	return s
}

// unlogged describes a step that offering views or extraction took.
func (c *chain) unlogged(rule *rules.Rule, after *code.Program) Step {
	switch {
	case rule.Step == nil:
		return Step{Rule: rule.Name, Value: fmt.Sprintf("(%v (%v x))", rule.Left.Op, rule.Left.Args[0].Op), Form: "x, wherever two meet"}
	case rule.Step.Action == rules.Offer:
		return Step{Rule: rule.Name, Value: "each value on the way", Form: "its view too"}
	case rule.Step.Action == rules.SwapTargets:
		use := after.Uses[slices.IndexFunc(after.Uses, func(use code.Use) bool { return use.Inverted })]
		form := c.class(after.Values[use.Value].Class)
		return Step{Rule: rule.Name, Value: "the condition in " + c.f.BlockName(use.Block), OneWay: true, Form: form}
	default:
		return Step{Rule: rule.Name, Value: "an operation", Form: "a copy in another block"}
	}
}

// maker names the rule that made a node, if one did.
func (c *chain) maker(n egraph.NodeID) string {
	all := c.saturator.Applications()
	at, _ := slices.BinarySearchFunc(all, n+1, func(a saturate.Application, end egraph.NodeID) int { return int(a.EndNew) - int(end) })
	if at == len(all) || all[at].FirstNew > n || all[at].Rule == nil {
		return ""
	}
	return all[at].Rule.Name
}
