package ir

// trailer reads what follows an instruction's operands: its alignment, its metadata, and any clause
// that the reader has no grammar for.
func (p *parser) trailer() {
	for {
		afterComma := p.accept(tComma)
		switch {
		case afterComma && p.tok == tMetadata:
			p.attachment()
		case afterComma && p.acceptWord("align"):
			p.expect(tInt, "an alignment")
		case !afterComma && p.endsInstruction():
			return
		case p.tok == tWord || p.tok == tKeyword || p.tok == tAttribute:
			p.clause()
		case afterComma:
			p.expected("metadata")
		default:
			p.expected("the end of the instruction")
		}
	}
}

// clause reads words that the reader has no grammar for. Only a call has room for the values and
// labels that may be among them.
func (p *parser) clause() {
	uses := len(p.f.operands) + len(p.f.labels)
	p.effect = obscures
	p.looseItem()
	p.looseItems()
	if in := p.in; len(p.f.operands)+len(p.f.labels) > uses && in.Op != Call && in.Op != Invoke {
		in.Op = Unknown
	}
}

// endsInstruction reports whether the token, outside any brackets, belongs to what comes next.
func (p *parser) endsInstruction() bool {
	switch p.tok {
	case tResult, tLabel, tRecord, tOpcode, tCloseBrace, tEOF:
		return true
	case tKeyword:
		return p.is("uselistorder")
	case tWord: // an opcode of some later LLVM
		return p.startsLine() && p.text[p.previous-1] != ','
	default:
		return false
	}
}

// looseItems reads up to the instruction's metadata or its end, knowing no grammar but that of types
// and values.
func (p *parser) looseItems() {
	for !p.endsInstruction() {
		if p.tok == tComma && p.peek().tok == tMetadata {
			return
		}
		p.looseItem()
	}
}

func (p *parser) looseItem() {
	switch {
	case p.acceptWord("label"):
		p.label(true)
	case p.acceptWord("within") || p.acceptWord("from"):
		p.operand(unknownType)
	case p.tok == tLocal && p.opcode == &unknownWord:
		p.looseLocal()
	case p.tok == tOpenAngle && p.peek().tok == tType: // a vector that shares an earlier operand's type
		p.skipGroup()
	case p.startsType():
		if t := p.parseType(); p.startsValue() {
			p.operand(t)
		}
	case p.tok == tMetadata || p.tok == tBang:
		p.metadata()
	case p.tok.opens():
		p.looseGroup()
	default:
		p.skipToken()
	}
}

// looseLocal reads a local of an unknown instruction, where it may be a type or a value.
func (p *parser) looseLocal() {
	if _, isType := p.m.types[string(p.name())]; !isType {
		p.operand(unknownType)
		return
	}
	if t := p.parseType(); p.startsValue() {
		p.operand(t)
	} else {
		p.f.ambiguous = true
	}
}

func (p *parser) looseGroup() {
	p.descend()
	start, closer := p.start, p.tok+1
	for p.next(); !p.accept(closer); p.looseItem() {
		if p.tok == tEOF || p.tok == tResult {
			p.failAt(start, "this bracket is never closed")
		}
	}
	p.depth--
}

func (p *parser) attachment() {
	kind := p.bytes()[1:]
	p.next()
	start := p.start
	if p.tok != tNode && p.tok != tBang && p.tok != tMetadata {
		p.expected("a metadata node")
	}
	p.metadata()
	p.effect = max(p.effect, attachmentEffect(kind))
	if string(kind) == "fpmath" {
		mention := p.since(start)
		p.in.Accuracy = int32(p.spelling(p.m.nodeText(mention), mention))
	}
}

func attachmentEffect(kind []byte) effect {
	switch string(kind) {
	case "dbg", "prof", "unpredictable", "fpmath":
		return harmless
	case "range", "noundef", "nofpclass":
		return annotates
	default:
		return obscures
	}
}

// metadata reads a node, a string, or values wrapped as metadata, which become operands.
func (p *parser) metadata() {
	switch p.tok {
	case tNode:
		if _, defined := p.m.node(p.number); !defined && p.inBody {
			p.undefined(p.span())
		}
		p.next()
	case tBang:
		p.next()
		if p.tok != tString && p.tok != tOpenBrace {
			p.expected("metadata")
		}
		p.skipToken()
	case tMetadata:
		isList := p.is("!DIArgList")
		p.next()
		if !isList {
			p.skipArguments()
			return
		}
		p.expect(tOpenParen, "'('")
		for more := p.tok != tCloseParen; more; more = p.accept(tComma) {
			p.typedOperand()
		}
		p.expect(tCloseParen, "',' or ')'")
	default:
		p.typedOperand()
	}
}
