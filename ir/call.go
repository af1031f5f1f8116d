package ir

import (
	"bytes"
	"slices"
)

// call reads a call, invoke or callbr, and reports whether it calls llvm.dbg.*.
func (p *parser) call() (isDebug bool) {
	in := p.in
	for p.flags(); p.tok == tWord || p.tok == tAttribute || p.tok == tString; p.flags() {
		p.attributes()
	}
	in.Type = unknownType
	if p.tok != tGlobal {
		in.Type = p.parseType()
	}
	op := Unknown
	if p.tok == tGlobal {
		if name, ok := bytes.CutPrefix(p.name(), []byte("llvm.")); ok {
			op, isDebug = intrinsicNamed(name), hasPrefix(name, "dbg.")
			in.Hint = string(name) == "assume" || hasPrefix(name, "lifetime.") ||
				hasPrefix(name, "experimental.noalias.")
			in.mustTail = in.mustTail || hasPrefix(name, "experimental.deoptimize")
		}
	}
	p.operand(pointerType)
	p.expect(tOpenParen, "'('")
	for more := p.tok != tCloseParen; more && !p.acceptWord("..."); more = p.accept(tComma) {
		p.argument()
	}
	p.expect(tCloseParen, "',' or ')'")
	p.callAttributes()
	if p.tok == tOpenSquare { // operand bundles
		p.effect = obscures
		p.looseGroup()
	}
	p.trailer()
	if op != Unknown && in.Op == Call && p.effect != obscures {
		p.recognize(op)
	}
	return isDebug && in.Op == Call && in.Type.Kind == Void
}

func (p *parser) argument() {
	isMetadata, isLabel := p.is("metadata"), p.is("label")
	t := p.parseType()
	p.attributes()
	start, count := p.start, len(p.f.operands)
	switch {
	case isMetadata:
		p.metadata()
	case isLabel:
		p.label(true)
	case p.tok != tComma && p.tok != tCloseParen || p.text[p.previous-1] != ')' || p.effect != obscures:
		p.operand(t)
	default: // what looked like an attribute was a constant of some later LLVM
		start = p.previous
	}
	if len(p.f.operands) == count {
		p.f.operands = append(p.f.operands, Operand{Value: NoValue, Type: t, Span: p.since(start)})
	}
}

// attributes passes the attributes of a parameter or a result.
func (p *parser) attributes() {
	for p.tok == tWord || p.tok == tAttribute || p.tok == tString {
		p.effect = max(p.effect, p.attribute())
	}
}

// callAttributes passes the function attributes of a call.
func (p *parser) callAttributes() {
	for {
		switch {
		case p.tok == tGroup:
			if group := p.m.groups[p.number]; group != nil {
				p.effect = max(p.effect, group.effect)
			}
			p.next()
		case p.tok == tWord && p.startsLine():
			// This is either an attribute or the next instruction.
			p.effect = obscures
			if slices.Contains([]token{tType, tLocal, tOpenAngle, tLabel, tCloseBrace}, p.peek().tok) {
				return
			}
			p.attribute()
		case p.tok == tWord || p.tok == tAttribute || p.tok == tString:
			p.effect = max(p.effect, p.attribute())
		default:
			return
		}
	}
}

// attribute passes one attribute with its arguments.
func (s *scanner) attribute() effect {
	w := &unknownWord
	if s.tok != tString {
		w = s.word
	}
	s.next()
	switch {
	case s.tok == tOpenParen:
		s.skipGroup()
	case s.accept(tEquals), s.tok == tInt && (w.text == "align" || w.text == "cc"):
		s.skipToken()
	}
	return w.effect
}

// recognize makes the call that was just read the pure operator op, if it has that operator's form.
func (p *parser) recognize(op Op) {
	f, in, info := p.f, p.in, op.Info()
	arguments, flags := f.operands[in.firstOperand+1:], in.Flags
	if flag := info.Flags & operandFlags; flag != 0 {
		if len(arguments) != 2 || arguments[1].Type != Bool {
			return
		}
		switch string(p.m.bytes(arguments[1].Span)) {
		case "true", "1", "-1":
			flags |= flag
		case "false", "0":
		default:
			return
		}
		arguments = arguments[:1]
	}
	if len(arguments) != op.Arity() || !info.Flags.Has(flags) {
		return
	}
	if !info.Signature.Accepts(in.Type, p.operandTypes(make([]Type, 0, 4))[1:1+len(arguments)]...) {
		return
	}
	in.Op, in.Flags, in.Annotated = op, flags, p.effect == annotates
	f.operands = append(f.operands[:in.firstOperand], arguments...)
}

var intrinsics = func() map[string]Op {
	byName := map[string]Op{}
	for op, info := range operators {
		if info.Form == Intrinsic {
			byName[info.Spelling] = Op(op)
		}
	}
	return byName
}()

// intrinsicNamed returns the operator for a name without its "llvm.", or Unknown.
func intrinsicNamed(name []byte) Op {
	for {
		dot := bytes.LastIndexByte(name, '.')
		if dot < 0 || !isMangledType(name[dot+1:]) {
			return intrinsics[string(name)]
		}
		name = name[:dot]
	}
}

var mangledKinds = [...]string{
	Int: "i", Half: "f", BFloat: "bf", Float: "f", Double: "f", X86FP80: "f", FP128: "f", PPCFP128: "ppcf", Float8: "f",
}

func isMangledType(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("nx"))
	if byteAt(text, 0) == 'v' {
		text = text[digitBytes.skip(text, 1):]
	}
	return slices.ContainsFunc(mangledKinds[Int:], func(kind string) bool {
		return hasPrefix(text, kind) && digitBytes.spans(text[len(kind):])
	})
}
