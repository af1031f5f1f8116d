package ir

// Source returns where the debug information says that m.Definitions[i] begins in its source file,
// or "" and 0 if it does not say.
func (m *Module) Source(i int) (file string, line int) {
	def := &m.Definitions[i]
	s := m.scan(Span{def.Span.Start, def.body})
	for s.tok != tEOF && !s.acceptWord("!dbg") {
		s.skipToken()
	}
	subprogram := m.nodeText(s.metadataSpan())
	inFile := m.field(subprogram, "file:")
	name := m.field(m.nodeText(inFile.metadataSpan()), "filename:")
	if name.tok != tString {
		return "", 0
	}
	if number := m.field(subprogram, "line:"); number.tok == tInt {
		line = int(int32(number.number))
	}
	return name.unquoted(), line
}

// metadataSpan passes a mention of a node, or a node such as !DIFile(...) written in place.
func (s *scanner) metadataSpan() Span {
	start := s.start
	s.acceptWord("distinct")
	if !s.accept(tNode) && (!s.accept(tMetadata) || s.tok != tOpenParen) {
		return Span{}
	}
	if s.tok == tOpenParen {
		s.skipGroup()
	}
	return s.since(start)
}

// field returns a scanner at the value of a field of such a node, or past them all if it has none.
func (m *Module) field(node Span, label string) scanner {
	s := m.scan(node)
	for s.tok != tEOF && !s.tok.opens() {
		s.next()
	}
	for s.next(); s.tok != tEOF && !s.tok.closes() && !s.acceptWord(label); {
		s.skipToken()
	}
	return s
}
