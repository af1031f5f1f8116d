package ir

import (
	"slices"
	"strings"
)

// This file gives a closer look at what the fast path passes over. Each call reads the text again.

// Tokens returns the tokens of a part of the module's text, without spaces and comments.
func (m *Module) Tokens(span Span) (tokens []string) {
	defer catch(new(error)) // the span may be of a body that was never parsed
	for s := m.scan(span); s.tok != tEOF; s.next() {
		tokens = append(tokens, string(s.bytes()))
	}
	return tokens
}

// Global returns the whole definition or declaration of the global that an operand such as @g names.
func (m *Module) Global(mention string) (Span, bool) {
	if len(mention) < 2 || mention[1] == '"' && (len(mention) < 3 || !strings.HasSuffix(mention, `"`)) {
		return Span{}, false
	}
	key := unquote([]byte(mention[1:]), new([]byte))
	if digitBytes.spans([]byte(mention[1:])) {
		key = append([]byte{0}, mention...)
	}
	n, found := m.globals.find(key)
	if !found {
		return Span{}, false
	}
	return m.globalText[n], true
}

// NamedType returns what a named type stands for, given its name without the % or quotes.
func (m *Module) NamedType(name string) (Span, bool) {
	span, found := m.types[name]
	if !found {
		return Span{}, false
	}
	s := m.scan(span)
	for !s.acceptWord("type") {
		s.next()
	}
	return Span{uint32(s.start), span.End}, true
}

// Metadata returns, by kind without the "!", the node of each of an instruction's attachments.
func (f *Function) Metadata(v ValueID) map[string]Span {
	nodes := map[string]Span{}
	for _, a := range f.attachments(v) {
		nodes[a.kind] = f.Module.nodeText(a.node)
	}
	return nodes
}

// An AttributeSet maps each attribute to its argument: "" for noundef, "nan inf" for
// nofpclass(nan inf), "8" for align 8. A string attribute and its value are unquoted.
type AttributeSet map[string]string

// Has reports whether the set holds an attribute.
func (set AttributeSet) Has(name string) bool {
	_, ok := set[name]
	return ok
}

// A Prototype holds the attributes of a function, or those written at a call.
type Prototype struct {
	Name       string       // of the function or the direct callee, without the @ or quotes
	Result     AttributeSet // with every other word before the type: linkage, opcode, flags and so on
	Parameters []AttributeSet
	Function   AttributeSet // with attribute groups resolved
	HasBundles bool
}

// Prototype reads the attributes of a definition, a declaration, or a call or invoke, pure ones
// included. The span is a [Definition]'s, an [Instr]'s, or one from [Module.Global].
func (m *Module) Prototype(span Span) (proto Prototype, err error) {
	defer catch(&err)
	p := m.parserAt(span)
	if p.accept(tResult) {
		p.next()
	}
	proto.Result, proto.Function = AttributeSet{}, AttributeSet{}
	for p.tok != tGlobal && p.tok != tEOF && !p.startsType() {
		p.collect(proto.Result)
	}
	if p.tok != tGlobal {
		p.skipType()
	}
	if p.tok == tGlobal {
		proto.Name = p.unquoted()
	}
	p.operand(pointerType)
	p.expect(tOpenParen, "'('")
	for ; p.tok != tCloseParen && !p.is("..."); p.accept(tComma) {
		proto.Parameters = append(proto.Parameters, p.parameterAttributes())
	}
	p.acceptWord("...")
	p.next()
	for p.tok == tGroup || p.tok == tString || p.tok == tAttribute || p.tok == tWord {
		p.collect(proto.Function)
	}
	proto.HasBundles = p.tok == tOpenSquare
	return proto, nil
}

func (p *parser) parameterAttributes() AttributeSet {
	set := AttributeSet{}
	for p.skipType(); p.tok == tWord || p.tok == tAttribute || p.tok == tString; {
		p.collect(set)
	}
	for p.tok != tComma && p.tok != tCloseParen {
		if p.tok == tEOF {
			p.expected("')'")
		}
		p.skipToken()
	}
	return set
}

// collect passes one attribute or attribute group, adding it to a set.
func (p *parser) collect(set AttributeSet) {
	switch {
	case p.tok == tGroup:
		if group := p.m.groups[p.number]; group != nil {
			for _, span := range group.spans {
				for inner := p.m.parserAt(span); inner.tok != tEOF; {
					inner.collect(set)
				}
			}
		}
		p.next()
	case p.tok == tString || p.tok.isWord():
		name, argument := string(unquote(p.bytes(), &p.buffer)), p.peek()
		p.attribute()
		if argument.tok == tEquals {
			argument.next()
		}
		text := p.text[min(argument.start, p.previous):p.previous]
		switch argument.tok {
		case tOpenParen:
			text = text[1 : len(text)-1]
		case tString:
			text = unquote(text, &p.buffer)
		}
		set[name] = strings.TrimSpace(string(text))
	default:
		p.skipToken()
	}
}

// An Access describes a load, store, alloca or getelementptr beyond its operands.
type Access struct {
	Words   []string // after the opcode: volatile, atomic, inbounds, nuw, nusw and the like
	Element Span     // the type that is loaded, stored, allocated or indexed
	Align   uint64   // or 0
}

// Has reports whether a word follows the opcode.
func (a Access) Has(word string) bool { return slices.Contains(a.Words, word) }

// Access describes v, which must be a Load, Store, Alloca, GetElementPtr or OtherGEP.
func (f *Function) Access(v ValueID) Access {
	var a Access
	p := f.Module.parserAt(f.Instrs[v].Span)
	for !p.accept(tOpcode) {
		p.next()
	}
	for ; p.atMemoryWord(); p.next() {
		a.Words = append(a.Words, string(p.bytes()))
	}
	start := p.start
	p.skipType()
	for a.Element = p.since(start); p.tok != tEOF; p.skipToken() {
		if p.is("align") {
			a.Align = p.peek().number
		}
	}
	return a
}
