package ir

import "strings"

// operator reads an instruction that is a keyword, flags and operands.
func (p *parser) operator() {
	in, start := p.in, p.start
	p.flags()
	if in.Op == ICmp || in.Op == FCmp {
		p.predicate()
	}
	if p.tok == tWord || p.tok == tKeyword || p.tok == tAttribute { // a flag or a type of some later LLVM
		in.Op, in.Flags, in.Type, p.opcode = Unknown, 0, unknownType, &unknownWord
		p.looseItems()
		p.trailer()
		return
	}
	idiom := -1 // the operand that makes it a not or a neg
	switch p.opcode.syntax {
	case binarySyntax:
		idiom = p.binary()
	case castSyntax:
		from := p.typedOperand()
		p.expectWord("to")
		in.Type = p.parseType()
		if in.Op == BitCast && from.Lanes != in.Type.Lanes {
			in.Op = Recast
		}
	default:
		p.list()
	}
	p.trailer()
	if !in.Op.Pure() {
		return
	}
	if !p.typesFit(start) || p.effect != harmless || !p.flagsFit() || in.Op == PtrToInt && !p.keepsAddress() {
		in.Op = Unknown
	} else if idiom >= 0 {
		p.dropIdiomOperand(idiom)
	}
}

func (p *parser) predicate() {
	for i, name := range predicateNames(p.in.Op) {
		if name != "" && p.is(name) {
			p.in.Predicate = Predicate(i)
			p.next()
			return
		}
	}
	// An unknown word is a flag only if the predicate is still to come.
	if ahead := p.peek(); p.tok != tWord || !ahead.tok.isWord() || ahead.tok == tType {
		p.expected("a predicate of " + p.in.Op.String())
	}
}

// binary reads two operands of one type. It returns which is the constant of a not or a neg, or -1.
func (p *parser) binary() int {
	in, idiom := p.in, -1
	t := p.typedOperand()
	if in.Op == Sub && p.isFilled(t, false) || in.Op == Xor && p.isFilled(t, true) {
		idiom = 0
	}
	p.comma()
	p.operand(t)
	if in.Op == Xor && p.isFilled(t, true) {
		idiom = 1
	}
	in.Type = t
	if in.Op == ICmp || in.Op == FCmp {
		in.Type = t.WithElement(Bool)
		if t.Kind == Opaque {
			in.Type = unknownType
		}
	}
	return idiom
}

func (p *parser) dropIdiomOperand(index int) {
	operands := p.f.operands[p.in.firstOperand:]
	operands[0] = operands[1-index]
	p.f.operands = p.f.operands[:len(p.f.operands)-1]
	if p.in.Op == Xor {
		p.in.Op = Not
	} else {
		p.in.Op = Neg
	}
}

func (p *parser) list() {
	in := p.in
	first := p.typedOperand()
	last := first
	for range in.Op.Arity() - 1 {
		p.comma()
		last = p.typedOperand()
	}
	switch {
	case in.Op == Select:
		in.Type = last
	case in.Op != Shuffle && in.Op != Extract:
		in.Type = first
	case first.Kind == Opaque || last.Kind == Opaque:
		in.Type = unknownType
	case in.Op == Shuffle:
		in.Type = last.WithElement(first)
	default:
		in.Type = first.Element()
	}
}

// operandTypes appends the types of the operands read so far.
func (p *parser) operandTypes(types []Type) []Type {
	for _, use := range p.f.operands[p.in.firstOperand:] {
		types = append(types, use.Type)
	}
	return types
}

// typesFit reports whether the operator table covers the instruction's types. Where they are all
// numbers and it does not, the instruction is malformed.
func (p *parser) typesFit(offset int) bool {
	in := p.in
	types := p.operandTypes(make([]Type, 0, 3))
	if in.Op.Info().Signature.Accepts(in.Type, types...) {
		return true
	}
	if p.effect == obscures || !in.Type.IsNumber() {
		return false
	}
	var names []string
	for _, t := range types {
		if !t.IsNumber() {
			return false
		}
		names = append(names, t.String())
	}
	// A vector may be cast to one of a single lane, and a scalable one in ways that the table omits.
	if (in.Op == BitCast || in.Op == Recast) && types[0].TotalBits() == in.Type.TotalBits() {
		return false
	}
	p.failAt(offset, "%s cannot take %s and give %v", p.opcode.text, strings.Join(names, ", "), in.Type)
	return false
}

func (p *parser) flagsFit() bool {
	in := p.in
	return in.Op.Info().Flags.Has(in.Flags) && (in.Op != Select || in.Flags == 0 || in.Type.IsFloat())
}
