package ir

import (
	"bytes"
	"math"

	"github.com/eqsat-go/eqsat/diag"
)

// A scanner stands at one token of a text. A copy of it looks ahead.
//
// It and the parsers built on it report a fault by panicking with a *diag.Error, which [catch]
// turns into a result.
type scanner struct {
	file *diag.File
	text []byte // the file's, perhaps cut short

	tok        token
	start, end int
	previous   int    // the end of the token before
	word       *word  // if tok is a word
	number     uint64 // what the token's digits say, or notNumber
}

// notNumber stands for a name that is not all digits, or for a number too large to hold.
const notNumber = math.MaxUint64

// scan returns a scanner at the first token of a span.
func (m *Module) scan(span Span) scanner {
	s := scanner{file: &m.File, text: m.File.Text[:span.End], end: int(span.Start)}
	s.next()
	return s
}

func catch(err *error) {
	switch fault := recover().(type) {
	case nil:
	case *diag.Error:
		*err = fault
	default:
		panic(fault)
	}
}

func (s *scanner) failAt(offset int, format string, args ...any) {
	panic(s.file.Errorf(offset, format, args...))
}

func (s *scanner) truncated(offset int, inside string) {
	panic(s.file.Errorf(offset, "the file ends inside %s", inside).
		WithHelp("it was truncated, or a closing mark is missing"))
}

func (s *scanner) expected(what string) {
	if s.tok == tEOF && len(s.text) == len(s.file.Text) {
		panic(s.file.Errorf(s.previous, "the file ends where %s should be", what).
			WithHelp("it may have been truncated"))
	}
	s.failAt(s.start, "expected %s", what)
}

func (s *scanner) bytes() []byte       { return s.text[s.start:s.end] }
func (s *scanner) is(text string) bool { return string(s.text[s.start:s.end]) == text }
func (s *scanner) span() Span          { return Span{uint32(s.start), uint32(s.end)} }

// since returns the span from an offset to the end of the last token passed.
func (s *scanner) since(start int) Span { return Span{uint32(start), uint32(s.previous)} }

// peek returns a scanner at the next token.
func (s *scanner) peek() scanner {
	ahead := *s
	ahead.next()
	return ahead
}

func (s *scanner) accept(t token) bool {
	if s.tok != t {
		return false
	}
	s.next()
	return true
}

func (s *scanner) acceptWord(text string) bool {
	if !s.is(text) {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(t token, what string) {
	if s.tok != t {
		s.expected(what)
	}
	s.next()
}

func (s *scanner) expectWord(text string) {
	if !s.acceptWord(text) {
		s.expected("'" + text + "'")
	}
}

// startsLine reports whether a line ends between the last token and this one.
func (s *scanner) startsLine() bool { return bytes.ContainsAny(s.text[s.previous:s.start], "\r\n") }
