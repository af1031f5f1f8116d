package ir

// afterOpcode reads the rest of an instruction, and reports whether it is a call of llvm.dbg.*.
func (p *parser) afterOpcode() (isDebug bool) {
	switch p.opcode.syntax {
	case binarySyntax, castSyntax, listSyntax:
		p.operator()
		return false
	case tailSyntax:
		p.in.mustTail = p.effect == obscures
		p.expectWord("call")
		return p.call()
	case callSyntax:
		return p.call()
	case phiSyntax:
		p.phi()
	case loadSyntax, storeSyntax, allocaSyntax:
		p.memory()
	case addressSyntax:
		p.address()
		return false
	case fieldSyntax:
		p.field()
		return false
	case branchSyntax:
		p.branch()
	case switchSyntax:
		p.switchCases()
	case returnSyntax:
		p.ret()
	case atomicSyntax:
		for p.tok.isWord() && p.tok != tType {
			p.next()
		}
		fallthrough
	case looseSyntax, unknownSyntax:
		if !p.opcode.void {
			p.in.Type = unknownType
		}
		p.looseItems()
	}
	p.trailer()
	return false
}

func (p *parser) flags() {
	for p.tok == tFlag {
		p.in.Flags |= p.word.flags
		p.next()
	}
}

func (p *parser) comma() { p.expect(tComma, "','") }

func (p *parser) phi() {
	in := p.in
	for p.flags(); p.tok == tWord; p.flags() {
		in.Op = Unknown
		p.next()
	}
	in.Type = unknownType
	if in.Op == Phi || p.startsType() {
		in.Type = p.parseType()
	}
	for more := p.tok == tOpenSquare; more; more = p.continuesList() {
		p.expect(tOpenSquare, "'['")
		p.operand(in.Type)
		p.comma()
		p.label(false)
		p.expect(tCloseSquare, "']'")
	}
}

// continuesList passes a comma, unless what follows it belongs to the trailer.
func (p *parser) continuesList() bool {
	return p.tok == tComma && byteAt(p.text, p.skipSpace(p.end)) != '!' && p.accept(tComma)
}

func (p *parser) memory() {
	in := p.in
	for p.atMemoryWord() {
		p.next()
	}
	switch in.Op {
	case Load:
		in.Type = p.parseType()
		p.comma()
		p.typedOperand()
	case Store:
		p.typedOperand()
		p.comma()
		p.typedOperand()
	case Alloca:
		in.Type = pointerType
		p.skipType()
		if p.tok == tComma && p.peek().tok == tType {
			p.next()
			p.typedOperand()
		}
	}
}

// field reads an extractvalue, which is pure if it takes a field of a pair.
func (p *parser) field() {
	in, op := p.in, Unknown
	in.Type = unknownType
	if pair, ok := p.pairType(); ok {
		p.operand(pair)
		p.comma()
		if p.acceptWord("0") {
			op, in.Type = PairResult, pair.Field()
		} else if p.acceptWord("1") {
			op, in.Type = PairOverflow, Bool
		}
	}
	p.looseItems()
	p.trailer()
	if p.effect == harmless && len(p.f.operands) == int(in.firstOperand)+1 {
		in.Op = op
	}
}

// atMemoryWord reports whether the token is a word such as volatile, and not yet the type.
func (p *parser) atMemoryWord() bool {
	if p.tok != tWord {
		return p.tok == tKeyword || p.tok == tFlag
	}
	ahead := p.peek()
	if ahead.tok != tLocal {
		return ahead.tok != tComma && ahead.tok != tConstant && (ahead.tok.isWord() || ahead.tok.opens())
	}
	_, isType := p.m.types[ahead.unquoted()]
	return isType
}
