package lower

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// Describe follows [Lowerer.Apply], and tells the edit what the graph knows of how the old values follow
// from the new ones. A debugger can then show a narrow phi as the low bits of the wide one that replaced it.
// The graph is nil if the new program did not come from one.
func (l *Lowerer) Describe(e *ir.Edit, g *code.Graph) {
	if r := l.after.Recount; r != nil {
		e.DescribeLinear(r.Counter, ir.Linear{Base: l.values[r.Bound].ref, Term: l.values[r.Left].ref, Scale: -r.Stride})
	}
	if g == nil || !l.f.HasDebugRecords() {
		return
	}
	undone := l.undoViews(g)
	for i := range l.before.Values {
		old, heir := &l.before.Values[i], l.heirs[i]
		if !old.IsInstruction() || heir != none && l.values[heir].kept == code.Ref(i) {
			continue
		}
		classes := []egraph.ID{old.Class}
		for _, n := range g.Forms(old.Class) {
			if g.IsRefinement(n) {
				classes = append(classes, g.Operands(n)[0])
			}
		}
		for _, class := range classes {
			e.Describe(old.Source, slices.Concat(undone[class], l.formsAtHand(g, class))...)
		}
	}
}

// undoViews returns, by class, ways to get it back from a new value that is its extension or its opposite.
func (l *Lowerer) undoViews(g *code.Graph) map[egraph.ID][]ir.Def {
	undone := map[egraph.ID][]ir.Def{}
	add := func(class egraph.ID, value code.Ref) {
		for _, n := range g.Forms(class) {
			op := g.Label(n).Op
			if op == ir.ZExt || op == ir.SExt {
				op = ir.Trunc
			} else if !op.IsSign() {
				continue
			}
			under := g.Operands(n)[0]
			def := ir.Def{Op: op, Type: g.Pool.Type(g.TypeOf(under)), Args: []ir.Ref{l.values[value].ref}}
			undone[under] = append(undone[under], def)
		}
	}
	for i := range l.after.Values {
		add(l.after.Values[i].Class, code.Ref(i))
	}
	for _, s := range l.after.StandIns {
		add(s.Class, s.Value)
	}
	return undone
}

// formsAtHand returns the operations that compute a class from constants and new values.
func (l *Lowerer) formsAtHand(g *code.Graph, class egraph.ID) (defs []ir.Def) {
	for _, n := range g.Forms(class) {
		label := g.Label(n)
		if !label.Op.Pure() {
			continue
		}
		def := ir.Def{Op: label.Op, Predicate: label.Predicate(), Type: g.Pool.Type(label.Type())}
		for _, operand := range g.Operands(n) {
			value, isNew := l.byHome[home{operand, ir.NoBlock}]
			if constant := g.ConstantOf(operand); constant != 0 {
				def.Args = append(def.Args, ir.ConstantRef(g.Pool.Constant(constant)))
			} else if isNew {
				def.Args = append(def.Args, l.values[value].ref)
			}
		}
		if len(def.Args) == label.Op.Arity() {
			defs = append(defs, def)
		}
	}
	return defs
}
