package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/scan"
)

// How much of a long list or rewrite the text shows. JSON has it all.
const (
	placesShown  = 3
	rewriteWidth = 150
)

// Misses writes a table of the misses, and then each as a report in Markdown that can be filed as it stands.
// Of those that LLVM was asked about, only the confirmed ones are shown.
func Misses(w io.Writer, r *scan.Result) error {
	t := table{{"rank", "llc saves", "model saves", "functions", "rewrite"}}
	var reports markdown
	for i, m := range r.Misses {
		saving := "-"
		if m.Verdict == scan.Confirmed {
			saving = strconv.Itoa(m.Saving)
		} else if m.Verdict != scan.Unchecked {
			continue
		}
		t.add(strconv.Itoa(i+1), saving, number(m.Estimate), strconv.Itoa(len(m.Places)), titleOf(m))
		reports.addMiss(i+1, m)
	}
	if len(t) == 1 {
		t = nil
	} else {
		t.add("")
	}
	t.addVerdicts(r)
	if err := t.write(w); err != nil {
		return err
	}
	_, err := io.WriteString(w, reports.String())
	return err
}

func (t *table) addVerdicts(r *scan.Result) {
	t.add(fmt.Sprintf("Regions that eqsat shortens: %d, of which %d could not be cut out. Causes: %d.",
		r.Regions, r.Unreduced, len(r.Misses)))
	count := 0
	for i, m := range r.Misses {
		count++
		if i+1 == len(r.Misses) || r.Misses[i+1].Verdict != m.Verdict {
			t.add(fmt.Sprintf("- %s: %d", m.Verdict, count))
			count = 0
		}
	}
}

func titleOf(m *scan.Miss) string {
	if len(m.Rewrite) > rewriteWidth {
		return m.Rewrite[:rewriteWidth] + "..."
	}
	return m.Rewrite
}

// A markdown is text whose tabs and spaces stay as they are, which a table's do not.
type markdown struct{ strings.Builder }

func (m *markdown) paragraph(format string, args ...any) { fmt.Fprintf(m, "\n"+format+"\n", args...) }

func (m *markdown) block(language, text string) {
	fence := "``" + fenceFor(text)
	m.paragraph("%s%s\n%s\n%s", fence, language, strings.TrimRight(text, "\n"), fence)
}

// fenceFor returns more backquotes than a text has in a row.
func fenceFor(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// inlineCode keeps a user's text from being read as Markdown.
func inlineCode(text string) string {
	text = printable(text)
	fence := fenceFor(text)
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func (m *markdown) addMiss(rank int, miss *scan.Miss) {
	m.paragraph("## %d. Missed optimization: %s", rank, inlineCode(titleOf(miss)))
	m.paragraph("`src.ll`, cut down from %s,", spellOrigin(miss.Origin))
	m.block("llvm", miss.Source)
	if len(miss.Rules) == 0 {
		m.paragraph("could be `tgt.ll`:")
	} else {
		m.paragraph("could be `tgt.ll`, by eqsat's %s:", inlineCode(strings.Join(miss.Rules, ", ")))
	}
	m.block("llvm", miss.Target)
	if e := miss.Evidence; e != nil {
		m.paragraph("With %s for %s, `opt -O2` leaves the miss, and `llc` emits %d instructions for `@src`:",
			e.Version, inlineCode(e.Triple), e.Before.Instructions)
		m.block("console", "$ "+e.Before.Command+"\n"+e.Before.Assembly)
		m.paragraph("For `@tgt` it emits %d:", e.After.Instructions)
		m.block("console", "$ "+e.After.Command+"\n"+e.After.Assembly)
	}
	m.paragraph("<details><summary>The pair, for Alive2</summary>")
	m.block("llvm", miss.Pair)
	m.paragraph("</details>")
	m.addPlaces(miss)
}

// addPlaces lists those that save most, and one with a line of source if those have none.
func (m *markdown) addPlaces(miss *scan.Miss) {
	const heading = "Functions in the scanned code with a region that the same rules shorten: %d."
	if miss.Evidence == nil {
		m.paragraph(heading+" For example:\n", len(miss.Places))
	} else {
		m.paragraph(heading+" Instructions that `llc` saves when only those regions are rewritten: %d. For example:\n",
			len(miss.Places), miss.Saving)
	}
	located := slices.IndexFunc(miss.Places, func(p scan.Place) bool { return p.Source != "" })
	for i, place := range miss.Places {
		if i >= placesShown && i != located {
			continue
		}
		m.WriteString("- " + spellOrigin(place.Origin))
		if miss.Evidence != nil {
			fmt.Fprintf(m, ": %d", place.Saving)
		}
		m.WriteString("\n")
	}
}

func spellOrigin(o scan.Origin) string {
	text := inlineCode(o.Function) + " in " + inlineCode(o.File)
	if o.Source != "" {
		text += ", at " + inlineCode(o.Source)
	}
	return text
}
