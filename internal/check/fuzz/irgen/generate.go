package irgen

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// Options narrow what is generated. The zero value allows everything.
type Options struct {
	// Size is the most operations, not counting the negations put between them. The default is 12.
	Size int
	// Types are the number types to compute in, besides those of conditions. By default each
	// function takes a few at random, with odd widths and vectors among them.
	Types []ir.Type
	// Ops are the pure operators to use besides not, neg and fneg. The default is the whole table.
	Ops []ir.Op
	// Forbid has flags that are never set.
	Forbid ir.Flags
	// StraightLine leaves out branches and loops.
	StraightLine bool
	// Runnable makes functions that can be judged by compiling and running them: they have common
	// types, and no poison, undef or undefined behaviour; an open choice shows at most as the sign of
	// a zero or as which NaN a result is, unless it raised a floating-point exception.
	Runnable bool
}

const defaultSize = 12

// A generator builds one function.
type generator struct {
	*Function
	*rand.Rand
	Options
	types []ir.Type // the first few are the main ones
	mains int
	// usual flags are on most instructions that can carry them, and rare ones on a few.
	usual, rare ir.Flags
	hazards     bool // undef, poison and attributes may appear

	block     int
	arguments []id
	scope     []id // the instructions that dominate the end of the block
	used      map[id]bool
	taken     id  // the last operand, before its negation
	left      int // operations
}

// Generate returns the function that a seed stands for. It is named after the seed.
func Generate(seed uint64, options Options) *Function {
	g := &generator{
		Function: &Function{Name: fmt.Sprint("f", seed), blocks: make([]block, 1)},
		Rand:     rand.New(rand.NewPCG(seed, seed^0x9e3779b97f4a7c15)), Options: options, used: map[id]bool{},
	}
	g.chooseTypes()
	g.chooseMood()
	g.left = 1 + g.IntN(cmp.Or(options.Size, defaultSize))
	g.region(g.left, 0)
	var result []id
	if len(g.scope) > 0 {
		result = []id{g.signed(g.scope[len(g.scope)-1])}
		g.used[result[0]] = true
	}
	g.useLeftovers(0)
	g.terminate(node{op: ir.Ret, operands: result})
	return g.Function
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) chooseTypes() {
	if g.types, g.mains = slices.Clone(g.Types), len(g.Types); g.Types != nil {
		for _, t := range g.Types {
			g.types = append(g.types, t.WithElement(ir.Bool))
		}
		return
	}
	lanes := pick[uint32](g, 0, 0, 0, 0, 0, 0, 2, 2, 4, 3)
	integer := func() ir.Type {
		return ir.IntType(pick[uint32](g, 8, 8, 16, 32, 32, 32, 64, 64, 1, 2, 4, 7, 33, 65, 128))
	}
	float := func() ir.Type {
		return ir.FloatType(pick(g, ir.Float, ir.Double, ir.Half, ir.Float, ir.Double,
			pick(g, ir.Float, ir.BFloat, ir.X86FP80, ir.FP128, ir.PPCFP128)))
	}
	if g.Runnable {
		lanes &^= 1
		integer = func() ir.Type { return ir.IntType(pick[uint32](g, 8, 16, 32, 32, 64)) }
		float = func() ir.Type { return ir.FloatType(pick(g, ir.Float, ir.Double)) }
	}
	mains := pick(g, []ir.Type{float()}, []ir.Type{float()}, []ir.Type{integer()}, []ir.Type{integer(), ir.Bool}, []ir.Type{float(), integer()})
	for _, t := range append(mains, ir.Bool, integer(), float(), ir.IntType(32), ir.IntType(mains[0].Bits)) {
		g.types = append(g.types, t.Vector(lanes))
	}
	if g.mains = len(mains); lanes > 0 {
		g.types = append(g.types, ir.Bool, mains[0], ir.IntType(32), mains[0].Vector(2), ir.IntType(32).Vector(2))
		if !g.Runnable {
			g.types = append(g.types, ir.IntType(uint32(g.types[0].TotalBits())))
		}
	}
}

func (g *generator) chooseMood() {
	g.usual = pick(g, 0, 0, 0, ir.NSZ, ir.NSZ|ir.NSW, ir.NSW|ir.Exact, ir.Contract, ir.NSZ|ir.Contract, ir.NNaN|ir.NInf|ir.NSZ, ir.FastMath)
	g.rare = pick(g, 0, ir.Poisoning|ir.NSZ, ir.Poisoning|ir.NSZ|ir.Contract, ^ir.Flags(0))
	if g.Runnable {
		g.usual, g.rare = g.usual&ir.NSZ, 0
		return
	}
	if g.hazards = g.oneIn(3); g.oneIn(12) {
		g.attributes = pick(g, "optsize", "minsize optsize", `"denormal-fp-math"="positive-zero"`, `"denormal-fp-math"="preserve-sign"`) + " "
	}
}

