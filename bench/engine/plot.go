//go:build unix

package main

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
)

// ranges are medians with their distances to the least and the greatest figure.
type ranges struct {
	plotter.XYs
	plotter.YErrors
}

// draw plots eqsat's speed as a multiple of each peer's.
func draw(results []result, path string) error {
	p := plot.New()
	p.Title.Text = "Saturation on one thread: median and range"
	p.Y.Label.Text = "times faster than the peer"
	p.Y.Scale, p.Y.Min = plot.LogScale{}, 1
	p.Y.Tick.Marker = plot.ConstantTicks{{Value: 1, Label: "1×"}, {Value: 2, Label: "2×"}, {Value: 3, Label: "3×"},
		{Value: 5, Label: "5×"}, {Value: 10, Label: "10×"}, {Value: 20, Label: "20×"}, {Value: 50, Label: "50×"}}
	p.Legend.Top, p.Legend.Left = true, true
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 220}
	p.Add(grid)

	eggName := "egg"
	if slices.ContainsFunc(results, func(r result) bool { return r.estimated }) {
		eggName = "egg, scaled from egglog"
	}
	if err := addPeer(p, "egglog", speedups(results, egglog, -0.1), color.RGBA{R: 0, G: 110, B: 180, A: 255}, vgdraw.CircleGlyph{}); err != nil {
		return err
	}
	if err := addPeer(p, eggName, speedups(results, egg, 0.1), color.RGBA{R: 215, G: 95, B: 0, A: 255}, vgdraw.BoxGlyph{}); err != nil {
		return err
	}
	var names []string
	for _, r := range results {
		names = append(names, r.name)
	}
	p.NominalX(names...)
	p.Y.Max = max(p.Y.Max, 50) // a label above the axis would push the plot down
	p.X.Min, p.X.Max = -0.5, float64(len(results))-0.5
	return p.Save(20*vg.Centimeter, 9*vg.Centimeter, path)
}

func speedups(results []result, peer engine, offset float64) (points ranges) {
	for i, r := range results {
		if s := r.speedup(peer); len(s) > 0 {
			points.XYs = append(points.XYs, plotter.XY{X: float64(i) + offset, Y: s.median()})
			points.YErrors = append(points.YErrors, struct{ Low, High float64 }{s.median() - slices.Min(s), slices.Max(s) - s.median()})
		}
	}
	return points
}

func addPeer(p *plot.Plot, name string, points ranges, ink color.Color, shape vgdraw.GlyphDrawer) error {
	if points.Len() == 0 {
		return nil
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return err
	}
	bars, err := plotter.NewYErrorBars(points)
	if err != nil {
		return err
	}
	dots.Color, dots.Shape, dots.Radius, bars.Color = ink, shape, 3, ink
	p.Add(bars, dots)
	p.Legend.Add(name, dots)
	return nil
}
