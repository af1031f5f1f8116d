package ir

// A parser reads types, values and instructions into a function.
type parser struct {
	scanner
	m         *Module
	f         *Function
	inBody    bool // the module's tables are complete
	respelled bool // some use may spell its value's type another way
	depth     int
	lanes     []lexeme // of the last operand
	buffer    []byte

	// Of the instruction being read:
	in     *Instr
	opcode *word
	effect effect // of all that it carries besides its operands
}

// parserAt returns a parser for a second look at a part of the text. What it reads is thrown away.
func (m *Module) parserAt(span Span) *parser {
	return &parser{scanner: m.scan(span), m: m, f: &Function{Module: m}}
}

// parserAt is like [Module.parserAt], but spells types as the function does.
func (f *Function) parserAt(span Span) parser {
	return parser{scanner: f.Module.scan(span), m: f.Module, f: f}
}

// ParseFunction parses the body of m.Definitions[i]. It reuses the buffers of into, which may be
// the zero Function. A fault in the text is returned as a *diag.Error.
func (m *Module) ParseFunction(i int, into *Function) (err error) {
	defer catch(&err)
	f, def := into, &m.Definitions[i]
	f.Module, f.Definition = m, def
	f.ambiguous, f.hasSplat, f.present = false, false, nil
	f.Instrs, f.Blocks, f.operands = f.Instrs[:0], f.Blocks[:0], f.operands[:0]
	f.labels, f.debugUses = f.labels[:0], f.debugUses[:0]
	f.symbols.reset(uint64(def.Span.End - def.Span.Start))
	f.spellings.reset()

	p := &f.parser
	*p = parser{scanner: m.scan(def.Span), m: m, f: f, inBody: true, lanes: p.lanes, buffer: p.buffer}
	p.header()
	p.end = int(def.body) + 1
	for p.next(); len(f.Blocks) == 0 || p.tok != tCloseBrace; {
		p.block()
	}
	if p.end != len(p.text) {
		p.skipToken()
	}
	p.resolve()
	return nil
}

// header reads the result type and the parameters.
func (p *parser) header() {
	f := p.f
	for p.next(); p.tok != tGlobal && !p.startsType(); {
		p.skipToken()
	}
	f.Result = unknownType
	if p.tok != tGlobal {
		f.Result = p.parseType()
	}
	p.expect(tGlobal, "the function's name")
	p.expect(tOpenParen, "'('")
	for more := p.tok != tCloseParen; more && !p.acceptWord("..."); more = p.accept(tComma) {
		start := p.start
		in := Instr{Op: Argument, Type: p.parseType()}
		p.attributes()
		if p.tok == tLocal {
			in.symbol = p.symbol()
			p.next()
		} else {
			in.symbol = p.implicitSymbol()
		}
		in.Span = p.since(start)
		p.define(in.symbol, valueMeaning(ValueID(len(f.Instrs))), start)
		f.Instrs = append(f.Instrs, in)
	}
	if p.tok != tCloseParen {
		p.expected("',' or ')'")
	}
}

func (p *parser) block() {
	f, start := p.f, p.start
	b := Block{First: ValueID(len(f.Instrs))}
	if p.tok == tLabel {
		b.symbol, b.label = p.symbol(), Span{uint32(p.start), uint32(p.end - 1)}
		p.next()
	} else {
		b.symbol = p.implicitSymbol()
	}
	p.define(b.symbol, blockMeaning(BlockID(len(f.Blocks))), start)
	f.Blocks = append(f.Blocks, b)
	for ended := false; !ended; {
		switch p.tok {
		case tRecord:
			p.debugRecord()
		case tLabel, tCloseBrace:
			p.failAt(p.start, "block %s ends without a terminator such as ret or br", f.symbols.text(b.symbol))
		default:
			ended = p.instruction()
		}
	}
	f.Blocks[len(f.Blocks)-1].End = ValueID(len(f.Instrs))
	for p.tok == tKeyword && p.acceptWord("uselistorder") {
		for p.tok != tEOF && !p.accept(tComma) {
			p.skipToken()
		}
		p.skipToken()
	}
}

func (p *parser) debugRecord() {
	start, first := p.start, len(p.f.operands)
	p.next()
	p.expect(tOpenParen, "'('")
	for more := true; more; more = p.accept(tComma) {
		p.metadata()
	}
	p.expect(tCloseParen, "',' or ')'")
	p.demoteOperands(first, p.since(start))
}

// demoteOperands turns the operands from first on into the debug uses of a record.
func (p *parser) demoteOperands(first int, record Span) {
	f := p.f
	for _, use := range f.operands[first:] {
		if use.Value != NoValue {
			f.debugUses = append(f.debugUses, debugUse{use, record, ValueID(len(f.Instrs))})
		}
	}
	f.operands = f.operands[:first]
}

// instruction reads one instruction, and reports whether it ends its block.
func (p *parser) instruction() bool {
	f, start, name := p.f, p.start, noSymbol
	if p.tok == tResult {
		name = p.symbol()
		p.end = p.skipSpace(p.end) + len("=")
		p.next()
	}
	if p.tok != tOpcode && p.tok != tWord {
		p.expected("an instruction")
	}
	opcode, v, labels := p.word, ValueID(len(f.Instrs)), len(f.labels)
	f.Instrs = append(f.Instrs, Instr{
		Op: opcode.op, Block: BlockID(len(f.Blocks) - 1), firstOperand: int32(len(f.operands)), leads: opcode.leads,
	})
	in := &f.Instrs[v]
	p.in, p.opcode, p.effect = in, opcode, opcode.effect
	p.next()
	if isDebug := p.afterOpcode(); isDebug && name == noSymbol {
		f.Instrs = f.Instrs[:v]
		p.demoteOperands(int(in.firstOperand), p.since(start))
		return false
	}
	in.Span, in.endOperand = p.since(start), int32(len(f.operands))

	isKnown := opcode != &unknownWord
	switch {
	case name != noSymbol && in.Type.Kind == Void:
		p.failAt(start, "an instruction without a result cannot have a name")
	case name == noSymbol && !isKnown:
		in.Type = Type{}
	case name == noSymbol && in.Type.Kind != Void:
		name = p.implicitSymbol()
	}
	in.symbol = name
	if name != noSymbol {
		p.define(name, valueMeaning(v), start)
	}
	ends := opcode.ends || !isKnown && (p.tok == tLabel || p.tok == tCloseBrace)
	if !ends && len(f.labels) > labels && f.labels[len(f.labels)-1].edge {
		// An unknown instruction names a label in the middle of a block, so the edges are in doubt.
		f.labels, f.ambiguous = f.labels[:labels], true
	}
	return ends
}
