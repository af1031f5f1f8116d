package code

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/ir"
)

// MaxOperands is the most operands of a pure operator.
const MaxOperands = 3

// A Context is what the programs of one function share.
type Context struct {
	Function *ir.Function
	Pool     *Pool
	Flow     *ir.Flow
	Weights  []float64    // by block: how often it runs, as a power of two
	Facts    []facts.Fact // of inputs, by [Value.Fact]
	// Held counts the uses of constants outside the program at hand. Those pay for loading them.
	Held map[PlacedConstant]int32
}

// A PlacedConstant is a constant in a block.
type PlacedConstant struct {
	Constant ConstantID
	Block    ir.BlockID
}

// A Ref indexes a program's values.
type Ref int32

// None is the Ref of no value.
const None Ref = -1

// A Program is some of a function's pure code.
type Program struct {
	*Context
	Values []Value // operands come before their users, except those of phis
	Edges  []Edge  // of phis
	Uses   []Use   // what the rest of the function needs
	// StandIns, in a program made from another, are its values that refine a class of the old one.
	StandIns []StandIn
	Recount  *Recount // if it has replaced a loop's counter
}

// A Recount says how an old counter follows from a new one: it is Bound less Stride for each turn Left.
type Recount struct {
	Counter     ir.ValueID
	Bound, Left Ref
	Stride      int64
}

// A StandIn is a value that serves, in a block, for a class that it refines.
type StandIn struct {
	Class egraph.ID
	Block ir.BlockID
	Value Ref
	Node  egraph.NodeID // the refinement, or the node that the value repeats, if the program came from a graph
}

// A Value is a leaf, or a pure operation in a block.
type Value struct {
	Label // of a leaf other than a constant, only the operator counts
	Type  TypeID
	// Late marks an Input that a terminator defines, so that nothing can follow it in its block.
	Late bool
	// Expression marks an Input that is neither a value, a literal nor a global. Up to LLVM 14 it may trap.
	Expression bool
	// FromMemory marks a leaf that a load gives.
	FromMemory bool
	// FromCaller marks a leaf that is an argument.
	FromCaller bool
	// Derived marks a phi that stands beside Source's, and carries a view of it.
	Derived bool
	// HidesPoison marks a value that may be poison by a flag or an attribute which lifting set aside,
	// its own or that of something it is computed from.
	HidesPoison bool
	// Added marks an operation that a rewrite made or moved.
	Added bool
	// Profile says how the branch weights of Source apply to a select.
	Profile Profile

	Block ir.BlockID
	Args  [MaxOperands]Ref

	// Class is the same for values that are known to be equal, in a program and in those made from it.
	Class egraph.ID
	// Node is what the value is in the graph that it was loaded into, or extracted from.
	Node egraph.NodeID
	// Source is the instruction that an input program's value is. In a program made from it,
	// it is the one whose place and debug location a new value takes, if there is one.
	Source ir.ValueID
	// Global is the text of an Input that has no Source.
	Global ir.Span
	// Fact is an Input's index in the context's facts, plus one; 0 if nothing is known.
	Fact int32

	FirstEdge, EndEdge int32 // of a phi
}

// Operands returns the operands of a pure operation, and none for a leaf.
func (v *Value) Operands() []Ref { return v.Args[:v.Op.Arity()] }

// IsInstruction reports whether the program computes v, rather than taking it as given.
func (v *Value) IsInstruction() bool { return v.Op.Pure() || v.Op == ir.Phi }

// A Profile relates a select's condition to that of the select it replaces.
type Profile uint8

// The relations.
const (
	Unrelated Profile = iota
	SameCondition
	InverseCondition
)

// An Edge is one input of a phi.
type Edge struct {
	Value Ref
	From  ir.BlockID
}

// A Use is an operand of an instruction outside the program.
type Use struct {
	Value Ref
	Block ir.BlockID // where it is needed: for a phi, the predecessor
	// Consumer is how targets can price the operand: as what a store, a branch or a return takes, as
	// [ir.Load] for the address of a load or a store, or not at all, as [ir.Unknown].
	Consumer ir.Op
	Accessed TypeID // through an address
	Inverted bool   // a branch that gets the inverse of its condition, and swaps its targets
	User     ir.ValueID
	Operand  int32
}

// Reset empties p and keeps its memory.
func (p *Program) Reset(context *Context) {
	*p = Program{context, p.Values[:0], p.Edges[:0], p.Uses[:0], p.StandIns[:0], nil}
}

// Clone returns a copy that shares only the context.
func (p *Program) Clone() *Program {
	return &Program{
		p.Context, slices.Clone(p.Values), slices.Clone(p.Edges), slices.Clone(p.Uses), slices.Clone(p.StandIns),
		p.Recount,
	}
}

// Add appends a value.
func (p *Program) Add(v Value) Ref {
	p.Values = append(p.Values, v)
	return Ref(len(p.Values) - 1)
}

// Name spells one of the values that were lifted as the function does.
func (p *Program) Name(v *Value) string {
	switch {
	case v.Op == Constant:
		return p.Pool.Constant(ConstantID(v.Data)).String()
	case v.Source == ir.NoValue:
		return p.Function.Text(v.Global)
	default:
		return p.Function.Name(v.Source)
	}
}

// Incoming returns the edges of a phi, and none for any other value.
func (p *Program) Incoming(v *Value) []Edge { return p.Edges[v.FirstEdge:v.EndEdge] }

// EachUse calls use once for each operand, edge and outside use, with the block that needs it.
func (p *Program) EachUse(use func(v Ref, block ir.BlockID)) {
	for i := range p.Values {
		v := &p.Values[i]
		for _, arg := range v.Operands() {
			use(arg, v.Block)
		}
	}
	for _, edge := range p.Edges {
		use(edge.Value, edge.From)
	}
	for i := range p.Uses {
		use(p.Uses[i].Value, p.Uses[i].Block)
	}
}
