package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// A leaf's payload is its Ref, above two bits that for a flipped phi hold its sign plus one.
const leafShift = 2

// Leaf returns the value of the loaded program that a leaf other than a constant stands for,
// and for a flipped phi, the sign of its inputs.
func (g *Graph) Leaf(n egraph.NodeID) (v Ref, sign Sign, flipped bool) {
	data := g.Data(n)
	low := data & (1<<leafShift - 1)
	return Ref(data >> leafShift), Sign(low - 1), low != 0
}

// Twin returns the class of a sign applied to a class, or 0 if the graph lacks it.
func (g *Graph) Twin(class egraph.ID, sign Sign) egraph.ID {
	if offered := g.facts[g.Find(class)].twins[sign]; offered != 0 { // the graph's own index lags behind merges
		return g.Find(offered)
	}
	return g.Operation(NewLabel(sign.Op(), g.TypeOf(class), 0, 0, 0), class)
}

// Offer adds a class's twin under a sign, and returns it. If cancels is set, it also records that
// the class is the twin of its twin: every pattern that looks for a sign then finds one.
func (g *Graph) Offer(class egraph.ID, sign Sign, cancels bool) egraph.ID {
	class = g.Find(class)
	if known := g.facts[class].twins[sign]; known != 0 {
		return g.shareFacts(class, g.Find(known))
	}
	label, distance := NewLabel(sign.Op(), g.TypeOf(class), 0, 0, 0), g.Distance(class)
	twin := g.AddOperation(label, distance, class)
	if constant := g.ConstantOf(class); constant != 0 {
		if opposite := g.Pool.Opposite(constant, sign); opposite != 0 {
			g.Merge(twin, g.AddConstant(opposite))
		}
	}
	if cancels {
		g.Merge(class, g.AddOperation(label, distance, twin))
	}
	class, twin = g.Find(class), g.Find(twin)
	if g.facts[class].twins[sign] = twin; cancels {
		g.facts[twin].twins[sign] = class
	}
	return g.shareFacts(class, twin)
}

// shareFacts makes a twin as near to the program, and as shared, as its class is. It returns the twin.
func (g *Graph) shareFacts(class, twin egraph.ID) egraph.ID {
	own, other := &g.facts[class], &g.facts[twin]
	own.uses = max(own.uses, other.uses)
	other.uses, other.distance = own.uses, min(other.distance, own.distance)
	return twin
}

// ConfusesSigns reports whether a float was merged with its own negation, as x-x is under nsz. The
// two can take the same values, but never at once, so nothing derived from them can be trusted.
func (g *Graph) ConfusesSigns() bool {
	for n := range g.AllNodes() {
		if class := g.ClassOf(n); g.Op(n) == egraph.Op(ir.FNeg) && g.Operands(n)[0] == class && g.ConstantOf(class) == 0 {
			return true
		}
	}
	return false
}

// FlipPhi records that a phi's twin is the phi of its inputs' twins, which must have been offered.
// The phi is never merged with an input: it could then be chosen to compute itself.
func (g *Graph) FlipPhi(phi Ref, sign Sign) {
	v := &g.Program.Values[phi]
	flipped := g.insert(Label{ir.Phi, g.LabelOf(phi).Data | uint32(sign+1)}, v.Type, 0, nil)
	g.Merge(g.Offer(v.Class, sign, false), flipped)
}

// Refine records that a class may be computed as another, and so each of its twins as the other's.
// Signs in cancels undo themselves. It reports whether that may be news.
func (g *Graph) Refine(from, to egraph.ID, cancels Signs) bool {
	if !g.refine(from, to) {
		return false
	}
	for sign := range NumSigns {
		if twin := g.Twin(from, sign); twin != 0 {
			g.refine(twin, g.Offer(to, sign, cancels.Has(sign)))
		}
	}
	return true
}

func (g *Graph) refine(from, to egraph.ID) bool {
	from, to = g.Find(from), g.Find(to)
	f := &g.facts[from]
	if from == to || f.refined != 0 && g.Find(f.refined) == to {
		return false
	}
	f.refined = to
	g.Refinements = append(g.Refinements, Refinement{from, to})
	return true
}
