package ir

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// next moves to the next token.
func (s *scanner) next() {
	s.previous = s.end
	text, i := s.text, s.end
	if byteAt(text, i) == ' ' {
		i++
	}
	c := byteAt(text, i)
	if gapBytes[c] {
		i = s.skipSpace(i)
		c = byteAt(text, i)
	}
	s.start = i
	if t := punctuation[c]; t != tEOF {
		s.tok, s.end = t, i+1
		return
	}
	switch {
	case c >= 'a' && c <= 'z':
		s.scanWord()
	case c == '%':
		s.scanName(tLocal)
		if after := byteAt(text, s.end); after != ',' && byteAt(text, s.skipSpace(s.end)) == '=' {
			s.tok = tResult
		}
	case digitBytes[c] || c == '-' || c == '+':
		s.scanNumber()
	case c == '!':
		s.scanMetadata()
	default:
		s.scanRare(c)
	}
}

func (s *scanner) scanRare(c byte) {
	switch {
	case s.start >= len(s.text):
		s.tok, s.end = tEOF, s.start
	case c == '@':
		s.scanName(tGlobal)
	case c == '^':
		s.scanName(tSummary)
	case c == '#':
		s.scanName(tGroup)
		if s.number == notNumber {
			s.tok = tRecord
		}
	case c == '"':
		s.tok, s.end = tString, s.skipString(s.start)
		s.number = notNumber
		s.acceptColon()
	case c == '$' && byteAt(s.text, s.start+1) == '"':
		s.scanName(tComdat)
	case c == '$':
		s.tok, s.number, s.end = tComdat, notNumber, nameBytes.skip(s.text, s.start)
		s.acceptColon()
	case nameBytes[c]:
		s.scanWord()
	default:
		s.unexpectedByte(s.start)
	}
}

func (s *scanner) unexpectedByte(offset int) {
	r, size := utf8.DecodeRune(s.text[offset:])
	err := s.file.Errorf(offset, "unexpected character %#U", r)
	switch {
	case r == utf8.RuneError && size == 1:
		err.Message = fmt.Sprintf("unexpected byte 0x%02X", s.text[offset])
	case r == '\x1B':
		err.Help = "the file holds a terminal's colour codes; write it again without them"
	case unicode.IsLetter(r):
		err.Help = `a name with such letters needs quotes, as in %"name"`
	}
	panic(err)
}

// acceptColon makes the token a label if a colon follows.
func (s *scanner) acceptColon() bool {
	if byteAt(s.text, s.end) != ':' {
		return false
	}
	s.tok = tLabel
	s.end++
	return true
}

// decimal reads the digits from an offset on.
func decimal(text []byte, start int) (n uint64, end int) {
	for end = start; uint(end) < uint(len(text)) && text[end]-'0' <= 9; end++ {
		n = n*10 + uint64(text[end]-'0')
	}
	if end == start || end-start > 19 {
		return notNumber, end
	}
	return n, end
}

// scanName reads a sigil and the name or number after it.
func (s *scanner) scanName(t token) {
	s.tok = t
	s.number, s.end = decimal(s.text, s.start+1)
	switch c := byteAt(s.text, s.end); {
	case nameBytes[c]:
		s.number, s.end = notNumber, nameBytes.skip(s.text, s.end)
	case s.end > s.start+1:
	case c == '"':
		s.end = s.skipString(s.end)
	case s.end == len(s.text):
		s.truncated(s.start, "a name")
	case c >= utf8.RuneSelf:
		s.unexpectedByte(s.end)
	default:
		s.failAt(s.start, "expected a name after '%c'", s.text[s.start])
	}
}

func (s *scanner) scanMetadata() {
	s.number, s.end = decimal(s.text, s.start+1)
	if s.end > s.start+1 {
		s.tok = tNode
		return
	}
	for s.end = nameBytes.skip(s.text, s.end); byteAt(s.text, s.end) == '\\'; {
		s.end = nameBytes.skip(s.text, s.end+1)
	}
	s.tok = tMetadata
	if s.end == s.start+1 {
		s.tok = tBang
	}
}

func (s *scanner) scanWord() {
	first := s.text[s.start]
	if first == 'i' || first == 'b' {
		s.number, s.end = decimal(s.text, s.start+1)
		if after := byteAt(s.text, s.end); s.end > s.start+1 && !nameBytes[after] && after != ':' {
			s.tok, s.word = tType, &intWord
			if first == 'b' {
				s.word = &byteWord
			}
			return
		}
	}
	s.number, s.end = notNumber, nameBytes.skip(s.text, s.start+1)
	if s.acceptColon() {
		return
	}
	s.word = words.find(s.bytes())
	s.tok = s.word.token
	if s.tok != tWord {
		return
	}
	switch text := s.bytes(); {
	case s.is("c") && byteAt(s.text, s.end) == '"':
		s.tok, s.end = tBytes, s.skipString(s.end)
	case hasPrefix(text, "u0x") || hasPrefix(text, "s0x"):
		s.tok = tInt
	case hasPrefix(text, "f0x"):
		s.tok = tFloat
	}
}

// scanNumber reads a number, leaving the magnitude of a decimal integer in s.number.
func (s *scanner) scanNumber() {
	text, first := s.text, s.start
	if !digitBytes[text[first]] {
		first++
	}
	s.tok = tInt
	s.number, s.end = decimal(text, first)
	isInt := s.end > first && text[s.start] != '+'
	if after := byteAt(text, s.end); isInt && !nameBytes[after] && after != ':' {
		return
	}
	afterDigits := s.end
	s.end = nameBytes.skip(text, s.end)
	switch {
	case s.acceptColon():
		if afterDigits != s.end-1 || first != s.start {
			s.number = notNumber
		}
	case isInt && s.end == afterDigits+1 && text[afterDigits] == 'x': // <4x float>
		s.end = afterDigits
	default:
		s.tok = tFloat
		if last := text[s.end-1] | 0x20; byteAt(text, s.end) == '+' && (last == 'e' || last == 'p') {
			s.end = nameBytes.skip(text, s.end+1)
		}
	}
}
