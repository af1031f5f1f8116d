package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

func needsFacts(c rules.Condition) bool { return c.Kind != rules.OneUse && !c.IsConstant() }

// NeedsFacts reports whether some condition asks what is known of a value.
func (r *Rewrite) NeedsFacts() bool {
	return slices.ContainsFunc(r.Conditions, func(all []rules.Condition) bool {
		return slices.ContainsFunc(all, needsFacts)
	})
}

func (b *Builder) conditionsHold() bool {
	for _, all := range b.rewrite.Conditions {
		if !slices.ContainsFunc(all, func(c rules.Condition) bool { return !b.holds(c) }) {
			return true
		}
	}
	return b.rewrite.Conditions == nil
}

func (b *Builder) holds(c rules.Condition) bool {
	g := b.Graph
	switch {
	case c.Kind == rules.OneUse:
		class := b.classOf(c.Term)
		return b.HasOneUse == nil || class == 0 || b.HasOneUse(class)
	case c.Kind == rules.NoUndef:
		return g.FactOf(b.binding.Values[c.Term.Variable]).Defined
	case c.Kind == rules.NotUndef:
		return g.FactOf(b.binding.Values[c.Term.Variable]).NotUndef
	case c.IsConstant():
		id := b.constant(c.Term)
		return id != 0 && g.Pool.Constant(id).IsSplat() && g.Pool.Constant(id).Lanes[0].Bits.Sign() != 0
	default: // a comparison that might itself be poison says nothing
		fact := b.fact(c.Term)
		return fact.IsTrue() && fact.Defined
	}
}

// classOf returns the class that a term matched, or 0 if it is not in the side that was matched.
func (b *Builder) classOf(t *pattern.Term) egraph.ID {
	if t.IsVariable() {
		return b.binding.Values[t.Variable]
	}
	at := slices.IndexFunc(b.rewrite.Shape.Nodes, func(n code.ShapeNode) bool { return n.Term == t })
	if at < 0 {
		return 0
	}
	return b.Graph.ClassOf(b.nodes[at])
}

// fact returns what is known of a condition's term, where none of its variables is poison.
func (b *Builder) fact(t *pattern.Term) facts.Fact {
	g := b.Graph
	result := g.Pool.Type(b.binding.Types[t.Type])
	if t.Kind == pattern.Variable {
		fact := g.FactOf(b.binding.Values[t.Variable])
		fact.Defined = true
		return fact
	}
	if t.IsConstant() {
		if id := b.constant(t); id != 0 {
			return g.Pool.Fact(id)
		}
		return facts.Unknown(result)
	}
	var operands [code.MaxOperands]facts.Fact
	for i, arg := range t.Args {
		operands[i] = b.fact(arg)
	}
	label, first := b.label(t), g.Pool.Type(b.binding.Types[t.Args[0].Type])
	fact := facts.Apply(t.Op, label.Predicate(), label.Flags(), result, first, operands[:len(t.Args)]...)
	if t.Op.Is(ir.MayTrap) && operands[1].SMin <= 0 {
		fact.Defined = false
	}
	return fact
}

// passesGate asks whether a rule that is not built in is proved for the occurrence.
func (b *Builder) passesGate() bool {
	g, r, m := b.Graph, b.rewrite, &b.match
	if r.Builtin || b.Set.gate == nil {
		return true
	}
	*m = rules.Match{
		Rule: r.Rule, Types: m.Types[:0], Constants: m.Constants[:0],
		Predicates: b.binding.Predicates, Carried: b.binding.Carried,
		LLVMVersion: b.Set.config.LLVMVersion, FlushesDenormals: g.Program.Function.Attributes.FlushesDenormals,
	}
	for _, id := range b.binding.Types[:len(r.Scope.Types)] {
		m.Types = append(m.Types, g.Pool.Type(id))
	}
	for i, v := range r.Scope.Variables {
		var constant ir.Constant
		if v.Name[0] == '#' {
			constant = g.Pool.Constant(g.ConstantOf(b.binding.Values[i]))
		}
		m.Constants = append(m.Constants, constant)
	}
	b.refusal = b.Set.gate.Refusal(m)
	return b.refusal == ""
}
