package prove

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A ring is the symbolic algebra with some laws built in that a solver cannot find bit by bit in a
// wide type. Terms that are the same polynomial become one term, so sums and products may be regrouped,
// multiplied out and narrowed. Shifts move inside and, or and xor, and products inside a choice.
type ring struct {
	*sem.Symbolic
	forms   map[sem.Term]polynomial // of the terms that are not atoms
	byForm  map[string]sem.Term
	isZero  map[string]sem.Term // by form
	origins map[sem.Term]origin
}

// An origin is how a term was made, where that helps to take it apart: by and, or or xor, by a
// choice of x or y, by an extension of x, or with x as the low bits and y as the rest.
type origin struct {
	op        ir.Op // ir.Insert for a concatenation
	x, y      sem.Term
	condition sem.Term
}

func newRing(s *sem.Symbolic) ring {
	return ring{s, map[sem.Term]polynomial{}, map[string]sem.Term{}, map[string]sem.Term{}, map[sem.Term]origin{}}
}

func (r ring) form(x sem.Term) polynomial {
	if value, known := r.Known(x); known {
		return constantPolynomial(value)
	}
	if p, ok := r.forms[x]; ok {
		return p
	}
	return atomPolynomial(x, r.Width(x))
}

// named returns the one term that stands for a polynomial. If there is none yet, that becomes x, which equals it.
func (r ring) named(p polynomial, x sem.Term) sem.Term {
	if value, ok := p.constant(); ok {
		return r.Literal(value)
	}
	if atom, ok := p.atom(); ok {
		return atom
	}
	if p.isLarge() {
		return x
	}
	key := p.key()
	if _, ok := r.byForm[key]; !ok {
		r.byForm[key], r.forms[x] = x, p
	}
	return r.byForm[key]
}

// made notes an origin. It must be older than its term, so that taking terms apart comes to an end.
func (r ring) made(x sem.Term, from origin) sem.Term {
	if x > max(from.x, from.y) {
		r.origins[x] = from
	}
	return x
}

func isBitwise(op ir.Op) bool { return op == ir.And || op == ir.Or || op == ir.Xor }

func (r ring) isAllOnes(x sem.Term) bool {
	value, known := r.Known(x)
	return known && value.Equal(sem.Int(value.Width(), -1))
}

// remainder names x - x/y*y. That is SMT-LIB's remainder for a zero divisor too.
func (r ring) remainder(plain, x, y sem.Term, division ir.Op) sem.Term {
	quotient := r.Symbolic.Binary(division, x, y)
	return r.named(r.form(x).plus(r.form(quotient).times(r.form(y)).negated()), plain)
}

//revive:disable:exported sem.Algebra documents these.

func (r ring) Binary(op ir.Op, x, y sem.Term) sem.Term {
	plain, width := r.Symbolic.Binary(op, x, y), r.Width(x)
	inner := r.origins[x]
	switch {
	case op == ir.Add:
		return r.named(r.form(x).plus(r.form(y)), plain)
	case op == ir.Sub:
		return r.named(r.form(x).plus(r.form(y).negated()), plain)
	case op == ir.Mul && r.origins[y].op == ir.Select && inner.op != ir.Select:
		return r.Binary(op, y, x)
	case op == ir.Mul && inner.op == ir.Select && r.origins[y].op != ir.Select:
		return r.Symbolic.If(inner.condition, r.Binary(op, inner.x, y), r.Binary(op, inner.y, y))
	case op == ir.URem:
		return r.remainder(plain, x, y, ir.UDiv)
	case op == ir.SRem:
		return r.remainder(plain, x, y, ir.SDiv)
	case op == ir.Mul:
		return r.named(r.form(x).times(r.form(y)), plain)
	case op == ir.Xor && r.isAllOnes(y):
		return r.named(r.form(x).negated().plus(r.form(y)), plain)
	case isBitwise(op):
		return r.made(plain, origin{op: op, x: x, y: y})
	case (op == ir.Shl || op == ir.LShr || op == ir.AShr) && isBitwise(inner.op):
		return r.Binary(inner.op, r.Binary(op, inner.x, y), r.Binary(op, inner.y, y))
	case op == ir.Shl:
		power := r.Symbolic.Binary(ir.Shl, r.Literal(sem.Uint(width, 1)), y)
		return r.named(r.form(x).times(r.form(power)), plain)
	default:
		return plain
	}
}

func (r ring) MulOverflows(x, y sem.Term, signed bool) sem.Term {
	wide := func(t sem.Term) sem.Term { return r.Extend(t, 2*r.Width(x), signed) }
	return r.Not(r.Equal(r.Binary(ir.Mul, wide(x), wide(y)), wide(r.Binary(ir.Mul, x, y))))
}

func (r ring) If(c, then, otherwise sem.Term) sem.Term {
	chosen := r.Symbolic.If(c, then, otherwise)
	if r.origins[then].op == ir.Select || r.origins[otherwise].op == ir.Select {
		return chosen // taking a chain of choices apart costs more than it finds
	}
	return r.made(chosen, origin{ir.Select, then, otherwise, c})
}

func (r ring) Concat(high, low sem.Term) sem.Term {
	return r.made(r.Symbolic.Concat(high, low), origin{op: ir.Insert, x: low, y: high})
}

func (r ring) Extend(x sem.Term, width uint32, signed bool) sem.Term {
	op := ir.ZExt
	if signed {
		op = ir.SExt
	}
	if from := r.origins[x]; from.op == op || from.op == ir.ZExt && r.Width(from.x) < r.Width(x) {
		x, op = from.x, from.op
	}
	if width == r.Width(x) {
		return x
	}
	return r.made(r.Symbolic.Extend(x, width, op == ir.SExt), origin{op: op, x: x})
}

func (r ring) Extract(x sem.Term, low, width uint32) sem.Term {
	from, inner := r.origins[x], uint32(0)
	if from.op == ir.Insert || from.op == ir.ZExt || from.op == ir.SExt {
		inner = r.Width(from.x)
	}
	p, isPolynomial := r.forms[x]
	switch {
	case width == r.Width(x):
		return x
	case low+width <= inner:
		return r.Extract(from.x, low, width)
	case from.op == ir.Insert && low >= inner:
		return r.Extract(from.y, low-inner, width)
	case low == 0 && (from.op == ir.ZExt || from.op == ir.SExt):
		return r.Extend(from.x, width, from.op == ir.SExt)
	case low == 0 && isPolynomial: // the low bits of a sum or a product depend on the low bits alone
		narrow := p.narrowed(width, func(atom sem.Term) polynomial { return r.form(r.Extract(atom, 0, width)) })
		return r.named(narrow, r.Symbolic.Extract(x, 0, width))
	default:
		return r.Symbolic.Extract(x, low, width)
	}
}

// Equal gives one condition for all the pairs that have the same difference.
func (r ring) Equal(x, y sem.Term) sem.Term {
	difference := r.form(x).plus(r.form(y).negated())
	if value, ok := difference.constant(); ok {
		return r.Truth(value.Equal(sem.Uint(r.Width(x), 0)))
	}
	key := min(difference.key(), difference.negated().key())
	if _, ok := r.isZero[key]; !ok {
		r.isZero[key] = r.Symbolic.Equal(x, y)
	}
	return r.isZero[key]
}

//revive:enable:exported
