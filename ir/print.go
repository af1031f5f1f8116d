package ir

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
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
// ignored. Without any, the output is the input.
func (m *Module) Print(w io.Writer, texts []*FunctionText) error {
	texts = slices.DeleteFunc(slices.Clone(texts), func(t *FunctionText) bool { return t == nil })
	slices.SortFunc(texts, func(a, b *FunctionText) int { return cmp.Compare(a.span.Start, b.span.Start) })
	out := bufio.NewWriterSize(w, 64<<10) // it keeps the first error for Flush
	source, done := m.File.Text, uint32(0)
	var declarations, nodes []string
	for _, t := range texts {
		out.Write(source[done:t.span.Start])
		out.Write(t.Text)
		done = t.span.End
		declarations, nodes = append(declarations, t.declarations...), append(nodes, t.nodes...)
	}
	out.Write(source[done:])
	newline := m.newline
	ended := bytes.HasSuffix(source, []byte(newline))
	for _, lines := range [][]string{declarations, nodes} {
		if len(lines) == 0 {
			continue
		}
		if !ended {
			out.WriteString(newline)
		}
		ended = true
		out.WriteString(newline)
		slices.Sort(lines)
		for _, line := range slices.Compact(lines) {
			out.WriteString(line + newline)
		}
	}
	return out.Flush()
}
