package ir

import "bytes"

// skipSpace returns the offset of the first byte from i on that is neither space nor comment.
func (s *scanner) skipSpace(i int) int {
	for {
		i = spaceBytes.skip(s.text, i)
		c := byteAt(s.text, i)
		if c != ';' && (c != '/' || byteAt(s.text, i+1) != '*') {
			return i
		}
		i = s.skipComment(i)
	}
}

// skipComment returns the end of the comment that begins at i.
func (s *scanner) skipComment(i int) int {
	if s.text[i] == ';' {
		return lineEnd(s.text, i)
	}
	n := bytes.Index(s.text[i+2:], []byte("*/"))
	if n < 0 {
		s.truncated(i, "this comment")
	}
	return i + n + len("/**/")
}

// lineEnd returns the offset of the first line break from i on, or the length of the text.
func lineEnd(text []byte, i int) int {
	for i < len(text) && !isNewline(text[i]) {
		i++
	}
	return i
}

// skipString returns the end of the string whose opening quote is at i.
func (s *scanner) skipString(i int) int {
	n := bytes.IndexByte(s.text[i+1:], '"')
	if n < 0 {
		s.truncated(i, "this string")
	}
	return i + n + len(`""`)
}

// skipOpaque returns the end of the string or comment that begins at i, or else i+1.
func (s *scanner) skipOpaque(i int) int {
	switch c := s.text[i]; {
	case c == '"':
		return s.skipString(i)
	case c == ';' || c == '/' && byteAt(s.text, i+1) == '*':
		return s.skipComment(i)
	default:
		return i + 1
	}
}

// skipGroup passes the opening bracket that is the token and all up to its partner. It does not
// recurse, so any depth will do. It refuses whatever the scanner would, so the inside may later be
// scanned without a fault. It returns the mention of the highest metadata node inside.
func (s *scanner) skipGroup() (highest node) {
	text, start, open := s.text, s.start, make([]token, 0, 32)
	for i := start; i < len(text); i = plainBytes.skip(text, i) {
		c := text[i]
		switch t := punctuation[c]; {
		case c == ';' || c == '/' && byteAt(text, i+1) == '*':
			i = s.skipComment(i)
		case t == tEOF:
			s.end = i
			s.next()
			if s.tok == tNode && s.number != notNumber && s.number >= highest.id {
				highest = node{s.number, s.span()}
			}
			i = s.end
		case t.opens():
			open = append(open, t)
			i++
		case t != open[len(open)-1]+1:
			s.failAt(i, "this '%c' closes no matching bracket", c)
		case len(open) == 1:
			s.end = i + 1
			s.next()
			return highest
		default:
			open = open[:len(open)-1]
			i++
		}
	}
	s.truncated(start, "these brackets")
	return highest
}

// skipToken passes one token, or a whole group in brackets.
func (s *scanner) skipToken() {
	switch {
	case s.tok.opens():
		s.skipGroup()
	case s.tok.closes():
		s.failAt(s.start, "this '%s' closes no matching bracket", s.bytes())
	default:
		s.next()
	}
}

// bodyMarks are the bytes that decide where a function's body ends.
const bodyMarks = `{}";/`

// A bodySkipper finds the ends of a module's bodies without reading their tokens. It remembers
// where each mark comes next, so that the search for each is one vectorized pass over the file.
type bodySkipper struct {
	next       [len(bodyMarks)]int
	ordersUses bool // some body has a uselistorder directive
}

func (b *bodySkipper) nextMark(text []byte, from int) int {
	nearest := len(text)
	for k := range b.next {
		if b.next[k] < from {
			b.next[k] = len(text)
			if n := bytes.IndexByte(text[from:], bodyMarks[k]); n >= 0 {
				b.next[k] = from + n
			}
		}
		nearest = min(nearest, b.next[k])
	}
	return nearest
}

// skip returns the end of the body whose opening brace is the token, or false if it has none.
func (b *bodySkipper) skip(s *scanner) (int, bool) {
	depth := 1
	for i := b.nextMark(s.text, s.end); i < len(s.text); i = b.nextMark(s.text, s.skipOpaque(i)) {
		switch s.text[i] {
		case '{':
			depth++
			// Only that directive has a bare number in braces.
			b.ordersUses = b.ordersUses || digitBytes[byteAt(s.text, s.skipSpace(i+1))]
		case '}':
			depth--
			if depth == 0 {
				return i + 1, true
			}
		}
	}
	return 0, false
}
