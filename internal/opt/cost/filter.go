package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Filter holds the heuristics that skip work for speed. They price single operations, to leave out
// the choices that seem to have nothing to gain: in real code those are most. They may miss a gain, but
// never choose a form, and -effort max does without them.
type Filter struct {
	model  *Model
	prices map[probeKey]float64
	loads  []loading // by constant
	pricer Pricer
	sample code.Program
}

// A loading says whether a constant takes a register, on the model that was last asked about.
type loading struct {
	model  *Model
	loaded bool
}

// takesRegister reports whether a constant is likely to be loaded, rather than taken as an immediate.
func (f *Filter) takesRegister(context *code.Context, id code.ConstantID) bool {
	for len(f.loads) <= int(id) {
		f.loads = append(f.loads, loading{})
	}
	if f.loads[id].model != f.model {
		f.loads[id] = loading{f.model, !f.isImmediate(context, id)}
	}
	return f.loads[id].loaded
}

func (f *Filter) isImmediate(context *code.Context, id code.ConstantID) bool {
	t := context.Pool.Constant(id).Type
	if t.IsFloat() || t.IsVector() {
		return false
	}
	typ := context.Pool.TypeID(t)
	return slices.ContainsFunc([]ir.Op{ir.Add, ir.And}, func(op ir.Op) bool {
		plain := Probe{label: code.Bare(op, typ), types: [code.MaxOperands]code.TypeID{typ, typ}}
		immediate := plain
		immediate.constants[1] = id
		return f.Price(context, immediate) <= f.Price(context, plain)+OneByte // as a short immediate adds under optsize
	})
}

// Seeds reports where involutions seem worth offering: at one that costs something, at a constant
// whose opposite is easier to come by, at a truth value that is counted, and at a comparison whose inverse
// is cheaper.
func (f *Filter) Seeds(g *code.Graph, seed func(v code.Ref, port int, involution ir.Op)) {
	p := g.Program
	for i := range p.Values {
		ref, v := code.Ref(i), &p.Values[i]
		switch {
		case v.Op == code.Constant:
			f.seedConstant(g, ref, seed)
		case g.Views.Inverse[v.Op] == v.Op && !f.isFree(g, ref):
			seed(ref, 0, v.Op)
		case isCounted(g, ref):
			seed(ref, 0, ir.Neg)
		case (v.Op == ir.ICmp || v.Op == ir.FCmp) && f.hasCheaperInverse(g, ref):
			seed(ref, 0, ir.Not)
		}
	}
}

// Absorbs reports whether an instruction takes an involution on an operand for nothing. Integers are
// not asked: one of their involutions that is free often blocks another fusion.
func (f *Filter) Absorbs(g *code.Graph, user code.Ref, operand int, involution ir.Op) bool {
	p := g.Program
	v := &p.Values[user]
	if !v.Op.Pure() || !f.model.Fuses(v.Op, involution) || !g.Pool.Type(p.Values[v.Args[operand]].Type).IsFloat() {
		return false
	}
	plain := ProbeOf(p, v).WithoutConstants()
	var views [code.MaxOperands]ir.Op
	for i, arg := range v.Operands() {
		if i == operand || p.Values[arg].Op == involution {
			views[i] = involution
		}
	}
	wrapped := plain
	wrapped.views = views
	return f.Price(p.Context, wrapped) <= f.Price(p.Context, plain)
}

// Pinned is [Model.Pinned].
func (f *Filter) Pinned(p *code.Program, pinned []bool) []bool { return f.model.Pinned(p, pinned) }

// IsDear reports whether some operations cost so much, with their constants, that as many and some
// more might cost less.
func (f *Filter) IsDear(g *code.Graph, nodes []egraph.NodeID, more int) bool {
	excess := 0.0
	for _, n := range nodes {
		if g.Label(n).Op.Pure() {
			excess += max(f.Price(g.Program.Context, f.probeOf(g, n, true))-1, 0)
		}
	}
	return excess > float64(more)
}

// isFree reports whether every user of an involution absorbs it, unless it simply folds.
func (f *Filter) isFree(g *code.Graph, ref code.Ref) bool {
	values := g.Program.Values
	v := &values[ref]
	if operand := values[v.Args[0]].Op; operand == v.Op || operand == code.Constant {
		return false
	}
	return !slices.ContainsFunc(g.Users.Of(ref), func(u code.User) bool {
		return u.Value == code.None || values[u.Value].Block != v.Block || !f.Absorbs(g, u.Value, int(u.Index), v.Op)
	})
}

