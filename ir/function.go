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
	Result Type // what it returns

	operands   []Operand
	labels     []labelUse // every mention of a block but its own label, in the order of the text
	successors []BlockID
	debugUses  []debugUse
	symbols    symbolTable
	spellings  spellingTable
	ambiguous  bool // an unknown instruction mentions a name that may be a type's or a value's
	hasSplat   bool // it says "splat", which shows that its LLVM reads that
	parser     parser

	// Worked out on demand:
	present map[typedOp]bool // its pure operators
	flow    Flow
}

// An Instr is an argument or an instruction. Debug records and calls of llvm.dbg.* are not among
// them, so they cannot change what is chosen.
type Instr struct {
	Op        Op
	Predicate Predicate
	Flags     Flags
	Annotated bool // a pure call with noundef, nofpclass, range or the like, on its result or an operand
	Hint      bool // a call that only informs optimizers, such as llvm.assume, and becomes no code
	Type      Type // of the result; Opaque where an Unknown instruction's is not worked out
	Block     BlockID
	Accuracy  int32 // equal for equal !fpmath nodes, and 0 without one
	Span      Span

	firstOperand, endOperand int32
	symbol                   symbol
	leads                    bool // a phi or an exception pad: nothing new may precede it
	mustTail                 bool // a call that only a return may follow
}

// IsCall reports whether an instruction may become a call: it is no pure intrinsic, and no hint.
func (in Instr) IsCall() bool { return in.Op == Call && !in.Hint || in.Op == Invoke }

// An Operand is one use of a value.
type Operand struct {
	Value ValueID
	Type  Type
	From  BlockID // for a phi, the predecessor that it comes from
	Span  Span    // of the value alone, without its type

	// Size is the value of a getelementptr's third operand, and 0 in every other operand. No literal
	// spells it: Span is that of the element type, whose size may differ from module to module.
	Size uint32
}

// A Block is a basic block.
type Block struct {
	First, End ValueID   // its instructions; the last is the terminator
	Successors []BlockID // in the terminator's order, repeats included

	label  Span // without the colon; empty if the block has none
	symbol symbol
}

func (b *Block) leadsFirstTo(to BlockID) bool { return len(b.Successors) > 0 && b.Successors[0] == to }

// A labelUse is a mention of a block by a terminator or a phi.
type labelUse struct {
	span  Span
	user  ValueID
	block BlockID
	edge  bool // the user is a terminator
}

// A debugUse is a mention of a value by a debug record or a call of llvm.dbg.*.
type debugUse struct {
	Operand
	record Span
	before ValueID // the instruction that follows the record
}

// Operands returns an instruction's operands. A pure operator has exactly its arity of them, so
// not and neg have one. A phi has one for each incoming edge, a conditional br its condition,
// and a store the value and then the address. A call has its callee and then its arguments. The rest
// have their values in the order of the text; an Unknown one has at least every local that it uses.
func (f *Function) Operands(v ValueID) []Operand {
	in := &f.Instrs[v]
	return f.operands[in.firstOperand:in.endOperand]
}

// Text returns a part of the module's text.
func (f *Function) Text(s Span) string { return string(f.Module.bytes(s)) }

// TypeText spells any type of this function.
func (f *Function) TypeText(t Type) string {
	switch {
	case t.IsNumber() || t.Kind == Pair || t.Bits == 0:
		return t.String()
	case t.IsVector():
		return vectorText(t, f.TypeText(t.Element()))
	default:
		return f.Text(f.spellings.mentions[t.Bits-1])
	}
}

// Name returns a value's name as an operand spells it, with its %, and "" for an instruction
// without a result.
func (f *Function) Name(v ValueID) string { return f.symbols.text(f.Instrs[v].symbol) }

// BlockName returns a block's name as an operand spells it, with its %.
func (f *Function) BlockName(b BlockID) string { return f.symbols.text(f.Blocks[b].symbol) }

// HasDebugRecords reports whether debug information names any of the function's values.
func (f *Function) HasDebugRecords() bool { return len(f.debugUses) > 0 }

// Editable reports whether the function may be changed. It may not if the module fixes the order of
// uses, if a blockaddress names one of its blocks by number, or if its uses are not all known.
func (f *Function) Editable() bool { return !f.Module.frozen && !f.addressed && !f.ambiguous }

// CanInsertBefore reports whether LLVM allows a new instruction, other than a phi, just before v.
func (f *Function) CanInsertBefore(v ValueID) bool {
	if in := &f.Instrs[v]; in.Op == Argument || in.leads {
		return false
	}
	// A bitcast may stand between a musttail call and its ret.
	for u := max(v-2, f.Blocks[f.Instrs[v].Block].First); u < v; u++ {
		if f.Instrs[u].mustTail {
			return false
		}
	}
	return true
}
