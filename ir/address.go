package ir

import "math/big"

// AddressBits returns the width of a scalar pointer type of this function. It returns 0 for any other
// type, if the data layout does not tell, and if such a pointer is more than an integer address.
func (f *Function) AddressBits(t Type) uint32 {
	switch {
	case t == pointerType:
		return f.Module.layout.pointer(0).addressBits
	case t.Kind != Pointer || t.IsVector():
		return 0
	}
	p := f.parserAt(f.spellings.mentions[t.Bits-1])
	pointer := p.pointerLayout()
	if p.tok != tEOF {
		return 0
	}
	return pointer.addressBits
}

// keepsAddress reports whether the ptrtoint that was just read neither cuts nor extends its address.
func (p *parser) keepsAddress() bool {
	return p.in.Type.Bits == p.f.AddressBits(p.f.operands[p.in.firstOperand].Type)
}

// address reads a getelementptr.
func (p *parser) address() {
	in := p.in
	var flags Flags
	for ; p.atMemoryWord(); p.next() {
		flag := addressFlag(string(p.bytes()))
		if flag == 0 {
			p.effect = obscures
		}
		flags |= flag
	}
	start := p.start
	element, _ := p.skipType()
	elementSpan := p.since(start)
	p.comma()
	in.Type = p.typedOperand()
	for p.continuesList() {
		if index := p.typedOperand(); index.IsVector() {
			in.Type = index.WithElement(in.Type)
		}
	}
	p.trailer()
	if in.Op == OtherGEP && p.effect == harmless {
		p.recognizeAddress(flags, element, elementSpan)
	}
}

// recognizeAddress makes the getelementptr that was just read pure, if it has that operator's form:
// one index, or a zero and then an index into an array.
func (p *parser) recognizeAddress(flags Flags, element Type, elementSpan Span) {
	f, in := p.f, p.in
	operands := f.operands[in.firstOperand:]
	pointer, index := operands[0], operands[len(operands)-1]
	intoArray := len(operands) == 3 && string(p.m.bytes(operands[1].Span)) == "0" && p.text[elementSpan.Start] == '['
	if len(operands) != 2 && !intoArray || !index.Type.IsInt() || index.Type.Bits != f.AddressBits(in.Type) {
		return
	}
	size := Operand{Value: NoValue, Type: index.Type, Span: elementSpan}
	var e extent
	if element.IsNumber() {
		e = p.m.layout.number(element)
	} else {
		e, size.Span = f.measureElement(elementSpan, intoArray)
	}
	if !isElementSize(e.size, index.Type) {
		return
	}
	size.Size = uint32(e.size)
	in.Op, in.Flags = GetElementPtr, flags
	f.operands = append(f.operands[:in.firstOperand], pointer, index, size)
}

// measureElement returns the extent and the span of a type, or those of its elements.
func (f *Function) measureElement(span Span, ofArray bool) (e extent, measured Span) {
	defer catch(new(error)) // the reader passes over the inside of a type, which may be malformed
	p := f.parserAt(span)
	if ofArray && (!p.accept(tOpenSquare) || !p.accept(tInt) || !p.acceptWord("x")) {
		return extent{}, span
	}
	start := p.start
	e = (&ruler{parser: &p}).measure()
	return e, p.since(start)
}

// isElementSize reports whether a size is within the limit, and positive in the index's type.
func isElementSize(size uint64, index Type) bool {
	return size > 0 && size <= maxElementSize && size>>(index.Bits-1) == 0
}

func (use Operand) sizeConstant() Constant {
	return NewConstant(use.Type, Lane{Bits: big.NewInt(int64(use.Size))})
}

// elementText spells a type that has a size, given in decimal.
func elementText(size string) string {
	if size == "1" {
		return "i8"
	}
	return "[" + size + " x i8]"
}
