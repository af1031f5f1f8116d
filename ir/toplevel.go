package ir

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
)

// MaxSize is the most bytes that a module may have.
const MaxSize = 1<<31 - 1<<20

const byteOrderMark = "\xEF\xBB\xBF"

// A reader reads the top level of a module.
type reader struct {
	parser
	bodies     bodySkipper
	headerEnds []Span // by definition: what follows the parameters
	highest    node   // the mention of the highest metadata node

	sawFloatEnvironment bool
}

// noteAttribute looks at the token, which may be a function attribute.
func (r *reader) noteAttribute() {
	r.sawFloatEnvironment = r.sawFloatEnvironment || r.is("denormal_fpenv")
}

// Parse reads the top level of a module, and finds the bodies of its functions without parsing
// them. The module keeps file.Text. A fault in the text is returned as a *diag.Error.
func Parse(file diag.File) (m *Module, err error) {
	if err := checkFormat(file); err != nil {
		return nil, err
	}
	defer catch(&err)
	module := &Module{
		File: file, newline: firstNewline(file.Text), types: map[string]Span{}, aliases: map[string]Type{}, comdats: map[string]Span{},
		groups: map[uint64]*attributeGroup{}, named: map[string]Span{},
	}
	var r reader
	r.parser = parser{m: module, f: &Function{Module: module}, scanner: scanner{file: &module.File, text: file.Text}}
	if r.end = r.skipSpace(int(module.whole().Start)); looksLikeC(file.Text[r.end:]) {
		return nil, notAnEntity(file, r.end)
	}
	for r.next(); r.tok != tEOF; {
		r.entity()
	}
	r.finish()
	return module, nil
}

// whole is the span of all the text after any byte-order mark.
func (m *Module) whole() Span {
	text := m.File.Text
	return Span{uint32(len(text) - len(bytes.TrimPrefix(text, []byte(byteOrderMark)))), uint32(len(text))}
}

func (r *reader) entity() {
	switch {
	case r.tok == tNode || r.tok == tMetadata:
		r.metadataDefinition()
	case r.tok == tResult:
		r.typeDefinition()
	case r.tok == tGlobal:
		r.variable()
	case r.tok == tComdat:
		r.comdat()
	case r.tok == tSummary:
		r.next()
		r.expect(tEquals, "'='")
		r.expect(tLabel, "a summary entry")
		r.skipToken()
	case r.is("define") || r.is("declare"):
		r.function()
	case r.is("attributes"):
		r.attributeGroup()
	case r.is("uselistorder") || r.is("uselistorder_bb"):
		r.m.frozen = true
		r.next()
		r.skipToEntity(false)
	case r.acceptWord("source_filename"):
		r.assignedString()
	case r.acceptWord("module"):
		r.expectWord("asm")
		r.moduleAssembly()
	case r.acceptWord("target"):
		r.target()
	default:
		panic(notAnEntity(*r.file, r.start))
	}
}

func (r *reader) assignedString() string {
	r.expect(tEquals, "'='")
	if r.tok != tString {
		r.expected("a string")
	}
	text := r.unquoted()
	r.next()
	return text
}

func (r *reader) target() {
	switch {
	case r.acceptWord("triple"):
		r.m.Triple = r.assignedString()
	case r.acceptWord("datalayout"):
		r.m.DataLayout = r.assignedString()
	default:
		r.expect(tWord, "'triple' or 'datalayout'")
		r.assignedString()
	}
}

func (r *reader) moduleAssembly() {
	if r.tok == tOpenParen {
		r.skipGroup()
	}
	r.expect(tString, "a string")
	for r.accept(tString) {
	}
}

func (r *reader) comdat() {
	start, name := r.start, r.unquoted()
	r.next()
	r.expect(tEquals, "'='")
	r.expectWord("comdat")
	r.expect(tWord, "a kind of comdat")
	r.m.comdats[name] = r.since(start)
}

func (r *reader) typeDefinition() {
	at, name := r.start, r.unquoted()
	r.next()
	r.next()
	if !r.acceptWord("type") {
		if r.tok == tEOF {
			r.expected("'type'")
		}
		r.failAt(at, "expected a type definition: an instruction cannot stand outside a function")
	}
	if t, _ := r.skipType(); t.IsNumber() {
		r.m.aliases[name] = t
	}
	r.m.types[name] = r.since(at)
}

func (r *reader) metadataDefinition() {
	name, id := r.bytes(), r.number
	r.next()
	r.expect(tEquals, "'='")
	start := r.start
	r.acceptWord("distinct")
	if !r.accept(tMetadata) {
		r.expect(tBang, "a metadata node")
	}
	if !r.tok.opens() {
		r.expected("a metadata node")
	}
	if highest := r.skipGroup(); highest.id > r.highest.id || r.highest.span == (Span{}) {
		r.highest = highest
	}
	if id == notNumber {
		r.m.named[string(name[1:])] = r.since(start)
	} else {
		r.m.nodes = append(r.m.nodes, node{id, r.since(start)})
	}
}

// startsEntity reports whether the token begins something new at the top level.
func (r *reader) startsEntity() bool {
	switch r.tok {
	case tEOF, tResult, tSummary:
		return true
	case tGlobal, tComdat, tNode, tMetadata:
		return byteAt(r.text, r.skipSpace(r.end)) == '='
	case tKeyword:
		return slices.Contains([]string{
			"define", "declare", "attributes", "source_filename", "module", "uselistorder", "uselistorder_bb",
		}, r.word.text)
	default:
		return r.is("target") && r.peek().tok != tOpenParen
	}
}

