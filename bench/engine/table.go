//go:build unix

package main

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// speedup returns how many times faster than a peer eqsat is.
func (r *result) speedup(peer engine) float64 { return r.best[peer].cpu / r.best[ours].cpu }

// lead returns the speedup over the faster peer, or zero if none was run.
func (r *result) lead() float64 {
	if r.ran(egg) && r.ran(egglog) {
		return min(r.speedup(egg), r.speedup(egglog))
	}
	return max(r.speedup(egg), r.speedup(egglog))
}

// A column is a heading, and how to fill the cells below it.
type column struct {
	heading string
	cell    func(r *result) string
}

// columns returns those that the engines of a result can fill.
func (r *result) columns() []column {
	columns := []column{{"nodes", func(r *result) string { return fmt.Sprint(r.best[ours].nodes) }}}
	for e, name := range engineNames {
		if r.ran(engine(e)) {
			columns = append(columns,
				column{name + " s", func(r *result) string { return fmt.Sprintf("%.3f", r.best[e].cpu) }},
				column{"MB", func(r *result) string { return fmt.Sprintf("%.0f", r.best[e].megabytes) }})
		}
	}
	if r.lead() > 0 {
		columns = append(columns, column{"× the faster peer", func(r *result) string {
			return fmt.Sprintf("%.1f", r.lead())
		}})
	}
	return columns
}

func table(kind string, results []result) string {
	var text strings.Builder
	columns := results[0].columns()
	text.WriteString("| " + kind)
	for _, c := range columns {
		text.WriteString(" | " + c.heading)
	}
	text.WriteString(" |\n|---" + strings.Repeat("|--:", len(columns)) + "|\n")
	var leads []float64
	for _, r := range results {
		text.WriteString("| " + r.name)
		for _, c := range columns {
			text.WriteString(" | " + c.cell(&r))
		}
		text.WriteString(" |\n")
		leads = append(leads, r.lead())
	}
	if leads[0] > 0 {
		mean := stat.GeometricMean(leads, nil)
		fmt.Fprintf(&text, "| geometric mean%s %.1f |\n", strings.Repeat(" |", len(columns)), mean)
	}
	return text.String()
}
