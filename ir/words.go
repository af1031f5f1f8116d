package ir

import "strings"

// A word is what the reader knows about a bare word.
type word struct {
	text   string
	token  token
	syntax syntax // of an opcode
	op     Op     // of an opcode
	void   bool   // an opcode that never has a result
	ends   bool   // an opcode that ends its block
	leads  bool   // an opcode that only phis may precede in its block
	effect effect // of an attribute on a call of a pure intrinsic
	kind   Kind   // of a type
	flags  Flags
}

// A syntax is the shape of what follows an opcode.
type syntax uint8

const (
	unknownSyntax syntax = iota // a local may be a value wherever it stands
	looseSyntax                 // every value follows its type
	binarySyntax
	castSyntax
	listSyntax // as many typed operands as the operator's arity
	phiSyntax
	callSyntax
	tailSyntax
	loadSyntax
	storeSyntax
	allocaSyntax
	addressSyntax
	fieldSyntax
	atomicSyntax
	branchSyntax
	switchSyntax
	returnSyntax
	bareSyntax
)

// An effect is the worst that some attributes or metadata do to a pure operator.
type effect uint8

const (
	harmless  effect = iota
	annotates        // promises something about a value; a rewrite may drop it
	obscures         // may change the meaning, so the instruction is not pure
)

var unknownWord = word{token: tWord, effect: obscures}

// otherWords are the words that the operator table, the flags and the float formats do not give.
// One row stands for all the words in its text.
var otherWords = []word{
	{text: "ptrtoaddr inttoptr addrspacecast", token: tOpcode, syntax: castSyntax},
	{text: "phi", token: tOpcode, syntax: phiSyntax, op: Phi, leads: true},
	{text: "call", token: tOpcode, syntax: callSyntax, op: Call},
	{text: "invoke", token: tOpcode, syntax: callSyntax, op: Invoke, ends: true},
	{text: "callbr", token: tOpcode, syntax: callSyntax, ends: true},
	{text: "tail notail", token: tOpcode, syntax: tailSyntax, op: Call},
	{text: "musttail", token: tOpcode, syntax: tailSyntax, op: Call, effect: obscures},
	{text: "load", token: tOpcode, syntax: loadSyntax, op: Load},
	{text: "store", token: tOpcode, syntax: storeSyntax, op: Store, void: true},
	{text: "alloca", token: tOpcode, syntax: allocaSyntax, op: Alloca},
	{text: "getelementptr", token: tOpcode, syntax: addressSyntax, op: OtherGEP},
	{text: "extractvalue", token: tOpcode, syntax: fieldSyntax},
	{text: "atomicrmw", token: tOpcode, syntax: atomicSyntax},
	{text: "br", token: tOpcode, syntax: branchSyntax, op: Br, void: true, ends: true},
	{text: "switch", token: tOpcode, syntax: switchSyntax, op: Switch, void: true, ends: true},
	{text: "ret", token: tOpcode, syntax: returnSyntax, op: Ret, void: true, ends: true},
	{text: "unreachable", token: tOpcode, syntax: bareSyntax, op: Unreachable, void: true, ends: true},
	{text: "cmpxchg insertvalue va_arg", token: tOpcode, syntax: looseSyntax},
	{text: "fence", token: tOpcode, syntax: looseSyntax, void: true},
	{text: "landingpad catchpad cleanuppad", token: tOpcode, syntax: looseSyntax, leads: true},
	{text: "catchswitch", token: tOpcode, syntax: looseSyntax, leads: true, ends: true},
	{text: "indirectbr resume catchret cleanupret", token: tOpcode, syntax: looseSyntax, void: true, ends: true},

	{text: "fast", token: tFlag, flags: FastMath},

	{text: "void", token: tType, kind: Void},
	{text: "ptr", token: tType, kind: Pointer},
	{text: "label metadata token x86_mmx x86_amx target", token: tType, kind: Opaque},

	{token: tConstant, text: `true false null none undef poison zeroinitializer splat asm blockaddress
		dso_local_equivalent no_cfi ptrauth`},
	{token: tKeyword, text: `x to unwind caller within from cleanup catch filter volatile atomic weak syncscope
		unordered monotonic acquire release acq_rel seq_cst nusw inrange personality prefix prologue
		define declare attributes source_filename module uselistorder uselistorder_bb`},

	{token: tAttribute, effect: annotates, text: "noundef nofpclass range"},
	{token: tAttribute, effect: harmless, text: `nounwind readnone readonly willreturn speculatable nofree nosync
		nocallback norecurse mustprogress memory nocreateundeforpoison immarg`},
	{token: tAttribute, effect: obscures, text: `align addrspace cc nonnull dereferenceable signext zeroext
		unnamed_addr local_unnamed_addr section partition comdat gc alignstack allockind allocsize alwaysinline
		argmemonly builtin cold convergent hot inaccessiblememonly inaccessiblemem_or_argmemonly inlinehint minsize
		naked nobuiltin noduplicate noimplicitfloat noinline nomerge nonlazybind noredzone noreturn optnone optsize
		returns_twice ssp sspreq sspstrong strictfp uwtable vscale_range writeonly`},
}

// A wordTable finds a word by open addressing. A map would take a third of the reader's time.
type wordTable [1024]*word

var words = newWordTable()

func newWordTable() *wordTable {
	table := new(wordTable)
	for _, row := range otherWords {
		for text := range strings.FieldsSeq(row.text) {
			row.text = text
			table.add(row)
		}
	}
	for op, info := range operators {
		if info.Form == Keyword && table.find([]byte(info.Spelling)) == &unknownWord { // operators may share an opcode
			table.add(word{text: info.Spelling, token: tOpcode, op: Op(op), syntax: syntaxOf(info.Signature)})
		}
	}
	for _, name := range flagNames {
		if flag := FlagNamed(name); flag&operandFlags == 0 {
			table.add(word{text: name, token: tFlag, flags: flag})
		}
	}
	for kind := Half; kind <= PPCFP128; kind++ {
		table.add(word{text: floatFormats[kind].name, token: tType, kind: kind})
	}
	return table
}

func syntaxOf(s Signature) syntax {
	switch {
	case s == IntBinary || s == FloatBinary || s == IntCompare || s == FloatCompare:
		return binarySyntax
	case s.Roles() == "RT":
		return castSyntax
	default:
		return listSyntax
	}
}

func wordSlot(text []byte) uint {
	n := len(text)
	return (uint(text[0])*151 + uint(text[n/2])*37 + uint(text[n-1])*7 + uint(n)*59) % uint(len(wordTable{}))
}

func (t *wordTable) add(w word) {
	slot := wordSlot([]byte(w.text))
	for t[slot] != nil {
		slot = (slot + 1) % uint(len(t))
	}
	t[slot] = &w
}

func (t *wordTable) find(text []byte) *word {
	for slot := wordSlot(text); t[slot] != nil; slot = (slot + 1) % uint(len(t)) {
		if t[slot].text == string(text) {
			return t[slot]
		}
	}
	return &unknownWord
}

// The words that stand for a family: i1, i2 and so on, and the byte types b1, b2 of later LLVMs.
var (
	intWord  = word{token: tType, kind: Int}
	byteWord = word{token: tType, kind: Opaque}
)
