package ir

// Source returns where the debug information says that m.Definitions[i] begins in its source file,
// or "" and 0 if it does not say.
func (m *Module) Source(i int) (file string, line int) {
	defer catch(new(error)) // the inside of a node has not been scanned before
	def := &m.Definitions[i]
	s := m.scan(Span{def.Span.Start, def.body})
	for s.tok != tEOF && !s.acceptWord("!dbg") {
		s.skipToken()
	}
	subprogram := m.nodeText(Span{uint32(s.start), def.body})
	inFile := m.field(subprogram, "file:")
	name := m.field(m.nodeText(Span{uint32(inFile.start), subprogram.End}), "filename:")
	if name.tok != tString {
		return "", 0
	}
	if number := m.field(subprogram, "line:"); number.tok == tInt {
		line = int(int32(number.number))
	}
	return name.unquoted(), line
}

// field returns a scanner at the value of a field of a node such as !DIFile(filename: "a.c"), or at
// the end if there is no such field.
func (m *Module) field(node Span, label string) scanner {
	s := m.scan(node)
	for s.tok != tEOF && !s.accept(tOpenParen) {
		s.next()
	}
	for s.tok != tEOF && !s.acceptWord(label) {
		if !s.accept(tCloseParen) {
			s.skipToken()
		}
	}
	return s
}
