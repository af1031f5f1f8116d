package lift

import (
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An occurrence is a rule's left side, found in a function. It looks at operators, flags and
// numbers only: saturation decides whether the rule really applies.
type occurrence struct {
	instructions []ir.ValueID
	bindings     []binding
}

type binding struct {
	variable int
	user     ir.ValueID
	operand  int
}

// seedStart seeds a rule's left side, if it is at v, with the signs that its right side needs.
func (l *Lifter) seedStart(v ir.ValueID, s *rules.Rewrite) {
	o := &l.occurrence
	o.instructions, o.bindings = o.instructions[:0], o.bindings[:0]
	if !l.occurs(s.From, v) {
		return
	}
	shared := ir.NoValue
	if s.Fuses {
		shared = o.instructions[1]
	}
	for _, member := range o.instructions {
		l.seeds = append(l.seeds, seed{kind: matchSeed, value: member, other: shared, joins: true})
	}
	l.seeds = append(l.seeds, seed{kind: matchSeed, value: v, other: shared, signs: signsOf(s.To)})
	for _, b := range o.bindings {
		if operand := l.f.Operands(b.user)[b.operand].Value; operand != ir.NoValue {
			if signs := signsOver(s.To, b.variable); signs != 0 {
				l.seeds = append(l.seeds, seed{kind: matchSeed, value: operand, other: shared, signs: signs})
			}
		}
	}
}

func (l *Lifter) occurs(t *pattern.Term, v ir.ValueID) bool {
	in, o := &l.f.Instrs[v], &l.occurrence
	if in.Op != t.Op || !in.Flags.Has(t.Flags) || isCompare(t.Op) && !t.Predicate.Set.Has(in.Predicate) {
		return false
	}
	o.instructions = append(o.instructions, v)
	instructions, bindings := len(o.instructions), len(o.bindings)
	if l.operandsOccur(t, v, 0) {
		return true
	}
	o.instructions, o.bindings = o.instructions[:instructions], o.bindings[:bindings]
	return t.Op.Is(ir.Commutative) && l.operandsOccur(t, v, 1)
}

// operandsOccur matches a term's operands, the first two exchanged if swap is 1.
func (l *Lifter) operandsOccur(t *pattern.Term, v ir.ValueID, swap int) bool {
	for i, arg := range t.Args {
		if i < 2 {
			i ^= swap
		}
		var ok bool
		switch operand := l.f.Operands(v)[i]; arg.Kind {
		case pattern.Operation:
			ok = operand.Value != ir.NoValue && l.occurs(arg, operand.Value)
		case pattern.Number:
			ok = l.passes(operandTest{kind: arg.Kind, literal: arg.Literal}, operand)
		default:
			ok = l.passes(operandTest{kind: arg.Kind}, operand) && l.bind(binding{arg.Variable, v, i})
		}
		if !ok {
			return false
		}
	}
	return true
}

func (l *Lifter) bind(b binding) bool {
	for _, earlier := range l.occurrence.bindings {
		if earlier.variable == b.variable {
			return l.identity(l.f.Operands(earlier.user)[earlier.operand]) == l.identity(l.f.Operands(b.user)[b.operand])
		}
	}
	l.occurrence.bindings = append(l.occurrence.bindings, b)
	return true
}

func (l *Lifter) passes(test operandTest, operand ir.Operand) bool {
	if test.element != (ir.Type{}) && test.element != operand.Type.Element() {
		return false
	}
	if test.kind == pattern.Variable {
		return true
	}
	constant := l.pool.Operand(l.f, operand)
	if constant == 0 || test.kind == pattern.ConstantVariable {
		return constant != 0
	}
	want := l.pool.Literal(test.literal, operand.Type)
	return constant == want || l.pool.Resembles(constant, want)
}
