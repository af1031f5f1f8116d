package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Builder applies a rewrite to an occurrence of its left side, in two steps, so that a scheduler can
// see what it would add. It refuses only what would be wrong.
type Builder struct {
	Graph *code.Graph
	Set   *Set
	// Offers makes it add each involution as [code.Graph.Offer] does, which merges classes.
	Offers bool
	// HasOneUse, if set, decides the oneuse conditions. Otherwise they hold.
	HasOneUse func(egraph.ID) bool

	rewrite  *Rewrite
	nodes    []egraph.NodeID
	binding  code.Binding
	types    [2 * pattern.MaxTerms]ir.Type
	planned  [pattern.MaxTerms]planned // by part
	equal    bool
	consumed []egraph.ID
	match    rules.Match
	refusal  string
}

// planned is what a part will be.
type planned struct {
	label code.Label // of a constant too
	class egraph.ID  // if the graph has it already
}

// An Obstacle is why a rewrite does not apply to an occurrence.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle     Obstacle = iota
	Mismatch                // it has other types, flags, predicates or numbers
	FalseCondition          // no alternative of the rule's conditions is known to hold
	SharedChoice            // it looks through a nondeterministic value that something else uses
	Unbuildable             // a constant has no value, or an operation might become a call that is not safe
	Unproved                // the gate refuses it
)

// Plan works out the right side of a rewrite for an occurrence, without changing the graph.
func (b *Builder) Plan(r *Rewrite, nodes []egraph.NodeID, variables []egraph.ID) Obstacle {
	b.rewrite, b.nodes, b.refusal = r, nodes, ""
	switch {
	case !b.bind(variables):
		return Mismatch
	case !b.conditionsHold():
		return FalseCondition
	case !b.consume():
		return SharedChoice
	case !b.planParts():
		return Unbuildable
	case !b.passesGate():
		return Unproved
	default:
		return NoObstacle
	}
}

func (b *Builder) bind(variables []egraph.ID) bool {
	g, r := b.Graph, b.rewrite
	if f := g.Program.Function; r.NeedsDenormals && f != nil && f.Attributes.FlushesDenormals {
		return false
	}
	if !b.binding.Bind(g, r.Shape, b.nodes, variables) {
		return false
	}
	if b.Set.config.IgnoreFastMath && b.binding.Dropped&ir.FastMath != 0 {
		return false
	}
	return !r.checksTypes || b.completeTypes()
}

func (b *Builder) completeTypes() bool {
	pool, ids := b.Graph.Pool, b.binding.Types[:len(b.rewrite.Scope.Types)]
	types := b.types[:len(ids)]
	for i, id := range ids {
		types[i] = ir.Type{}
		if id != 0 {
			types[i] = pool.Type(id)
		}
	}
	if !b.rewrite.Scope.Complete(types) {
		return false
	}
	for i := range ids {
		if ids[i] == 0 {
			ids[i] = pool.TypeID(types[i])
		}
		if ids[i] == 0 {
			return false
		}
	}
	return true
}

// consume lists the nondeterministic values inside the occurrence, whose choices the right side would
// make anew. No other user may see the old ones. One under a bare involution is no such value, since
// extraction computes only one of two opposites.
func (b *Builder) consume() bool {
	g, r := b.Graph, b.rewrite
	b.consumed, b.equal = b.consumed[:0], r.Equivalence && b.binding.Exact
	for i := 1; i < len(b.nodes); i++ {
		underInvolution := r.Shape.Nodes[i].Parent == 0 && g.Views.IsInvolution(g.Label(b.nodes[0]))
		if !g.Label(b.nodes[i]).IsNondeterministic() || underInvolution {
			continue
		}
		b.equal = false
		if r.Fuses && i == 1 {
			continue
		}
		for above := i; above > 0; above = r.Shape.Nodes[above].Parent {
			if g.Shared(g.ClassOf(b.nodes[above])) {
				return false
			}
		}
		b.consumed = append(b.consumed, g.ClassOf(b.nodes[i]))
	}
	return true
}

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
