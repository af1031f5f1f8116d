package irgen

import "github.com/eqsat-go/eqsat/ir"

// Operators at random seldom meet twice on the same operands, which is what most rules look for.
// The idioms in this file make them meet.

// idiom emits a few related instructions.
func (g *generator) idiom() {
	t := g.mainType()
	switch {
	case t.IsVector() && g.oneIn(3):
		g.shuffles(t)
	case t.IsFloat() || t.Bits == 1:
		pick(g, g.sharedTerms, g.sharedTerms, g.choice)(t)
	default:
		pick(g, g.sharedTerms, g.sharedTerms, g.choice, g.knownBits,
			g.comparisons, g.extensions, g.division, g.overflow)(t)
	}
}

// compute emits an operator whose result has the type of its last operand.
func (g *generator) compute(op ir.Op, operands ...id) id {
	n := node{op: op, typ: g.nodes[operands[len(operands)-1]].typ, operands: operands}
	if op != ir.Select || n.typ.IsFloat() {
		n.flags = g.flagsFor(op)
	}
	return g.emit(n)
}

// computeWith emits a binary operator on x and y, or on x and a safe operand if y could make it poison.
func (g *generator) computeWith(op ir.Op, x, y id) id {
	if hasDelicateOperand(op) {
		t := g.nodes[x].typ
		y = g.lastOperand(op, []ir.Type{t, t, t})
	}
	return g.compute(op, x, y)
}

func (g *generator) compare(x, y id) id {
	t, op := g.nodes[x].typ, ir.ICmp
	if t.IsFloat() {
		op = ir.FCmp
	}
	predicate := pick(g, ir.Predicates(op)...)
	if g.idioms && g.oneIn(3) {
		predicate = pick(g, ir.Equal, ir.Less|ir.Greater)
	}
	result := t.WithElement(ir.Bool)
	return g.emit(node{op: op, predicate: predicate, flags: g.flagsFor(op), typ: result, operands: []id{x, y}})
}

// otherWidth returns an integer type with t's lanes and another width.
func (g *generator) otherWidth(t ir.Type) ir.Type {
	for {
		if bits := pick[uint32](g, 8, 16, 32, 32, 64, 64); bits != t.Bits {
			return t.WithElement(ir.IntType(bits))
		}
	}
}

// resize extends or truncates an integer to another width.
func (g *generator) resize(x id, to ir.Type) id {
	op := ir.Trunc
	if g.nodes[x].typ.Bits < to.Bits {
		op = pick(g, ir.ZExt, ir.SExt)
	}
	return g.emit(node{op: op, flags: g.flagsFor(op), typ: to, operands: []id{x}})
}

func (g *generator) operandOrConstant(t ir.Type) id { return pick(g, g.operand, g.constant)(t) }

// The operators that reassociate with, distribute over or absorb one another.
var (
	intAlgebras = [][]ir.Op{
		{ir.Add}, {ir.Add, ir.Sub}, {ir.Add, ir.Sub, ir.Mul}, {ir.Add, ir.Mul, ir.Shl}, {ir.And, ir.Or, ir.Xor},
		{ir.And, ir.Or, ir.Shl, ir.LShr, ir.AShr}, {ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub},
		{ir.SMin, ir.SMax, ir.Add, ir.Sub}, {ir.UMin, ir.UMax, ir.Add, ir.Sub, ir.USubSat},
	}
	floatAlgebras = [][]ir.Op{{ir.FAdd, ir.FSub}, {ir.FMul}, {ir.FAdd, ir.FSub, ir.FMul}, {ir.FAdd, ir.FMul, ir.FDiv}}
)

// sharedTerms emits expressions over the same few leaves and operators.
func (g *generator) sharedTerms(t ir.Type) {
	ops := pick(g, intAlgebras...)
	if t.IsFloat() {
		ops = pick(g, floatAlgebras...)
	} else if t.Bits == 1 {
		ops = []ir.Op{ir.And, ir.Or, ir.Xor}
	}
	leaves := []id{g.operand(t), g.operand(t), g.operandOrConstant(t), g.operandOrConstant(t)}
	var term func(depth int) id
	term = func(depth int) id {
		if depth == 0 {
			return g.signed(pick(g, leaves...))
		}
		x, y := term(depth-1), term(g.IntN(depth))
		v := g.computeWith(pick(g, ops...), x, y)
		if g.oneIn(4) {
			leaves = append(leaves, v)
		}
		return v
	}
	for range 1 + g.IntN(2) {
		term(2)
	}
}

// choice emits a select that may be a minimum, a clamp or arithmetic in disguise.
func (g *generator) choice(t ir.Type) {
	x, y := g.operand(t), g.operandOrConstant(t)
	op := pick(g, ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor)
	if t.IsFloat() {
		op = pick(g, ir.FAdd, ir.FSub, ir.FMul)
	}
	arm := func() id {
		if g.oneIn(3) {
			return g.compute(op, x, pick(g, y, g.constant(t)))
		}
		return pick(g, x, y, g.constant(t))
	}
	chosen := g.compute(ir.Select, g.compare(x, pick(g, y, g.constant(t))), arm(), arm())
	if g.oneIn(2) {
		g.compute(op, chosen, pick(g, x, g.constant(t)))
	}
}

