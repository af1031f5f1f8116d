package explain

import (
	"fmt"
	"slices"
	"strings"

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

func (c *chain) explain(after *code.Program, derivation []saturate.Application, unlogged []*rules.Rule) []Step {
	var steps []Step
	for _, a := range derivation {
		if step := c.step(a); !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	for _, rule := range unlogged {
		if !slices.ContainsFunc(steps, func(s Step) bool { return s.Rule == rule.Name }) {
			steps = append(steps, c.unlogged(rule, after))
		}
	}
	return steps
}

func (c *chain) step(a saturate.Application) Step {
	g := c.graph
	s := Step{Rule: a.Rule.Name, Reversed: a.Rewrite != nil && a.Rewrite.Reversed(), OneWay: !a.Equal}
	matched := slices.DeleteFunc(slices.Clone(a.Matched), func(n egraph.NodeID) bool {
		return g.IsLoaded(n) || g.IsRefinement(n)
	})
	s.Value = c.term(a.Matched[0], matched)
	if g.IsLoaded(a.Matched[0]) && len(matched) == 0 {
		s.Value = c.loaded(a.Matched[0])
	}
	var made []egraph.NodeID
	for n := a.FirstNew; n < a.EndNew; n++ {
		made = append(made, n)
	}
	s.Form = c.classAmong(a.Result, made)
	if s.Form == s.Value { // the graph had the right side already, under the same name
		s.Value, s.Form = c.node(a.Matched[0]), c.result(a)
	}
	return s
}

// result spells the oldest node that could be the right side of an application which made none.
func (c *chain) result(a saturate.Application) string {
	g := c.graph
	for n := range g.Nodes(g.Find(a.Result)) {
		if a.Rewrite != nil && g.Label(n).Op == a.Rewrite.To.Op && c.node(n) != c.node(a.Matched[0]) {
			return c.node(n)
		}
	}
	return c.class(a.Result)
}

// term spells a node, with each operand as one of some other nodes if its class has one.
func (c *chain) term(n egraph.NodeID, among []egraph.NodeID) string {
	g := c.graph
	if !g.Label(n).Op.Pure() {
		return c.node(n)
	}
	others := slices.DeleteFunc(slices.Clone(among), func(other egraph.NodeID) bool { return other == n })
	parts := []string{g.Label(n).String()}
	for _, operand := range g.Operands(n) {
		parts = append(parts, c.classAmong(operand, others))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// classAmong spells a class as the first of some nodes that is in it, or else by its name. It passes
// over the node that only undoes an offered view of the class.
func (c *chain) classAmong(class egraph.ID, among []egraph.NodeID) string {
	g := c.graph
	for _, n := range among {
		undoes := n > 1 && slices.Contains(among, n-1) && g.Views.IsInvolution(g.Label(n)) && g.Op(n) == g.Op(n-1)
		if g.ClassOf(n) == g.Find(class) && !g.IsRefinement(n) && !undoes {
			return c.term(n, among)
		}
	}
	return c.class(class)
}

// unlogged describes a step that offering views or extraction took.
func (c *chain) unlogged(rule *rules.Rule, after *code.Program) Step {
	s := Step{Rule: rule.Name}
	switch {
	case rule.Step == nil:
		s.Value, s.Form = fmt.Sprintf("(%v (%v x))", rule.Left.Op, rule.Left.Args[0].Op), "x, wherever two meet"
	case rule.Step.Action == rules.Offer:
		s.Value, s.Form = "a value", "itself under two operations that cancel, so that a rule can match one"
	case rule.Step.Action == rules.SwapTargets:
		use := after.Uses[slices.IndexFunc(after.Uses, func(use code.Use) bool { return use.Inverted })]
		s.Value, s.OneWay = "the branch in "+c.f.BlockName(use.Block), true
		s.Form = "one on " + c.class(after.Values[use.Value].Class) + ", with its targets swapped"
	case rule.Step.Action == rules.MarkInBounds:
		s.Value, s.Form, s.OneWay = "an offset between two accesses", "one that is inbounds", true
	default:
		s.Value, s.Form = "an operation", "a copy in another block"
	}
	return s
}

// maker names the rule that made a node, if one did.
func (c *chain) maker(n egraph.NodeID) string {
	if a := c.saturator.Maker(n); a != nil && a.Rule != nil {
		return a.Rule.Name
	}
	return ""
}
