package ir

import "bytes"

// A lexeme is a token that has been passed.
type lexeme struct {
	tok    token
	span   Span
	number uint64
}

// typedOperand reads a type and a value, and returns the type.
func (p *parser) typedOperand() Type {
	t := p.parseType()
	p.operand(t)
	return t
}

// operand reads a value as the next operand of the instruction. If it is a literal of a number type,
// p.lanes holds its lanes afterwards, or one that stands for all; otherwise p.lanes is empty.
func (p *parser) operand(t Type) {
	start, value := p.start, NoValue
	p.lanes = p.lanes[:0]
	if p.tok == tLocal {
		value = pendingValue(p.symbol())
		p.next()
	} else if !p.constant(t) {
		p.lanes = p.lanes[:0]
	}
	p.f.operands = append(p.f.operands, Operand{Value: value, Type: t, Span: p.since(start)})
}

// label reads the name of a block.
func (p *parser) label(edge bool) {
	if p.tok != tLocal {
		p.expected("a label")
	}
	f := p.f
	f.labels = append(f.labels, labelUse{p.span(), ValueID(len(f.Instrs) - 1), BlockID(p.symbol()), edge})
	p.next()
}

// startsValue reports whether the token, which follows a type, begins a value.
func (p *parser) startsValue() bool {
	switch p.tok {
	case tLocal, tGlobal, tInt, tFloat, tBytes, tConstant:
		return true
	case tOpcode:
		return p.startsExpression()
	default:
		return p.tok.opens() && p.tok != tOpenParen
	}
}

// startsExpression reports whether the opcode that is the token begins a constant expression and
// not an instruction.
func (s *scanner) startsExpression() bool {
	const mostWords = 12 // the flags and the predicate
	ahead := s.peek()
	for n := 0; n < mostWords && ahead.tok.isWord() && ahead.tok != tType && ahead.tok != tOpcode; n++ {
		if ahead.tok == tAttribute {
			return false
		}
		ahead.next()
	}
	return ahead.tok == tOpenParen && s.word.syntax != callSyntax && s.word.syntax != tailSyntax && !s.word.void
}

// constant passes a constant, and reports whether it is a literal whose lanes were added to p.lanes.
func (p *parser) constant(t Type) bool {
	switch p.tok {
	case tInt, tFloat:
		return p.numeral(t)
	case tConstant:
		return p.wordConstant(t)
	case tGlobal:
		p.require(!t.IsNumber(), t)
		p.global()
	case tOpenAngle:
		if t.IsNumber() {
			return p.vector(t)
		}
		p.skipGroup()
	case tOpenSquare, tOpenBrace, tBytes:
		p.require(!t.IsNumber(), t)
		p.skipToken()
	case tOpcode:
		if !p.startsExpression() {
			p.expected("a value")
		}
		return p.expression(t)
	case tWord:
		if p.peek().tok == tOpenParen {
			return p.expression(t)
		}
		p.require(t.Kind == Opaque, t)
		p.next()
	default:
		p.expected("a value")
	}
	return false
}

// require refuses the token as a constant of a type unless it fits.
func (p *parser) require(fits bool, t Type) {
	if !fits {
		p.failAt(p.start, "this is not a value of type %s", p.f.TypeText(t))
	}
}

// addLane passes the token, which is a literal if t is a number type.
func (p *parser) addLane(t Type) bool {
	p.lanes = append(p.lanes, lexeme{p.tok, p.span(), p.number})
	p.next()
	return t.IsNumber()
}

func (p *parser) numeral(t Type) bool {
	switch text := p.bytes(); {
	case t.Kind == Opaque:
	case p.tok == tInt:
		p.require(t.IsInt() && !t.IsVector() && (text[0] <= '9' || hexBytes.spans(text[len("u0x"):])), t)
	default:
		p.require(t.IsFloat() && !t.IsVector() && floatNotationOf(text, t.Kind) != notFloat, t)
		if bytes.HasSuffix(text, []byte("nan")) && hasPrefix(p.text[p.end:], "(0x") {
			p.end = min(hexBytes.skip(p.text, p.end+len("(0x"))+1, len(p.text))
			p.require(p.text[p.end-1] == ')', t)
		}
	}
	return p.addLane(t)
}

