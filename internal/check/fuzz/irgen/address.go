package irgen

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// dataLayout is that of a module with addresses, which must say how large their elements are.
const dataLayout = `target datalayout = "e-p:64:64-i64:64-i128:128-n32:64"`

const inBounds = ir.InBounds | ir.NUSW

var (
	indexType = ir.IntType(64)
	elements  = []string{"i8", "i8", "i16", "i32", "i32", "double", "[3 x i32]"}
)

// access emits a load, a store or some other use of an address.
func (g *generator) access() {
	t, address := g.mainType(), g.address()
	switch g.IntN(10) {
	case 0:
		g.compare(address, g.base())
	case 1:
		toInt := func(p id) id { return g.emit(node{op: ir.PtrToInt, typ: indexType, operands: []id{p}}) }
		g.compute(ir.Sub, toInt(address), toInt(g.base()))
	case 2:
		g.compute(ir.Select, g.operand(ir.Bool), address, g.address())
	case 3, 4, 5:
		g.emit(node{op: ir.Store, operands: []id{g.operand(t), address}})
	default:
		g.load(t, address)
	}
}

// base returns a pointer, mostly one that the function has already.
func (g *generator) base() id {
	for _, v := range slices.Backward(slices.Concat(g.arguments, g.scope)) {
		if g.nodes[v].typ == pointer && g.oneIn(2) {
			return v
		}
	}
	return g.argument(pointer)
}

func (g *generator) address() id {
	n := node{op: ir.GetElementPtr, typ: pointer, operands: []id{g.base()}}
	n.flags = pick(g, 0, inBounds, inBounds, inBounds|ir.NUW, ir.NUW, ir.NUSW) &^ g.Forbid
	switch g.IntN(10) {
	case 0:
		n.element = "[16 x i32]"
		n.operands = append(n.operands, g.integer(indexType, 0), g.index())
	case 1:
		n.element = "{ i32, i16, i64 }"
		n.operands = append(n.operands, g.index(), g.integer(ir.IntType(32), g.Int64N(3)))
	default:
		n.element = pick(g, elements...)
		n.operands = append(n.operands, g.index())
	}
	return g.emit(n)
}

// index returns a constant, a variable, or a variable that is offset, scaled or extended.
func (g *generator) index() id {
	offset := func(t ir.Type) id { return g.integer(t, pick[int64](g, 1, 1, 2, 3, -1, -4, 8, 100, 5000, 70000)) }
	if g.oneIn(4) {
		return offset(indexType)
	}
	t := pick(g, indexType, indexType, ir.IntType(32))
	x := g.operand(t)
	for range g.IntN(3) {
		switch op := pick(g, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Or, ir.Mul, ir.Shl); {
		case op == ir.Shl:
			x = g.compute(op, x, g.integer(t, 1+g.Int64N(3)))
		case g.oneIn(4):
			x = g.compute(op, x, g.operand(t))
		default:
			x = g.compute(op, x, offset(t))
		}
		if n := &g.nodes[x]; g.oneIn(2) {
			n.flags |= pick(g, ir.NSW|ir.Disjoint, ir.NSW|ir.NUW) & n.op.Info().Flags &^ g.Forbid
		}
	}
	if t != indexType {
		return g.resize(x, indexType)
	}
	return x
}
