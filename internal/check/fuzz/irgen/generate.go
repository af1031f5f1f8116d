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
	// Patterns, if any, are mixed into half of the functions that are not Runnable.
	Patterns []Pattern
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
	idioms      bool // it is like everyday code, with few negations
	patterns    bool
	promises    bool // arguments, loads and calls may have ranges
	addresses   bool
	roots       bool  // calls of sqrt may appear
	exceptions  bool  // invoke and callbr may appear
	large       int64 // a constant that is dear to make, or 0

	shape func(depth int) // emits what some step looks for, or is nil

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
	g.chooseFlagsAndHazards()
	g.chooseContent()
	g.left = 1 + g.IntN(cmp.Or(options.Size, defaultSize))
	g.region(g.left, 0)
	var result []id
	if len(g.scope) > 0 {
		result = []id{g.signed(g.scope[len(g.scope)-1])}
		g.used[result[0]] = true
	}
	g.useLeftovers(0)
	g.terminate(node{op: ir.Ret, operands: result})
	g.chooseStyle()
	return g.Function
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) chooseTypes() {
	g.types, g.mains = slices.Clone(g.Types), len(g.Types)
	if g.Types != nil {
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
	mains := pick(g, []ir.Type{float()}, []ir.Type{float()}, []ir.Type{integer()}, []ir.Type{integer()},
		[]ir.Type{integer(), ir.Bool}, []ir.Type{float(), integer()})
	shape := ir.Type{Lanes: lanes, Scalable: lanes > 0 && !g.Runnable && g.oneIn(10)}
	for _, t := range append(mains, ir.Bool, integer(), float(), ir.IntType(32), ir.IntType(mains[0].Bits)) {
		g.types = append(g.types, shape.WithElement(t))
	}
	g.mains = len(mains)
	if lanes > 0 {
		g.types = append(g.types, ir.Bool, mains[0], ir.IntType(32), mains[0].Vector(2), ir.IntType(32).Vector(2))
		if !g.Runnable {
			g.types = append(g.types, ir.IntType(uint32(g.types[0].TotalBits())))
		}
	}
}

func (g *generator) chooseFlagsAndHazards() {
	g.usual = pick(g, 0, 0, 0, ir.NSZ, ir.NSZ|ir.NSW, ir.NSW|ir.Exact, ir.Contract, ir.NSZ|ir.Contract,
		ir.NNaN|ir.NInf|ir.NSZ, ir.NSW|ir.Reassoc|ir.NSZ, ir.FastMath)
	g.rare = pick(g, 0, ir.Poisoning|ir.NSZ, ir.Poisoning|ir.NSZ|ir.Contract, ^ir.Flags(0))
	if g.Runnable {
		g.usual, g.rare = g.usual&ir.NSZ, 0
		return
	}
	g.hazards = g.oneIn(3)
	if g.oneIn(8) {
		g.attributes = pick(g, "optsize", "minsize optsize", `"no-builtins"`,
			`"denormal-fp-math"="positive-zero"`, `"denormal-fp-math"="preserve-sign"`) + " "
	}
}

// chooseContent picks what the function has besides operators at random. Options that name the types or
// the operators rule it all out.
func (g *generator) chooseContent() {
	if g.Types != nil || g.Ops != nil {
		return
	}
	g.idioms = g.oneIn(2)
	if g.oneIn(6) {
		g.large = pick[int64](g, 0x12345, -0x54321, 0x12345678, 0x5555555555555555, 0x123456789ABCDEF)
	}
	if !g.Runnable {
		g.patterns = g.Patterns != nil && g.oneIn(2)
		g.promises = g.oneIn(4)
		g.addresses = g.oneIn(5)
		g.exceptions = g.oneIn(12)
		g.roots = sqrtNames[g.types[0]] != "" && g.oneIn(5)
	}
	if !g.Runnable && !g.StraightLine && g.oneIn(6) {
		g.chooseShape()
	}
}

func (g *generator) chooseStyle() {
	g.style.naming = pick(g, plainNames, plainNames, numberedNames, mixedNames)
	g.style.debugInfo = !g.Runnable && g.oneIn(8)
	g.style.deadBlock = !g.StraightLine && g.oneIn(8)
	if g.oneIn(2) {
		g.style.order = []int{0}
		for _, b := range g.Perm(len(g.blocks) - 1) {
			g.style.order = append(g.style.order, b+1)
		}
	}
}

func (g *generator) emit(n node) id {
	for _, operand := range n.operands {
		g.used[operand] = true
	}
	v := g.add(n)
	g.blocks[g.block].body = append(g.blocks[g.block].body, v)
	if n.typ.IsNumber() || n.typ == pointer {
		g.scope = append(g.scope, v)
	}
	return v
}

// region emits about count operations, in straight lines, branches and loops.
func (g *generator) region(count, depth int) {
	const maxDepth = 2
	for end := max(g.left-count, 0); g.left > end; {
		g.left--
		switch {
		case g.shape != nil && depth < maxDepth && g.oneIn(3+3*depth):
			g.shape(depth + 1)
		case g.StraightLine || depth == maxDepth || !g.oneIn(g.branchRarity()):
			g.operation()
		case !g.oneIn(3):
			g.branch(depth + 1)
		default:
			g.loop(depth + 1)
		}
	}
}

func (g *generator) branchRarity() int {
	if g.idioms || g.exceptions || g.roots || g.large != 0 {
		return 5
	}
	return 10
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
