package ir

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strings"
)

// firstNewline returns the ending of a text's first line.
func firstNewline(text []byte) string {
	switch rest := text[lineEnd(text, 0):]; {
	case hasPrefix(rest, "\r\n"):
		return "\r\n"
	case hasPrefix(rest, "\r"):
		return "\r"
	default:
		return "\n"
	}
}

// Print writes the module with some definitions replaced, and after it the declarations and metadata
// that those need. The texts may come in any order, at most one for each definition; nil ones are
// ignored. Without any, the output is the input, but for a byte-order mark, which LLVM cannot read.
func (m *Module) Print(w io.Writer, texts []*FunctionText) error {
	texts = slices.DeleteFunc(slices.Clone(texts), func(t *FunctionText) bool { return t == nil })
	slices.SortFunc(texts, func(a, b *FunctionText) int { return cmp.Compare(a.span.Start, b.span.Start) })
	out := bufio.NewWriterSize(w, 64<<10) // it keeps the first error for Flush
	write := func(text []byte) { _, _ = out.Write(text) }
	source, done := m.File.Text, m.whole().Start
	var declarations, nodes []string
	for _, t := range texts {
		write(source[done:t.span.Start])
		write(t.Text)
		done = t.span.End
		declarations, nodes = append(declarations, t.declarations...), append(nodes, t.nodes...)
	}
	write(source[done:])
	appendix := m.paragraph(declarations) + m.paragraph(nodes)
	if appendix != "" && !isNewline(source[len(source)-1]) {
		appendix = m.newline + appendix
	}
	write([]byte(appendix))
	return out.Flush()
}

// paragraph returns an empty line and then the distinct lines in order, or nothing if there are none.
func (m *Module) paragraph(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	slices.Sort(lines)
	return m.newline + strings.Join(slices.Compact(lines), m.newline) + m.newline
}
