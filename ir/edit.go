package ir

import "slices"

// A Ref is something that an operand can be. The zero Ref is nothing.
type Ref struct {
	kind     refKind
	index    int32 // a ValueID, or a place among an edit's additions
	operand  Operand
	constant *Constant
}

type refKind uint8

const (
	noRef refKind = iota
	valueRef
	addedRef
	constantRef
	operandRef
)

// ValueRef refers to an argument or an existing instruction.
func ValueRef(v ValueID) Ref { return Ref{kind: valueRef, index: int32(v)} }

// ConstantRef refers to a literal.
func ConstantRef(c Constant) Ref { return Ref{kind: constantRef, constant: &c} }

// OperandRef refers to whatever an existing operand is, such as a global or a constant expression.
func OperandRef(use Operand) Ref {
	if use.Value != NoValue {
		return ValueRef(use.Value)
	}
	if use.Size != 0 {
		return ConstantRef(use.sizeConstant())
	}
	return Ref{kind: operandRef, operand: Operand{Value: NoValue, Type: use.Type, Span: use.Span}}
}

// A Def describes a new instruction: a pure operator. A bitcast may keep its operand's type,
// which makes a value of a constant.
type Def struct {
	Op        Op
	Predicate Predicate
	Flags     Flags // those that Op cannot carry, or that the module's LLVM may not know, are left out
	Type      Type
	Args      []Ref

	Origin   ValueID // the instruction whose !dbg it takes, or NoValue
	Accuracy int32   // its !fpmath, as some Instr.Accuracy of the function names it, or 0

	// A select takes the !prof and !unpredictable of the select or br Profile, unless that is NoValue.
	Profile     ValueID
	SwapProfile bool // with the two weights exchanged
}

// An Edit collects changes to one function. Nothing happens to the function itself: [Edit.Render]
// gives the text that results, and reports any misuse.
type Edit struct {
	f        *Function
	added    []addition
	changes  []change      // by ValueID
	operands map[int32]Ref // by place in f.operands
}

// An addition is a new instruction. A phi stands before the one that it is like, its Origin.
type addition struct {
	Def
	before ValueID
	moved  bool // it is its Origin, in a new place and with the text that it had
}

// A change is what happens to an existing instruction.
type change struct {
	removed, reflagged, stripped, swapped bool
	memoryless                            bool
	rewired                               bool // it has some entry in Edit.operands
	reused                                bool // it has a user that it did not have

	flags       Flags
	replacement Ref
	equals      []Def // see [Edit.Describe]
	linear      *Linear
}

// NewEdit starts an edit of f, which must not be parsed into until the edit has been rendered.
func NewEdit(f *Function) *Edit {
	return &Edit{f: f, changes: make([]change, len(f.Instrs)), operands: map[int32]Ref{}}
}

func (e *Edit) add(a addition) Ref {
	e.added = append(e.added, a)
	for _, arg := range a.Args {
		e.noteUse(arg)
	}
	return Ref{kind: addedRef, index: int32(len(e.added) - 1)}
}

func (e *Edit) noteUse(ref Ref) {
	if ref.kind == valueRef {
		e.changes[ref.index].reused = true
	}
}

// Insert adds an instruction just before an existing one, and after any inserted there earlier.
// Before an argument, a phi or an exception pad means as early in that block as LLVM allows.
func (e *Edit) Insert(before ValueID, def Def) Ref {
	block := e.f.Blocks[e.f.Instrs[before].Block]
	before = max(before, block.First)
	if e.f.Instrs[before].leads {
		leaders, _ := slices.BinarySearchFunc(e.f.Instrs[before:block.End-1], false, func(in Instr, _ bool) int {
			if in.leads {
				return -1
			}
			return 0
		})
		before += ValueID(leaders)
	}
	def.Args = slices.Clone(def.Args)
	return e.add(addition{Def: def, before: before})
}

// Move puts an instruction where [Edit.Insert] would put a new one. Nothing else may be done to it.
func (e *Edit) Move(v, before ValueID) {
	def := Def{Op: e.f.Instrs[v].Op, Type: e.f.Instrs[v].Type, Origin: v}
	for _, use := range e.f.Operands(v) {
		def.Args = append(def.Args, OperandRef(use))
	}
	moved := e.Insert(before, def)
	e.added[moved.index].moved = true
	e.Remove(v, moved)
}

