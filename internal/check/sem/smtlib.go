package sem

import (
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
)

func sortOf(width uint32) string {
	if width == 0 {
		return "Bool"
	}
	return fmt.Sprintf("(_ BitVec %d)", width)
}

// Assert returns SMT-LIB commands that declare every variable and assert a condition.
func (s *Symbolic) Assert(condition Term) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.declarations)) {
		text.WriteString(s.declarations[name])
	}
	return text.String() + "(assert " + s.Text(condition) + ")\n"
}

// GetValues returns the command that asks for the values of terms in a model. [ParseValues] reads the answer.
func (s *Symbolic) GetValues(terms ...Term) string {
	var text strings.Builder
	for _, t := range terms {
		fmt.Fprintf(&text, "(eval %s :completion true)\n", s.Text(t))
	}
	return text.String()
}

var valueLine = regexp.MustCompile(`(?m)^(?:#x[0-9a-f]+|#b[01]+|true|false)$`)

// ParseValues returns the values in Z3's output, in order. A condition is one bit.
// Lines may end in CRLF, as they do on Windows.
func ParseValues(output string) []Bits {
	var values []Bits
	for _, line := range valueLine.FindAllString(strings.ReplaceAll(output, "\r\n", "\n"), -1) {
		line = strings.NewReplacer("true", "#b1", "false", "#b0").Replace(line)
		digitBits := 1
		if line[1] == 'x' {
			digitBits = 4
		}
		value, _ := new(big.Int).SetString(line[2:], 1<<digitBits)
		values = append(values, FromBig(uint32(len(line[2:])*digitBits), value))
	}
	return values
}

// Text spells a term, naming each part with a let so that shared parts are written once.
func (s *Symbolic) Text(root Term) string {
	var text strings.Builder
	needed, open := s.needed(root), 0
	for t, n := range s.nodes[:root+1] {
		if needed[t] && n.args[0] != 0 {
			fmt.Fprintf(&text, "(let ((t%d (%s%s)))\n", t, n.head, s.arguments(n))
			open++
		}
	}
	return text.String() + s.name(root) + strings.Repeat(")", open)
}

// needed marks a term and its parts.
func (s *Symbolic) needed(root Term) []bool {
	needed := make([]bool, root+1)
	needed[root] = true
	for t := root; t > 0; t-- {
		if n := s.nodes[t]; needed[t] {
			needed[n.args[0]], needed[n.args[1]], needed[n.args[2]] = true, true, true
		}
	}
	return needed
}

func (s *Symbolic) arguments(n node) string {
	text := ""
	for _, arg := range n.args {
		if arg != 0 {
			text += " " + s.name(arg)
		}
	}
	return text
}

func (s *Symbolic) name(t Term) string {
	if s.nodes[t].args[0] == 0 {
		return s.nodes[t].head
	}
	return fmt.Sprint("t", int(t))
}
