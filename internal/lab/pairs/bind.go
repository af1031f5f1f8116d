package pairs

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// matchable returns a copy of f whose left side can be matched, and binds all that the conditions need.
// Where a proof computes a constant, real code has the result, so the rule matches a new constant
// there and tests it.
func (f *fold) matchable() *fold {
	f = f.clone()
	for range pattern.MaxTerms {
		computed := f.firstComputed()
		if computed == nil {
			break
		}
		f = f.hoist(computed)
	}
	for range pattern.MaxTerms {
		name, definition := f.takeDefinition()
		if definition == nil {
			break
		}
		f = f.substitute(name, definition)
	}
	for i, all := range f.conditions {
		f.conditions[i] = slices.DeleteFunc(all, func(t *term) bool {
			unbound := f.unbound(t)
			if unbound != "" {
				f.leaveOut(fmt.Sprintf("the assumption %v, as matching does not tell %s", t, unbound))
			}
			return unbound != ""
		})
	}
	return f
}

// unbound returns a variable of a term that the left side lacks, or "".
func (f *fold) unbound(t *term) string {
	bound := f.left.variables()
	for _, name := range t.variables() {
		if !slices.Contains(bound, name) {
			return name
		}
	}
	return ""
}

func (f *fold) firstComputed() *term {
	for t := range f.left.all() {
		if t != f.left && t.kind == pattern.Operation && t.isConstant() {
			return t
		}
	}
	return nil
}

// hoist puts a new constant variable in the place of a computed constant.
func (f *fold) hoist(computed *term) *fold {
	k := variable(f.freshConstant(), computed.typ)
	f = f.rewrite(func(t *term) *term {
		if t.typ == computed.typ && t.String() == computed.String() {
			return k
		}
		return nil
	})
	unknown := f.unbound(computed)
	solution := solve(computed, k, unknown)
	undoes := computed.op.IsSign() && computed.flags == 0 && computed.args[0].isVariable()
	if solution == nil || !undoes {
		f.require(identical(k, computed))
	}
	if solution == nil {
		return f
	}
	return f.substitute(unknown, solution)
}

func (f *fold) freshConstant() string {
	name := "#k"
	for i := 2; slices.ContainsFunc(f.terms(), func(t *term) bool { return t.word == name }); i++ {
		name = fmt.Sprint("#k", i)
	}
	return name
}

// identical is the condition that two constants have the same bits.
func identical(a, b *term) *term {
	if a.typ.IsFloat() {
		bits := a.typ.WithElement(ir.IntType(a.typ.Bits))
		a, b = operation(ir.BitCast, bits, a), operation(ir.BitCast, bits, b)
	}
	return comparison(ir.ICmp, "eq", a, b)
}

// solve returns a term for a variable of t, given t's value, or nil if it knows none.
func solve(t, value *term, unknown string) *term {
	if t.isVariable() && t.word == unknown {
		return value
	}
	at := slices.IndexFunc(t.args, func(arg *term) bool { return slices.Contains(arg.variables(), unknown) })
	if at < 0 {
		return nil
	}
	inner, other := t.args[at], t.args[len(t.args)-1-at]
	if len(t.args) == 2 && slices.Contains(other.variables(), unknown) {
		return nil
	}
	undo := func(op ir.Op, args ...*term) *term { return solve(inner, operation(op, inner.typ, args...), unknown) }
	switch {
	case t.op.IsSign():
		return undo(t.op, value)
	case t.op == ir.ZExt || t.op == ir.SExt:
		return undo(ir.Trunc, value)
	case t.op == ir.Xor:
		return undo(ir.Xor, value, other)
	case t.op == ir.Add:
		return undo(ir.Sub, value, other)
	case t.op == ir.Sub && at == 0:
		return undo(ir.Add, value, other)
	case t.op == ir.Sub:
		return undo(ir.Sub, other, value)
	case t.op == ir.Shl && (other.word == "1" || other.word == "-1") && at == 1:
		return undo(ir.CtTZ, value)
	case t.op == ir.LShr && other.word == "-1" && at == 1:
		return undo(ir.CtLZ, value)
	default:
		return nil
	}
}

// takeDefinition removes an assumption that equates a variable that the left side lacks with a term
// that it tells, and returns the two.
func (f *fold) takeDefinition() (string, *term) {
	if len(f.conditions) > 1 {
		return "", nil
	}
	for i, t := range f.conditions[0] {
		if t.op != ir.ICmp || t.predicate != "eq" || t.args[0].typ.Kind == ir.Pointer {
			continue
		}
		for side, x := range t.args {
			if definition := t.args[1-side]; x.isVariable() && f.unbound(x) != "" && f.unbound(definition) == "" {
				f.conditions[0] = slices.Delete(f.conditions[0], i, i+1)
				return x.word, definition
			}
		}
	}
	return "", nil
}
