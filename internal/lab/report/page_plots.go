package report

import (
	"cmp"
	"math"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
)

type barChart struct {
	Title string
	Bars  []bar
}

// A bar starts at Left and has a Width, in percent of its chart, so that a loss extends left of zero.
type bar struct {
	Name, Text  string
	Tag         string // of the rows that it leads to
	Left, Width float64
	value       float64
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

// A scatter has a point for each pair of savings that greedy and extraction made in some function.
// Positions are in percent of an axis.
type scatter struct {
	Points []point
	Ticks  []tick
}

type point struct {
	X, Y, Radius float64
	Winner       compare.Form // empty for a tie
	Tag          string
	Functions    int
}

type tick struct{ At, Value float64 }

func newScatter(rows []comparedRow) (s scatter) {
	var firsts []comparedRow // of those at each point
	counts, limit := map[string]int{}, 10.0
	for _, r := range rows {
		greedy, extraction := r.saving(compare.Greedy), r.saving(compare.Extraction)
		counts[r.pointTag()]++
		if counts[r.pointTag()] == 1 && (greedy != 0 || extraction != 0) {
			firsts, limit = append(firsts, r), max(limit, greedy, extraction)
		}
	}
	// Most savings are small and a few, in loops, are huge, so the axes are logarithmic.
	at := func(saving float64) float64 { return percent(math.Log1p(max(saving, 0)) / math.Log1p(limit)) }
	s.Ticks = []tick{{}}
	for value := 1.0; value <= limit; value *= 10 {
		s.Ticks = append(s.Ticks, tick{at(value), value})
	}
	for _, r := range firsts {
		count := counts[r.pointTag()]
		s.Points = append(s.Points, point{
			X: at(r.saving(compare.Greedy)), Y: at(r.saving(compare.Extraction)),
			Radius: 1.3 + math.Round(5*math.Log(float64(count)))/10,
			Winner: [...]compare.Form{compare.Greedy, "", compare.Extraction}[1+cmp.Compare(r.lead(), 0)],
			Tag:    r.pointTag(), Functions: count,
		})
	}
	return s
}
