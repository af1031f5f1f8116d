package egraph

import (
	"fmt"
	"strconv"
	"strings"
)

// Symbols gives operators names, and reads and prints terms as s-expressions
// such as (+ ?x (* 2 y)). A name that starts with ? is a variable. Every other
// name, a number too, is an operator with payload zero, unless it is a
// [Symbols.Literal] or gives a payload: shift[3], or shift[?] for any. A name that
// would be misread is written in Go's double quotes. Whatever Format prints, Parse
// reads back. The zero value is ready to use.
type Symbols struct {
	// Verbatim makes brackets and quotes part of a name, like any other character.
	Verbatim bool

	ops        map[string]Op
	names      []string
	literals   []literal
	conditions map[string]condition
}

type literal struct {
	op     Op
	parse  func(text string) (uint32, bool)
	format func(data uint32) string
}

// Op returns the operator with a name, numbering it if it is new.
func (s *Symbols) Op(name string) Op {
	op, ok := s.ops[name]
	if !ok {
		if s.ops == nil {
			s.ops = map[string]Op{}
		}
		op = Op(len(s.names))
		s.ops[name], s.names = op, append(s.names, name)
	}
	return op
}

// Literal returns the operator with a name, and has its leaves written as their
// payloads: 42 rather than number[42]. Parse says whether a word is such a leaf.
func (s *Symbols) Literal(name string, parse func(word string) (uint32, bool), format func(data uint32) string) Op {
	op := s.Op(name)
	s.literals = append(s.literals, literal{op, parse, format})
	return op
}

// Name returns the name of an operator that came from s.
func (s *Symbols) Name(op Op) string { return s.names[op] }

// Label returns a literal, or else an operator's name, and its payload in brackets unless that is zero.
func (s *Symbols) Label(op Op, data uint32) string {
	for _, l := range s.literals {
		if l.op == op {
			return l.format(data)
		}
	}
	return s.names[op] + atom{data: data}.suffix()
}

// Format prints a term. Variables appear as ?0, ?1 and so on.
func (s *Symbols) Format(t Term) string {
	var b strings.Builder
	s.format(&b, t)
	return b.String()
}

func (s *Symbols) format(b *strings.Builder, t Term) {
	if v, ok := t.Variable(); ok {
		fmt.Fprintf(b, "?%d", v)
		return
	}
	if len(t.Operands) > 0 {
		b.WriteByte('(')
		defer b.WriteByte(')')
	}
	b.WriteString(s.spell(t))
	for _, operand := range t.Operands {
		b.WriteByte(' ')
		s.format(b, operand)
	}
}

// An atom is what a word says about a node.
type atom struct {
	name string
	data uint32
	form form
}

const anySuffix = "[?]"

func (a atom) suffix() string {
	switch {
	case a.form == anyPayload:
		return anySuffix
	case a.data == 0:
		return ""
	}
	return fmt.Sprintf("[%d]", a.data)
}

// spell returns the plainest word that reads back as the operator and payload of t.
func (s *Symbols) spell(t Term) string {
	a, leaf := atom{s.names[t.Op], t.Data, t.form}, len(t.Operands) == 0
	if label := s.Label(t.Op, t.Data); s.readsAs(label, leaf, a) {
		return label
	}
	if plain := a.name + a.suffix(); s.Verbatim || s.readsAs(plain, leaf, a) {
		return plain
	}
	if quoted := strconv.Quote(a.name) + a.suffix(); s.readsAs(quoted, leaf, a) {
		return quoted
	}
	return fmt.Sprintf("%q[%d]", a.name, a.data)
}

func (s *Symbols) readsAs(word string, leaf bool, a atom) bool {
	if word == "" || strings.ContainsAny(word[:1], "?()") || s.wordLength(word) != len(word) {
		return false
	}
	// A quote that the word leaves open could be closed by a later one.
	if _, err := strconv.QuotedPrefix(word); word[0] == '"' && err != nil && !s.Verbatim {
		return false
	}
	return s.read(word, leaf) == a
}

// wordLength returns the length of the name at the start of a text.
func (s *Symbols) wordLength(text string) int {
	quoted := len(s.quotedPrefix(text))
	if length := strings.IndexAny(text[quoted:], "()"+spaces); length >= 0 {
		return quoted + length
	}
	return len(text)
}

func (s *Symbols) quotedPrefix(text string) string {
	if s.Verbatim || !strings.HasPrefix(text, `"`) {
		return ""
	}
	prefix, _ := strconv.QuotedPrefix(text) // empty if the quote is never closed
	return prefix
}

// read interprets a word, without numbering any operator.
func (s *Symbols) read(word string, leaf bool) atom {
	for i := 0; leaf && i < len(s.literals); i++ {
		if data, ok := s.literals[i].parse(word); ok {
			return atom{name: s.names[s.literals[i].op], data: data}
		}
	}
	if s.Verbatim {
		return atom{name: word}
	}
	if _, known := s.ops[word]; known {
		return atom{name: word}
	}
	a, explicit := cutPayload(word)
	if a.name == s.quotedPrefix(word) && a.name != "" {
		// Needless quotes stay, so that "x" and x are not taken for the same thing.
		name, _ := strconv.Unquote(a.name)
		if explicit || !s.readsAs(name, leaf, atom{name: name}) {
			a.name = name
		}
	}
	return a
}

// cutPayload splits a word such as shift[3], and reports whether it gives a payload.
func cutPayload(word string) (atom, bool) {
	open := strings.LastIndexByte(word, '[')
	if open <= 0 || !strings.HasSuffix(word, "]") {
		return atom{name: word}, false
	}
	if word[open:] == anySuffix {
		return atom{name: word[:open], form: anyPayload}, true
	}
	data, err := strconv.ParseUint(word[open+1:len(word)-1], 10, 32)
	if err != nil {
		return atom{name: word}, false
	}
	return atom{name: word[:open], data: uint32(data)}, true
}
