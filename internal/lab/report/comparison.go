package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
)

// Comparison writes a row for each function whose forms differ, unless onlyTotals is set, then the
// totals, and why greedy loses.
func Comparison(w io.Writer, r *compare.Result, onlyTotals bool) error {
	var t table
	if !onlyTotals {
		t.addComparedFunctions(r)
	}
	t.add(withForms(r, []string{"total", ""}, formName)...)
	for _, total := range r.Targets {
		t.addTotal(r, printable(total.Target), total)
	}
	if len(r.Targets) > 1 {
		t.addTotal(r, "all", r.Total)
	}
	t.add()
	t.add(fmt.Sprintf("Greedy costs more than extraction in %d of %d functions, and less in %d.",
		r.Total.GreedyLoses, r.Total.Functions, r.Total.GreedyWins))
	if winners := r.Total.Winners; r.Counted() {
		t.add(fmt.Sprintf("Winners by llc: extraction %d, greedy %d, tie %d, no gain %d.",
			winners[compare.ExtractionIsShorter], winners[compare.GreedyIsShorter],
			winners[compare.Tie], winners[compare.NoGain]))
	}
	if len(r.Total.Losses) > 0 {
		t.add("cause", "functions", "cost")
	}
	for _, loss := range r.Total.Losses {
		t.add(string(loss.Cause), strconv.Itoa(loss.Functions), number(loss.Cost))
	}
	return t.write(w)
}

func formName(form compare.Form) string { return string(form) }

func withForms(r *compare.Result, row []string, cell func(compare.Form) string) []string {
	for _, form := range r.Forms {
		row = append(row, cell(form))
	}
	return row
}

func (t *table) addComparedFunctions(r *compare.Result) {
	var heading string
	for _, f := range r.Functions {
		if !f.Differs() {
			continue
		}
		if here := printable(f.File) + " on " + printable(f.Target); here != heading {
			t.addComparedFile(r, here)
			heading = here
		}
		row := withForms(r, []string{"  " + shortened(printable(f.Name))}, func(form compare.Form) string {
			m := f.Measures[form]
			if m.Instructions == 0 {
				return number(m.Cost)
			}
			return fmt.Sprintf("%s (%d)", number(m.Cost), m.Instructions)
		})
		if r.Counted() {
			row = append(row, string(f.Winner()))
		}
		t.add(append(row, whyGreedyLoses(f))...)
	}
	if heading != "" {
		t.add()
	}
}

func (t *table) addComparedFile(r *compare.Result, subject string) {
	if len(*t) > 0 {
		t.add()
	}
	subject += ", by model cost"
	heading := withForms(r, []string{"  function"}, formName)
	if r.Counted() {
		subject += " (and llc's instructions)"
		heading = append(heading, "winner by llc")
	}
	t.add(subject)
	t.add(append(heading, "why greedy loses")...)
}

// shortened cuts the middle out of a long mangled name, which would push the figures off the screen.
func shortened(name string) string {
	const kept = 24
	if runes := []rune(name); len(runes) > 2*kept+3 {
		return string(runes[:kept]) + "..." + string(runes[len(runes)-kept:])
	}
	return name
}

func whyGreedyLoses(f compare.Function) string {
	var reasons []string
	for _, loss := range f.Losses {
		reasons = append(reasons, string(loss.Cause))
	}
	if f.Loop != nil {
		reasons = append(reasons, "loops: "+f.Loop.String())
	}
	return strings.Join(reasons, ", ")
}

func (t *table) addTotal(r *compare.Result, name string, total compare.Total) {
	m := total.Measures
	t.add(withForms(r, []string{name, "model cost"}, func(form compare.Form) string { return number(m[form].Cost) })...)
	if m[compare.Input].Instructions > 0 {
		t.add(withForms(r, []string{"", "llc instructions"}, func(form compare.Form) string {
			return strconv.Itoa(m[form].Instructions)
		})...)
	}
	t.add(withForms(r, []string{"", "negations"}, func(form compare.Form) string {
		return strconv.Itoa(m[form].Signs)
	})...)
}
