package irgen

import "github.com/eqsat-go/eqsat/ir"

// distantTwins emits one instruction twice, with and without what may make it poison, and the same
// chain of users on each. An effect sees the end of the strict chain, and the plain chain has one more
// term in its last link, so that a rule gains by taking the strict one's value, poison and all.
func (g *generator) distantTwins(t ir.Type) {
	origins := []ir.Op{ir.CtPop, ir.CtLZ, ir.Abs, ir.UMin, ir.SMax, ir.USubSat, ir.Neg, ir.Add, ir.Sub}
	if t.IsFloat() {
		origins = []ir.Op{ir.FNeg, ir.FNeg, ir.FAbs, ir.Sqrt, ir.CopySign, ir.FMul}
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
	terms := g.chainTerms(t) // they come first, or they would mostly be the twins themselves
	g.chainTwins(g.emit(strict), g.emit(plain), terms)
}

func (g *generator) chainTerms(t ir.Type) []id {
	terms := make([]id, pick(g, 2, 2, 3, 4))
	for i := range terms {
		terms[i] = g.operand(t)
	}
	return terms
}

// chainTwins puts the same chain of users on two values, with one more term in the second's last link.
func (g *generator) chainTwins(first, second id, terms []id) {
	t := g.nodes[first].typ
	links := []ir.Op{ir.Mul, ir.Mul, ir.Add, ir.And, ir.Or, ir.Xor, ir.UMin}
	if t.IsFloat() {
		links = []ir.Op{ir.FMul, ir.FAdd}
	}
	link := func(op ir.Op, x, y id) id {
		return g.emit(node{op: op, typ: t, flags: g.usual & op.Info().Flags &^ g.Forbid, operands: []id{x, y}})
	}
	for _, term := range terms[2:] {
		op := pick(g, links...)
		first, second = link(op, first, term), link(op, second, term)
	}
	op := pick(g, links...)
	g.emit(node{op: ir.Call, operands: []id{link(op, first, terms[0])}})
	link(op, link(op, second, terms[1]), terms[0])
}

// frozenTwins freezes twice a value that is often poison. The two look alike, and may differ.
func (g *generator) frozenTwins(t ir.Type) []id {
	shifted := g.emit(node{op: ir.Shl, typ: t, operands: []id{g.operand(t), g.operand(t)}})
	freeze := node{op: ir.Freeze, typ: t, operands: []id{shifted}}
	return []id{g.emit(freeze), g.emit(freeze)}
}

// offsetTwins adds a loop's counter to each of two twins, which may keep the optimizer from touching
// them, shows both sums to an effect, and chains them.
func (g *generator) offsetTwins(twins []id, count id) {
	t := g.nodes[count].typ
	terms := g.chainTerms(t)
	for i, twin := range twins {
		twins[i] = g.emit(node{op: ir.Add, typ: t, operands: []id{count, twin}})
		g.emit(node{op: ir.Call, operands: []id{twins[i]}})
	}
	g.chainTwins(twins[0], twins[1], terms)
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
