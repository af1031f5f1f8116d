package lower

import (
	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/ir"
)

// findExposed marks the kept instructions whose results now reach somewhere new. The e-graph knew
// nothing of the flags and attributes that lifting set aside, so only the rest may keep them.
func (l *Lowerer) findExposed() {
	for i := range l.values {
		l.values[i].uses = 0
	}
	l.before.EachUse(func(ref code.Ref) { l.heirs[ref].uses++ })
	l.after.EachUse(func(ref code.Ref) { l.values[ref].uses++ })
	for i, use := range l.after.Uses {
		l.exposeUnlessKept(l.before.Uses[i].Value, use.Value)
	}
	for i := range l.values {
		if ref := code.Ref(i); l.values[i].kept == none {
			l.expose(ref)
		} else {
			l.inputs(ref, func(_ int, old, now code.Ref) { l.exposeUnlessKept(old, now) })
		}
	}
	for len(l.tainted) > 0 {
		v := &l.after.Values[l.tainted[len(l.tainted)-1]]
		l.tainted = l.tainted[:len(l.tainted)-1]
		for _, arg := range v.Operands() {
			l.expose(arg)
		}
		for _, edge := range l.after.Incoming(v) {
			l.expose(edge.Value)
		}
	}
}

func (l *Lowerer) exposeUnlessKept(old, now code.Ref) {
	if l.values[now].kept != old {
		l.expose(now)
	}
}

func (l *Lowerer) expose(ref code.Ref) {
	if !l.values[ref].exposed {
		l.values[ref].exposed, l.tainted = true, append(l.tainted, ref)
	}
}

// restrain takes from a kept instruction whatever was set aside and may no longer hold.
func (l *Lowerer) restrain(e *ir.Edit, ref code.Ref) {
	here, v := &l.values[ref], &l.after.Values[ref]
	source := l.before.Values[here.kept].Source
	in := &l.f.Instrs[source]
	if v.Op == ir.Phi {
		return
	}
	// A user that now bypasses the instruction would not see the zero that its nsz picks.
	setAside := in.Flags &^ v.Flags()
	if setAside != 0 && here.exposed || setAside.Has(ir.NSZ) && here.uses != l.heirs[here.kept].uses {
		e.SetFlags(source, v.Flags())
	}
	if in.Annotated && here.exposed {
		e.DropAnnotations(source)
	}
}
