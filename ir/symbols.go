package ir

import (
	"math"
	"slices"
	"strconv"
)

// A symbol is a local name. One that is not negative is that number; the complement of any other
// is its place among the table's names.
type symbol int32

// noSymbol is the symbol of an instruction without a result.
const noSymbol symbol = math.MinInt32

// A meaning is what a symbol names: nothing if 0, value n-1 if positive, and block -n-1 if negative.
type meaning int32

func valueMeaning(v ValueID) meaning { return meaning(v + 1) }
func blockMeaning(b BlockID) meaning { return meaning(-b - 1) }

// A symbolTable holds one function's local names, which values and blocks share.
type symbolTable struct {
	names    interner
	named    []meaning // by place in names
	numbered []meaning // by number
	// direct bounds the numbers that index numbered, so that a gap in the numbering costs no
	// memory. A larger one is kept among the names, after a zero byte.
	direct uint64
	next   uint64 // the least number that may still be defined
}

func (t *symbolTable) reset(direct uint64) {
	t.names.reset()
	t.named, t.numbered, t.direct, t.next = t.named[:0], t.numbered[:0], direct, 0
}

func (t *symbolTable) ofName(name []byte) symbol {
	n, added := t.names.intern(name)
	if added {
		t.named = append(t.named, 0)
	}
	return ^symbol(n)
}

func (t *symbolTable) ofNumber(n uint64) symbol {
	if n < t.direct {
		return symbol(n)
	}
	return t.ofLargeNumber(n)
}

func (t *symbolTable) ofLargeNumber(n uint64) symbol {
	return t.ofName(strconv.AppendUint(make([]byte, 1, 24), n, 10))
}

// number returns the number that a symbol is, or notNumber.
func (t *symbolTable) number(s symbol) uint64 {
	if s >= 0 {
		return uint64(s)
	}
	if s != noSymbol {
		if key := t.names.key(int32(^s)); len(key) > 1 && key[0] == 0 {
			n, _ := decimal(key, 1)
			return n
		}
	}
	return notNumber
}

func (t *symbolTable) text(s symbol) string {
	switch n := t.number(s); {
	case s == noSymbol:
		return ""
	case n != notNumber:
		return numberText(n)
	default:
		return "%" + quote(t.names.key(int32(^s)))
	}
}

func numberText(n uint64) string { return "%" + strconv.FormatUint(n, 10) }

func (t *symbolTable) lookup(s symbol) meaning {
	switch {
	case s < 0:
		return t.named[^s]
	case int(s) < len(t.numbered):
		return t.numbered[s]
	default:
		return 0
	}
}

// symbol returns the symbol of the token, which is a local or a label.
func (p *parser) symbol() symbol {
	if p.number != notNumber {
		return p.f.symbols.ofNumber(p.number)
	}
	name := p.text[p.start+1 : p.end]
	if p.tok == tLabel {
		name = p.text[p.start : p.end-1]
	}
	name = unquote(name, &p.buffer)
	if len(name) == 0 {
		return p.implicitSymbol()
	}
	return p.f.symbols.ofName(name)
}

// implicitSymbol returns the number of a value or block that is given no name.
func (p *parser) implicitSymbol() symbol { return p.f.symbols.ofNumber(p.f.symbols.next) }

func (p *parser) define(s symbol, as meaning, offset int) {
	t := &p.f.symbols
	if t.lookup(s) != 0 {
		p.failAt(offset, "%s is defined twice", t.text(s))
	}
	if n := t.number(s); n != notNumber {
		if n < t.next {
			p.failAt(offset, "%s is out of order: the next number is %d or more", t.text(s), t.next)
		}
		t.next = n + 1
	}
	if s < 0 {
		t.named[^s] = as
		return
	}
	for len(t.numbered) < int(s) {
		t.numbered = append(t.numbered, 0)
	}
	t.numbered = append(t.numbered, as)
}

