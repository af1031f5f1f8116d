package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/axiom"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// An expression is an operation of the target on other expressions, or else a leaf or a constant.
type expression struct {
	in      *instr
	args    []*expression
	operand *operand
	term    *axiom.Term
}

// literal returns the expression of a constant, or nil if it is not a plain number.
func (p *program) literal(o *operand) *expression {
	c, ok := p.Constant(o.Operand)
	if !ok || c.Has(ir.Undef) {
		return nil
	}
	return &expression{operand: o, term: &axiom.Term{Type: o.Type, Constant: c}}
}

func apply(in *instr, args ...*expression) *expression {
	e := &expression{in: in, args: args, term: &axiom.Term{Type: in.Result, Op: in.Op, Flags: in.Flags}}
	for _, arg := range args {
		e.term.Args = append(e.term.Args, arg.term)
	}
	return e
}

func negation(e *expression) *expression { return apply(synthetic(ir.FNeg, 0, e.term.Type), e) }

// synthetic returns an instruction that neither function has.
func synthetic(op ir.Op, flags ir.Flags, t ir.Type) *instr {
	return &instr{
		Operation:   sem.Operation{Op: op, Flags: flags, Result: t, Operand: t},
		operands:    make([]operand, op.Arity()),
		approximate: flags&ir.Approximate != 0,
	}
}

// term writes an instruction down to the values whose terms are known, and adds to those.
// It returns nil if it meets a constant that is not a plain number.
func (p *program) term(in *instr, known map[ir.ValueID]*axiom.Term) *axiom.Term {
	if t, ok := known[in.id]; ok {
		return t
	}
	t := &axiom.Term{Type: in.Result, Op: in.Op, Flags: in.Flags, Args: make([]*axiom.Term, len(in.operands))}
	for i := range in.operands {
		o := &in.operands[i]
		if o.Value != ir.NoValue {
			t.Args[i] = p.term(&p.code[o.Value], known)
		} else if constant := p.literal(o); constant != nil {
			t.Args[i] = constant.term
		}
	}
	if slices.Contains(t.Args, nil) {
		t = nil
	}
	known[in.id] = t
	return t
}

// equal compares each shared operation only once, to stay linear. A wrong answer can only lose a choice.
func (e *expression) equal(other *expression, seen map[*expression]bool) bool {
	if e.in == nil || other.in == nil || seen[e] {
		return e.operand == other.operand
	}
	seen[e] = true
	return e.in.Operation == other.in.Operation &&
		slices.EqualFunc(e.args, other.args, func(x, y *expression) bool { return x.equal(y, seen) })
}

// follow computes an expression from the source's values.
func (r *run) follow(e *expression, done map[*expression]value) value {
	if e.in == nil {
		return r.valueOf(e.operand)
	}
	v, ok := done[e]
	if !ok {
		operands := make([]value, len(e.args))
		for i, arg := range e.args {
			operands[i] = r.follow(arg, done)
		}
		v = r.evaluate(e.in, operands)
		done[e] = v
	}
	return v
}
