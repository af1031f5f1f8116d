package ir

// A Span is a range of bytes of the module's text.
type Span struct{ Start, End uint32 }

// A ValueID names an argument or an instruction: it indexes [Function.Instrs].
type ValueID int32

// NoValue stands for an operand that is not an argument or an instruction.
const NoValue ValueID = -1

// A BlockID indexes [Function.Blocks]. The entry block is 0.
type BlockID int32

// A Function is one parsed definition. Its slices are reused by the next parse into it.
type Function struct {
	Module *Module
	*Definition
	Instrs []Instr // the arguments, then every instruction in the order of the text
	Blocks []Block

	operands []Operand
}

// An Instr is an argument or an instruction. Debug records and calls of llvm.dbg.* are not among
// them, so they cannot change what is chosen.
type Instr struct {
	Op        Op
	Predicate Predicate
	Flags     Flags
	Annotated bool // a pure call with noundef, nofpclass, range or the like, on its result or an operand
	Type      Type // of the result; Opaque where an Unknown instruction's is not worked out
	Block     BlockID
	Accuracy  int32 // equal for equal !fpmath nodes, and 0 without one
	Span      Span

	firstOperand, endOperand int32
}

// An Operand is one use of a value.
type Operand struct {
	Value ValueID
	Type  Type
	From  BlockID // for a phi, the predecessor that it comes from
	Span  Span    // of the value alone, without its type
}

// A Block is a basic block.
type Block struct {
	First, End ValueID   // its instructions; the last is the terminator
	Successors []BlockID // in the terminator's order, repeats included
}

// Operands returns an instruction's operands. A pure operator has exactly its arity of them, so
// not and neg have one. A phi has one for each incoming edge, a conditional br its condition,
// and a store the value and then the address. Any other has at least every local value that it uses.
func (f *Function) Operands(v ValueID) []Operand {
	in := &f.Instrs[v]
	return f.operands[in.firstOperand:in.endOperand]
}
