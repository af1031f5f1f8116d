package ir

import "slices"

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
	r.m.definesCallee.addCallersOf(r.name())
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
		r.comma()
		if r.tok != tOpcode {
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
	if isDefinition {
		r.m.definesCallee.addCallersOf(r.name())
	}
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
	def := Definition{Span: Span{uint32(start), uint32(end)}, body: uint32(r.start)}
	def.Name = string(unquote(r.m.bytes(name), &r.buffer))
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
