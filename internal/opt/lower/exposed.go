package lower

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// findExposed marks the new values that reach somewhere new, and the old ones that no longer reach
// all that they did. The e-graph knew nothing of the flags and attributes that lifting set aside,
// so only the rest may keep them.
func (l *Lowerer) findExposed() {
	l.exposed, l.bypassed = code.Zeroed(l.exposed, len(l.after.Values)), code.Zeroed(l.bypassed, len(l.before.Values))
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

// restrain takes from a kept instruction whatever was set aside and may no longer hold.
func (l *Lowerer) restrain(e *ir.Edit, ref code.Ref) {
	kept, v := l.values[ref].kept, &l.after.Values[ref]
	source := l.before.Values[kept].Source
	in := &l.f.Instrs[source]
	if v.Op == ir.Phi {
		return
	}
	// Whatever now bypasses the instruction, however far below it, would not see the zero that its nsz picks.
	setAside := in.Flags &^ v.Flags()
	if setAside != 0 && l.exposed[ref] || setAside.Has(ir.NSZ) && l.bypassed[kept] {
		e.SetFlags(source, v.Flags())
	}
	if in.Annotated && l.exposed[ref] {
		e.DropAnnotations(source)
	}
}
