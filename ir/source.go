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
	return m.place(subprogram, subprogram)
}

// Source returns where the debug information says that an instruction comes from, which for inlined
// code is in the callee. The line is 0 if it does not say.
func (f *Function) Source(v ValueID) (file string, line int) {
	location, found := f.Metadata(v)["dbg"]
	if !found {
		return "", 0
	}
	scope := f.Module.field(location, "scope:")
	return f.Module.place(f.Module.nodeText(scope.metadataSpan()), location)
}

// place reads the file of one node and the line of another.
func (m *Module) place(scope, located Span) (file string, line int) {
	inFile := m.field(scope, "file:")
	name := m.field(m.nodeText(inFile.metadataSpan()), "filename:")
	if name.tok != tString {
		return "", 0
	}
	if number := m.field(located, "line:"); number.tok == tInt {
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