// InsertPhi adds a phi of any type with the edges of an existing one, beside it. Each of its inputs
// must then be given by [Edit.SetIncoming].
func (e *Edit) InsertPhi(like ValueID, t Type, flags Flags) Ref {
	inputs := make([]Ref, len(e.f.Operands(like)))
	return e.add(addition{Def: Def{Op: Phi, Flags: flags, Type: t, Args: inputs, Origin: like}, before: like})
}

// SetIncoming gives a new phi its input along one edge. Edges from one block need the same input.
func (e *Edit) SetIncoming(phi Ref, index int, input Ref) {
	e.added[phi.index].Args[index] = input
	e.noteUse(input)
}

// SetOperand changes one of the operands that [Function.Operands] lists.
func (e *Edit) SetOperand(v ValueID, index int, to Ref) {
	_ = e.f.Operands(v)[index]
	e.changes[v].rewired = true
	e.operands[e.f.Instrs[v].firstOperand+int32(index)] = to
	e.noteUse(to)
}

// operand returns what an operand of an existing instruction has been set to, or else what it was.
func (e *Edit) operand(v ValueID, index int) Ref {
	if to, ok := e.operands[e.f.Instrs[v].firstOperand+int32(index)]; ok {
		return to
	}
	return OperandRef(e.f.Operands(v)[index])
}

// hasNewOperand reports whether some operand of an existing instruction is set or removed.
func (e *Edit) hasNewOperand(v ValueID) bool {
	isRemoved := func(use Operand) bool { return use.Value != NoValue && e.changes[use.Value].removed }
	return e.changes[v].rewired || slices.ContainsFunc(e.f.Operands(v), isRemoved)
}

// IsIntact reports whether an instruction stays, with the operands that it had.
func (e *Edit) IsIntact(v ValueID) bool { return !e.changes[v].removed && !e.hasNewOperand(v) }

// IsRemoved reports whether [Edit.Remove] has deleted an instruction.
func (e *Edit) IsRemoved(v ValueID) bool { return e.changes[v].removed }

// HasNewUser reports whether the edit has made something use a value.
func (e *Edit) HasNewUser(v ValueID) bool { return e.changes[v].reused }

// SetFlags replaces the flags of a pure operator or a phi.
func (e *Edit) SetFlags(v ValueID, flags Flags) {
	e.changes[v].reflagged, e.changes[v].flags = true, flags
}

// DropAnnotations removes whatever makes an instruction [Instr.Annotated].
func (e *Edit) DropAnnotations(v ValueID) { e.changes[v].stripped = true }

// SwapTargets exchanges the targets of a conditional br, and its weights.
func (e *Edit) SwapTargets(br ValueID) { e.changes[br].swapped = !e.changes[br].swapped }

// Remove deletes an instruction. Every use that remains, old or new, gets the replacement, which
// must have the same value and dominate it. With the zero Ref the value no longer exists, and only
// debug records may still name it. They get the replacement where it dominates them, and otherwise
// an expression that computes the value, or poison.
// A new instruction takes over the name of the first value that it replaces.
func (e *Edit) Remove(v ValueID, replacement Ref) {
	e.changes[v].removed, e.changes[v].replacement = true, replacement
	e.noteUse(replacement)
}

// Describe says that an instruction has the value of each of some operations, which are not inserted.
// If it is removed, debug records may compute it by any of them whose operands they can name.
func (e *Edit) Describe(v ValueID, equals ...Def) {
	e.changes[v].equals = append(e.changes[v].equals, equals...)
}

// A Linear is the integer Base + Scale * Term, in the type of Base.
type Linear struct {
	Base, Term Ref
	Scale      int64
}

// DescribeLinear is like [Edit.Describe], for a value that takes more than one operation.
func (e *Edit) DescribeLinear(v ValueID, equal Linear) { e.changes[v].linear = &equal }

// resolve follows replacements, shortening the chain, and returns the zero Ref if they go in a circle.
func (e *Edit) resolve(ref Ref) Ref {
	isRemoved := func(r Ref) bool { return r.kind == valueRef && e.changes[r.index].removed }
	end := ref
	for steps := 0; isRemoved(end); steps++ {
		end = e.changes[end.index].replacement
		if steps > len(e.changes) {
			end = Ref{}
		}
	}
	for isRemoved(ref) {
		link := &e.changes[ref.index].replacement
		ref, *link = *link, end
	}
	return end
}

func (e *Edit) typeOf(ref Ref) Type {
	switch ref.kind {
	case valueRef:
		return e.f.Instrs[ref.index].Type
	case addedRef:
		return e.added[ref.index].Type
	case constantRef:
		return ref.constant.Type
	default:
		return ref.operand.Type
	}
}
