package eqsat

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A Place is where a function's source begins. It is zero for a function without debug information.
type Place struct {
	File string
	Line int
}

// Places returns the place of each of Functions. It finds debug information that is laid out as
// LLVM prints it, with a line for each function's header and for each node.
func (r *Result) Places() []Place {
	m, nodes := r.module, map[string][]string{}
	var start uint32
	for line := range bytes.Lines(m.File.Text) {
		end := start + uint32(len(line))
		if line[0] == '!' && (bytes.Contains(line, []byte("distinct !DISubprogram(")) || bytes.Contains(line, []byte("!DIFile("))) {
			if tokens := m.Tokens(ir.Span{Start: start, End: end}); len(tokens) > 0 {
				nodes[tokens[0]] = tokens
			}
		}
		start = end
	}
	places := make([]Place, len(m.Definitions))
	for i, d := range m.Definitions {
		header, _, _ := bytes.Cut(m.File.Text[d.Span.Start:d.Span.End], []byte("\n"))
		subprogram := nodes[after(m.Tokens(ir.Span{Start: d.Span.Start, End: d.Span.Start + uint32(len(header))}), "!dbg")]
		places[i].Line, _ = strconv.Atoi(after(subprogram, "line:"))
		places[i].File = unescape(after(nodes[after(subprogram, "file:")], "filename:"))
	}
	return places
}

// after returns the token that follows another, or "".
func after(tokens []string, token string) string {
	if at := slices.Index(tokens, token); at >= 0 && at+1 < len(tokens) {
		return tokens[at+1]
	}
	return ""
}

// unescape reads one of LLVM's strings, whose \XX is a URL's %XX.
func unescape(quoted string) string {
	text, _ := url.PathUnescape(strings.NewReplacer(`"`, "", "%", "%25", `\\`, "%5C", `\`, "%").Replace(quoted))
	return text
}
