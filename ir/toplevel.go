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
		File: file, newline: firstNewline(file.Text),
		types: map[string]Span{}, aliases: map[string]Type{}, comdats: map[string]Span{},
		groups: map[uint64]*attributeGroup{}, named: map[string]Span{},
	}
	var r reader
	r.parser = parser{m: module, f: &Function{Module: module}, scanner: scanner{file: &module.File, text: file.Text}}
	r.end = r.skipSpace(int(module.whole().Start))
	if looksLikeC(file.Text[r.end:]) {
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
	if r.tok != tString {
		r.expected("a string")
	}
	for ; r.tok == tString; r.next() {
		line := unquote(r.bytes(), &r.buffer)
		r.m.definesCallee.addCallersOfAssembly(line)
		r.m.Assembly = append(r.m.Assembly, string(line))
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
	m.setLayout(parseLayout(m.DataLayout, m.Triple))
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
