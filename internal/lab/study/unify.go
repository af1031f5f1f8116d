package study

import (
	"maps"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A placed term belongs to one of the two rules being compared, whose variables are distinct.
type placed struct {
	*pattern.Term
	scope *pattern.Scope
	side  int
}

func (p placed) arg(i int) placed { return placed{p.Args[i], p.scope, p.side} }

func (p placed) isVariable() bool {
	return p.Kind == pattern.Variable || p.Kind == pattern.ConstantVariable
}

type variable struct{ side, index int }

// A substitution gives variables their terms. It is copied when it grows, so search can back up.
type substitution map[variable]placed

func (s substitution) resolve(p placed) placed {
	for p.isVariable() {
		bound, ok := s[variable{p.side, p.Variable}]
		if !ok {
			break
		}
		p = bound
	}
	return p
}

// unify reports whether some code fits both terms in a way that accept takes. It looks at operators,
// kinds of type and numbers; flags only narrow a match, and a predicate variable fits any.
func (s substitution) unify(a, b placed, accept func(substitution) bool) bool {
	a, b = s.resolve(a), s.resolve(b)
	if b.Kind == pattern.Variable || !a.isVariable() && b.isVariable() {
		a, b = b, a
	}
	switch {
	case !a.scope.Types[a.Type].Meets(b.scope.Types[b.Type]):
		return false
	case a.isVariable() && b.isVariable() && a.side == b.side && a.Variable == b.Variable:
		return accept(s)
	case a.isVariable():
		if s.contains(b, variable{a.side, a.Variable}) || a.Kind == pattern.ConstantVariable && !b.IsConstant() {
			return false
		}
		grown := maps.Clone(s)
		grown[variable{a.side, a.Variable}] = b
		return accept(grown)
	case a.Kind == pattern.Number && b.Kind == pattern.Number:
		return a.Literal == b.Literal && accept(s)
	case a.IsConstant() || b.IsConstant(): // a computed constant may come out as any
		return a.IsConstant() && b.IsConstant() && accept(s)
	case a.Op != b.Op || a.Predicate.Set&b.Predicate.Set == 0 && a.Predicate.Set != 0:
		return false
	}
	return s.unifyArgs(a, b, 0, 0, accept) || a.Op.Is(ir.Commutative) && s.unifyArgs(a, b, 0, 1, accept)
}

// unifyArgs unifies the operands from one on, with b's first two exchanged if swap is 1.
func (s substitution) unifyArgs(a, b placed, from, swap int, accept func(substitution) bool) bool {
	if from == len(a.Args) {
		return accept(s)
	}
	other := from
	if from < 2 {
		other ^= swap
	}
	return s.unify(a.arg(from), b.arg(other), func(s substitution) bool {
		return s.unifyArgs(a, b, from+1, swap, accept)
	})
}

func (s substitution) contains(p placed, v variable) bool {
	p = s.resolve(p)
	if p.isVariable() {
		return variable{p.side, p.Variable} == v
	}
	for i := range p.Args {
		if s.contains(p.arg(i), v) {
			return true
		}
	}
	return false
}

// same reports whether two terms are one under s, without binding anything more, once pairs of
// signs have cancelled.
func (s substitution) same(a, b placed) bool {
	a, b = s.cancelled(a), s.cancelled(b)
	switch {
	case a.isVariable() || b.isVariable():
		return a.isVariable() && b.isVariable() && a.side == b.side && a.Variable == b.Variable
	case a.Kind != b.Kind || a.Op != b.Op || a.Literal != b.Literal:
		return false
	}
	straight, crossed := true, a.Op.Is(ir.Commutative)
	for i := range a.Args {
		straight = straight && s.same(a.arg(i), b.arg(i))
		crossed = crossed && s.same(a.arg(i), b.arg([...]int{1, 0, 2}[i]))
	}
	return straight || crossed
}

func (s substitution) cancelled(p placed) placed {
	p = s.resolve(p)
	if p.IsSign() {
		if inner := s.cancelled(p.arg(0)); inner.Kind == pattern.Operation && inner.Op == p.Op {
			return s.cancelled(inner.arg(0))
		}
	}
	return p
}
