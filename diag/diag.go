// Package diag reports a fault in an input file: where it is, what the line says, and what to do.
package diag

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// An Error is a fault at one place in a file.
type Error struct {
	File         string
	Line, Column int    // from 1; the column counts bytes, as LLVM's do
	Source       string // the line itself
	Message      string
	Help         string // a remedy, or empty
}

// A File is named text.
type File struct {
	Name string
	Text []byte
}

// Errorf describes a fault at a byte offset.
func (f File) Errorf(offset int, format string, args ...any) *Error {
	offset = min(offset, len(f.Text))
	start := bytes.LastIndexByte(f.Text[:offset], '\n') + 1
	line, _, _ := bytes.Cut(f.Text[start:], []byte("\n"))
	return &Error{
		File:    f.Name,
		Line:    bytes.Count(f.Text[:start], []byte("\n")) + 1,
		Column:  offset - start + 1,
		Source:  string(bytes.TrimSuffix(line, []byte("\r"))),
		Message: fmt.Sprintf(format, args...),
	}
}

// WithHelp adds a remedy and returns e.
func (e *Error) WithHelp(help string) *Error {
	e.Help = help
	return e
}

// Error gives the place and the message, then the source line with a caret, then the remedy.
func (e *Error) Error() string {
	text := fmt.Sprintf("%s:%d:%d: error: %s", e.File, e.Line, e.Column, e.Message)
	if e.Source != "" {
		text += "\n" + e.excerpt()
	}
	if e.Help != "" {
		text += "\nhelp: " + e.Help
	}
	return text
}

// excerptReach is how many bytes of a long line are shown on each side of the caret.
const excerptReach = 120

func (e *Error) excerpt() string {
	at := min(e.Column-1, len(e.Source))
	before := printable(e.Source[max(0, at-excerptReach):at])
	after := printable(e.Source[at:min(len(e.Source), at+excerptReach)])
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return before + after + "\n" + indent + "^"
}

// printable keeps a binary file's bytes from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
