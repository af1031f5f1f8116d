package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// This file works out the right side of a match, part by part, and builds it.

func (b *Builder) planParts() bool {
	g, parts := b.Graph, b.rewrite.parts
	for i := range parts {
		p, plan := &parts[i], &b.planned[i]
		switch {
		case p.Kind == pattern.Variable:
			class := b.binding.Values[p.Variable]
			*plan = planned{code.Label{Op: code.Input}, class}
			if constant := g.ConstantOf(class); constant != 0 {
				plan.label = code.Label{Op: code.Constant, Data: uint32(constant)}
			}
		case p.constant:
			*plan = b.planConstant(b.constant(p.Term))
		default:
			*plan = b.planOperation(p)
		}
		if plan.label == (code.Label{}) {
			return false
		}
	}
	for i := range b.body() { // a new choice inside the right side is one that the left side does not make
		b.equal = b.equal && !b.planned[i].label.IsNondeterministic()
	}
	return true
}

// body returns the index of the last part, or of the part below it if that is a bare involution.
func (b *Builder) body() int {
	root := len(b.rewrite.parts) - 1
	if b.Graph.Views.IsInvolution(b.planned[root].label) {
		return root - 1
	}
	return root
}

// plannedNode returns the node that the planned body is, or 0 if the graph lacks it.
func (b *Builder) plannedNode() egraph.NodeID {
	p, plan := &b.rewrite.parts[b.body()], b.planned[b.body()]
	if plan.class == 0 || !plan.label.Op.Pure() {
		return egraph.NodeID(plan.class)
	}
	var args [code.MaxOperands]egraph.ID
	for i := range p.Args {
		args[i] = b.planned[p.args[i]].class
	}
	return b.Graph.LookupNode(egraph.Op(plan.label.Op), plan.label.Data, args[:len(p.Args)]...)
}

func (b *Builder) planConstant(id code.ConstantID) planned {
	label := code.Label{Op: code.Constant, Data: uint32(id)}
	return planned{label, b.Graph.Operation(label)}
}

// planOperation returns the zero value if the operation cannot be built.
func (b *Builder) planOperation(p *part) planned {
	g, label := b.Graph, b.label(p.Term)
	var constants [code.MaxOperands]code.ConstantID
	folds := true
	for i := range p.Args {
		operand := b.planned[p.args[i]].label
		if operand.Op == code.Constant {
			constants[i] = code.ConstantID(operand.Data)
		}
		folds = folds && constants[i] != 0
	}
	first := g.Pool.Type(b.binding.Types[p.Args[0].Type])
	if p.Op.HasImmediate() && (constants[2] == 0 || !p.Op.AcceptsImmediate(first, g.Pool.Constant(constants[2]))) {
		return planned{}
	}
	if folds {
		return b.planConstant(g.Pool.Fold(label, constants))
	}
	plan := planned{label, b.lookup(label, p)}
	if f := g.Program.Function; plan.class == 0 && f != nil && !f.MayIntroduce(p.Op, g.Pool.Type(label.Type()), first) {
		return planned{}
	}
	return plan
}

// lookup returns the class of an operation on a part's planned operands, or 0.
func (b *Builder) lookup(label code.Label, p *part) egraph.ID {
	var args [code.MaxOperands]egraph.ID
	for i := range p.Args {
		args[i] = b.planned[p.args[i]].class
		if args[i] == 0 {
			return 0
		}
	}
	return b.Graph.Operation(label, args[:len(p.Args)]...)
}

func (b *Builder) label(t *pattern.Term) code.Label {
	typ := b.binding.Types[t.Type]
	var predicate ir.Predicate
	if t.Op == ir.ICmp || t.Op == ir.FCmp {
		predicate = b.binding.Predicates.Value(&t.Predicate, t.Op)
	}
	var accuracy code.Accuracy
	if b.binding.Accuracy != 0 && code.CarriesAccuracy(t) {
		accuracy = b.binding.Accuracy
	}
	flags := t.FlagsGiven(b.binding.Carried)
	if t.Op == ir.Select && !b.Graph.Pool.Type(typ).IsFloat() {
		flags = 0
	}
	return code.NewLabel(t.Op, typ, predicate, flags, accuracy)
}

// constant evaluates a constant term. It returns 0 if it cannot.
func (b *Builder) constant(t *pattern.Term) code.ConstantID {
	g := b.Graph
	switch t.Kind {
	case pattern.Number:
		return g.Pool.Literal(t, b.binding.Types[t.Type])
	case pattern.ConstantVariable:
		return g.ConstantOf(b.binding.Values[t.Variable])
	}
	var operands [code.MaxOperands]code.ConstantID
	for i, arg := range t.Args {
		operands[i] = b.constant(arg)
		if operands[i] == 0 {
			return 0
		}
	}
	return g.Pool.Fold(b.label(t), operands)
}

// Build adds the right side that was planned last, and returns its class.
func (b *Builder) Build() egraph.ID {
	g, parts := b.Graph, b.rewrite.parts
	for i := range parts {
		p, plan := &parts[i], &b.planned[i]
		var args [code.MaxOperands]egraph.ID
		for k := 0; k < len(p.Args) && !p.constant; k++ {
			args[k] = b.planned[p.args[k]].class
		}
		switch {
		case b.Offers && g.Views.IsInvolution(plan.label):
			plan.class = g.Offer(plan.label, args[0])
		case plan.class != 0:
		case plan.label.Op == code.Constant:
			plan.class = g.AddConstant(code.ConstantID(plan.label.Data))
		default:
			plan.class = g.AddOperation(plan.label, args[:len(p.Args)]...)
		}
	}
	return g.Find(b.planned[len(parts)-1].class)
}
