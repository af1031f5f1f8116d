package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
)

// maxComparedRows is how many functions the page lists for one target.
const maxComparedRows = 200

type comparisonView struct {
	compare.Total
	Forms   []compare.Form
	Charts  []barChart
	Causes  barChart
	Scatter scatter
	Rows    []comparedRow
	Omitted int // rows
}

type comparedRow struct {
	compare.Function
	Why string
}

type barChart struct {
	Title string
	Bars  []bar
}

// A bar starts at Left and has a Width, in percent of its chart, so that a loss extends left of zero.
type bar struct {
	Name, Text  string
	Left, Width float64
	value       float64
}

// A scatter has a point for each pair of savings that greedy and extraction made in some function.
// Positions are in percent of an axis.
type scatter struct {
	Points []point
	Ticks  []tick
}

type point struct {
	X, Y, Radius float64
	Winner       compare.Form // empty for a tie
	Text         string
}

type tick struct{ At, Value float64 }

// ComparisonPage plots a comparison for each target, and for all together.
func ComparisonPage(ctx context.Context, subject string, r *compare.Result) (Page, error) {
	f, totals := frame{Title: "Extraction against greedy combines", Subject: subject, Notices: r.Notices}, r.Targets
	if len(totals) != 1 {
		totals = append([]compare.Total{r.Total}, totals...)
	}
	var views []comparisonView
	for _, total := range totals {
		f.Targets, views = append(f.Targets, cmp.Or(total.Target, "all")), append(views, newComparisonView(r, total))
	}
	return render(ctx, "compare.html", f, views, nil)
}

func newComparisonView(r *compare.Result, total compare.Total) comparisonView {
	v := comparisonView{Total: total, Forms: r.Forms, Causes: barChart{Title: "What greedy leaves, by cause"}}
	v.addChart("Model cost saved", func(m compare.Measure) float64 { return m.Cost })
	if total.Measures[compare.Input].Instructions > 0 {
		v.addChart("llc instructions saved", func(m compare.Measure) float64 { return float64(m.Instructions) })
	}
	v.addChart("Negations removed", func(m compare.Measure) float64 { return float64(m.Signs) })
	for _, loss := range total.Losses {
		v.Causes.Bars = append(v.Causes.Bars, bar{Name: string(loss.Cause), Text: fmt.Sprintf("%s in %d", number(loss.Cost), loss.Functions), value: loss.Cost})
	}
	v.Causes.scale()
	for _, f := range r.Functions {
		if f.Differs() && (total.Target == "" || f.Target == total.Target) {
			v.Rows = append(v.Rows, comparedRow{f, whyGreedyLoses(f)})
		}
	}
	slices.SortStableFunc(v.Rows, func(a, b comparedRow) int {
		return cmp.Or(cmp.Compare(math.Abs(b.lead()), math.Abs(a.lead())), cmp.Compare(b.saving(compare.Extraction), a.saving(compare.Extraction)))
	})
	v.Scatter, v.Omitted = newScatter(v.Rows), max(len(v.Rows)-maxComparedRows, 0)
	v.Rows = v.Rows[:len(v.Rows)-v.Omitted]
	return v
}

func (r comparedRow) saving(form compare.Form) float64 {
	return r.Measures[compare.Input].Cost - r.Measures[form].Cost
}

func (r comparedRow) lead() float64 { return r.saving(compare.Extraction) - r.saving(compare.Greedy) }

func (v *comparisonView) addChart(title string, size func(compare.Measure) float64) {
	input := size(v.Measures[compare.Input])
	chart := barChart{Title: fmt.Sprintf("%s, of %s", title, number(input))}
	for _, form := range v.Forms {
		if saved := input - size(v.Measures[form]); form != compare.Input {
			chart.Bars = append(chart.Bars, bar{Name: string(form), Text: number(saved), value: saved})
		}
	}
	chart.scale()
	v.Charts = append(v.Charts, chart)
}

func (c *barChart) scale() {
	var low, high float64
	for _, b := range c.Bars {
		low, high = min(low, b.value), max(high, b.value)
	}
	for i, b := range c.Bars {
		span := cmp.Or(high-low, 1)
		c.Bars[i].Left, c.Bars[i].Width = percent((min(b.value, 0)-low)/span), percent(math.Abs(b.value)/span)
	}
}

func percent(share float64) float64 { return math.Round(share*1000) / 10 }

func newScatter(rows []comparedRow) (s scatter) {
	var pairs [][2]float64
	counts, limit := map[[2]float64]int{}, 10.0
	for _, r := range rows {
		pair := [2]float64{r.saving(compare.Greedy), r.saving(compare.Extraction)}
		if counts[pair]++; counts[pair] == 1 && pair != [2]float64{} {
			pairs, limit = append(pairs, pair), max(limit, pair[0], pair[1])
		}
	}
	// Most savings are small and a few, in loops, are huge, so the axes are logarithmic.
	at := func(saving float64) float64 { return percent(math.Log1p(max(saving, 0)) / math.Log1p(limit)) }
	s.Ticks = []tick{{}}
	for value := 1.0; value <= limit; value *= 10 {
		s.Ticks = append(s.Ticks, tick{at(value), value})
	}
	for _, pair := range pairs {
		s.Points = append(s.Points, point{
			X: at(pair[0]), Y: at(pair[1]), Radius: 1.3 + math.Round(5*math.Log(float64(counts[pair])))/10,
			Winner: [...]compare.Form{compare.Extraction, "", compare.Greedy}[1+cmp.Compare(pair[0], pair[1])],
			Text:   fmt.Sprintf("greedy saves %s, extraction %s; functions: %d", number(pair[0]), number(pair[1]), counts[pair]),
		})
	}
	return s
}
