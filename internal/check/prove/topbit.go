package prove

import (
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// topBitApart is the symbolic algebra, with the top bit of a term kept apart from the rest through
// masks and choices. Floats that differ only in sign then have one term for their magnitude, and
// what the solver is left to work out hardly grows with the format.
type topBitApart struct {
	*sem.Symbolic
	parts map[sem.Term]parts
}

type parts struct{ top, rest sem.Term }

func (a topBitApart) split(x sem.Term) parts {
	p, ok := a.parts[x]
	if !ok {
		last := a.Width(x) - 1
		p = parts{a.Symbolic.Negative(x), a.Extract(x, 0, last)}
		a.parts[x] = p
	}
	return p
}

func (a topBitApart) join(p parts) sem.Term {
	x := a.Concat(a.Symbolic.If(p.top, a.Literal(sem.Uint(1, 1)), a.Literal(sem.Uint(1, 0))), p.rest)
	a.parts[x] = p
	return x
}

//revive:disable:exported sem.Algebra documents these.

func (a topBitApart) Negative(x sem.Term) sem.Term {
	if a.Width(x) == 1 {
		return a.Symbolic.Negative(x)
	}
	return a.split(x).top
}

func (a topBitApart) If(c, then, otherwise sem.Term) sem.Term {
	if plain := a.Symbolic.If(c, then, otherwise); a.Width(then) <= 1 || plain == then || plain == otherwise {
		return plain
	}
	x, y := a.split(then), a.split(otherwise)
	return a.join(parts{a.Symbolic.If(c, x.top, y.top), a.Symbolic.If(c, x.rest, y.rest)})
}

func (a topBitApart) Equal(x, y sem.Term) sem.Term {
	if a.Width(x) == 1 || x == y {
		return a.Symbolic.Equal(x, y)
	}
	p, q := a.split(x), a.split(y)
	return a.And(a.Not(a.Xor(p.top, q.top)), a.Symbolic.Equal(p.rest, q.rest))
}

func (a topBitApart) Binary(op ir.Op, x, y sem.Term) sem.Term {
	mask, isMask := a.Known(y)
	if _, known := a.Known(x); known || !isMask || a.Width(x) == 1 {
		return a.Symbolic.Binary(op, x, y)
	}
	switch p, sign := a.split(x), sem.SignBit(a.Width(x)); {
	case op == ir.Xor && mask.Equal(sign):
		return a.join(parts{a.Not(p.top), p.rest})
	case op == ir.And && mask.Equal(new(sem.Concrete).Binary(ir.Sub, sign, sem.Uint(a.Width(x), 1))):
		return a.join(parts{a.Truth(false), p.rest})
	default:
		return a.Symbolic.Binary(op, x, y)
	}
}

// Float orders operands that commute by their magnitudes' terms, so that x-y and y-x share arithmetic.
func (a topBitApart) Float(op ir.Op, kind ir.Kind, x, y, z sem.Term) sem.Term {
	if op.Is(ir.Commutative) && a.split(y).rest < a.split(x).rest {
		x, y = y, x
	}
	return a.Symbolic.Float(op, kind, x, y, z)
}

//revive:enable:exported