// skipToEntity passes the rest of an entity. If that is complete, then what cannot continue it, or an
// unknown word at the left margin, is left to be refused.
func (r *reader) skipToEntity(complete bool) {
	for !r.startsEntity() {
		atMargin := isNewline(r.text[r.start-1]) && r.text[r.previous-1] != ','
		if complete && (r.tok == tWord && atMargin || r.tok == tLabel || r.tok == tRecord || r.tok == tOpcode) {
			return
		}
		r.skipToken()
	}
}

// globalKey returns the key in Module.globals of the token. That of a global without a name begins
// with a zero byte, since @1 is not @"1".
func (p *parser) globalKey() []byte {
	if name := p.name(); p.number == notNumber && len(name) > 0 {
		return name
	}
	return append([]byte{0}, p.bytes()...)
}

// declareGlobal passes the name of a global, and returns its number.
func (r *reader) declareGlobal() int32 {
	n, added := r.m.globals.intern(r.globalKey())
	if added {
		r.m.globalText = append(r.m.globalText, Span{})
	} else if !r.is(`@""`) {
		r.failAt(r.start, "%s is defined twice", r.bytes())
	}
	r.next()
	return n
}

func (r *reader) variable() {
	start := r.start
	n := r.declareGlobal()
	r.expect(tEquals, "'='")
	external := false
	for !r.is("global") && !r.is("constant") && !r.is("alias") && !r.is("ifunc") {
		if r.startsEntity() {
			r.expected("'global', 'constant', 'alias' or 'ifunc'")
		}
		external = external || r.is("external") || r.is("extern_weak")
		r.skipToken()
	}
	isAlias := r.is("alias") || r.is("ifunc")
	r.next()
	r.skipType()
	if isAlias {
		if r.comma(); r.tok != tOpcode {
			r.skipType()
		}
	}
	if isAlias || !external {
		r.lanes = r.lanes[:0]
		r.constant(unknownType)
	}
	r.skipToEntity(true)
	if r.text[r.previous-1] == ',' {
		r.expected("more of the global")
	}
	r.m.globalText[n] = r.since(start)
}

func (r *reader) function() {
	start, isDefinition := r.start, r.is("define")
	for r.next(); r.tok != tGlobal; r.skipToken() {
		if r.startsEntity() {
			r.expected("the function's name")
		}
	}
	name := r.span()
	n := r.declareGlobal()
	r.skipArguments()
	if !isDefinition {
		r.skipToEntity(true)
		r.m.globalText[n] = r.since(start)
		return
	}
	r.headerEnds = append(r.headerEnds, r.headerEnd())
	end, closed := r.bodies.skip(&r.scanner)
	if !closed {
		r.truncated(r.start, "the body of "+string(r.m.bytes(name)))
	}
	name.Start++
	def := Definition{Name: string(unquote(r.m.bytes(name), &r.buffer)), Span: Span{uint32(start), uint32(end)}, body: uint32(r.start)}
	r.m.Definitions, r.m.globalText[n] = append(r.m.Definitions, def), def.Span
	r.end = end
	r.next()
}

// headerEnd passes what stands between a definition's parameters and its body.
func (r *reader) headerEnd() Span {
	start := r.previous
	for r.tok != tOpenBrace {
		switch {
		case r.acceptWord("personality") || r.acceptWord("prefix") || r.acceptWord("prologue"):
			r.skipType()
			r.constant(unknownType)
		case r.tok == tBang:
			r.metadata()
		case r.startsEntity() || r.tok == tOpcode || r.tok == tLabel:
			r.expected("'{'")
		default:
			r.noteAttribute()
			r.skipToken()
		}
	}
	return r.since(start)
}

// finish settles what needs the whole top level.
func (r *reader) finish() {
	m := r.m
	slices.SortStableFunc(m.nodes, func(a, b node) int { return cmp.Compare(a.id, b.id) })
	for i := 1; i < len(m.nodes); i++ {
		if n := m.nodes[i]; n.id == m.nodes[i-1].id {
			r.failAt(int(n.span.Start), "!%d is defined twice", n.id)
		}
	}
	if _, defined := m.node(r.highest.id); !defined && r.highest.span != (Span{}) {
		r.undefined(r.highest.span)
	}
	for i := range m.Definitions {
		m.Definitions[i].Attributes = r.resolveAttributes(r.headerEnds[i])
	}
	// New nodes are numbered up to twice the highest, and LLVM's numbers have 32 bits.
	m.frozen = m.frozen || r.bodies.ordersUses || m.nodeLimit() > math.MaxInt32
	m.findBlockAddresses()
	r.findVersion()
}

// nodeLimit is one more than the highest number of a metadata node.
func (m *Module) nodeLimit() uint64 {
	if len(m.nodes) == 0 {
		return 0
	}
	return m.nodes[len(m.nodes)-1].id + 1
}

// findBlockAddresses marks the functions whose blocks must keep their numbers.
func (m *Module) findBlockAddresses() {
	addressed := map[string]bool{}
	// The search is fastest when it begins with a rare letter.
	for end := range occurrences(m.File.Text, "kaddress") {
		if name, ok := m.numberedBlockAddress(end); ok {
			addressed[name] = true
		}
	}
	for i := range m.Definitions {
		m.Definitions[i].addressed = addressed[m.Definitions[i].Name]
	}
}

// numberedBlockAddress returns f if "(@f, %N" stands at an offset, which may be inside a comment.
func (m *Module) numberedBlockAddress(offset int) (function string, ok bool) {
	if c := byteAt(m.File.Text, offset); c != '(' && !spaceBytes[c] {
		return "", false
	}
	defer catch(new(error))
	s := m.scan(Span{uint32(offset), uint32(len(m.File.Text))})
	if !s.accept(tOpenParen) || s.tok != tGlobal {
		return "", false
	}
	function = s.unquoted()
	s.next()
	return function, s.accept(tComma) && s.tok == tLocal && s.number != notNumber
}
