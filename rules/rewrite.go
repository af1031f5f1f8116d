package rules

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Rewrite is a direction of a rule, prepared for matching and building.
type Rewrite struct {
	Direction
	Shape *code.Shape
	// Fuses is set if it turns a contract product and its user into an fmuladd. It applies only to
	// a shared product, since llc fuses a lone one by itself.
	Fuses bool

	config      *Config
	needs       []need
	checksTypes bool // the types that From binds may not suit To
	regroups    bool // From has one operation under another, signs aside, or To has a new inner sum
	buildsOpen  bool // To puts arithmetic under another operator
}

// A need is the flags that one of a shape's nodes must have.
type need struct {
	node  int
	flags ir.Flags
}

func newRewrite(d Direction, config *Config) *Rewrite {
	r := &Rewrite{Direction: d, Shape: code.NewShape(d.From, &d.Scope, nil), config: config}
	work := 0
	for i, n := range r.Shape.Nodes {
		if n.Flags != 0 {
			r.needs = append(r.needs, need{i, n.Flags})
		}
		if n.Kind == pattern.Operation && !n.IsSign() {
			work++
		}
		r.Fuses = r.Fuses || d.To.Op == ir.FMulAdd && i == 1 && n.Op == ir.FMul && n.Flags.Has(ir.Contract)
	}
	r.regroups = work > 1
	body := d.To
	if body.IsSign() {
		body = body.Args[0]
	}
	for t := range d.To.All() {
		if t.Kind == pattern.Operation {
			r.checksTypes = r.checksTypes || len(d.Scope.Types) > 1 || t.Op == ir.BSwap
			r.regroups = r.regroups || t != d.To && t != body && (t.Op == ir.Add || t.Op == ir.Sub) && !t.IsConstant()
			r.buildsOpen = r.buildsOpen || t != d.To && t != body && t.Op.Is(ir.Arithmetic)
		}
	}
	return r
}

// A Builder builds the right side of a rewrite in a graph.
type Builder struct {
	Graph *code.Graph
	// Reach is the greatest [code.Graph.Distance] of a class that it makes.
	Reach uint8
	// OfferedOnly lets it put a sign on a variable only where the graph already has that twin.
	OfferedOnly bool
	// KeepFastMath refuses an occurrence that would lose a fast-math flag.
	KeepFastMath bool

	binding  code.Binding
	match    Match
	rewrite  *Rewrite
	distance uint8
	bypassed []egraph.ID // the open values inside the occurrence
}

// Build returns the class that may replace an occurrence of a rewrite's left side, or 0 if the
// rewrite does not apply there. If equal is set, either may replace the other.
func (b *Builder) Build(r *Rewrite, nodes []egraph.NodeID, variables []egraph.ID) (result egraph.ID, equal bool) {
	g := b.Graph
	if !r.mayApply(g, nodes) || !b.binding.Bind(g, r.Shape, nodes, variables) || b.KeepFastMath && b.binding.Dropped&ir.FastMath != 0 {
		return 0, false
	}
	b.rewrite = r
	allowed, bypasses := b.openValues(r, nodes)
	if !allowed {
		return 0, false
	}
	b.distance = 0
	for _, n := range nodes {
		b.distance = max(b.distance, g.Distance(g.ClassOf(n)))
	}
	for _, v := range variables {
		b.distance = max(b.distance, g.Distance(v))
	}
	if !b.withinBounds(r, g.ClassOf(nodes[0])) {
		return 0, false
	}
	for _, guard := range r.Guards() {
		if holds := b.constant(guard); holds == 0 || !isTrue(g.Pool.Constant(holds)) {
			return 0, false
		}
	}
	equal = r.Equivalence && b.binding.Exact && !bypasses && !r.buildsOpen
	result = b.term(r.To, true, equal)
	if result == 0 || !b.passesGate(r) {
		return 0, false
	}
	for _, open := range b.bypassed {
		g.Bypass(g.ClassOf(nodes[0]), result, open)
	}
	return result, equal
}

