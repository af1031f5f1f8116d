// Package report renders finished results, as text or as a page. It computes nothing, and a name
// from a user's file stays text wherever it goes.
package report

import (
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

// A table is rows of cells. A row of one cell is a line of text, and the columns after it align afresh.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

func (t *table) write(w io.Writer) error {
	var padded, trimmed strings.Builder
	aligned := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	for _, row := range *t {
		if _, err := io.WriteString(aligned, strings.Join(row, "\t")+"\n"); err != nil {
			return err
		}
	}
	if err := aligned.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(padded.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := io.WriteString(w, trimmed.String())
	return err
}

// printable quotes a name that could otherwise move a terminal's cursor or break a table.
func printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// number prints a price in full, without an exponent.
func number(price float64) string { return strconv.FormatFloat(price, 'f', -1, 64) }
