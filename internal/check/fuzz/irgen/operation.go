package irgen

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// The operators that signs move through most, which are drawn more often than the rest of the table.
var (
	commonFloatOps = []ir.Op{
		ir.FAdd, ir.FAdd, ir.FSub, ir.FSub, ir.FMul, ir.FMul, ir.FMul, ir.FDiv, ir.FMA, ir.FMulAdd,
		ir.FCmp, ir.Select, ir.Select,
	}
	commonIntOps = []ir.Op{
		ir.Add, ir.Sub, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.ICmp, ir.ICmp, ir.Select, ir.Select,
		ir.SMin, ir.UMax, ir.AShr, ir.SDiv,
	}
	commonBoolOps = []ir.Op{ir.And, ir.Or, ir.Xor, ir.Select, ir.Select, ir.SExt, ir.ZExt}
)

func (g *generator) mainType() ir.Type { return g.types[g.IntN(g.mains)] }

// operation emits one instruction, with whatever its operands need.
func (g *generator) operation() {
	const attempts = 20
	switch {
	case g.patterns && g.oneIn(2) && g.instantiate(pick(g, g.Patterns...)):
		g.left-- // it makes several
	case g.roots && g.oneIn(2):
		g.root()
	case g.addresses && !g.oneIn(3):
		g.access()
	case len(g.scope) > 0 && g.oneIn(6) && g.twin(g.nodes[pick(g, g.scope...)]):
	case g.hazards && g.idioms && g.oneIn(4):
		g.distantTwins(g.mainType())
		g.left-- // it makes several
	case g.idioms && g.oneIn(2):
		g.idiom()
		g.left-- // it makes several
	case g.hazards && g.oneIn(16):
		g.compute(ir.Freeze, g.operand(g.mainType()))
	default:
		for range attempts {
			t := g.mainType()
			if len(g.scope) > 0 && g.oneIn(2) && g.nodes[g.scope[len(g.scope)-1]].typ != pointer {
				t = g.nodes[g.scope[len(g.scope)-1]].typ
			}
			if op := g.operator(t); g.allows(op) && g.apply(op, t) {
				return
			}
		}
	}
}

func (g *generator) operator(t ir.Type) ir.Op {
	switch {
	case g.Ops != nil:
		return pick(g, g.Ops...)
	case g.oneIn(2):
		return ir.Not + ir.Op(g.IntN(int(ir.Argument-ir.Not)))
	case t.IsFloat():
		return pick(g, commonFloatOps...)
	case t.Bits == 1:
		return pick(g, commonBoolOps...)
	default:
		return pick(g, commonIntOps...)
	}
}

func (g *generator) allows(op ir.Op) bool {
	freeZeros := g.usual.Has(ir.NSZ) && !g.Forbid.Has(ir.NSZ)
	switch op {
	case ir.FPToSI, ir.FPToUI, ir.Canonicalize: // two are often poison, and llc 22 crashes on some vectors of the third
		return !g.Runnable
	case ir.CopySign, ir.BitCast, ir.Recast: // they show the sign of a zero
		return !g.Runnable || !freeZeros
	case ir.MinNum, ir.MaxNum, ir.ReduceFMin, ir.ReduceFMax: // they leave it open
		return !g.Runnable || freeZeros
	default:
		return op.Info().Form != ir.ConstantOnly
	}
}

// typing returns types for an operator's result and operands, among them t, or nil if it finds none.
func (g *generator) typing(op ir.Op, t ir.Type) []ir.Type {
	const attempts = 12
	signature := op.Info().Signature
	roles := signature.Roles()
	types := make([]ir.Type, len(roles))
	for range attempts {
		own := roles[g.IntN(min(len(roles), 3))]
		for i := range roles {
			switch first := slices.Index([]byte(roles), roles[i]); {
			case first < i:
				types[i] = types[first]
			case roles[i] == own:
				types[i] = t
			case roles[i] == 'C':
				types[i] = pick(g, ir.Bool, types[0].WithElement(ir.Bool))
			case roles[i] == 'E':
				types[i] = types[0].Element()
			case roles[i] == 'M':
				types[i] = types[0].WithElement(ir.IntType(32))
			case roles[i] == 'I' && signature != ir.Scale:
				types[i] = ir.IntType(32)
			default:
				types[i] = pick(g, g.types...)
			}
		}
		if signature.Accepts(types[0], types[1:]...) && g.sensible(op, types) {
			return types
		}
	}
	return nil
}