func (p *parser) wordConstant(t Type) bool {
	switch p.word.text {
	case "true", "false":
		p.require(t == Bool || t.Kind == Opaque, t)
		return p.addLane(t)
	case "undef", "poison", "zeroinitializer":
		return p.addLane(t)
	case "splat":
		p.require(t.IsVector() || t.Kind == Opaque, t)
		if !t.IsNumber() {
			return p.expression(t)
		}
		if p.inBody {
			p.f.hasSplat = true
		}
		p.next()
		p.expect(tOpenParen, "'('")
		literal := p.element(t)
		p.expect(tCloseParen, "')'")
		return literal
	}
	p.require(!t.IsNumber(), t)
	switch p.word.text {
	case "null", "none":
		p.next()
	case "dso_local_equivalent", "no_cfi":
		p.next()
		p.expect(tGlobal, "a function")
	case "asm":
		for p.next(); p.tok.isWord(); {
			p.next()
		}
		p.expect(tString, "assembly text")
		p.expect(tComma, "','")
		p.expect(tString, "constraints")
	default:
		p.expression(t)
	}
	return false
}

// element reads one typed lane of a vector.
func (p *parser) element(vector Type) bool {
	start := p.start
	if p.parseType() != vector.Element() {
		p.failAt(start, "expected a lane of type %v", vector.Element())
	}
	return p.constant(vector.Element())
}

func (p *parser) vector(t Type) bool {
	p.require(t.IsVector() && !t.Scalable, t)
	start, literal, lanes := p.start, true, uint32(0)
	for p.next(); lanes == 0 || p.accept(tComma); lanes++ {
		literal = p.element(t) && literal
	}
	p.expect(tCloseAngle, "',' or '>'")
	if lanes != t.Lanes {
		p.failAt(start, "this vector has %d lanes, but its type is %v", lanes, t)
	}
	return literal
}

// expression passes a constant expression.
func (p *parser) expression(t Type) bool {
	if t.Scalable && t.IsNumber() && p.is("shufflevector") && p.scalableSplat(t) {
		return true
	}
	for p.tok.isWord() {
		inRange := p.is("inrange")
		p.next()
		if inRange {
			p.skipArguments()
		}
	}
	p.skipArguments()
	return false
}

// scalableSplat reads a splat as it was written before LLVM had the word, or else stays put:
//
//	shufflevector (T insertelement (T poison, E x, i64 0), T poison, M zeroinitializer)
func (p *parser) scalableSplat(t Type) bool {
	saved := p.scanner
	filler := func() bool { return p.parseType() == t && (p.acceptWord("poison") || p.acceptWord("undef")) }
	p.next()
	matched := p.accept(tOpenParen) && p.parseType() == t && p.acceptWord("insertelement") &&
		p.accept(tOpenParen) && filler() && p.accept(tComma) && p.element(t) && p.accept(tComma) &&
		p.parseType().IsInt() && p.acceptWord("0") && p.accept(tCloseParen) && p.accept(tComma) &&
		filler() && p.accept(tComma) &&
		p.parseType().IsVector() && p.acceptWord("zeroinitializer") && p.accept(tCloseParen)
	if !matched {
		p.scanner = saved
	}
	return matched
}

// name returns what the token, a name after its sigil, says. It is valid until the buffer's next use.
func (p *parser) name() []byte { return unquote(p.text[p.start+1:p.end], &p.buffer) }

// global passes the name of a global. In a body, it must be defined, unless it is an intrinsic's.
func (p *parser) global() {
	if name := p.name(); p.inBody && p.number == notNumber && !hasPrefix(name, "llvm.") {
		if _, defined := p.m.globals.find(name); !defined {
			p.undefined(p.span())
		}
	}
	p.next()
}

// undefined reports a mention of something that the top level lacks.
func (p *parser) undefined(span Span) {
	panic(p.file.Errorf(int(span.Start), "%s is not defined", p.m.bytes(span)).
		WithHelp("if its definition came later in the file, the file has been truncated"))
}

// isFilled reports whether the last operand was an integer literal with every bit set, or with none.
func (p *parser) isFilled(t Type, set bool) bool {
	for _, lane := range p.lanes {
		if !p.m.laneIsFilled(lane, t, set) {
			return false
		}
	}
	return len(p.lanes) > 0 && t.IsInt()
}
