package ir

// Limits on types.
const (
	MaxIntBits = 1 << 23 // LLVM's own
	maxLanes   = 1 << 16 // a longer vector is opaque, since a constant of it may have to be spelled out
	maxDepth   = 200     // of the few things that are read by recursion
)

var (
	unknownType = Type{Kind: Opaque}  // one that was not worked out
	pointerType = Type{Kind: Pointer} // ptr
)

// A spellingTable numbers, from 1, the types that are not numbers and the !fpmath nodes.
type spellingTable struct {
	keys     interner
	mentions []Span // the first of each
}

func (t *spellingTable) reset() {
	t.keys.reset()
	t.mentions = t.mentions[:0]
}

// spelling returns a number that is equal for equal runs of tokens.
func (p *parser) spelling(span, mention Span) uint32 {
	key := p.buffer[:0]
	for s := p.m.scan(span); s.tok != tEOF; s.next() {
		key = append(append(key, s.bytes()...), ' ')
	}
	p.buffer = key
	table := &p.f.spellings
	n, added := table.keys.intern(key)
	if added {
		table.mentions = append(table.mentions, mention)
	}
	return uint32(n + 1)
}

func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.failAt(p.start, "nested more than %d deep", maxDepth)
	}
}

// startsType reports whether the token, which is not in the place of a value, begins a type.
func (p *parser) startsType() bool {
	switch p.tok {
	case tType, tLocal, tOpenBrace, tOpenAngle:
		return true
	case tOpenSquare:
		ahead := p.peek()
		if ahead.tok != tInt {
			return false
		}
		ahead.next()
		return ahead.is("x")
	default:
		return false
	}
}

// parseType reads a type. For a function type it returns the result's, which is what a call needs.
func (p *parser) parseType() Type {
	t, span := p.skipType()
	if span != (Span{}) {
		t.Bits = p.spelling(span, span)
	}
	return t
}

// skipType passes a type. If the type is known only by its spelling, that is returned too.
func (p *parser) skipType() (Type, Span) {
	start := p.start
	t, spelled := p.baseType()
	var span Span
	if spelled {
		span = p.since(start)
	}
	for {
		switch {
		case p.tok == tStar:
			p.next()
		case p.tok == tOpenParen:
			p.skipGroup()
			continue
		case p.tok == tAttribute && p.is("addrspace"):
			p.next()
			p.skipArguments()
		default:
			return t, span
		}
		t, span = pointerType, p.since(start)
	}
}

// skipArguments passes a group in parentheses.
func (s *scanner) skipArguments() {
	if s.tok != tOpenParen {
		s.expected("'('")
	}
	s.skipGroup()
}

func (p *parser) baseType() (t Type, spelled bool) {
	switch p.tok {
	case tType:
		return p.wordType()
	case tLocal:
		if len(p.m.aliases) > 0 {
			if t, ok := p.m.aliases[string(p.name())]; ok {
				p.next()
				return t, false
			}
		}
		p.next()
	case tWord:
		p.next()
	case tOpenAngle:
		if byteAt(p.text, p.skipSpace(p.end)) != '{' {
			return p.vectorType()
		}
		p.skipGroup()
	case tOpenBrace:
		if pair, ok := p.pairType(); ok {
			return pair, false
		}
		p.skipGroup()
	case tOpenSquare:
		p.skipGroup()
	default:
		p.expected("a type")
	}
	return unknownType, true
}

// pairType reads { iN, i1 }, or else stays put.
func (p *parser) pairType() (Type, bool) {
	s := p.scanner
	if !s.accept(tOpenBrace) || s.tok != tType || s.word.kind != Int || s.number == 0 || s.number > MaxIntBits {
		return Type{}, false
	}
	field := IntType(uint32(s.number))
	s.next()
	if !s.accept(tComma) || !s.acceptWord("i1") || !s.accept(tCloseBrace) {
		return Type{}, false
	}
	p.scanner = s
	return PairOf(field), true
}

func (p *parser) wordType() (t Type, spelled bool) {
	t.Kind = p.word.kind
	switch {
	case t.Kind == Int:
		if p.number == 0 || p.number > MaxIntBits {
			p.failAt(p.start, "an integer type has from 1 to %d bits", MaxIntBits)
		}
		t.Bits = uint32(p.number)
	case t.IsFloat():
		t = FloatType(t.Kind)
	case t.Kind == Opaque && p.is("target"):
		p.next()
		p.skipArguments()
		return t, true
	}
	p.next()
	return t, t.Kind == Opaque
}

func (p *parser) vectorType() (t Type, spelled bool) {
	p.descend()
	p.next()
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	lanes := p.number
	if p.tok != tInt || lanes == 0 || p.text[p.start] == '-' {
		p.expected("a count of lanes")
	}
	p.next()
	p.expectWord("x")
	t = p.parseType()
	p.expect(tCloseAngle, "'>'")
	p.depth--
	if lanes > maxLanes || t.IsVector() || t.Kind < Pointer {
		return unknownType, true
	}
	t.Lanes, t.Scalable = uint32(lanes), scalable
	return t, false
}
