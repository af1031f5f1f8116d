package irgen

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

func (g *generator) newBlock() int {
	g.blocks = append(g.blocks, block{})
	return len(g.blocks) - 1
}

func (g *generator) terminate(n node, successors ...int) id {
	if n.op == ir.Br && len(successors) == 2 && g.oneIn(4) {
		n.metadata = ", !prof !0"
	}
	g.blocks[g.block].successors = successors
	return g.emit(n)
}

func (g *generator) newPhis() []node {
	phis := make([]node, 1+g.IntN(2))
	for i := range phis {
		phi := node{op: ir.Phi, typ: g.mainType()}
		switch {
		case g.addresses && g.oneIn(2):
			phi.typ = pointer
		case phi.typ.IsFloat():
			phi.flags = g.flagsFor(ir.Phi)
		}
		phis[i] = phi
	}
	return phis
}

// feed gives each phi an input from the current block, along some number of edges.
func (g *generator) feed(phis []node, edges int) {
	for i := range phis {
		phi := &phis[i]
		input := g.phiInput(phi.typ)
		g.used[input] = true
		for range edges {
			phi.operands, phi.from = append(phi.operands, input), append(phi.from, g.block)
		}
	}
}

func (g *generator) phiInput(t ir.Type) id {
	switch {
	case t == pointer && g.oneIn(2):
		return g.address()
	case g.idioms && t.IsInt() && g.oneIn(2):
		return g.resize(g.operand(g.otherWidth(t)), t)
	default:
		return g.operand(t)
	}
}

// place emits the phis at the top of the current block, and then extends or truncates some of them.
func (g *generator) place(phis []node) (placed []id) {
	for _, phi := range phis {
		placed = append(placed, g.emit(phi))
	}
	for i, phi := range phis {
		if g.idioms && phi.typ.IsInt() && g.oneIn(2) {
			g.resize(placed[i], g.otherWidth(phi.typ))
		}
	}
	return placed
}

// branch emits a terminator, the arms that it leads to, and the block where they join.
func (g *generator) branch(depth int) {
	phis, join := g.newPhis(), g.newBlock()
	duplicate := g.chooseDuplicate()
	arms, result := g.fork(phis, join)
	outer := len(g.scope)
	for i, arm := range arms {
		g.block = arm
		if i < len(result) {
			g.scope = append(g.scope, result[i])
		}
		g.repeat(duplicate)
		g.region(g.IntN(3), depth)
		g.feed(phis, 1)
		g.useLeftovers(outer)
		g.terminate(node{op: ir.Br}, join)
		g.scope = g.scope[:outer]
	}
	g.block = join
	g.place(phis)
	if g.oneIn(2) {
		g.repeat(duplicate)
	}
}

// fork ends the block, with some edges to new arms and the rest to the join. If the terminator has a
// result, it is returned once for each of the first arms that may use it.
func (g *generator) fork(phis []node, join int) (arms []int, result []id) {
	if g.exceptions && !g.oneIn(3) {
		return g.invoke(phis, join)
	}
	const arm = -1
	n, edges := node{op: ir.Br}, pick(g, []int{arm, arm}, []int{arm, arm}, []int{arm, join}, []int{join, arm})
	selector := ir.Bool
	if main := g.types[0]; main.IsInt() && !main.IsVector() && g.oneIn(4) {
		n.op, selector, edges = ir.Switch, main, pick(g, []int{arm, join, join}, []int{arm, arm, arm})
	} else if g.oneIn(12) {
		edges = []int{join, join}
	}
	for i := range edges {
		if edges[i] == arm {
			edges[i] = g.newBlock()
			arms = append(arms, edges[i])
		}
	}
	if direct := len(edges) - len(arms); direct > 0 {
		g.feed(phis, direct)
	}
	n.operands = []id{g.operand(selector)}
	if g.roots {
		n.operands[0] = g.guard()
	}
	g.terminate(n, edges...)
	return arms, nil
}

// invoke is [generator.fork] for an invoke or a callbr. One that goes straight to the join gives a phi
// its result, and leaves no room on that edge for a new instruction.
func (g *generator) invoke(phis []node, join int) (arms []int, result []id) {
	t := phis[0].typ
	n := node{op: ir.Invoke, typ: t, isAsm: g.oneIn(3), operands: []id{g.operand(t)}}
	normal, other := join, g.newBlock()
	if g.oneIn(2) {
		g.feed(phis, 1)
	} else {
		normal = g.newBlock()
	}
	v := g.terminate(n, normal, other)
	g.scope = g.scope[:len(g.scope)-1]
	switch {
	case normal == join:
		phis[0].operands[0] = v
		return []int{other}, nil
	case n.isAsm:
		return []int{normal, other}, []id{v, v}
	default:
		return []int{normal, other}, []id{v}
	}
}

// chooseDuplicate returns an instruction for sibling blocks to repeat, or nil.
func (g *generator) chooseDuplicate() *node {
	if !g.idioms || g.oneIn(2) {
		return nil
	}
	t, op := g.mainType(), pick(g, ir.Add, ir.Mul, ir.Xor, ir.Shl, ir.UDiv)
	if t.IsFloat() {
		op = pick(g, ir.FAdd, ir.FMul, ir.FDiv)
	} else if t.Bits == 1 {
		op = ir.And
	}
	return &node{op: op, typ: t, operands: []id{g.operand(t), g.lastOperand(op, []ir.Type{t, t, t})}}
}

// repeat emits a duplicate, whose flags may differ from those of its siblings.
func (g *generator) repeat(duplicate *node) {
	if duplicate != nil && !g.oneIn(6) {
		g.compute(duplicate.op, slices.Clone(duplicate.operands)...)
	}
}

// loop emits a loop that carries some values round at most a few times.
func (g *generator) loop(depth int) {
	counter := ir.IntType(32)
	var twins []id
	if g.hazards && g.Ops == nil && g.oneIn(4) {
		counter = ir.IntType(2) // so that verify can try every value of both twins
		twins = g.frozenTwins(counter)
	}
	phis, header := g.newPhis(), g.newBlock()
	g.feed(phis, 1)
	count := g.add(node{op: ir.Phi, typ: counter, operands: []id{g.integer(counter, 0)}, from: []int{g.block}})
	g.terminate(node{op: ir.Br}, header)
	g.block, g.blocks[header].body = header, []id{count}
	carried := g.place(phis)
	if g.idioms || g.addresses {
		g.scope = append(g.scope, count)
	}
	if twins != nil {
		g.offsetTwins(twins, count)
	}
	g.region(1+g.IntN(4), depth)
	g.feed(phis, 1)
	for i, v := range carried {
		g.nodes[v] = phis[i]
	}

	inner := len(g.scope)
	next := g.emit(node{op: ir.Add, typ: counter, operands: []id{count, g.integer(counter, 1)}})
	limit := g.integer(counter, int64(2+g.IntN(2)))
	more := g.emit(node{op: ir.ICmp, predicate: ir.Less, typ: ir.Bool, operands: []id{next, limit}})
	g.scope = g.scope[:inner]
	if g.oneIn(3) {
		more = g.emit(node{op: ir.And, typ: ir.Bool, operands: []id{more, g.operand(ir.Bool)}})
	}
	phi := &g.nodes[count]
	phi.operands, phi.from = append(phi.operands, next), append(phi.from, g.block)
	exit := g.newBlock()
	g.terminate(node{op: ir.Br, operands: []id{more}}, header, exit)
	g.block = exit
}