func (g *generator) sensible(op ir.Op, types []ir.Type) bool {
	// Division of booleans always traps, and llc cannot compile the rarer operators on vectors of them.
	if g.Runnable && types[1].Bits == 1 && !slices.Contains(commonBoolOps, op) {
		return false
	}
	switch op {
	case ir.BitCast, ir.Recast: // arbitrary bits may be a NaN, or no value at all
		risky := types[0].IsFloat() && g.Runnable || types[0].Kind == ir.X86FP80 || types[0].Kind == ir.PPCFP128
		return types[0] != types[1] && !risky
	case ir.Ldexp:
		return types[2].Bits == 32
	default:
		return true
	}
}

func (g *generator) apply(op ir.Op, t ir.Type) bool {
	types := g.typing(op, t)
	if types == nil {
		return false
	}
	n := node{op: op, typ: types[0], flags: g.flagsFor(op)}
	if predicates := ir.Predicates(op); predicates != nil {
		n.predicate = pick(g, predicates...)
	}
	for i, operandType := range types[1:] {
		if i == len(types)-2 {
			n.operands = append(n.operands, g.lastOperand(op, types))
		} else {
			n.operands = append(n.operands, g.operand(operandType))
		}
	}
	g.annotate(&n)
	g.emit(n)
	return true
}

// hasDelicateOperand reports whether most values of op's last operand give poison or undefined behaviour.
func hasDelicateOperand(op ir.Op) bool {
	return op.Is(ir.MayTrap) || slices.Contains([]ir.Op{ir.Shl, ir.LShr, ir.AShr, ir.Extract, ir.Insert}, op)
}

// lastOperand keeps most shifts, divisors and indices in range, and all of a runnable function's.
func (g *generator) lastOperand(op ir.Op, types []ir.Type) id {
	t, source := types[len(types)-1], types[1]
	switch wild := !g.Runnable && g.oneIn(4); {
	case op == ir.Shuffle && t.Scalable:
		return g.integer(t, 0)
	case op == ir.Shuffle:
		return g.literal(t, func() ir.Lane { return bitsOf(t, int64(g.IntN(2*int(source.Lanes)))) })
	case wild:
	case op == ir.Extract || op == ir.Insert:
		return g.integer(t, int64(g.IntN(int(source.Lanes))))
	case op == ir.Shl || op == ir.LShr || op == ir.AShr:
		return g.integer(t, int64(pick(g, int(t.Bits)-1, g.IntN(int(t.Bits)))))
	case op.Is(ir.MayTrap) && g.Runnable:
		return g.integer(t, pick[int64](g, 1, 2, 3, -3, -4, 6))
	case op.Is(ir.MayTrap) && g.oneIn(8):
		return g.constant(t)
	case op.Is(ir.MayTrap):
		return g.integer(t, pick[int64](g, 1, -1, 3, -3, 5, 2, -4, 6, -6))
	}
	return g.operand(t)
}

func (g *generator) flagsFor(op ir.Op) ir.Flags {
	flags := g.usual
	if !g.Runnable && g.oneIn(6) {
		flags &= ir.Flags(g.Uint32())
	}
	if g.oneIn(3) {
		flags |= g.rare & ir.Flags(g.Uint32()&g.Uint32())
	}
	return flags & op.Info().Flags &^ g.Forbid
}

func (g *generator) annotate(n *node) {
	switch {
	case n.op == ir.Select && !g.nodes[n.operands[0]].typ.IsVector() && g.oneIn(6):
		n.metadata = ", !prof !0"
	case !g.hazards || !g.oneIn(4):
	case n.op == ir.FDiv || n.op == ir.Sqrt:
		n.metadata = ", !fpmath !1"
	default:
		n.text = g.callAttributes(n)
	}
}

// twin repeats an instruction with one difference: its flags, the order or a sign of its operands, or its predicate.
func (g *generator) twin(n node) bool {
	if !n.op.Pure() || len(n.operands) < 2 || g.nodes[n.operands[0]].typ == pointer ||
		g.nodes[n.operands[0]].typ != g.nodes[n.operands[1]].typ ||
		g.Runnable && n.op.Info().Signature == ir.IntBinary && !n.op.Is(ir.Commutative) && n.op != ir.Sub {
		return false
	}
	n.operands, n.text, n.metadata = slices.Clone(n.operands), "", ""
	switch i := g.IntN(2); g.IntN(4) {
	case 0:
		n.flags = g.flagsFor(n.op)&ir.Flags(g.Uint32()) | n.flags&g.usual&ir.NSZ
	case 1:
		n.operands[0], n.operands[1] = n.operands[1], n.operands[0]
	case 2:
		n.operands[i] = g.negated(n.operands[i])
	default:
		if predicates := ir.Predicates(n.op); predicates != nil {
			n.predicate = pick(g, n.predicate.Inverse(n.op), n.predicate.Swapped(), pick(g, predicates...))
		}
	}
	g.emit(n)
	return true
}