// passesGate asks about the occurrence that is bound. Building the right side has told its types.
func (b *Builder) passesGate(r *Rewrite) bool {
	if r.Builtin || r.config.Gate == nil {
		return true
	}
	g, m := b.Graph, &b.match
	*m = Match{
		Rule: r.Rule, Types: m.Types[:0], Constants: m.Constants[:0],
		Predicates: b.binding.Predicates, Carried: b.binding.Carried,
		LLVMVersion: r.config.LLVMVersion, FlushesDenormals: g.Program.FlushesDenormals,
	}
	for _, id := range b.binding.Types[:len(r.Scope.Types)] {
		m.Types = append(m.Types, g.Pool.Type(id))
	}
	for i, v := range r.Scope.Variables {
		var constant ir.Constant
		if v.Name[0] == '#' {
			constant = g.Pool.Constant(g.ConstantOf(g.Find(b.binding.Values[i])))
		}
		m.Constants = append(m.Constants, constant)
	}
	return r.config.Gate.Refusal(m) == ""
}

// mayApply turns down, by the cheapest tests, most of the occurrences that a full look would.
func (r *Rewrite) mayApply(g *code.Graph, nodes []egraph.NodeID) bool {
	if r.NeedsDenormals && g.Program.FlushesDenormals {
		return false
	}
	for _, need := range r.needs {
		if !g.Label(nodes[need.node]).Flags().Has(need.flags) {
			return false
		}
	}
	return !r.Fuses || g.Shared(g.ClassOf(nodes[1]))
}

// withinBounds keeps saturation finite and small: regrouping starts only from the program's own
// values, and a value is written as a sign of another only if it was offered that sign.
func (b *Builder) withinBounds(r *Rewrite, root egraph.ID) bool {
	// Sums are not regrouped at the cost of their flags, which llc needs for loops and addresses.
	if r.regroups && (b.distance >= b.Reach || b.binding.Dropped&(ir.NSW|ir.NUW) != 0 && (r.From.Op == ir.Add || r.From.Op == ir.Sub)) {
		return false
	}
	return !b.OfferedOnly || !r.To.IsSign() || r.To.Flags != 0 || b.Graph.Twin(root, code.SignOf(r.To.Op)) != 0
}

func isTrue(c ir.Constant) bool { return c.IsSplat() && c.Lanes[0].Bits.Sign() != 0 }

// openValues looks for open values inside an occurrence, which the right side would compute anew.
// That is allowed only if no other user can see the old choice. An open value under a bare sign
// is no such case: extraction computes only one of two twins. Nor is a product that contract lets
// each user fuse.
func (b *Builder) openValues(r *Rewrite, nodes []egraph.NodeID) (allowed, bypasses bool) {
	g := b.Graph
	b.bypassed = b.bypassed[:0]
	for i := 1; i < len(nodes); i++ {
		inner := r.Shape.Nodes[i]
		if !g.Label(nodes[i]).IsOpen() || inner.Parent == 0 && g.Label(nodes[0]).IsBareSign() {
			continue
		}
		if bypasses = true; r.Fuses && i == 1 {
			continue
		}
		// Another user of any value on the way up to the root sees the old choice too.
		for above := i; above > 0; above = r.Shape.Nodes[above].Parent {
			if g.Shared(g.ClassOf(nodes[above])) {
				return false, true
			}
		}
		b.bypassed = append(b.bypassed, g.ClassOf(nodes[i]))
	}
	return true, bypasses
}

