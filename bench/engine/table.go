//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// A series has one figure for each round of runs.
type series []float64

func cpu(s sample) float64       { return s.cpu }
func wall(s sample) float64      { return s.wall }
func megabytes(s sample) float64 { return s.megabytes }

func (r *result) series(e engine, figure func(sample) float64) (s series) {
	for _, sample := range r.samples[e] {
		s = append(s, figure(sample))
	}
	return s
}

// over divides round by round.
func (s series) over(divisors series) (ratios series) {
	for i, x := range s {
		ratios = append(ratios, x/divisors[i])
	}
	return ratios
}

func (s series) median() float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(s)), nil)
}

func (s series) spread() string {
	return fmt.Sprintf("%.2f (%.2f–%.2f)", s.median(), slices.Min(s), slices.Max(s))
}

// speedup returns how many times faster than a peer eqsat is.
func (r *result) speedup(peer engine) series { return r.series(peer, cpu).over(r.series(ours, cpu)) }

func (r *result) fasterPeer() engine {
	if len(r.samples[egg]) > 0 && r.series(egg, cpu).median() < r.series(egglog, cpu).median() {
		return egg
	}
	return egglog
}

// cells returns an engine's time and memory.
func (r *result) cells(e engine) string {
	if len(r.samples[e]) == 0 {
		return "– | –"
	}
	mark := ""
	if e == egg && r.estimated {
		mark = "†"
	}
	return fmt.Sprintf("%.3f%s | %.0f%[2]s", r.series(e, cpu).median(), mark, r.series(e, megabytes).median())
}

func table(results []result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "| workload | nodes | eqsat s | MB | egglog s | MB | egg s | MB | × the faster peer | × on %d threads |\n", *threads)
	text.WriteString("|---" + strings.Repeat("|--:", 9) + "|\n")
	var medians series
	for _, r := range results {
		speedup := r.speedup(r.fasterPeer())
		medians = append(medians, speedup.median())
		fmt.Fprintf(&text, "| %s | %d | %s | %s | %s | %s | %s |\n", r.name, r.samples[ours][0].nodes,
			r.cells(ours), r.cells(egglog), r.cells(egg), speedup.spread(), r.series(ours, wall).over(r.series(threaded, wall)).spread())
	}
	fmt.Fprintf(&text, "| geometric mean | | | | | | | | %.2f | |\n", stat.GeometricMean(medians, nil))
	if slices.ContainsFunc(results, func(r result) bool { return r.estimated }) {
		text.WriteString("\n† Not run: egg's recorded memory, and egglog's time scaled by egg's recorded ratio to it.\n")
	}
	return text.String()
}