// While a body is being read, a use holds a symbol in place of its value or block. No symbol is
// NoValue, since those of names are moved down by one.
func pendingValue(s symbol) ValueID  { return ValueID(s + s>>31) }
func pendingSymbol(v ValueID) symbol { return symbol(v - v>>31) }

// resolve replaces the symbols in all uses by what they name.
func (p *parser) resolve() {
	f := p.f
	for i := range f.operands {
		if use := &f.operands[i]; use.Value != NoValue {
			p.resolveValue(use)
		}
	}
	for i := range f.debugUses {
		p.resolveValue(&f.debugUses[i].Operand)
	}
	if p.respelled {
		f.obscureRespelled()
	}
	p.resolveLabels()
}

// obscureRespelled keeps it true that a pure operator's operands have their definitions' types, where
// one type has two spellings, such as ptr and i8*.
func (f *Function) obscureRespelled() {
	differs := func(use Operand) bool { return use.Value != NoValue && use.Type != f.Instrs[use.Value].Type }
	for v := range ValueID(len(f.Instrs)) {
		if in := &f.Instrs[v]; in.Op.Pure() && slices.ContainsFunc(f.Operands(v), differs) {
			in.Op = Unknown
		}
	}
}

func (p *parser) resolveLabels() {
	f := p.f
	// Successors are slices of one array, which must not move.
	if cap(f.successors) < len(f.labels) {
		f.successors = make([]BlockID, 0, 2*len(f.labels))
	}
	f.successors = f.successors[:0]
	position := 0 // of the label among its user's
	for i := range f.labels {
		use := &f.labels[i]
		position++
		if i == 0 || use.user != f.labels[i-1].user {
			position = 0
		}
		p.resolveLabel(use)
		if !use.edge {
			f.Operands(use.user)[position].From = use.block
			continue
		}
		f.successors = append(f.successors, use.block)
		end := len(f.successors)
		f.Blocks[f.Instrs[use.user].Block].Successors = f.successors[end-position-1 : end : end]
	}
}

func (p *parser) resolveLabel(use *labelUse) {
	m := p.f.symbols.lookup(symbol(use.block))
	switch {
	case m == 0:
		p.failAt(int(use.span.Start), "use of undefined label %s", p.f.Text(use.span))
	case m > 0:
		p.failAt(int(use.span.Start), "%s is a value, not a label", p.f.Text(use.span))
	}
	use.block = BlockID(-m - 1)
}

func (p *parser) resolveValue(use *Operand) {
	f := p.f
	m := f.symbols.lookup(pendingSymbol(use.Value))
	switch {
	case m == 0:
		p.failAt(int(use.Span.Start), "use of undefined value %s", f.Text(use.Span))
	case m < 0:
		// Only where the syntax is unknown can a block stand without "label".
		if use.Type != unknownType {
			p.failAt(int(use.Span.Start), "%s is a label, not a value", f.Text(use.Span))
		}
		use.Value, f.ambiguous = NoValue, true
		return
	}
	use.Value = ValueID(m - 1)
	if def := &f.Instrs[use.Value]; def.Type != use.Type {
		p.reconcile(def, use)
	}
}

// reconcile deals with a use whose type is not its definition's. Types other than numbers have many
// spellings, so only numbers can be seen to conflict.
func (p *parser) reconcile(def *Instr, use *Operand) {
	switch {
	case use.Type == unknownType:
		use.Type = def.Type
	case def.Type == unknownType, use.Type.Kind == Pointer && (def.Op == Alloca || def.Op == OtherGEP):
		p.respelled = p.respelled || def.Type != unknownType
		def.Type = use.Type
	case def.Type.IsNumber() || use.Type.IsNumber():
		p.failAt(int(use.Span.Start), "%s has type %s, but is used as %s",
			p.f.Text(use.Span), p.f.TypeText(def.Type), p.f.TypeText(use.Type))
	default:
		p.respelled = true
	}
}
