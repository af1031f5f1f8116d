package lower

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// findExposed marks the new values that reach somewhere new, and the old ones that no longer reach
// all that they did. The e-graph knew nothing of the flags and attributes that lifting set aside,
// so only the rest may keep them.
func (l *Lowerer) findExposed() {
	l.exposed, l.bypassed = scratch.Zeroed(l.exposed, len(l.after.Values)), scratch.Zeroed(l.bypassed, len(l.before.Values))
	for i, use := range l.after.Uses {
		l.noteOperand(l.before.Uses[i].Value, use.Value)
	}
	for i := range l.values {
		if ref := code.Ref(i); l.values[i].kept == none {
			l.exposed[ref] = true
		} else {
			l.inputs(ref, func(_ int, old, now code.Ref) { l.noteOperand(old, now) })
		}
	}
	l.after.Ancestors(l.exposed)
	l.before.Ancestors(l.bypassed)
}

func (l *Lowerer) noteOperand(old, now code.Ref) {
	if !l.isUnchanged(old, now) {
		l.exposed[now] = true
		l.bypassed[old] = true
	}
}

// restrain takes from an instruction whatever was set aside and may no longer hold.
func (l *Lowerer) restrain(e *ir.Edit, v *code.Value, exposed, bypassed bool) {
	if !v.Op.Pure() {
		return
	}
	in := &l.f.Instrs[v.Source]
	// Whatever now bypasses the instruction, however far below it, would not see the zero that its nsz picks.
	setAside := in.Flags &^ v.Flags()
	if setAside != 0 && exposed || setAside.Has(ir.NSZ) && bypassed {
		e.SetFlags(v.Source, v.Flags())
		if setAside&ir.FastMath != 0 {
			l.lostFastMath = append(l.lostFastMath, v.Source)
		}
	}
	if in.Annotated && exposed {
		e.DropAnnotations(v.Source)
	}
}

// noteReplaced notes an instruction that gives way to the same operation, without the fast-math flags
// that were set aside.
func (l *Lowerer) noteReplaced(old *code.Value, heir code.Ref) {
	v := &l.after.Values[heir]
	setAside := l.f.Instrs[old.Source].Flags &^ old.Flags()
	if old.Op.Pure() && v.Op == old.Op && setAside&^v.Flags()&ir.FastMath != 0 {
		l.lostFastMath = append(l.lostFastMath, old.Source)
	}
}

// appendInputs appends the instructions that give some of a region's inputs.
func appendInputs(sources []ir.ValueID, region *code.Program, marked []bool) []ir.ValueID {
	for i := range region.Values {
		if v := &region.Values[i]; marked[i] && v.Op == code.Input && v.Source != ir.NoValue {
			sources = append(sources, v.Source)
		}
	}
	return sources
}

// Finish follows the last [Lowerer.Apply] of a function, whose whole program it takes. What a region
// does to one of its inputs, it does to all that the input is computed from, outside the region too.
// It returns the instructions whose operation stays in the function but lost a fast-math flag.
func (l *Lowerer) Finish(e *ir.Edit, whole *code.Program) (lostFastMath []ir.ValueID) {
	exposed, bypassed := l.ancestorsOf(whole, l.exposedInputs), l.ancestorsOf(whole, l.bypassedInputs)
	for i := range whole.Values {
		l.restrain(e, &whole.Values[i], exposed[i], bypassed[i])
	}
	l.exposedInputs, l.bypassedInputs = l.exposedInputs[:0], l.bypassedInputs[:0]
	lostFastMath, l.lostFastMath = l.lostFastMath, nil
	return lostFastMath
}

// ancestorsOf marks the values that some instructions are, and all that those are computed from.
func (l *Lowerer) ancestorsOf(whole *code.Program, sources []ir.ValueID) []bool {
	isSource, marked := make([]bool, len(l.f.Instrs)), make([]bool, len(whole.Values))
	for _, source := range sources {
		isSource[source] = true
	}
	for i := range whole.Values {
		v := &whole.Values[i]
		marked[i] = v.IsInstruction() && isSource[v.Source]
	}
	whole.Ancestors(marked)
	return marked
}
