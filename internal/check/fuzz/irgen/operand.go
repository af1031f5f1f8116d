package irgen

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// operand returns a value of a type, favouring recent ones so that chains form, and often negates it.
func (g *generator) operand(t ir.Type) id {
	if t == pointer {
		return g.base()
	}
	if g.oneIn(7) {
		return g.constant(t)
	}
	for _, v := range slices.Backward(g.scope) {
		if g.nodes[v].typ == t && (g.oneIn(4) || !g.used[v]) && g.fresh(v) {
			return g.signed(v)
		}
	}
	if t.Element() == ir.Bool && g.Ops == nil && g.oneIn(2) {
		compared := g.mainType()
		if compared.Element() != ir.Bool && compared.WithElement(ir.Bool) == t {
			return g.signed(g.compare(g.operand(compared), g.operand(compared)))
		}
	}
	if !g.Runnable && !g.StraightLine && g.oneIn(12) {
		return g.signed(g.load(t, g.argument(pointer)))
	}
	if g.promises && g.oneIn(12) {
		return g.emit(node{op: ir.Call, typ: t, text: g.resultAttributes(t)})
	}
	for _, v := range g.arguments {
		if g.nodes[v].typ == t && g.oneIn(3) && g.fresh(v) {
			return g.signed(v)
		}
	}
	return g.signed(g.argument(t))
}

// fresh mostly refuses the value that was just taken, or its negation: x - x and the like should be rare.
func (g *generator) fresh(v id) bool {
	n := &g.nodes[v]
	repeats := v == g.taken || n.op.IsSign() && n.operands[0] == g.taken
	return g.oneIn(8) || !repeats
}

func (g *generator) argument(t ir.Type) id {
	g.arguments = append(g.arguments, g.add(node{op: ir.Argument, typ: t, text: g.resultAttributes(t)}))
	return g.arguments[len(g.arguments)-1]
}

func (g *generator) resultAttributes(t ir.Type) string {
	text := ""
	if !g.hazards && g.oneIn(2) {
		text = "noundef "
	}
	if low, end, ok := g.bounds(t); ok {
		text += fmt.Sprintf("range(%v %d, %d) ", t.Element(), low, end)
	}
	return text
}

func (g *generator) load(t ir.Type, address id) id {
	n := node{op: ir.Load, typ: t, operands: []id{address}}
	if low, end, ok := g.bounds(t); ok {
		n.metadata = fmt.Sprintf(", !range !{%v %d, %[1]v %[3]d}", t.Element(), low, end)
	}
	if g.promises && g.oneIn(2) {
		n.metadata += ", !noundef !{}"
	}
	return g.emit(n)
}

// bounds returns a range for a value to promise, if it is to have one. Most hold the small numbers
// that tests favour.
func (g *generator) bounds(t ir.Type) (low, end int64, ok bool) {
	if !g.promises || !t.IsInt() || t.Bits < 7 || g.oneIn(3) {
		return 0, 0, false
	}
	least := int64(-1) << min(t.Bits-1, 63)
	chosen := pick(g, [2]int64{0, 2}, [2]int64{0, 16}, [2]int64{0, 33}, [2]int64{-4, 4}, [2]int64{1, 0},
		[2]int64{0, least}, [2]int64{least + 1, least}, [2]int64{least, 0}, [2]int64{1, 8})
	return chosen[0], chosen[1], true
}

func (g *generator) signed(v id) id {
	g.taken = v
	if g.IntN(5) >= 2 || g.idioms && !g.oneIn(5) || g.nodes[v].typ == pointer {
		return v
	}
	return g.negated(v)
}

// negated emits a negation or an inversion of v, now and then in a spelling that only resembles one.
func (g *generator) negated(v id) id {
	t := g.nodes[v].typ
	n := node{op: pick(g, ir.Not, ir.Not, ir.Neg), typ: t, operands: []id{v}}
	if t.IsFloat() {
		n.op = ir.FNeg
	}
	repeated := func(l ir.Lane) id { return g.literal(t, func() ir.Lane { return l }) }
	switch {
	case g.Ops != nil || !g.oneIn(10):
	case t.IsFloat() && g.oneIn(2):
		n.op, n.operands = ir.FSub, []id{repeated(floatOf(t, pick(g, 0, minusZero, minusZero))), v}
	case t.IsFloat():
		n.op, n.operands = pick(g, ir.FMul, ir.FDiv), []id{v, repeated(floatOf(t, -1))}
	case n.op == ir.Neg:
		n.op, n.operands = ir.Sub, []id{repeated(bitsOf(t, 0)), v}
	default:
		n.op, n.operands = pick(g, ir.Xor, ir.Mul), []id{v, repeated(bitsOf(t, -1))}
	}
	n.flags = g.flagsFor(n.op)
	if !g.oneIn(4) {
		n.flags &^= ir.NUW // it makes a negation poison for nearly every input
	}
	return g.emit(n)
}

var minusZero = math.Copysign(0, -1)

func bitsOf(t ir.Type, value int64) ir.Lane { return ir.Splat(t, big.NewInt(value)).Lane(0) }

func floatOf(t ir.Type, value float64) ir.Lane {
	return ir.Lane{Bits: sem.FromFloat64(t.Kind, value).Big(false)}
}

func (g *generator) integer(t ir.Type, value int64) id {
	return g.add(node{typ: t, text: ir.NewConstant(t, bitsOf(t, value)).String()})
}

// literal makes a constant, in which a function with hazards has some lanes undef or poison.
func (g *generator) literal(t ir.Type, lane func() ir.Lane) id {
	lanes := make([]ir.Lane, sem.LaneCount(t))
	if t.Scalable {
		lanes = lanes[:1]
	}
	for i := range lanes {
		lanes[i] = lane()
		if g.hazards && g.oneIn(24/min(len(lanes), 2)/min(len(lanes), 2)) {
			lanes[i] = ir.Lane{State: pick(g, ir.Undef, ir.Poison)}
		}
	}
	return g.add(node{typ: t, text: ir.NewConstant(t, lanes...).String()})
}

func (g *generator) constant(t ir.Type) id {
	if first := g.number(t); !g.oneIn(3) {
		return g.literal(t, func() ir.Lane { return first })
	}
	return g.literal(t, func() ir.Lane { return g.number(t) })
}

func (g *generator) number(t ir.Type) ir.Lane {
	sign := pick[int64](g, 1, -1)
	switch {
	case t.IsFloat() && !g.Runnable && g.oneIn(6):
		return floatOf(t, float64(sign)*pick(g, math.Inf(1), math.NaN(), 0x1p-20, 0x1p-140, 1e30))
	case t.IsFloat():
		return floatOf(t, float64(sign)*pick(g, 0, 0, 1, 1, 2, 2, 0.5, 3, 0.1))
	case g.large != 0 && !g.oneIn(3):
		return bitsOf(t, pick(g, g.large, g.large, g.large, g.large+1, -g.large, ^g.large))
	case g.idioms && g.oneIn(3):
		power := int64(1) << g.IntN(int(min(t.Bits, 63)))
		return bitsOf(t, pick(g, power, power-1, power-1, power+1, -power, 255, 5, 10))
	case g.oneIn(6):
		least := sem.SignBit(t.Bits).Big(false)
		return ir.Splat(t, new(big.Int).Add(least, big.NewInt(pick[int64](g, 0, 0, 1, -1)))).Lane(0)
	default:
		return bitsOf(t, sign*pick(g, 0, 0, 1, 1, 1, 2, 3, 4, 6, int64(t.Bits), g.Int64()))
	}
}
