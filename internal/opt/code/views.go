package code

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/ir"
)

// Views says what the rule files declare about operators. A view is a cheap wrapper of one value:
// an operation whose other operands, if it has any, are constants. The zero value declares none.
type Views struct {
	// Inverse is, for a view that is offered, the operator that undoes it. An involution undoes
	// itself, and the result of one is its operand's opposite.
	Inverse     [ir.NumOps]ir.Op
	Involutions []ir.Op
	Placed      [ir.NumOps]bool // it may be computed in the block of each user
}

// IsInvolution reports whether a label is that of a view which undoes itself exactly.
func (v *Views) IsInvolution(l Label) bool {
	return v.Inverse[l.Op] == l.Op && l.Op != Constant && l.Flags() == 0
}

// Opposite returns the class of an involution applied to a class, or 0 if the graph lacks it.
func (g *Graph) Opposite(class egraph.ID, involution ir.Op) egraph.ID {
	return g.Operation(Bare(involution, g.TypeOf(class)), class)
}

// Offer adds a view of a class, and returns it. It also records that the class is the inverse of
// its view, so that every pattern which looks for that operator finds one.
func (g *Graph) Offer(view Label, class egraph.ID) egraph.ID {
	limit := g.IDLimit()
	wrapped := g.AddOperation(view, class)
	if folded := g.Fold(view, class); folded != 0 {
		g.Union(wrapped, g.AddConstant(folded))
	}
	g.Union(class, g.AddOperation(Bare(g.Views.Inverse[view.Op], g.TypeOf(class)), wrapped))
	if g.IDLimit() > limit && g.Views.IsInvolution(view) {
		for _, n := range g.refinementsOf(class) {
			g.mirror(n, view.Op)
		}
	}
	return g.Find(wrapped)
}

// EqualsItsOpposite reports whether a float was merged with its own negation, as x-x is under nsz. The
// two can take the same values, but never at once, so nothing derived from them can be trusted.
func (g *Graph) EqualsItsOpposite() bool {
	for n := range g.AllNodes() {
		if !g.Views.IsInvolution(g.Label(n)) {
			continue
		}
		class := g.ClassOf(n)
		if g.Operands(n)[0] == class && g.ConstantOf(class) == 0 && g.Pool.Type(g.TypeOf(class)).IsFloat() {
			return true
		}
	}
	return false
}

// WithOpposites returns a class, and each of its opposites that the graph has.
func (g *Graph) WithOpposites(class egraph.ID) []egraph.ID {
	classes := []egraph.ID{g.Find(class)}
	for _, involution := range g.Views.Involutions {
		if opposite := g.Opposite(class, involution); opposite != 0 {
			classes = append(classes, opposite)
		}
	}
	return classes
}

// IsView reports whether all of a node's operands but one are constants.
func (g *Graph) IsView(n egraph.NodeID) bool {
	variables := 0
	for _, operand := range g.Operands(n) {
		if g.ConstantNode(operand) == 0 {
			variables++
		}
	}
	return variables == 1
}
