package irgen

import "github.com/eqsat-go/eqsat/ir"

// distantTwins emits one instruction twice, with and without what may make it poison, and the same
// chain of users on each. An effect sees the end of the strict chain, and the plain chain has one more
// term in its last link, so that a rule gains by taking the strict one's value, poison and all.
func (g *generator) distantTwins(t ir.Type) {
	origins := []ir.Op{ir.CtPop, ir.CtLZ, ir.Abs, ir.UMin, ir.SMax, ir.USubSat, ir.Neg, ir.Add, ir.Sub}
	links := []ir.Op{ir.Mul, ir.Mul, ir.Add, ir.And, ir.Or, ir.Xor, ir.UMin}
	if t.IsFloat() {
		origins = []ir.Op{ir.FNeg, ir.FNeg, ir.FAbs, ir.Sqrt, ir.CopySign, ir.FMul}
		links = []ir.Op{ir.FMul, ir.FAdd}
	}
	plain := node{op: pick(g, origins...), typ: t}
	for range len(plain.op.Info().Signature.Roles()) - 1 {
		plain.operands = append(plain.operands, g.operand(t))
	}
	strict := plain
	strict.text = g.callAttributes(&strict)
	if strict.text == "" || g.oneIn(4) {
		strict.flags = plain.op.Info().Flags & (ir.Poisoning | ir.NSZ) & ir.Flags(g.Uint32()|g.Uint32()) &^ g.Forbid
	}
	if g.oneIn(4) {
		plain, strict = strict, plain
	}
	link := func(op ir.Op, x, y id) id {
		return g.emit(node{op: op, typ: t, flags: g.usual & op.Info().Flags &^ g.Forbid, operands: []id{x, y}})
	}
	// The terms come first, or they would mostly be the twins themselves.
	terms := make([]id, pick(g, 2, 2, 3, 4))
	for i := range terms {
		terms[i] = g.operand(t)
	}
	first, second := g.emit(strict), g.emit(plain)
	for _, term := range terms[2:] {
		op := pick(g, links...)
		first, second = link(op, first, term), link(op, second, term)
	}
	op := pick(g, links...)
	g.emit(node{op: ir.Call, operands: []id{link(op, first, terms[0])}})
	link(op, link(op, second, terms[1]), terms[0])
}

// callAttributes returns attributes for the result of an intrinsic, or none for another instruction.
func (g *generator) callAttributes(n *node) string {
	element := n.typ.Element().String()
	switch {
	case n.op.Info().Form != ir.Intrinsic:
		return ""
	case n.typ.IsFloat():
		return pick(g, "noundef ", "nofpclass(nan) ", "nofpclass(ninf nzero) ", "noundef nofpclass(pinf) ")
	case n.typ.Bits > 4:
		return pick(g, "noundef ", "range("+element+" -2, 9) ", "range("+element+" 0, 2) ")
	default:
		return ""
	}
}
