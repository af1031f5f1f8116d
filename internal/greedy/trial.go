package greedy

import (
	"slices"

	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/ir"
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
	rules    []string // the first is the step's own, and the rest made the negations that it needed
	mustDie  []ref    // open values that it computes anew
	root     ref      // the value being replaced
	simple   bool     // it replaces just that one
	rootUses int      // how many more uses of signs there are only because the result is a sign, or is one no longer
	void     bool
}

// try makes a step and judges it. The caller must then commit it or roll it back.
func (c *Combiner) try(step func() bool) verdict {
	d, t := &c.dag, &c.trial
	*t = trial{rules: t.rules[:0], mustDie: t.mustDie[:0]}
	instructions, signUses := d.instructions, d.signUses
	if !step() || t.void || slices.ContainsFunc(t.mustDie, d.isLive) {
		return void
	}
	switch before, after := c.prices(); {
	case after < before:
		return cheaper
	case after > before:
		return uphill
	case d.instructions < instructions, d.instructions == instructions && t.movesSignsDown(d.signUses-signUses):
		return canonical
	default:
		return neutral
	}
}

// movesSignsDown reports whether a step leaves fewer signs among the operands, or as many and none on
// the result. Signs then only ever move towards their users, so such steps come to an end.
func (t *trial) movesSignsDown(moreUses int) bool {
	return t.simple && (moreUses < t.rootUses || moreUses == t.rootUses && moreUses < 0)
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
	before = c.piece.Selector.Price(c.piece.Model, c.window.state())
	c.dag.redo()
	return before, c.piece.Selector.Price(c.piece.Model, c.window.state())
}

// surround admits what the step changed, and whatever one machine instruction could cover with that.
func (c *Combiner) surround() {
	w, nodes := &c.window, c.dag.nodes
	fuses := func(user, operand *node) bool { return user.isSink || c.piece.Model.Fuses(user.Op, operand.Op) }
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

// apply replaces a value by the result of a move.
func (c *Combiner) apply(v ref, m *move) bool {
	c.trial.root = v
	result := c.buildMove(m)
	if result == v || c.trial.void {
		return false
	}
	c.trial.simple, c.trial.rootUses = true, 0
	switch is, was := c.dag.nodes[result].Op.IsSign(), c.dag.nodes[v].Op.IsSign(); {
	case is && !was:
		c.trial.rootUses = len(c.dag.nodes[v].users)
	case was && !is:
		c.trial.rootUses = -len(c.dag.nodes[v].users)
	}
	c.dag.replace(v, result)
	return true
}

func (c *Combiner) buildMove(m *move) ref {
	c.trial.rules = append(c.trial.rules, m.name)
	for _, v := range m.bypassed {
		// Whether a phi is open depends on flags that programs do not hold.
		if n := &c.dag.nodes[v]; !m.fuses && (n.Op == ir.Phi || n.IsOpen()) {
			c.trial.mustDie = append(c.trial.mustDie, v)
		}
	}
	return c.build(m.result, m.place)
}

// build returns the value of a term. New instructions take the block and the source of another node.
func (c *Combiner) build(t *term, place ref) ref {
	d := &c.dag
	switch {
	case t.move != nil:
		return c.buildMove(t.move)
	case t.value != none:
		return t.value
	case t.label.Op == code.Constant:
		return d.constant(t.label, t.typ)
	case t.label.Op == ir.Phi:
		return c.buildPhi(t, place)
	}
	v := code.Value{Label: t.label, Type: t.typ, Block: d.nodes[place].Block, Source: d.nodes[place].Source}
	for i, arg := range t.args {
		v.Args[i] = c.build(arg, place)
	}
	if folded := c.folded(&v); folded != none {
		return folded
	}
	if twin := d.existing(&v); twin != none {
		c.trial.void = c.trial.void || twin == c.trial.root // nothing may be computed from what it replaces
		return twin
	}
	if v.IsBareSign() || !d.nodes[place].Op.Pure() {
		v.Source = ir.NoValue // lowering then puts it just before its first user
	}
	v.Profile = profileOf(&v, &d.nodes[place].Value)
	return d.add(node{Value: v})
}

func (c *Combiner) buildPhi(t *term, old ref) ref {
	d := &c.dag
	phi := node{Value: d.nodes[old].Value}
	phi.Flipped, phi.Class = true, 0
	inputs := map[ir.BlockID]ref{} // edges from one block must carry one value
	for i, edge := range d.nodes[old].edges {
		from := d.nodes[edge].Block
		if _, built := inputs[from]; !built {
			inputs[from] = c.build(t.args[i], edge)
		}
		phi.edges = append(phi.edges, d.addSink(inputs[from], from, -1, false))
	}
	return d.add(phi)
}

// folded returns the constant that an operation on constants is, or none.
func (c *Combiner) folded(v *code.Value) ref {
	var operands [code.MaxOperands]code.ConstantID
	for i, arg := range v.Operands() {
		if c.dag.nodes[arg].Op != code.Constant {
			return none
		}
		operands[i] = code.ConstantID(c.dag.nodes[arg].Data)
	}
	pool := c.dag.source.Pool
	id := pool.Fold(v.Op, v.Predicate(), v.Flags(), pool.Type(v.Type), operands)
	if id == 0 {
		return none
	}
	return c.dag.constant(code.Label{Op: code.Constant, Data: uint32(id)}, v.Type)
}

// profileOf says how the branch weights of the instruction that a new one replaces apply to it.
func profileOf(v, old *code.Value) code.Profile {
	switch {
	case v.Op != ir.Select || old.Op != ir.Select || old.Profile == code.Unrelated:
		return code.Unrelated
	case v.Args[0] == old.Args[0]:
		return old.Profile
	case v.Args[1] != old.Args[2] || v.Args[2] != old.Args[1]:
		return code.Unrelated
	case old.Profile == code.SameCondition:
		return code.InverseCondition
	default:
		return code.SameCondition
	}
}
