package lift

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// countConstants counts the function's uses of each constant that takes a register.
func (l *Lifter) countConstants() {
	for _, id := range l.held {
		l.context.Held[id] = 0
	}
	l.held = l.held[:0]
	for v := range ir.ValueID(len(l.f.Instrs)) {
		for _, operand := range l.f.Operands(v) {
			if operand.Value == ir.NoValue && takesRegister(operand.Type) {
				l.count(l.pool.Operand(l.f, operand), 1)
			}
		}
	}
}

// takesRegister is false for scalar integers, whose other users mostly take them as immediates.
func takesRegister(t ir.Type) bool { return t.IsFloat() || t.IsVector() }

func (l *Lifter) count(id code.ConstantID, change int32) {
	l.context.Held = extended(l.context.Held, l.pool.ConstantLimit())
	if l.context.Held[id] == 0 {
		l.held = append(l.held, id)
	}
	l.context.Held[id] += change
}

// Keep tells the later pieces of a function which constants a piece ended up with.
func (l *Lifter) Keep(p *code.Program) { l.hold(p, 1) }

func (l *Lifter) hold(p *code.Program, change int32) {
	p.EachUse(func(ref code.Ref) {
		if v := &p.Values[ref]; v.Op == code.Constant && takesRegister(l.pool.Type(v.Type)) {
			l.count(code.ConstantID(v.Data), change)
		}
	})
}
