package extract

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A view is a problem and what the solver has learnt about it, which outlasts any one graph.
type view struct {
	problem *Problem
	grain   float64 // see Options
	dropped []bool  // by node: it is in no choice of interest
	barren  []bool  // by class: likewise
	bypass  []Node  // by node: the node that its one operand must take, or None; see bypassPairs
}

func (v *view) reset(p *Problem, grain float64) {
	v.problem, v.grain = p, grain
	v.dropped, v.barren = scratch.Zeroed(v.dropped, len(p.nodes)), scratch.Zeroed(v.barren, len(p.newest))
	v.bypass = filled(v.bypass, len(p.nodes), None)
}

func (v *view) keepOnly(nodes []Node) {
	v.dropped = filled(v.dropped, len(v.dropped), true)
	for _, n := range nodes {
		if n != None {
			v.dropped[n] = false
		}
	}
}

func (v *view) dropClass(c Class) {
	v.barren[c] = true
	for n := v.problem.newest[c]; n != None; n = v.problem.nodes[n].older {
		v.dropped[n] = true
	}
}

func (v *view) operands(n Node) []Class {
	if v.bypass[n] != None {
		n = v.bypass[n]
	}
	return v.problem.Operands(n)
}

// whole returns a cost without what only breaks ties.
func (v *view) whole(cost float64) float64 {
	if v.grain > 0 {
		return math.Floor(cost/v.grain) * v.grain
	}
	return cost
}
