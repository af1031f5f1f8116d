package irgen

import "github.com/eqsat-go/eqsat/ir"

// Whether a call of sqrt may set errno depends on the sign of its argument. This file emits such calls,
// on values whose signs a branch or a square may or may not settle.

var sqrtNames = map[ir.Type]string{ir.FloatType(ir.Float): "@sqrtf", ir.FloatType(ir.Double): "@sqrt"}

// guard emits a condition that says something of a sign.
func (g *generator) guard() id {
	t := g.types[0]
	condition := g.compare(g.operand(t), pick(g, g.integer(t, 0), g.constant(t), g.radicand(1)))
	if g.oneIn(3) {
		return g.compute(pick(g, ir.And, ir.Or), condition, g.guard())
	}
	return condition
}

func (g *generator) root() {
	const depth = 2
	t := g.types[0]
	g.emit(node{op: ir.Call, typ: t, callee: sqrtNames[t], operands: []id{g.radicand(g.IntN(depth + 1))}})
}

func (g *generator) radicand(depth int) id {
	t := g.types[0]
	if depth == 0 {
		choices := []id{g.operandOrConstant(t)}
		for _, v := range g.scope {
			if n := &g.nodes[v]; n.op == ir.FCmp && g.nodes[n.operands[0]].typ == t {
				choices = append(choices, n.operands[0], n.operands[0], n.operands[1])
			}
		}
		return pick(g, choices...)
	}
	x, y := g.radicand(depth-1), g.radicand(depth-1)
	switch g.IntN(6) {
	case 0:
		return g.compute(pick(g, ir.FNeg, ir.FAbs), x)
	case 1:
		return g.compute(ir.FMulAdd, x, x, y)
	case 2:
		return g.compute(ir.Select, g.compare(x, y), x, y)
	case 3:
		return g.compute(ir.FMul, x, x)
	default:
		return g.compute(pick(g, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.MaxNum, ir.Minimum), x, y)
	}
}
