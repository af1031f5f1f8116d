package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// MaxOperands is the most operands of a pure operator.
const MaxOperands = 3

// A Context is what the programs of one function share.
type Context struct {
	Pool    *Pool
	Flow    *ir.Flow
	Weights []float64 // by block: how often it runs, as a power of two
	// Held counts, by constant, its uses in the rest of the function. Those pay for loading it.
	Held []int32
	// FlushesDenormals is the function's attribute.
	FlushesDenormals bool
}

// A Ref indexes a program's values.
type Ref int32

// A Program is a connected piece of a function's pure code.
type Program struct {
	*Context
	Values []Value // operands come before their users, except those of phis
	Edges  []Edge  // of phis
	Uses   []Use   // what the rest of the function needs
	// StandIns, in a program made from another, are its values that refine a class of the old one.
	StandIns []StandIn
}

// A StandIn is a value that serves, in a block, for a class that it refines.
type StandIn struct {
	Class egraph.ID
	Block ir.BlockID
	Value Ref
}

// A Value is a leaf, or a pure operation in a block.
type Value struct {
	Label // of a leaf other than a constant, only the operator counts
	Type  TypeID
	Block ir.BlockID
	Args  [MaxOperands]Ref

	// Class is the same for values that are known to be equal, in a program and in those made from it.
	Class egraph.ID
	// Source is the instruction that an input program's value is. In a program made from it,
	// it is the one whose place and debug location a new value takes, if there is one.
	Source ir.ValueID
	// Global is the operand that an Input is, if it has no Source.
	Global ir.Operand
	// Late marks an Input that a terminator defines, so that nothing can follow it in its block.
	Late bool
	// Offers are the signs of this value that rules may use.
	Offers Signs
	// Profile says how the branch weights of Source apply to a select.
	Profile Profile

	FirstEdge, EndEdge int32 // of a phi
	// Flipped marks a phi that carries the opposite sign of Source's.
	Flipped bool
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
	Value    Ref
	Block    ir.BlockID // where it is needed: for a phi, the predecessor
	Consumer ir.Op      // the user's operator, if targets can price that operand; else ir.Unknown
	User     ir.ValueID
	Operand  int
	Inverted bool // a branch that gets the inverse of its condition, and swaps its targets
}

// Reset empties p and keeps its memory.
func (p *Program) Reset(context *Context) {
	*p = Program{context, p.Values[:0], p.Edges[:0], p.Uses[:0], p.StandIns[:0]}
}

// Add appends a value.
func (p *Program) Add(v Value) Ref {
	p.Values = append(p.Values, v)
	return Ref(len(p.Values) - 1)
}

// Incoming returns the edges of a phi, and none for any other value.
func (p *Program) Incoming(v *Value) []Edge { return p.Edges[v.FirstEdge:v.EndEdge] }

// EachUse calls use once for each operand, edge and outside use.
func (p *Program) EachUse(use func(Ref)) {
	for i := range p.Values {
		for _, arg := range p.Values[i].Operands() {
			use(arg)
		}
	}
	for _, edge := range p.Edges {
		use(edge.Value)
	}
	for i := range p.Uses {
		use(p.Uses[i].Value)
	}
}
