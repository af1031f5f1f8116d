package greedy

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// steps lists what may be done at a node. Each step changes the dag, or reports that it does not apply.
func (c *Combiner) steps(v ref) []func() bool {
	n := c.dag.nodes[v]
	var steps []func() bool
	switch {
	case n.isSink:
		steps = append(steps, func() bool { return c.invertBranch(v) })
	case n.Op.Pure():
		steps = append(steps, func() bool { return c.mergeFlags(v) })
		for _, m := range c.movesAt(v) {
			steps = append(steps, func() bool { return c.apply(v, m) })
		}
		for _, arg := range n.Operands() {
			steps = append(steps, func() bool { return c.placeSign(v, arg) })
		}
	}
	if !n.isSink && !n.Op.IsSign() && (n.Op == ir.Phi || c.dag.typeOf(v).Element() == ir.Bool) {
		for _, sign := range c.signsOf(v) {
			steps = append(steps, func() bool { return c.invertAllUsers(v, sign) })
		}
	}
	return steps
}

// invertBranch gives a branch on an inversion the operand of that, and swaps its targets.
func (c *Combiner) invertBranch(sink ref) bool {
	d := &c.dag
	branch := d.nodes[sink]
	if !branch.isBranch() || c.step(rules.SwapTargets, ir.Not) == "" || d.nodes[branch.Args[0]].Op != ir.Not {
		return false
	}
	d.addSink(d.nodes[branch.Args[0]].Args[0], branch.Block, branch.outside, !branch.inverted)
	d.release(sink)
	c.trial.rules, c.trial.single, c.trial.rootUses = append(c.trial.rules, c.step(rules.SwapTargets, ir.Not)), true, 0
	return true
}

// mergeFlags merges an instruction with one above it that differs only in flags, keeping the common ones.
func (c *Combiner) mergeFlags(v ref) bool {
	d := &c.dag
	own := d.nodes[v].Value
	if c.step(rules.MergeFlags, own.Op) == "" {
		return false
	}
	above := d.duplicate(&own, func(other ref) bool {
		n := &d.nodes[other]
		return other != v && n.WithFlags(own.Flags()) == own.Label && d.source.Flow.Dominates(n.Block, own.Block) &&
			(!c.set.IgnoresFastMath() || (n.Flags()^own.Flags())&ir.FastMath == 0)
	})
	if above == none {
		return false
	}
	if common := d.nodes[above].Value; !own.Flags().Has(common.Flags()) {
		common.Label, common.Class = common.WithFlags(common.Flags()&own.Flags()), 0
		merged := d.add(node{Value: common})
		d.replace(above, merged)
		above = merged
	}
	d.replace(v, above)
	c.trial.rules = append(c.trial.rules, c.step(rules.MergeFlags, own.Op))
	return true
}

// placeSign gives an instruction a copy, in its own block, of a sign from another.
func (c *Combiner) placeSign(user, sign ref) bool {
	d := &c.dag
	local := d.nodes[sign].Value
	if !isBareSign(local.Label) || local.Block == d.nodes[user].Block || c.step(rules.Place, local.Op) == "" {
		return false
	}
	local.Block, local.Source = d.nodes[user].Block, ir.NoValue
	placed := d.duplicate(&local, func(other ref) bool {
		return d.nodes[other].Label == local.Label && d.nodes[other].Block == local.Block
	})
	if placed == none {
		placed = d.add(node{Value: local})
	}
	for slot, arg := range d.nodes[user].Operands() {
		if arg == sign {
			d.set(use{user, int32(slot)}, placed)
		}
	}
	d.release(sign)
	c.trial.rules = append(c.trial.rules, c.step(rules.Place, local.Op))
	return true
}

// invertAllUsers computes a condition or a phi with the other sign, if that takes no extra effort,
// and lets each of its users absorb the difference by one rule. Of a condition's, at least one must.
func (c *Combiner) invertAllUsers(v ref, sign ir.Op) bool {
	d := &c.dag
	clear(c.negations)
	negation := c.negateWhole(v, sign, c.depth())
	if negation == nil || c.effort(negation) > 0 {
		return false
	}
	c.trial.root = v
	opposite := c.buildMove(negation)
	if c.trial.void {
		return false
	}
	restored := signOn(opposite, sign, d.nodes[v].Type)
	restored.Block, restored.Source = d.nodes[v].Block, ir.NoValue
	difference := d.add(node{Value: restored})
	d.replace(v, difference)
	users := slices.Clone(d.nodes[difference].users)
	for _, u := range users {
		if d.isLive(u.user) {
			c.absorb(u.user, difference)
		}
	}
	c.trial.single, c.trial.unmasks = false, false
	return d.nodes[v].Op == ir.Phi || len(d.nodes[difference].users) < len(users)
}

// absorb rewrites a user of a sign so that it does without it, if some rule can.
func (c *Combiner) absorb(user, sign ref) {
	if c.dag.nodes[user].isSink {
		c.invertBranch(user)
		return
	}
	moves := slices.DeleteFunc(c.movesAt(user), func(m *move) bool {
		return c.effort(m) >= 0 || !slices.Contains(m.bypassed, sign)
	})
	byEffort := func(a, b *move) int { return c.effort(a) - c.effort(b) }
	if len(moves) > 0 && !c.apply(user, slices.MinFunc(moves, byEffort)) {
		c.trial.void = true
	}
}
