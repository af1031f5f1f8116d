package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/scan"
)

// How much of a long list or shape the text shows. JSON has it all.
const (
	placesShown = 3
	shapeWidth  = 100
)

// Misses writes a table of the shapes, and then each as a report that could be filed as it stands.
// If they were checked, it reports only those that LLVM confirmed.
func Misses(w io.Writer, misses []*scan.Miss, checked bool) error {
	t := table{{"rank", "saving", "functions", "confirmed", "shape"}}
	var reports table
	confirmed := 0
	for i, m := range misses {
		status, shape := "no", m.Shape
		switch {
		case m.Confirmation != nil:
			status, confirmed = "yes", confirmed+1
		case m.Refusal != "":
			status = "LLVM failed"
		case m.Example == "":
			status = "no example"
		case !checked:
			status = "-"
		}
		if len(shape) > shapeWidth {
			shape = shape[:shapeWidth] + "..."
		}
		t.add(strconv.Itoa(i+1), number(m.Saving), strconv.Itoa(len(m.Places)), status, shape)
		if m.Confirmation != nil || !checked && m.Example != "" {
			reports.addMiss(i+1, shape, m)
		}
	}
	t.add("")
	if checked {
		t.add(fmt.Sprintf("Shapes: %d, of which LLVM confirmed %d.", len(misses), confirmed))
	} else {
		t.add(fmt.Sprintf("Shapes: %d. LLVM was not asked to confirm them.", len(misses)))
	}
	t = append(t, reports...)
	return t.write(w)
}

func (t *table) addMiss(rank int, shape string, m *scan.Miss) {
	block := func(heading, language, text string) {
		t.addText(fmt.Sprintf("\n%s\n\n```%s\n%s\n```", heading, language, strings.TrimSpace(text)), "")
	}
	t.add("")
	t.add(fmt.Sprintf("## %d. Missed optimization: `%s`", rank, shape))
	if m.Whole {
		block("This function, which could not be cut down:", "llvm", m.Example)
	} else {
		block("This function:", "llvm", m.Example)
	}
	block("could be, by "+strings.Join(m.Rules, ", ")+":", "llvm", m.Better)
	if c := m.Confirmation; c != nil {
		flags := strings.Join(append([]string{"-O2"}, c.Flags...), " ")
		block(fmt.Sprintf("With %s, `opt %s | llc %s` emits %d instructions:", c.Version, flags, flags, len(c.Before)), "", strings.Join(c.Before, "\n"))
		block(fmt.Sprintf("With the rewrite between `opt` and `llc`, it emits %d:", len(c.After)), "", strings.Join(c.After, "\n"))
	}
	t.add("")
	t.add(fmt.Sprintf("Functions with this shape: %d, which would be about %s instructions shorter. For example:", len(m.Places), number(m.Saving)))
	for _, place := range m.Places[:min(len(m.Places), placesShown)] {
		t.add(fmt.Sprintf("- %s in %s", printable(place.Function), printable(place.File)))
	}
}
