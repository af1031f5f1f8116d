package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/explain"
)

// Explanation writes each function's diff, and for each change its rules and its price.
func Explanation(w io.Writer, functions []explain.Function) error {
	var t table
	for i, f := range functions {
		if i > 0 {
			t.add("")
		}
		t.add("@" + printable(f.Name))
		t.addText(f.Diff, "")
		for n, change := range f.Changes {
			t.add("")
			before, after := number(change.Before.Total), number(change.After.Total)
			t.add(fmt.Sprintf("Change %d of %d: cost %s -> %s", n+1, len(f.Changes), before, after))
			t.addSteps(change.Steps)
			t.add("")
			t.addPrices(change.Before, change.After)
		}
	}
	return t.write(w)
}

// addText adds lines of a user's text.
func (t *table) addText(text, indent string) {
	for line := range strings.Lines(text) {
		t.add(indent + codeLine(line))
	}
}

func codeLine(line string) string {
	return printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  "))
}

func (t *table) addSteps(steps []explain.Step) {
	for _, s := range steps {
		arrow := " = "
		switch {
		case s.Form == "":
			arrow = ""
		case s.OneWay:
			arrow = " => "
		}
		t.add("  "+ruleName(s.Rule, s.Reversed), printable(s.Value+arrow+s.Form))
	}
}

func ruleName(rule string, reversed bool) string {
	if reversed {
		return printable(rule) + " (reversed)"
	}
	return printable(rule)
}

func (t *table) addPrices(before, after explain.Price) {
	t.add("  instruction", "before", "after")
	for _, row := range priceRows(before, after) {
		t.add("  "+printable(row.Name), number(row.Before), number(row.After))
	}
}

// A priceRow totals the machine instructions of one name, weighted by their blocks.
type priceRow struct {
	Name          string
	Before, After float64
}

func priceRows(before, after explain.Price) []priceRow {
	rows := map[string]priceRow{}
	for _, in := range before.Instructions {
		rows[in.Name] = priceRow{in.Name, rows[in.Name].Before + in.Price*in.Weight, 0}
	}
	for _, in := range after.Instructions {
		rows[in.Name] = priceRow{in.Name, rows[in.Name].Before, rows[in.Name].After + in.Price*in.Weight}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b priceRow) int { return strings.Compare(a.Name, b.Name) })
}

// AlivePairs writes each function's pair of forms as a module.
func AlivePairs(w io.Writer, functions []explain.Function) error {
	for _, f := range functions {
		if _, err := fmt.Fprintf(w, "; @%s\n%s\n", printable(f.Name), f.Alive); err != nil {
			return err
		}
	}
	return nil
}

var reasons = map[explain.Reason]string{
	explain.Wrong:      "the expected form is wrong",
	explain.OtherShape: "the expected form has other effects or control flow, which no rule changes",
	explain.Unreached:  "no rule reaches the expected form; the first part out of reach is",
	explain.HeldBack:   "the rules met a limit before they reached the expected form; the first part missing is",
	explain.Unproved:   "the expected form needs a rule where it is not proved",
	explain.Dearer:     "the expected form was reached, and costs more",
	explain.Tied:       "the expected form was reached, and is the chosen one or costs the same",
	explain.Passed:     "the expected form can be reached and costs less, but was passed over",
}

// WhyNot writes why each expected form was not chosen, with the prices.
func WhyNot(w io.Writer, answers []explain.Answer) error {
	var t table
	for _, a := range answers {
		t.add("@" + printable(a.Name) + ": " + reasons[a.Reason])
		t.addText(a.Detail, "    ")
		if a.Limit != "" {
			t.add("  limit: " + printable(a.Limit))
		}
		input, chosen, expected := number(a.Input), number(a.Chosen), number(a.Expected)
		t.add(fmt.Sprintf("  cost: input %s, chosen %s, expected %s", input, chosen, expected))
	}
	return t.write(w)
}
