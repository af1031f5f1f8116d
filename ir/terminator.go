package ir

func (p *parser) successor() {
	p.expectWord("label")
	p.label(true)
}

func (p *parser) branch() {
	if !p.is("label") {
		if start := p.start; p.typedOperand() != Bool {
			p.failAt(start, "the condition of a branch must have type i1")
		}
		p.comma()
		p.successor()
		p.comma()
	}
	p.successor()
}

func (p *parser) switchCases() {
	t := p.typedOperand()
	p.comma()
	p.successor()
	p.expect(tOpenSquare, "'['")
	for !p.accept(tCloseSquare) {
		if start := p.start; p.typedOperand() != t {
			p.failAt(start, "expected a case of type %s", p.f.TypeText(t))
		}
		p.comma()
		p.successor()
	}
}

func (p *parser) ret() {
	start, want := p.start, p.f.Result
	t := p.parseType()
	if t != want && want != unknownType && (t.IsNumber() || want.IsNumber() || t.Kind == Void || want.Kind == Void) {
		p.failAt(start, "the function returns %s, not %s", p.f.TypeText(want), p.f.TypeText(t))
	}
	if t.Kind != Void {
		p.operand(t)
	}
}
