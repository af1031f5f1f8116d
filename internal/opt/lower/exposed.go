package lower

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A taint marks some of a program's values, and everything that they are computed from.
type taint struct {
	marked  []bool
	pending []code.Ref
}

func (t *taint) reset(p *code.Program) {
	t.marked = append(t.marked[:0], make([]bool, len(p.Values))...)
}

func (t *taint) mark(ref code.Ref) {
	if !t.marked[ref] {
		t.marked[ref], t.pending = true, append(t.pending, ref)
	}
}

func (t *taint) spread(p *code.Program) {
	for len(t.pending) > 0 {
		v := &p.Values[t.pending[len(t.pending)-1]]
		t.pending = t.pending[:len(t.pending)-1]
		for _, arg := range v.Operands() {
			t.mark(arg)
		}
		for _, edge := range p.Incoming(v) {
			t.mark(edge.Value)
		}
	}
}

// findExposed marks the new values that reach somewhere new, and the old ones that no longer reach
// all that they did. The e-graph knew nothing of the flags and attributes that lifting set aside,
// so only the rest may keep them.
func (l *Lowerer) findExposed() {
	l.exposed.reset(l.after)
	l.bypassed.reset(l.before)
	for i, use := range l.after.Uses {
		l.noteOperand(l.before.Uses[i].Value, use.Value)
	}
	for i := range l.values {
		if ref := code.Ref(i); l.values[i].kept == none {
			l.exposed.mark(ref)
		} else {
			l.inputs(ref, func(_ int, old, now code.Ref) { l.noteOperand(old, now) })
		}
	}
	l.exposed.spread(l.after)
	l.bypassed.spread(l.before)
}

func (l *Lowerer) noteOperand(old, now code.Ref) {
	if l.values[now].kept != old {
		l.exposed.mark(now)
		l.bypassed.mark(old)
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
	if setAside != 0 && l.exposed.marked[ref] || setAside.Has(ir.NSZ) && l.bypassed.marked[kept] {
		e.SetFlags(source, v.Flags())
	}
	if in.Annotated && l.exposed.marked[ref] {
		e.DropAnnotations(source)
	}
}
