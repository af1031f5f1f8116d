package greedy

import (
	"slices"
)

// A verdict is what a step does to the price, from best to worst.
type verdict int

const (
	cheaper verdict = iota
	canonical
	neutral
	uphill
	void // it changes nothing, or is not allowed
)

// A trial is what is known of the step that has been made and not yet kept.
type trial struct {
	rules   []string // the first is the step's own, and the rest made the negations that it needed
	mustDie []ref    // nondeterministic values that it computes anew
	root    ref      // the value being replaced
	void    bool

	// These say whether a step that keeps the price is canonical.
	single   bool // it replaces one value
	rootUses int  // how many more uses of signs there are only because that is now a sign, or no longer
	unmasks  bool // it shows that value to be a sign on one of its operands
	hides    bool // it hides a sign in another operation
}

// try makes a step and judges it. The caller must then commit it or roll it back.
func (c *Combiner) try(step func() bool) verdict {
	d, t := &c.dag, &c.trial
	instructions, signUses := d.instructions, d.signUses
	if !c.attempt(step) || slices.ContainsFunc(d.journal, c.removesPinned) {
		return void
	}
	switch before, after := c.prices(); {
	case after < before:
		return cheaper
	case after > before, d.instructions > instructions:
		return uphill
	case t.unmasks, !t.hides && (d.instructions < instructions || t.movesSignsDown(d.signUses-signUses)):
		return canonical
	default:
		return neutral
	}
}

// removesPinned holds greedy to the limit that extraction has: see [cost.Model.Pinned].
func (c *Combiner) removesPinned(made change) bool {
	return int(made.user) < len(c.pinned) && c.pinned[made.user] && !c.dag.isLive(made.user)
}

// attempt makes a step, and reports whether it applies and is allowed.
func (c *Combiner) attempt(step func() bool) bool {
	t := &c.trial
	*t = trial{rules: t.rules[:0], mustDie: t.mustDie[:0]}
	return step() && !t.void && !slices.ContainsFunc(t.mustDie, c.dag.isLive)
}

// movesSignsDown reports whether a step leaves fewer signs among the operands, or as many and none on
// the result. Signs then move towards their users, and not back.
func (t *trial) movesSignsDown(moreUses int) bool {
	return t.single && (moreUses < t.rootUses || moreUses == t.rootUses && moreUses < 0)
}

const (
	// patternDepth is how far below a change a machine instruction can reach.
	patternDepth = 2
	// fewUsers is the most users of an unchanged value that are priced with it.
	fewUsers = 4
)

// prices returns what the surroundings of the step on trial cost without it and with it.
func (c *Combiner) prices() (before, after float64) {
	c.window.clear()
	c.surround()
	c.dag.undo()
	c.surround()
	before = c.Memo.price(c.task, c.window.state())
	c.dag.redo()
	return before, c.Memo.price(c.task, c.window.state())
}

// surround admits what the step changed, and whatever one machine instruction could cover with that.
func (c *Combiner) surround() {
	w, nodes := &c.window, c.dag.nodes
	fuses := func(user, operand *node) bool { return user.isSink || c.task.Model.Fuses(user.Op, operand.Op) }
	for _, change := range c.dag.journal {
		w.admit(change.user)
		for _, v := range [...]ref{change.user, change.other} {
			if v == none || len(nodes[v].users) > fewUsers || !nodes[v].Op.Pure() {
				continue
			}
			for _, u := range nodes[v].users {
				if user := &nodes[u.user]; fuses(user, &nodes[v]) {
					w.admit(u.user)
				}
			}
		}
	}
	w.widen(patternDepth, fuses)
}
