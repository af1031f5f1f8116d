package report

import (
	"fmt"
	"slices"
	"strings"
)

// A diffRow is a line before and a line after, or else stands for some unchanged lines.
type diffRow struct {
	Before, After string
	Changed       bool
	Skipped       int
}

// maxUnchanged is the longest run of lines between hunks that is shown.
const maxUnchanged = 12

// sideBySide sets the hunks of a unified diff in two columns, within the text that they apply to.
func sideBySide(before, hunks string) (rows []diffRow) {
	lines, next := slices.Collect(strings.Lines(before)), 0
	skipTo := func(end int) {
		if end-next > maxUnchanged {
			rows, next = append(rows, diffRow{Skipped: end - next}), end
		}
		for ; next < end; next++ {
			rows = append(rows, diffRow{Before: codeLine(lines[next]), After: codeLine(lines[next])})
		}
	}
	unpaired := 0 // removed lines that wait for an added one beside them
	for line := range strings.Lines(hunks) {
		var start int
		switch text := codeLine(line[1:]); {
		case line[0] == '-':
			rows, next, unpaired = append(rows, diffRow{Before: text, Changed: true}), next+1, unpaired+1
		case line[0] == '+' && unpaired > 0:
			rows[len(rows)-unpaired].After = text
			unpaired--
		case line[0] == '+':
			rows = append(rows, diffRow{After: text, Changed: true})
		case line[0] == ' ':
			rows, next, unpaired = append(rows, diffRow{Before: text, After: text}), next+1, 0
		default:
			if _, err := fmt.Sscanf(line, "@@ -%d", &start); err == nil {
				skipTo(start - 1)
			}
		}
	}
	skipTo(len(lines))
	return rows
}
