package pattern

import (
	"bytes"
	"iter"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
)

// MaxFileSize is the most bytes in a file of rules or a target.
const MaxFileSize = 4 << 20

// A Line is one line of a file of rules or of a target, read word by word.
// A parenthesis is a word of its own, and a semicolon starts a comment.
type Line struct {
	file   diag.File
	text   string // without the comment
	start  int    // of text, in the file
	next   int    // in text
	latest int    // where the last word began, in text
	terms  int
}

// CheckText refuses a file that cannot be rules or a target, whatever its lines say.
func CheckText(file diag.File) error {
	if len(file.Text) > MaxFileSize {
		return diag.File{Name: file.Name}.Errorf(0, "the file is larger than the limit of %d MiB", MaxFileSize>>20)
	}
	if at := bytes.IndexByte(file.Text, 0); at >= 0 {
		return file.Errorf(at, "this is a binary file, or text in UTF-16").WithHelp("save it as UTF-8")
	}
	for at, c := range file.Text[:max(len(file.Text), 1)-1] {
		if c == '\r' && file.Text[at+1] != '\n' { // a comment would swallow all that follows
			return file.Errorf(at, "this line ends in a carriage return alone").
				WithHelp("save the file with LF or CRLF line endings")
		}
	}
	return nil
}

// Lines yields each line that holds more than space and a comment.
func Lines(file diag.File) iter.Seq[*Line] {
	return func(yield func(*Line) bool) {
		all := strings.TrimPrefix(string(file.Text), "\uFEFF")
		start := len(file.Text) - len(all)
		for text := range strings.Lines(all) {
			code, _, _ := strings.Cut(text, ";")
			code = strings.TrimRight(code, space)
			if code != "" && !yield(&Line{file: file, text: code, start: start}) {
				return
			}
			start += len(text)
		}
	}
}

const space = " \t\r\n"

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// Word reads the next word, which is empty at the end of the line.
func (l *Line) Word() string {
	for l.next < len(l.text) && isSpace(l.text[l.next]) {
		l.next++
	}
	l.latest = l.next
	for ; l.next < len(l.text) && !isSpace(l.text[l.next]); l.next++ {
		if c := l.text[l.next]; c == '(' || c == ')' {
			l.next = max(l.next, l.latest+1)
			break
		}
	}
	return l.text[l.latest:l.next]
}

// Peek returns the next word without reading it.
func (l *Line) Peek() string {
	ahead := *l
	return ahead.Word()
}

// Skip reads the next word if it is the given one.
func (l *Line) Skip(word string) bool {
	if l.Peek() != word {
		return false
	}
	l.Word()
	return true
}

// Rest returns what has not been read.
func (l *Line) Rest() string { return strings.TrimLeft(l.text[l.next:], space) }

// Offset is where in the file the last word began.
func (l *Line) Offset() int { return l.start + l.latest }

// Errorf describes a fault at the last word.
func (l *Line) Errorf(format string, args ...any) *diag.Error {
	return l.file.Errorf(l.Offset(), format, args...)
}

// ErrorAt describes a fault at a term of the line.
func (l *Line) ErrorAt(t *Term, format string, args ...any) *diag.Error {
	return l.file.Errorf(t.Offset, format, args...)
}
