package greedy

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// apply replaces a value by the result of a move.
func (c *Combiner) apply(v ref, m *move) bool {
	t := &c.trial
	t.root = v
	result := c.buildMove(m)
	if t.void {
		return false
	}
	old, now := &c.dag.nodes[v], &c.dag.nodes[result]
	t.single, t.rootUses = true, 0
	switch {
	case now.Op.IsSign() && !old.Op.IsSign():
		t.rootUses, t.unmasks = len(old.users), slices.Contains(old.Operands(), now.Args[0])
	case old.Op.IsSign() && !now.Op.IsSign():
		t.rootUses = -len(old.users)
	}
	t.hides = t.hides && c.valueEffort(v) <= signEffort
	c.dag.replace(v, result)
	return true
}

func (c *Combiner) buildMove(m *move) ref {
	c.trial.rules = append(c.trial.rules, m.name)
	for _, v := range m.bypassed {
		// Whether a phi is nondeterministic depends on flags that programs do not hold.
		if n := &c.dag.nodes[v]; !m.fuses && (n.Op == ir.Phi || n.IsNondeterministic()) {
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
		return c.reuse(t.value)
	case t.label.Op == code.Constant:
		return d.constant(t.label, t.typ)
	case t.label.Op == ir.Phi:
		return c.buildPhi(t, place)
	}
	v := code.Value{Label: t.label, Type: t.typ, Added: true}
	v.Block, v.Source = d.nodes[place].Block, d.nodes[place].Source
	for i, arg := range t.args {
		v.Args[i] = c.build(arg, place)
	}
	if folded := c.folded(&v); folded != none {
		return folded
	}
	if same := d.existing(&v); same != none {
		return c.reuse(same)
	}
	if isBareSign(v.Label) || !d.nodes[place].Op.Pure() {
		v.Source = ir.NoValue // lowering then puts it just before its first user
	}
	v.Profile = profileOf(&v, &d.nodes[place].Value)
	built := d.add(node{Value: v})
	c.trial.hides = c.trial.hides || c.valueEffort(built) > signEffort
	return built
}

// reuse returns a value that the dag already has. Nothing may be computed from what it replaces.
func (c *Combiner) reuse(v ref) ref {
	c.trial.void = c.trial.void || v == c.trial.root
	return v
}

func (c *Combiner) buildPhi(t *term, old ref) ref {
	d := &c.dag
	phi := node{Value: d.nodes[old].Value}
	phi.Derived, phi.Class = true, 0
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
	id := pool.Fold(v.Label, operands)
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