func (f *Filter) seedConstant(g *code.Graph, ref code.Ref, seed func(v code.Ref, port int, involution ir.Op)) {
	p := g.Program
	id := code.ConstantID(p.Values[ref].Data)
	c := g.Pool.Constant(id)
	if !c.Type.IsFloat() || !c.IsSplat() || c.Lanes[0].Bits.Bit(int(c.Type.Bits)-1) == 0 {
		return
	}
	opposite := g.Pool.Opposite(id, ir.FNeg)
	isAtHand := g.Operation(code.Label{Op: code.Constant, Data: uint32(opposite)}) != 0
	for _, u := range g.Users.Of(ref) {
		if opposite == 0 || u.Value == code.None || !p.Values[u.Value].Op.Pure() {
			continue
		}
		negative := f.probeOf(g, p.Values[u.Value].Node, true)
		positive := negative
		for i := range positive.constants {
			if positive.constants[i] == id && isAtHand {
				positive.constants[i] = 0
			} else if positive.constants[i] == id {
				positive.constants[i] = opposite
			}
		}
		if f.Price(p.Context, positive) < f.Price(p.Context, negative) {
			seed(u.Value, 1+int(u.Index), ir.FNeg)
		}
	}
}

// isCounted reports whether a value extends a truth value for a sum. One extension is the other's negation,
// and most machines have one of them for less.
func isCounted(g *code.Graph, ref code.Ref) bool {
	values := g.Program.Values
	v := &values[ref]
	if v.Op != ir.ZExt && v.Op != ir.SExt || g.Pool.Type(values[v.Args[0]].Type).Element() != ir.Bool {
		return false
	}
	return slices.ContainsFunc(g.Users.Of(ref), func(u code.User) bool {
		return u.Value != code.None && (values[u.Value].Op == ir.Add || values[u.Value].Op == ir.Sub)
	})
}

// hasCheaperInverse reports whether a comparison costs more than its inverse, where logic separates it
// from the select or branch that would otherwise absorb the inversion.
func (f *Filter) hasCheaperInverse(g *code.Graph, ref code.Ref) bool {
	p := g.Program
	isLogic := func(u code.User) bool {
		return u.Value != code.None && p.Values[u.Value].Op.Pure() && p.Values[u.Value].Type == p.Values[ref].Type
	}
	if !slices.ContainsFunc(g.Users.Of(ref), isLogic) {
		return false
	}
	compare := f.probeOf(g, p.Values[ref].Node, false)
	inverse := compare
	label := compare.label
	inverse.label = code.NewLabel(label.Op, label.Type(), label.Predicate().Inverse(label.Op), label.Flags(), 0)
	return f.Price(p.Context, inverse) < f.Price(p.Context, compare)
}

// choosesItsOperand reports whether a value is the float compare of a minimum or a maximum. One
// instruction may cover it with its select, but only as it is spelled one way round.
func choosesItsOperand(g *code.Graph, ref code.Ref) bool {
	values := g.Program.Values
	return values[ref].Op == ir.FCmp && slices.ContainsFunc(g.Users.Of(ref), func(u code.User) bool {
		return u.Value != code.None && values[u.Value].Op == ir.Select &&
			slices.Contains(values[ref].Operands(), values[u.Value].Args[1])
	})
}

// isRespelling reports whether one node is only another operation on the operands of a value's own,
// that seems no cheaper.
func (f *Filter) isRespelling(g *code.Graph, own, other egraph.NodeID) bool {
	if comparesConstantFirst(g, other) { // no tile may cover it
		return true
	}
	if !g.Label(own).Op.Pure() || !g.Label(other).Op.Pure() || g.Views.IsInvolution(g.Label(other)) {
		return false
	}
	old, now := g.Operands(own), g.Operands(other)
	differs := func(of, from []egraph.ID) bool {
		return slices.ContainsFunc(of, func(class egraph.ID) bool {
			return g.ConstantNode(class) == 0 && !slices.Contains(from, class)
		})
	}
	if differs(old, now) || differs(now, old) {
		return false
	}
	context, before, after := g.Program.Context, f.probeOf(g, own, true), f.probeOf(g, other, true)
	for i, operand := range now { // a constant that the function has is as good as a register
		n := g.ConstantNode(operand)
		isAtHand := n != 0 && g.IsLoaded(n) && !slices.Contains(old, operand)
		if isAtHand && f.takesRegister(context, after.constants[i]) {
			after.constants[i] = 0
		}
	}
	if f.Price(context, after) < f.Price(context, before) {
		return false
	}
	before.branches, after.branches = true, true
	return g.Pool.Type(before.label.Type()) != ir.Bool || f.Price(context, after) >= f.Price(context, before)
}
