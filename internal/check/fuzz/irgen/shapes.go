package irgen

import "github.com/eqsat-go/eqsat/ir"

// Some steps act on a whole loop, a branch or a group of accesses, which random code seldom has in the
// right shape. This file emits those shapes, and near misses of them.

// chooseShape gives the function one such shape to repeat.
func (g *generator) chooseShape() {
	g.shape = pick(g, g.countedLoop, g.countedLoop, g.branchOnCompares, g.neighbours)
	if g.oneIn(4) {
		g.shape, g.attributes = g.farFields, "minsize optsize "
	}
}

// ifThen emits a body that one of the outcomes of a condition skips.
func (g *generator) ifThen(condition id, outcome bool, body func()) {
	then, join, outer := g.newBlock(), g.newBlock(), len(g.scope)
	g.branchOn(condition, outcome, then, join)
	g.block = then
	body()
	g.useLeftovers(outer)
	g.terminate(node{op: ir.Br}, join)
	g.block, g.scope = join, g.scope[:outer]
}

// branchOn ends the block with a branch that goes to the first target on one outcome of a condition.
func (g *generator) branchOn(condition id, outcome bool, first, second int) {
	if !outcome {
		first, second = second, first
	}
	g.terminate(node{op: ir.Br, operands: []id{condition}}, first, second)
}

func (g *generator) icmp(predicate ir.Predicate, x, y id) id {
	return g.emit(node{op: ir.ICmp, predicate: predicate, typ: ir.Bool, operands: []id{x, y}})
}

func (g *generator) branchOnCompares(depth int) {
	t, op := pick(g, ir.IntType(32), indexType), pick(g, ir.And, ir.Or)
	compare := func() id { return g.compare(g.operand(t), g.operandOrConstant(t)) }
	condition := compare()
	for range 1 + g.IntN(3) {
		switch {
		case g.oneIn(2):
			condition = g.compute(op, condition, compare())
		case op == ir.And:
			condition = g.compute(ir.Select, condition, compare(), g.integer(ir.Bool, 0))
		default:
			condition = g.compute(ir.Select, condition, g.integer(ir.Bool, 1), compare())
		}
	}
	g.ifThen(condition, g.oneIn(2), func() { g.region(1, depth) })
}

// countedLoop emits a loop over a span, which a mask may round to the stride and a guard may keep from zero.
func (g *generator) countedLoop(depth int) {
	t, stride := pick(g, ir.IntType(32), indexType), pick[int64](g, 1, 1, 2, 4, 4, 8, 3)
	count := g.operand(pick(g, t, ir.IntType(32)))
	loop := func() {
		span := count
		if g.nodes[count].typ != t {
			span = g.emit(node{op: ir.ZExt, flags: pick(g, 0, ir.NNeg) &^ g.Forbid, typ: t, operands: []id{count}})
		}
		if stride > 1 && !g.oneIn(4) {
			span = g.compute(ir.And, span, g.integer(t, -stride&pick[int64](g, -1, -1, 0x7fffffff, 0xff)))
		}
		if g.oneIn(5) {
			isSome := g.icmp(ir.Less|ir.Greater, span, g.integer(t, 0))
			g.emit(node{op: ir.Call, callee: "@llvm.assume", operands: []id{isSome}})
		}
		start := pick(g, g.integer(t, 0), g.integer(t, 0), g.operand(t))
		if g.oneIn(4) {
			g.countBetween(span, start, -stride, depth)
		} else {
			g.countBetween(start, span, stride, depth)
		}
	}
	least := g.integer(g.nodes[count].typ, stride-pick[int64](g, 0, 0, 0, 1))
	g.ifThen(g.icmp(pick(g, ir.Less, ir.Less|ir.Signed), count, least), g.oneIn(8), loop)
}

// countBetween emits a loop that ends when its counter equals a bound. The counter may index some arrays,
// or a pointer may walk one beside it.
func (g *generator) countBetween(start, bound id, stride int64, depth int) {
	t, entry, header, exit := g.nodes[start].typ, g.block, g.newBlock(), g.newBlock()
	arrays, walks := []id{g.base(), g.argument(pointer)}, g.oneIn(3)
	closePhi := func(phi, first, next id) {
		g.nodes[phi].operands, g.nodes[phi].from = []id{first, next}, []int{entry, g.block}
	}
	g.terminate(node{op: ir.Br}, header)
	g.block = header
	counter := g.emit(node{op: ir.Phi, typ: t})
	g.used[counter] = true
	if walks {
		walker := g.emit(node{op: ir.Phi, typ: pointer})
		g.touch(walker)
		closePhi(walker, arrays[0], g.offset(walker, "i32", g.integer(indexType, 1)))
	} else {
		for _, array := range arrays[:g.IntN(3)] {
			g.touch(g.offset(array, "i32", counter))
		}
		g.region(g.IntN(3), depth)
	}
	flags := pick(g, 0, 0, ir.NSW, ir.NUW) &^ g.Forbid
	next := g.emit(node{op: ir.Add, flags: flags, typ: t, operands: []id{counter, g.integer(t, stride)}})
	closePhi(counter, start, next)
	predicate := pick(g, ir.Equal, ir.Less|ir.Greater)
	g.branchOn(g.icmp(predicate, next, bound), predicate == ir.Equal, exit, header)
	g.block = exit
}

// offset emits an address, which is mostly inbounds.
func (g *generator) offset(base id, element string, index id) id {
	flags := pick(g, 0, inBounds, inBounds, inBounds, inBounds|ir.NUW) &^ g.Forbid
	return g.emit(node{op: ir.GetElementPtr, flags: flags, typ: pointer, element: element, operands: []id{base, index}})
}

func (g *generator) touch(address id) {
	t := ir.IntType(32)
	if g.oneIn(2) {
		g.load(t, address)
	} else {
		g.emit(node{op: ir.Store, operands: []id{g.operand(t), address}})
	}
}

// neighbours emits accesses at one index into the fields of an object.
func (g *generator) neighbours(int) {
	object, index := g.base(), g.index()
	g.touch(g.offset(object, "i32", index))
	for range 1 + g.IntN(2) {
		field := g.offset(object, "i8", g.integer(indexType, pick[int64](g, 4, 12, 12, -8, 4096)))
		g.touch(g.offset(field, "i32", index))
	}
}

// farFields emits accesses at large offsets into one object, in several blocks. Some take two steps.
func (g *generator) farFields(depth int) {
	object, first := g.base(), pick[int64](g, 400, 400, 5000, 70000)
	accesses := func() {
		for range 3 + g.IntN(4) {
			base, offset := object, first+4*g.Int64N(8)
			if g.oneIn(6) {
				base, offset = g.offset(object, "i8", g.integer(indexType, 100)), offset-100
			}
			g.touch(g.offset(base, "i8", g.integer(indexType, offset)))
		}
		g.region(g.IntN(2), depth)
	}
	for range 2 {
		g.ifThen(g.operand(ir.Bool), true, accesses)
	}
}
