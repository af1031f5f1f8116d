package ir

import (
	"cmp"
	"slices"
	"strconv"
)

// A patch replaces a span of the text, which may be empty.
type patch struct {
	span Span
	text string
}

// applyPatches returns a span of a text with patches made, none of which overlap. Insertions at one
// place keep their order, and precede a replacement there.
func applyPatches(text []byte, span Span, patches []patch) []byte {
	slices.SortStableFunc(patches, func(a, b patch) int {
		return cmp.Or(cmp.Compare(a.span.Start, b.span.Start), cmp.Compare(a.span.End, b.span.End))
	})
	size := int(span.End - span.Start)
	for _, p := range patches {
		size += len(p.text) - int(p.span.End-p.span.Start)
	}
	out, done := make([]byte, 0, max(size, 0)), span.Start
	for _, p := range patches {
		out = append(append(out, text[done:p.span.Start]...), p.text...)
		done = p.span.End
	}
	return append(out, text[done:span.End]...)
}

func (r *renderer) replace(span Span, text string) { r.patches = append(r.patches, patch{span, text}) }

// patchedCopy returns a span's text with the patches that a function makes, which the text itself does not get.
func (r *renderer) patchedCopy(span Span, makePatches func()) string {
	others := len(r.patches)
	makePatches()
	text := applyPatches(r.f.Module.File.Text, span, r.patches[others:])
	r.patches = r.patches[:others]
	return string(text)
}

// lineStart returns where the line begins, if only blanks precede an offset on it.
func lineStart(text []byte, offset uint32) (uint32, bool) {
	for blankBytes[text[offset-1]] {
		offset--
	}
	return offset, isNewline(text[offset-1])
}

// insertLine puts an instruction before another: on a line of its own, unless that one shares a line.
func (r *renderer) insertLine(before ValueID, line string) {
	text, at := r.f.Module.File.Text, r.f.Instrs[before].Span.Start
	if start, ok := lineStart(text, at); ok {
		r.replace(Span{start, start}, string(text[start:at])+line+r.f.Module.newline)
	} else {
		r.replace(Span{at, at}, " "+line+" ")
	}
}

// removeLine deletes an instruction, and its line if nothing but a comment shares that.
func (r *renderer) removeLine(span Span) {
	text := r.f.Module.File.Text
	start, alone := lineStart(text, span.Start)
	end := blankBytes.skip(text, int(span.End))
	if text[end] == ';' {
		end = lineEnd(text, end)
	}
	if !alone || !isNewline(text[end]) {
		r.replace(span, " ")
		return
	}
	if hasPrefix(text[end:], "\r\n") {
		end++
	}
	r.replace(Span{start, uint32(end + 1)}, "")
}

func (r *renderer) patchInstruction(v ValueID) {
	f, in, c := r.f, &r.f.Instrs[v], &r.changes[v]
	if c.removed {
		if in.Op == Argument || v == f.Blocks[in.Block].End-1 {
			r.misuse("an argument or a terminator cannot be removed")
			return
		}
		r.removeLine(in.Span)
		return
	}
	for i, use := range f.Operands(v) {
		switch {
		case c.rewired && use.Size != 0:
			r.patchSize(v, r.operand(v, i))
		case c.rewired || r.isTouched(use.Value):
			r.patchOperand(use, r.operand(v, i))
		}
	}
	if c.reflagged && (in.Op.Pure() || in.Op == Phi) {
		r.patchFlags(in, r.knownFlags(in.Op, c.flags, in.Type))
	}
	if c.stripped && in.Annotated {
		r.dropAnnotations(v)
	}
	if c.memoryless {
		r.denyMemory(v)
	}
	if !c.swapped {
		return
	}
	if in.Op != Br || len(f.Operands(v)) == 0 {
		r.misuse("only a conditional br has targets to swap")
	} else if profile, ok := f.attachment(v, "prof"); ok {
		r.replace(profile.node, r.swappedProfile(profile.node))
	}
}

func (r *renderer) isTouched(v ValueID) bool {
	return v != NoValue && (r.changes[v].removed || r.names.values[v] != "")
}

func (r *renderer) patchOperand(use Operand, to Ref) {
	text := r.operandText(to, use.Type)
	if use.Value != NoValue && text == r.f.Name(use.Value) || text == r.f.Text(use.Span) {
		return
	}
	r.replaceWord(use.Span, text)
}

// replaceWord keeps the new text apart from its neighbours.
func (r *renderer) replaceWord(span Span, text string) {
	// In "i32%x" and "i32<i32 1>," nothing parts the operand from its neighbours.
	source := r.f.Module.File.Text
	if nameBytes[source[span.Start-1]] {
		text = " " + text
	}
	if nameBytes[source[span.End]] {
		text += " "
	}
	r.replace(span, text)
}

// patchSize gives a getelementptr another element type. One over an array loses its leading zero index.
func (r *renderer) patchSize(v ValueID, to Ref) {
	operands := r.f.Operands(v)
	pointer, size := operands[0], operands[2]
	text := r.operandText(to, size.Type)
	if !r.isImmediate(GetElementPtr, pointer.Type, to) {
		r.misuse("%s cannot be the size of an element", text)
		return
	}
	if text == size.sizeConstant().String() {
		return
	}
	element := r.f.Access(v).Element
	r.replaceWord(element, elementText(text))
	if element != size.Span {
		p := r.f.Module.parserAt(Span{pointer.Span.End, operands[1].Span.Start})
		p.comma()
		p.typedOperand()
		r.replace(p.since(int(pointer.Span.End)), "")
	}
}

func (r *renderer) patchFlags(in *Instr, flags Flags) {
	s := r.f.Module.scan(in.Span)
	for s.tok != tOpcode || s.word.syntax == tailSyntax {
		s.next()
	}
	start := s.end
	for s.next(); s.tok == tFlag || s.is("nusw"); {
		s.next()
	}
	if (flags^in.Flags)&^operandFlags != 0 {
		r.replace(s.since(start), flagWords(in.Op, flags))
	}
	if (flags^in.Flags)&operandFlags == 0 {
		return
	}
	// The flag is the token that ends the arguments, which follow the callee.
	for s.tok != tGlobal {
		s.skipToken()
	}
	s.next()
	var last Span
	for s.next(); s.tok != tCloseParen; s.skipToken() {
		last = s.span()
	}
	r.replace(last, strconv.FormatBool(flags&operandFlags != 0))
}

func (r *renderer) dropAnnotations(v ValueID) {
	operands := r.f.Operands(v)
	for s := r.f.Module.scan(r.f.Instrs[v].Span); s.tok != tEOF; {
		switch start := s.start; {
		case len(operands) > 0 && uint32(start) == operands[0].Span.Start: // another patch may replace it
			s.end, operands = int(operands[0].Span.End), operands[1:]
			s.next()
		case s.tok == tAttribute && s.word.effect == annotates:
			s.attribute()
			r.replace(Span{uint32(start), uint32(blankBytes.skip(s.text, s.previous))}, "")
		case s.tok == tMetadata:
			s.end = len(s.text)
			s.next()
		default:
			s.next()
		}
	}
	for _, a := range r.f.attachments(v) {
		if attachmentEffect([]byte(a.kind)) == annotates {
			r.replace(a.whole, "")
		}
	}
}
