package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
	"github.com/eqsat-go/eqsat/internal/lab/explain"
)

// What the page lists for one target: the widest gaps, and then a few functions for each bar and point.
const (
	maxComparedRows = 200
	maxRowsPerTag   = 5
	maxCodeRows     = 80 // of one diff
)

type comparisonView struct {
	*compare.Result
	Views    []targetView
	Meanings []meaning
	Rows     []comparedRow
	Omitted  int // rows
}

// A targetView is the plots for one target, or for all.
type targetView struct {
	compare.Total
	Name    string
	Savings []saving // by each form but the input
	Charts  []barChart
	Causes  barChart
	Scatter scatter
}

type saving struct {
	Cost         float64
	Instructions int
}

type meaning struct {
	Cause compare.Cause
	Text  string
}

// meanings says what the experiment behind each cause shows.
var meanings = map[compare.Cause]string{
	compare.DepthLimit:  "Greedy gets it once it may recurse deeper.",
	compare.RuleOrder:   "Greedy gets it with its rules in another order.",
	compare.Phi:         "Extraction loses it too once no phi may be crossed.",
	compare.SharedValue: "Extraction loses it too once no value with several uses may be looked into.",
	compare.NeutralStep: "Greedy gets it once it may take steps that save nothing, or that cost more.",
	compare.Unexplained: "None of these experiments closes the gap.",
}

type comparedRow struct {
	compare.Function
	Why   string
	Views []int    // that list it
	Tags  []string // of the bars and points that lead to it
	Diffs []formDiff
}

// A formDiff is the input beside what an engine made of it. It has no rows if those are the same.
type formDiff struct {
	Form    compare.Form
	Rows    []diffRow
	Omitted int
}

// ComparisonPage sets the targets of a comparison side by side, plots each, and lists the functions.
func ComparisonPage(ctx context.Context, subject string, r *compare.Result) (Page, error) {
	f := frame{Title: "Extraction against greedy combines", Subject: subject, Filter: "functions", Notices: r.Notices}
	totals := r.Targets
	if len(totals) != 1 {
		totals = append([]compare.Total{r.Total}, totals...)
	}
	view, rows := comparisonView{Result: r}, comparedRows(r, totals)
	for _, total := range totals {
		v := newTargetView(r, total, rows)
		f.Targets, view.Views = append(f.Targets, v.Name), append(view.Views, v)
	}
	for _, cause := range compare.Causes() {
		view.Meanings = append(view.Meanings, meaning{cause, meanings[cause]})
	}
	view.Rows = withCode(rows)
	view.Omitted = len(rows) - len(view.Rows)
	return render(ctx, "compare.html", f, view, nil)
}

// comparedRows returns the functions whose forms differ, the widest gap between the engines first.
func comparedRows(r *compare.Result, totals []compare.Total) (rows []comparedRow) {
	for _, f := range r.Functions {
		if !f.Differs() {
			continue
		}
		row := comparedRow{Function: f, Why: whyGreedyLoses(f)}
		for i, total := range totals {
			if total.Target == "" || total.Target == f.Target {
				row.Views = append(row.Views, i)
			}
		}
		row.Tags = []string{row.pointTag()}
		for _, form := range r.Forms {
			if f.Measures[form] != f.Measures[compare.Input] {
				row.Tags = append(row.Tags, formTag(form))
			}
		}
		for _, loss := range f.Losses {
			row.Tags = append(row.Tags, string(loss.Cause))
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b comparedRow) int {
		byGap := cmp.Compare(math.Abs(b.lead()), math.Abs(a.lead()))
		return cmp.Or(byGap, cmp.Compare(b.saving(compare.Extraction), a.saving(compare.Extraction)))
	})
	return rows
}

// withCode picks the rows that the page has room for, and gives them their diffs.
func withCode(rows []comparedRow) (listed []comparedRow) {
	byTarget, byTag := map[string]int{}, map[[2]string]int{}
	for _, row := range rows {
		byTarget[row.Target]++
		isWanted := byTarget[row.Target] <= maxComparedRows
		for _, tag := range row.Tags {
			byTag[[2]string{row.Target, tag}]++
			isWanted = isWanted || byTag[[2]string{row.Target, tag}] <= maxRowsPerTag
		}
		if isWanted {
			row.Diffs = []formDiff{row.diff(compare.Greedy), row.diff(compare.Extraction)}
			listed = append(listed, row)
		}
	}
	return listed
}

func (r comparedRow) diff(form compare.Form) formDiff {
	before, after := r.Code[compare.Input], r.Code[form]
	if after == "" {
		return formDiff{Form: form}
	}
	rows := sideBySide(before, explain.Hunks(before, after))
	return formDiff{form, rows[:min(len(rows), maxCodeRows)], max(len(rows)-maxCodeRows, 0)}
}

func (r comparedRow) saving(form compare.Form) float64 {
	return r.Measures[compare.Input].Cost - r.Measures[form].Cost
}

func (r comparedRow) lead() float64 { return r.saving(compare.Extraction) - r.saving(compare.Greedy) }

func (r comparedRow) pointTag() string {
	greedy, extraction := r.saving(compare.Greedy), r.saving(compare.Extraction)
	return fmt.Sprintf("greedy saves %s, extraction %s", number(greedy), number(extraction))
}

func formTag(form compare.Form) string { return "changed by " + string(form) }

func newTargetView(r *compare.Result, total compare.Total, rows []comparedRow) targetView {
	v := targetView{Total: total, Name: cmp.Or(total.Target, "all")}
	v.Causes.Title = "What greedy leaves, by cause"
	input, forms := total.Measures[compare.Input], r.Forms[1:]
	for _, form := range forms {
		m := total.Measures[form]
		v.Savings = append(v.Savings, saving{input.Cost - m.Cost, input.Instructions - m.Instructions})
	}
	v.addChart("Model cost saved", forms, func(m compare.Measure) float64 { return m.Cost })
	if input.Instructions > 0 {
		v.addChart("llc instructions saved", forms, func(m compare.Measure) float64 { return float64(m.Instructions) })
	}
	v.addChart("Negations removed", forms, func(m compare.Measure) float64 { return float64(m.Signs) })
	for _, loss := range total.Losses {
		name, text := string(loss.Cause), fmt.Sprintf("%s in %d", number(loss.Cost), loss.Functions)
		v.Causes.Bars = append(v.Causes.Bars, bar{Name: name, Tag: name, Text: text, value: loss.Cost})
	}
	v.Causes.scale()
	isOther := func(row comparedRow) bool { return total.Target != "" && row.Target != total.Target }
	v.Scatter = newScatter(slices.DeleteFunc(slices.Clone(rows), isOther))
	return v
}

func (v *targetView) addChart(title string, forms []compare.Form, size func(compare.Measure) float64) {
	input := size(v.Measures[compare.Input])
	chart := barChart{Title: fmt.Sprintf("%s, of %s", title, number(input))}
	for _, form := range forms {
		saved := input - size(v.Measures[form])
		chart.Bars = append(chart.Bars, bar{Name: string(form), Tag: formTag(form), Text: number(saved), value: saved})
	}
	chart.scale()
	v.Charts = append(v.Charts, chart)
}