// term builds a term and returns its class, or 0. A root that joins the matched class makes no new one.
func (b *Builder) term(t *pattern.Term, isRoot, joins bool) egraph.ID {
	g := b.Graph
	switch t.Kind {
	case pattern.Variable, pattern.ConstantVariable:
		return b.binding.Values[t.Variable]
	case pattern.Number:
		return b.classOf(b.constant(t))
	}
	if b.OfferedOnly && !isRoot && t.IsSign() && t.Flags|t.Carried == 0 && t.Args[0].Kind == pattern.Variable {
		if operand := g.Find(b.binding.Values[t.Args[0].Variable]); g.ConstantOf(operand) == 0 {
			return g.Twin(operand, code.SignOf(t.Op))
		}
	}
	var buffer [code.MaxOperands]egraph.ID
	var constants [code.MaxOperands]code.ConstantID
	args, allConstant := buffer[:len(t.Args)], true
	for i, arg := range t.Args {
		if args[i] = b.term(arg, false, false); args[i] == 0 {
			return 0
		}
		constants[i] = g.ConstantOf(g.Find(args[i]))
		allConstant = allConstant && constants[i] != 0
	}
	label, ok := b.label(t, g.Pool.Type(g.TypeOf(args[0])))
	if !ok || b.rewrite.checksTypes && !b.accepts(label, args) {
		return 0
	}
	if label.Op == ir.Sub && label.Flags() == 0 && constants[1] != 0 && !allConstant {
		// LLVM adds the negative instead, and with one spelling there is half as much to match.
		if label.Op, args[1] = ir.Add, b.classOf(g.Pool.Opposite(constants[1], code.Neg)); args[1] == 0 {
			return 0
		}
	}
	switch {
	case allConstant:
		return b.classOf(g.Pool.Fold(label, constants))
	case joins:
		return g.AddOperation(label, b.distance, args...)
	case b.distance >= b.Reach:
		return g.Operation(label, args...)
	case isRoot || !b.rewrite.regroups:
		return g.AddOperation(label, b.distance, args...)
	default:
		return g.AddOperation(label, b.distance+1, args...)
	}
}

func (b *Builder) classOf(constant code.ConstantID) egraph.ID {
	if constant == 0 {
		return 0
	}
	return b.Graph.AddConstant(constant)
}

// constant evaluates a constant term without adding it to the graph. It returns 0 if it cannot.
func (b *Builder) constant(t *pattern.Term) code.ConstantID {
	g := b.Graph
	switch t.Kind {
	case pattern.Number:
		if id := b.binding.Types[t.Type]; id != 0 {
			return g.Pool.Literal(t.Literal, g.Pool.Type(id))
		}
		return 0
	case pattern.ConstantVariable:
		return g.ConstantOf(g.Find(b.binding.Values[t.Variable]))
	}
	var operands [code.MaxOperands]code.ConstantID
	for i, arg := range t.Args {
		if operands[i] = b.constant(arg); operands[i] == 0 {
			return 0
		}
	}
	label, ok := b.label(t, g.Pool.Constant(operands[0]).Type)
	if !ok {
		return 0
	}
	return g.Pool.Fold(label, operands)
}

// label works out an operator's label, given the type of its first operand.
func (b *Builder) label(t *pattern.Term, first ir.Type) (code.Label, bool) {
	pool, typ := b.Graph.Pool, &b.binding.Types[t.Type]
	if derived, ok := resultType(t.Op, first); ok && *typ == 0 {
		*typ = pool.TypeID(derived)
	}
	if *typ == 0 || !b.rewrite.Scope.Types[t.Type].Allows(pool.Type(*typ)) {
		return code.Label{}, false
	}
	var predicate ir.Predicate
	if t.Op == ir.ICmp || t.Op == ir.FCmp {
		predicate = b.binding.Predicates.Value(&t.Predicate, t.Op)
	}
	var accuracy code.Accuracy
	if b.binding.Accuracy != 0 && code.CarriesAccuracy(t) {
		accuracy = b.binding.Accuracy
	}
	flags := t.FlagsGiven(b.binding.Carried)
	if t.Op == ir.Select && !pool.Type(*typ).IsFloat() {
		flags = 0
	}
	return code.NewLabel(t.Op, *typ, predicate, flags, accuracy), true
}

func (b *Builder) accepts(label code.Label, args []egraph.ID) bool {
	g := b.Graph
	var types [code.MaxOperands]ir.Type
	for i, arg := range args {
		types[i] = g.Pool.Type(g.TypeOf(arg))
	}
	return label.Op.Info().Signature.Accepts(g.Pool.Type(label.Type()), types[:len(args)]...)
}

func resultType(op ir.Op, first ir.Type) (ir.Type, bool) {
	switch op.Info().Signature {
	case ir.IntCompare, ir.FloatCompare:
		return first.WithElement(ir.Bool), true
	case ir.ReadLane, ir.IntReduce, ir.FloatReduce:
		return first.Element(), true
	default:
		return ir.Type{}, false
	}
}
