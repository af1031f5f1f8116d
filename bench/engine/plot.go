//go:build unix

package main

import (
	"errors"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"
)

// draw plots eqsat's speed as a multiple of each peer's.
func draw(results []result, path string) error {
	p := plot.New()
	p.Title.Text = "Saturation on one thread"
	p.Y.Label.Text = "times faster than the peer"
	p.Y.Scale, p.Y.Min = plot.LogScale{}, 1
	p.Y.Tick.Marker = plot.ConstantTicks{{Value: 1, Label: "1×"}, {Value: 2, Label: "2×"}, {Value: 3, Label: "3×"},
		{Value: 5, Label: "5×"}, {Value: 10, Label: "10×"}, {Value: 20, Label: "20×"}, {Value: 50, Label: "50×"},
		{Value: 100, Label: "100×"}}
	p.Legend.Top, p.Legend.Left = true, true
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 220}
	p.Add(grid)

	blue, orange := color.RGBA{G: 110, B: 180, A: 255}, color.RGBA{R: 215, G: 95, A: 255}
	err := errors.Join(
		addPeer(p, results, egglog, blue, vgdraw.CircleGlyph{}),
		addPeer(p, results, egg, orange, vgdraw.BoxGlyph{}),
	)
	if err != nil {
		return err
	}
	var names []string
	for _, r := range results {
		names = append(names, r.name)
	}
	p.NominalX(names...)
	p.Y.Max = max(p.Y.Max, 100) // a label above the axis would push the plot down
	p.X.Min, p.X.Max = -0.5, float64(len(results))-0.5
	return p.Save(24*vg.Centimeter, 9*vg.Centimeter, path)
}

func addPeer(p *plot.Plot, results []result, peer engine, ink color.Color, shape vgdraw.GlyphDrawer) error {
	if !results[0].ran(peer) {
		return nil
	}
	var points plotter.XYs
	for i, r := range results {
		points = append(points, plotter.XY{X: float64(i), Y: r.speedup(peer)})
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return err
	}
	dots.Color, dots.Shape, dots.Radius = ink, shape, 3
	p.Add(dots)
	p.Legend.Add(engineNames[peer], dots)
	return nil
}
