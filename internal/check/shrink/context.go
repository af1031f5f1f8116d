package shrink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/ir"
)

var (
	mention     = lazily(globalName + `|` + localName + `|!\d+`)
	addressKind = lazily(`^[^"{\[]*?(thread_local\S* )?(?:\w*unnamed_addr )?(addrspace\S* )?(?:global|constant) `)
)

// withContext makes a module of a function that was written from one of m's. Unlike [ir.Module.Extract],
// it leaves out the contents of globals, which can be far longer than the function.
func withContext(m *ir.Module, function string) []byte {
	var types, others []string
	seen := map[string]bool{definedName().FindString(function): true}
	for pending := []string{function}; len(pending) > 0; pending = pending[1:] {
		for _, name := range mention().FindAllString(pending[0], -1) {
			spans := m.Lookup(name)
			if seen[name] || spans == nil {
				continue
			}
			seen[name] = true
			line := definition(m, name, string(m.File.Text[spans[0].Start:spans[0].End])) + "\n"
			pending = append(pending, line)
			if name[0] == '%' {
				types = append(types, line)
			} else {
				others = append(others, line)
			}
		}
	}
	slices.Reverse(types) // each after those that it holds
	return []byte(strings.Join(slices.Concat([]string{targetLines(m)}, types, []string{function}, others), ""))
}

func targetLines(m *ir.Module) (text string) {
	if m.DataLayout != "" {
		text += "target datalayout = " + irtext.Quote(m.DataLayout) + "\n"
	}
	if m.Triple != "" {
		text += "target triple = " + irtext.Quote(m.Triple) + "\n"
	}
	return text
}

// definition returns the line for a name, given what the module has for it.
func definition(m *ir.Module, name, text string) string {
	switch {
	case name[0] == '%':
		return name + " = type " + text
	case name[0] == '!':
		return name + " = " + text
	case strings.HasPrefix(text, "declare"):
		return callDetail().ReplaceAllString(debugAttachment().ReplaceAllString(text, ""), "")
	}
	// Only the address matters, and how the code comes by it.
	line := name + " = external "
	_, words, _ := strings.Cut(text, "=")
	first, _, _ := strings.Cut(strings.TrimSpace(words), " ")
	if slices.Contains([]string{"private", "internal", "hidden", "dso_local"}, first) {
		line += "dso_local "
	}
	if kind := addressKind().FindStringSubmatch(words); kind != nil {
		line += kind[1] + kind[2]
	}
	line += "global [0 x i8]"
	if align := m.Variable(name).Align; align > 0 {
		line += fmt.Sprint(", align ", align)
	}
	return line
}
