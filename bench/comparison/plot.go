package main

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
)

var inks = map[compare.Form]color.Color{
	compare.InstCombine: color.Gray{Y: 190},
	compare.O2:          color.Gray{Y: 120},
	compare.Greedy:      color.RGBA{R: 215, G: 95, A: 255},
	compare.Extraction:  color.RGBA{G: 110, B: 180, A: 255},
}

// draw plots each form's saving as a share of extraction's, so that suites of any size fit one scale.
// A form that is longer than the input has no bar.
func draw(suites []suite, path string) error {
	const width = 6 * vg.Millimeter
	p := plot.New()
	p.Title.Text, p.Y.Label.Text = "Instructions saved", "% of what extraction saves"
	p.Legend.Top = true
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 220}
	p.Add(grid)
	for i, form := range rivals {
		var shares plotter.Values
		for _, s := range suites {
			saved, _ := s.saved(form)
			most, _ := s.saved(compare.Extraction)
			shares = append(shares, max(0, 100*saved/most))
		}
		bars, err := plotter.NewBarChart(shares, width)
		if err != nil {
			return err
		}
		bars.Color, bars.LineStyle.Width, bars.Offset = inks[form], 0, width*vg.Length(2*i+1-len(rivals))/2
		p.Add(bars)
		p.Legend.Add(string(form), bars)
	}
	var names []string
	for _, s := range suites {
		names = append(names, s.name+" (by "+s.unit()+")")
	}
	p.NominalX(names...)
	p.X.Min, p.X.Max = -0.5, float64(len(suites))+0.2 // with room for the legend
	return p.Save(20*vg.Centimeter, 8*vg.Centimeter, path)
}
