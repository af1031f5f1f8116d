package lower

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// Accuracies names the !fpmath node that each accuracy stands for.
type Accuracies interface {
	Accuracy(code.Accuracy) int32
}

// Apply makes the edits of the last plan.
func (l *Lowerer) Apply(e *ir.Edit, accuracies Accuracies) {
	l.exposedInputs = appendInputs(l.exposedInputs, l.after, l.exposed)
	l.bypassedInputs = appendInputs(l.bypassedInputs, l.before, l.bypassed)
	for i := range l.values {
		l.values[i].ref = l.define(e, code.Ref(i), accuracies)
	}
	for i := range l.values {
		l.connect(e, code.Ref(i))
	}
	for i, use := range l.after.Uses {
		if l.values[use.Value].kept != l.before.Uses[i].Value {
			e.SetOperand(use.User, int(use.Operand), l.values[use.Value].ref)
		}
		if use.Inverted {
			e.SwapTargets(use.User)
		}
	}
	for i := range l.before.Values {
		old, equal := &l.before.Values[i], l.heirs[i]
		switch {
		case !old.IsInstruction():
		case equal == none:
			e.Remove(old.Source, ir.Ref{})
		case l.values[equal].kept != code.Ref(i):
			e.Remove(old.Source, l.values[equal].ref)
			l.noteReplaced(old, equal)
		}
	}
}

// define returns a new value's name in the edit, inserting its instruction if it needs one.
func (l *Lowerer) define(e *ir.Edit, ref code.Ref, accuracies Accuracies) ir.Ref {
	v, here := &l.after.Values[ref], &l.values[ref]
	switch {
	case here.kept != none:
		return ir.ValueRef(l.before.Values[here.kept].Source)
	case v.Op == code.Constant:
		return ir.ConstantRef(l.after.Pool.Constant(code.ConstantID(v.Data)))
	case v.Op == ir.Phi:
		return e.InsertPhi(v.Source, l.after.Pool.Type(v.Type), l.f.Instrs[v.Source].Flags)
	case !v.Op.Pure() && v.Source == ir.NoValue:
		return ir.OperandRef(ir.Operand{Value: ir.NoValue, Type: l.after.Pool.Type(v.Type), Span: v.Global})
	case !v.Op.Pure():
		return ir.ValueRef(v.Source)
	}
	def := ir.Def{
		Op: v.Op, Predicate: v.Predicate(), Flags: v.Flags(), Type: l.after.Pool.Type(v.Type),
		Origin: v.Source, Accuracy: accuracies.Accuracy(v.Accuracy()), Profile: ir.NoValue,
	}
	if def.Origin == ir.NoValue {
		def.Origin = here.position
	}
	if v.Profile != code.Unrelated {
		def.Profile, def.SwapProfile = v.Source, v.Profile == code.InverseCondition
	}
	for _, arg := range v.Operands() {
		def.Args = append(def.Args, l.values[arg].ref)
	}
	// LLVM writes a constant on the right, and some of its patterns look only there.
	maySwap := v.Op.Is(ir.Commutative) || v.Op == ir.ICmp || v.Op == ir.FCmp
	if maySwap && l.after.Values[v.Args[0]].Op == code.Constant {
		def.Args[0], def.Args[1], def.Predicate = def.Args[1], def.Args[0], def.Predicate.Swapped()
	}
	return e.Insert(here.position, def)
}

// connect gives kept instructions and new phis their operands, now that all have names.
func (l *Lowerer) connect(e *ir.Edit, ref code.Ref) {
	here := &l.values[ref]
	if here.kept == none {
		for i, edge := range l.after.Incoming(&l.after.Values[ref]) {
			e.SetIncoming(here.ref, i, l.values[edge.Value].ref)
		}
		return
	}
	l.restrain(e, &l.before.Values[here.kept], l.exposed[ref], l.bypassed[here.kept])
	l.inputs(ref, func(operand int, old, now code.Ref) {
		if !l.isUnchanged(old, now) {
			e.SetOperand(l.before.Values[here.kept].Source, operand, l.values[now].ref)
		}
	})
}
