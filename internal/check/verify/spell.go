package verify

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A speller writes parts of a module so that they can be compared with another module's, which numbers
// its attribute groups and its metadata in its own way. It writes groups out. It numbers nodes as it
// meets them, and writes each out once, so it also tells whether two mentions are of one distinct node.
type speller struct {
	module  *ir.Module
	numbers map[string]int
}

func newSpeller(m *ir.Module) *speller { return &speller{m, map[string]int{}} }

func (s *speller) spell(tokens []string) string {
	var text strings.Builder
	for queue := s.expandGroups(tokens); len(queue) > 0; queue = queue[1:] {
		token := queue[0]
		if isNode(token) {
			var contents []string
			token, contents = s.node(token)
			queue = append(queue, contents...)
		}
		text.WriteString(token + " ")
	}
	return text.String()
}

// expandGroups returns a copy of some tokens, with the attributes of each group in its place.
func (s *speller) expandGroups(tokens []string) (expanded []string) {
	for _, token := range tokens {
		if token[0] == '#' {
			expanded = append(expanded, s.lookup(token)...)
		} else {
			expanded = append(expanded, token)
		}
	}
	return expanded
}

func isNode(token string) bool {
	return len(token) > 1 && token[0] == '!' && token[1] >= '0' && token[1] <= '9'
}

// node returns a node's new name, and its contents if this is its first mention.
func (s *speller) node(token string) (name string, contents []string) {
	number, known := s.numbers[token]
	if !known {
		contents = s.lookup(token)
		head := contents[:min(2, len(contents))]
		if slices.ContainsFunc(head, func(word string) bool { return strings.HasPrefix(word, "!DI") }) {
			return "!debug", nil
		}
		number = len(s.numbers)
		s.numbers[token] = number
	}
	return "!" + strconv.Itoa(number), contents
}

func (s *speller) lookup(token string) []string {
	var tokens []string
	for _, span := range s.module.Lookup(token) {
		tokens = append(tokens, s.module.Tokens(span)...)
	}
	return tokens
}

// hintKinds are the kinds of metadata that cannot change what a program means.
var hintKinds = []string{
	"!dbg", "!DIAssignID", "!prof", "!unpredictable", "!irr_loop", "!annotation", "!srcloc", "!heapallocsite",
}

// splitMetadata parts the tokens of an instruction or a global from its attachments. Those come back
// in the order of their kinds, and without the hints.
func splitMetadata(tokens []string) (rest, metadata []string) {
	var attachments [][]string
	for len(tokens) > 0 {
		isKind := len(tokens) > 1 && len(tokens[0]) > 1 && tokens[0][0] == '!' && tokens[1][0] == '!'
		if !isKind {
			end := itemEnd(tokens, 0)
			rest, tokens = append(rest, tokens[:end]...), tokens[end:]
			continue
		}
		end := 2
		if !isNode(tokens[1]) { // it is written in place
			end = itemEnd(tokens, end)
		}
		if !slices.Contains(hintKinds, tokens[0]) {
			attachments = append(attachments, tokens[:end])
		}
		tokens = tokens[end:]
		if len(rest) > 0 && rest[len(rest)-1] == "," {
			rest = rest[:len(rest)-1]
		}
	}
	slices.SortStableFunc(attachments, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return rest, slices.Concat(attachments...)
}

// itemEnd returns the place after a token, or after the group in brackets that it opens.
func itemEnd(tokens []string, start int) int {
	depth := 0
	for i := start; i < len(tokens); i++ {
		switch tokens[i] {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(tokens)
}

// spellEntity spells a named type, a global variable or the header of a function.
func spellEntity(m *ir.Module, span ir.Span) string {
	tokens, metadata := splitMetadata(m.Tokens(span))
	var kept []string
	for i, token := range tokens {
		isParameterName := token[0] == '%' && i > 0 && i+1 < len(tokens) &&
			!slices.Contains([]string{"(", "{", ","}, tokens[i-1]) && (tokens[i+1] == "," || tokens[i+1] == ")")
		if !isParameterName {
			kept = append(kept, token)
		}
	}
	return newSpeller(m).spell(append(kept, metadata...))
}

// hintFlags are the module flags that cannot change what a program means.
var hintFlags = []string{
	`"Debug Info Version"`, `"Dwarf Version"`, `"CodeView"`, `"debug-info-assignment-tracking"`,
	`"CG Profile"`, `"ProfileSummary"`,
}

// spellFlags spells the name and the value of each module flag, sorted. It leaves out how the linker
// merges them, which LLVM brings up to date as it reads.
func spellFlags(m *ir.Module) (flags []string) {
	for _, node := range m.NamedNodes("llvm.module.flags") {
		tokens := m.Tokens(node)
		name := slices.IndexFunc(tokens, func(token string) bool { return token[0] == '"' })
		if name >= 0 && !slices.Contains(hintFlags, tokens[name]) {
			flags = append(flags, newSpeller(m).spell(tokens[name:]))
		}
	}
	slices.Sort(flags)
	return flags
}