// bounded emits a value of which some bits or bounds are known.
func (g *generator) bounded(t ir.Type) id {
	if g.oneIn(4) {
		return g.resize(g.operand(g.otherWidth(t)), t)
	}
	if g.oneIn(6) {
		return g.compute(pick(g, ir.CtLZ, ir.CtTZ, ir.CtPop), g.operand(t))
	}
	op := pick(g, ir.And, ir.And, ir.Or, ir.Shl, ir.LShr, ir.AShr, ir.URem, ir.UMin, ir.SMax)
	return g.computeWith(op, g.operand(t), g.constant(t))
}

// knownBits emits a bounded value, and a user that may not need all its bits.
func (g *generator) knownBits(t ir.Type) {
	x, y := g.bounded(t), g.constant(t)
	if g.oneIn(2) {
		y = g.bounded(t)
	}
	if g.hazards && g.oneIn(4) {
		x = g.compute(ir.Freeze, x)
	}
	switch g.IntN(4) {
	case 0:
		g.compare(x, y)
	case 1:
		g.resize(x, g.otherWidth(t))
	default:
		op := pick(g, ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.AShr, ir.SDiv, ir.SRem, ir.SMin, ir.UAddSat)
		g.computeWith(op, x, y)
	}
}

// comparisons emits compares among two values, something computed from them, and constants.
func (g *generator) comparisons(t ir.Type) {
	x, y := g.operand(t), g.operandOrConstant(t)
	derived := g.compute(pick(g, ir.Add, ir.Sub, ir.Xor, ir.And), x, y)
	compare := func() id { return g.compare(pick(g, x, derived), pick(g, x, y, y, g.integer(t, 0), g.constant(t))) }
	first := compare()
	if g.oneIn(2) {
		g.compute(pick(g, ir.And, ir.Or), first, compare())
	} else if g.oneIn(2) {
		g.compute(pick(g, ir.Add, ir.Sub), g.operand(t), g.resize(first, t))
	}
}

// extensions emits an operation or a compare on one side of a change of width.
func (g *generator) extensions(t ir.Type) {
	other := g.otherWidth(t)
	op := pick(g, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Shl, ir.LShr, ir.AShr, ir.SMin, ir.UMin)
	x := g.operand(t)
	resized, partner := g.resize(x, other), g.constant(other)
	if g.oneIn(2) {
		twin := g.nodes[resized]
		twin.operands = []id{g.operand(t)}
		partner = g.emit(twin)
	}
	switch g.IntN(4) {
	case 0:
		g.compare(x, g.operandOrConstant(t))
	case 1:
		g.compare(resized, partner)
	case 2:
		g.resize(g.computeWith(op, x, g.operandOrConstant(t)), other)
	default:
		g.resize(g.computeWith(op, resized, partner), pick(g, t, g.otherWidth(other)))
	}
}

// division emits a quotient together with a remainder or a multiple.
func (g *generator) division(t ir.Type) {
	divide, remainder := ir.UDiv, ir.URem
	if g.oneIn(2) {
		divide, remainder = ir.SDiv, ir.SRem
	}
	x := g.operand(t)
	divisor := g.lastOperand(divide, []ir.Type{t, t, t})
	quotient := g.compute(divide, x, divisor)
	if g.oneIn(2) {
		g.compute(ir.Sub, x, g.compute(ir.Mul, quotient, divisor))
	}
	if !g.oneIn(3) {
		g.compute(remainder, x, divisor)
	}
}

// overflow emits an overflow intrinsic, and now and then the plain operation beside it.
func (g *generator) overflow(t ir.Type) {
	t = t.Element()
	ops := pick(g, []struct{ checked, plain ir.Op }{
		{ir.UAddOverflow, ir.Add}, {ir.USubOverflow, ir.Sub}, {ir.UMulOverflow, ir.Mul},
		{ir.SAddOverflow, ir.Add}, {ir.SSubOverflow, ir.Sub}, {ir.SMulOverflow, ir.Mul},
	}...)
	x, y := g.operand(t), g.operandOrConstant(t)
	pair := g.emit(node{op: ops.checked, typ: ir.PairOf(t), operands: []id{x, y}})
	if !g.oneIn(4) {
		g.emit(node{op: ir.PairResult, typ: t, operands: []id{pair}})
	}
	if !g.oneIn(4) {
		g.emit(node{op: ir.PairOverflow, typ: ir.Bool, operands: []id{pair}})
	}
	if g.oneIn(2) {
		g.compute(ops.plain, x, y)
	}
}

// shuffles emits shuffles of shuffles, with lane-wise operations between them.
func (g *generator) shuffles(t ir.Type) {
	newMask := func() id { return g.lastOperand(ir.Shuffle, []ir.Type{t, t, t, t.WithElement(ir.IntType(32))}) }
	mask, filler := newMask(), g.operandOrConstant(t)
	shuffle := func(x id) id {
		return g.emit(node{op: ir.Shuffle, typ: t, operands: []id{x, pick(g, x, filler, filler), mask}})
	}
	v := shuffle(g.operand(t))
	if g.oneIn(2) {
		op := pick(g, ir.Xor, ir.And)
		if t.IsFloat() {
			op = pick(g, ir.FAdd, ir.FMul)
		}
		v = g.compute(op, v, shuffle(g.operandOrConstant(t)))
	}
	mask = pick(g, mask, newMask())
	v = shuffle(v)
	if g.oneIn(3) {
		g.emit(node{op: ir.Extract, typ: t.Element(), operands: []id{v, g.integer(ir.IntType(32), 1)}})
	}
}