func (g *generator) emit(n node) id {
	for _, operand := range n.operands {
		g.used[operand] = true
	}
	v := g.add(n)
	g.blocks[g.block].body = append(g.blocks[g.block].body, v)
	if n.typ.IsNumber() {
		g.scope = append(g.scope, v)
	}
	return v
}

// region emits about count operations, in straight lines, branches and loops.
func (g *generator) region(count, depth int) {
	const maxDepth = 2
	for end := max(g.left-count, 0); g.left > end; {
		switch g.left--; {
		case g.StraightLine || depth == maxDepth || !g.oneIn(10):
			g.operation()
		case g.oneIn(2):
			g.branch(depth + 1)
		default:
			g.loop(depth + 1)
		}
	}
}

// useLeftovers gives an effect to each value from a place in the scope on that nothing uses, and to
// some that something does.
func (g *generator) useLeftovers(from int) {
	for _, v := range slices.Clone(g.scope[from:]) {
		switch {
		case g.used[v] && !g.oneIn(8):
		case g.oneIn(2):
			g.emit(node{op: ir.Call, operands: []id{v}})
		default:
			g.emit(node{op: ir.Store, operands: []id{v, g.argument(pointer)}})
		}
	}
}

func (g *generator) newBlock() int {
	g.blocks = append(g.blocks, block{})
	return len(g.blocks) - 1
}

func (g *generator) terminate(n node, successors ...int) {
	if n.op == ir.Br && len(successors) == 2 && g.oneIn(4) {
		n.metadata = ", !prof !0"
	}
	g.emit(n)
	g.blocks[g.block].successors = successors
}

func (g *generator) newPhis() []node {
	phis := make([]node, 1+g.IntN(2))
	for i := range phis {
		phis[i] = node{op: ir.Phi, typ: g.mainType()}
		if phis[i].typ.IsFloat() {
			phis[i].flags = g.flagsFor(ir.Phi)
		}
	}
	return phis
}

// feed gives a phi an input from the current block, along some number of edges.
func (g *generator) feed(phi node, edges int) node {
	input := g.operand(phi.typ)
	g.used[input] = true
	for range edges {
		phi.operands, phi.from = append(phi.operands, input), append(phi.from, g.block)
	}
	return phi
}

// branch emits a diamond, a triangle, or a switch with two edges to the join.
func (g *generator) branch(depth int) {
	phis, join, arms := g.newPhis(), g.newBlock(), []int{g.newBlock()}
	feedAll := func(edges int) {
		for i := range phis {
			phis[i] = g.feed(phis[i], edges)
		}
	}
	switch selector := g.types[0]; {
	case g.oneIn(2):
		arms = append(arms, g.newBlock())
		g.terminate(node{op: ir.Br, operands: []id{g.operand(ir.Bool)}}, arms...)
	case selector.IsInt() && !selector.IsVector() && g.oneIn(2):
		feedAll(2)
		g.terminate(node{op: ir.Switch, operands: []id{g.operand(selector)}}, arms[0], join, join)
	default:
		feedAll(1)
		g.terminate(node{op: ir.Br, operands: []id{g.operand(ir.Bool)}}, arms[0], join)
	}
	outer := len(g.scope)
	for _, g.block = range arms {
		g.region(g.IntN(3), depth)
		feedAll(1)
		g.useLeftovers(outer)
		g.terminate(node{op: ir.Br}, join)
		g.scope = g.scope[:outer]
	}
	g.block = join
	for _, phi := range phis {
		g.emit(phi)
	}
}

// loop emits a loop that carries some values round at most a few times.
func (g *generator) loop(depth int) {
	counter := ir.IntType(32)
	phis, header := g.newPhis(), g.newBlock()
	for i := range phis {
		phis[i] = g.feed(phis[i], 1)
	}
	count := g.add(node{op: ir.Phi, typ: counter, operands: []id{g.integer(counter, 0)}, from: []int{g.block}})
	g.terminate(node{op: ir.Br}, header)
	g.block, g.blocks[header].body = header, []id{count}
	var carried []id
	for _, phi := range phis {
		carried = append(carried, g.emit(phi))
	}
	g.region(1+g.IntN(4), depth)
	for _, v := range carried {
		fed := g.feed(g.nodes[v], 1)
		g.nodes[v] = fed
	}
	inner := len(g.scope)
	next := g.emit(node{op: ir.Add, typ: counter, operands: []id{count, g.integer(counter, 1)}})
	more := g.emit(node{op: ir.ICmp, predicate: ir.Less, typ: ir.Bool, operands: []id{next, g.integer(counter, int64(2+g.IntN(2)))}})
	if g.scope = g.scope[:inner]; g.oneIn(3) {
		more = g.emit(node{op: ir.And, typ: ir.Bool, operands: []id{more, g.operand(ir.Bool)}})
	}
	g.nodes[count].operands, g.nodes[count].from = append(g.nodes[count].operands, next), append(g.nodes[count].from, g.block)
	exit := g.newBlock()
	g.terminate(node{op: ir.Br, operands: []id{more}}, header, exit)
	g.block = exit
}
