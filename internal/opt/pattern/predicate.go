package pattern

import (
	"math/bits"

	"github.com/eqsat-go/eqsat/ir"
)

// A PredicateSet has bit p set for each predicate p in it.
type PredicateSet uint16

// Has reports whether p is in the set.
func (s PredicateSet) Has(p ir.Predicate) bool { return s&(1<<p) != 0 }

// A Predicate is the part of a comparison's pattern that says which predicate it has.
type Predicate struct {
	// Without a variable, the predicate is any in Set; a term that is built has just one.
	Set PredicateSet

	Variable         int // from 1; 0 for none
	Inverse, Swapped bool

	// With Other, the predicate holds where both do, or where either does.
	Other  *Predicate
	Either bool
}

// MaxPredicateVariables is the most predicate variables in one scope.
const MaxPredicateVariables = 3

// Predicates holds the value of each predicate variable. The zero value has none bound.
type Predicates struct {
	values [MaxPredicateVariables + 1]ir.Predicate
	bound  [MaxPredicateVariables + 1]bool
}

// Set gives a variable its value.
func (b *Predicates) Set(variable int, value ir.Predicate) {
	b.values[variable], b.bound[variable] = value, true
}

// Match reports whether a comparison's predicate fits p, and binds p's variable to it.
func (b *Predicates) Match(p *Predicate, op ir.Op, actual ir.Predicate, scope *Scope) bool {
	if p.Variable == 0 {
		return p.Set.Has(actual)
	}
	value := p.transform(op, actual)
	if b.bound[p.Variable] {
		return b.values[p.Variable] == value
	}
	b.Set(p.Variable, value)
	return scope.Predicates[p.Variable-1].Allowed.Has(value)
}

// Value returns the predicate that p stands for.
func (b *Predicates) Value(p *Predicate, op ir.Op) ir.Predicate {
	value := p.transform(op, b.values[p.Variable])
	switch {
	case p.Variable == 0:
		return p.Set.first()
	case p.Other == nil:
		return value
	case p.Either:
		return value | b.Value(p.Other, op)
	default:
		return value & b.Value(p.Other, op)
	}
}

// transform undoes itself, so it serves both to bind a variable and to use it.
func (p *Predicate) transform(op ir.Op, value ir.Predicate) ir.Predicate {
	if p.Inverse {
		value = value.Inverse(op)
	}
	if p.Swapped {
		value = value.Swapped()
	}
	return value
}

// IsDefinite reports whether p stands for one predicate once its variables are bound.
func (p *Predicate) IsDefinite() bool {
	return p.Variable != 0 || bits.OnesCount16(uint16(p.Set)) == 1
}

func (s PredicateSet) first() ir.Predicate { return ir.Predicate(bits.TrailingZeros16(uint16(s))) }

func everyPredicate(op ir.Op) PredicateSet {
	var set PredicateSet
	for _, p := range ir.Predicates(op) {
		set |= 1 << p
	}
	return set
}
