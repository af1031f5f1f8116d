package code

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// A bypass is a refinement that does without an open value, from which the refined class derives.
type bypass struct{ from, to, open egraph.ID }

// Bypass records that a refinement makes the choices of an open value anew.
func (g *Graph) Bypass(from, to, open egraph.ID) {
	g.bypasses = append(g.bypasses, bypass{from, to, open})
}

// A way is how a program comes by a family: by computing one of its classes, or by refining one.
type way struct {
	class egraph.ID
	value Ref
}

// SplitsOpenValue reports whether a program that was extracted from the graph comes by an open value
// in two ways, so that its users could see different choices. A refinement is such a way even if it
// is exact, since the instruction that it refines need not be.
func (g *Graph) SplitsOpenValue(p *Program) bool {
	if len(p.StandIns) == 0 { // extraction itself computes no open value twice
		return false
	}
	f := g.families()
	type place struct {
		family egraph.ID
		block  ir.BlockID
	}
	taken, split := map[place]way{}, false
	take := func(at place, w way) {
		earlier, found := taken[at]
		taken[at], split = w, split || found && earlier != w
	}
	// A bypassed value has one user, so any other way to it is a second, in whatever block.
	bypassed := map[egraph.ID]ir.BlockID{}
	g.eachBypass(p, f, func(open egraph.ID, s StandIn) {
		bypassed[open] = s.Block
		take(place{open, ir.NoBlock}, way{s.Class, s.Value})
	})
	note := func(w way, block ir.BlockID) {
		family := f.of(w.class)
		if _, isBypassed := bypassed[family]; isBypassed {
			take(place{family, ir.NoBlock}, w)
		} else if f.open[family] {
			take(place{family, block}, w)
		}
	}
	for i := range p.Values {
		if v := &p.Values[i]; v.Op.Pure() && !v.IsBareSign() {
			note(way{v.Class, Ref(i)}, v.Block)
		}
	}
	for _, s := range p.StandIns {
		note(way{s.Class, s.Value}, s.Block)
	}
	return split || g.sinksIntoLoop(f, bypassed)
}

// sinksIntoLoop reports whether an open value is bypassed in a loop, in another block than its own.
// Each turn could then choose anew what was chosen once.
func (g *Graph) sinksIntoLoop(f families, bypassed map[egraph.ID]ir.BlockID) bool {
	return slices.ContainsFunc(g.Program.Values, func(v Value) bool {
		block, isBypassed := bypassed[f.of(g.Find(v.Class))]
		return isBypassed && v.IsOpen() && block != v.Block && g.Program.Flow.LoopDepth(block) > 0
	})
}

// eachBypass visits the bypasses that a program takes, each with the family of its open value.
func (g *Graph) eachBypass(p *Program, f families, visit func(open egraph.ID, s StandIn)) {
	byFamily := map[egraph.ID][]bypass{}
	for _, b := range g.bypasses {
		b = bypass{f.of(g.Find(b.from)), f.of(g.Find(b.to)), f.of(g.Find(b.open))}
		// One that leads back to the open value, or to its twin, takes whatever way that does.
		if b.to != b.open && !slices.Contains(byFamily[b.from], b) {
			byFamily[b.from] = append(byFamily[b.from], b)
		}
	}
	serves := map[way]bool{} // by family
	for _, s := range p.StandIns {
		serves[way{f.of(s.Class), s.Value}], serves[way{f.of(p.Values[s.Value].Class), s.Value}] = true, true
	}
	for _, s := range p.StandIns {
		for _, b := range byFamily[f.of(s.Class)] {
			if serves[way{b.to, s.Value}] {
				visit(b.open, s)
			}
		}
	}
}

// families groups the canonical classes that differ only by bare signs.
type families struct {
	parents []egraph.ID // a union-find, in which a root is 0
	open    []bool      // by root
}

func (g *Graph) families() families {
	f := families{make([]egraph.ID, g.IDLimit()), make([]bool, g.IDLimit())}
	for n := range g.AllNodes() {
		label, own := g.Label(n), f.of(g.ClassOf(n))
		f.open[own] = f.open[own] || label.IsOpen()
		if !label.IsBareSign() {
			continue
		}
		if other := f.of(g.Operands(n)[0]); other != own {
			f.parents[own], f.open[other] = other, f.open[other] || f.open[own]
		}
	}
	return f
}

func (f families) of(class egraph.ID) egraph.ID {
	if f.parents[class] == 0 {
		return class
	}
	f.parents[class] = f.of(f.parents[class])
	return f.parents[class]
}
