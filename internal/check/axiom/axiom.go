// Package axiom decides which rewrites of float arithmetic the flags reassoc and arcp allow.
//
// LLVM gives these two flags no values, only rewrites, so no solver can prove a use of them. The
// prover and the verifier both ask [Allows] instead, and so assume exactly the same:
//
//   - reassoc: sums may be regrouped, products may be regrouped, and constants that meet may be
//     combined and rounded. An fma or fmuladd counts as its product and its sum.
//   - reassoc with nsz: products may also be multiplied out or factored, sums negated, and opposite
//     terms cancelled, all of which can change the sign of a zero. To cancel every operand, as in
//     x-x, or to cancel y against 1/y, takes nnan too.
//   - arcp: a/b may be exchanged with a*(1/b), and 1/(a/b) with b/a.
//
// Every operation that a rewrite consumes must have the flags that it uses, except for fneg, which is
// exact. A new operation may have only the flags that all the consumed ones have, and may fuse only
// if they allow it. The result may replace the original, but is not equal to it.
//
// The package sees expressions alone. Its caller must check that a consumed operation has no other
// user that keeps the old value, and must number the uses of a value that may be undef apart.
package axiom

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A Term is an expression. Terms may share operands, and equal ones need not be the same pointer.
type Term struct {
	Type ir.Type

	// An operation has Args. It may be any pure one: an operation that the axioms say nothing of
	// must stay as it is, but its operands may be rewritten.
	Op        ir.Op
	Predicate ir.Predicate
	Flags     ir.Flags
	Args      []*Term

	// A leaf is Constant if that has lanes, and otherwise the unknown value that Input numbers.
	Constant ir.Constant
	Input    int
}

// Allows reports whether after may replace before, and which of reassoc, arcp and nsz that takes.
// It takes none if the terms differ only in the order of operands that commute, or in dropped flags.
// It reports false for a term whose normal form is too large, as well as for a wrong rewrite.
func Allows(before, after *Term) (used ir.Flags, ok bool) {
	d := decider{canonical: map[*Term]*Term{}, byShape: map[shape]*Term{}, answers: map[[2]*Term]answer{}}
	found := d.allows(d.intern(before), d.intern(after))
	return found.used, found.ok
}

// Statements puts into words the axioms that some flags stand for.
func Statements(used ir.Flags) []string {
	var all []string
	switch {
	case used.Has(ir.Reassoc | ir.NSZ):
		all = append(all, "reassoc with nsz lets sums and products obey the laws of real numbers")
	case used.Has(ir.Reassoc):
		all = append(all, "reassoc lets sums, and products, be regrouped")
	}
	if used.Has(ir.ARcp) {
		all = append(all, "arcp lets a quotient be a product with the reciprocal")
	}
	return all
}

// licences are the sets of flags that allow some rewrite, the weakest first.
var licences = []ir.Flags{
	ir.ARcp, ir.Reassoc, ir.Reassoc | ir.ARcp, ir.Reassoc | ir.NSZ, ir.Reassoc | ir.NSZ | ir.ARcp,
}

type answer struct {
	used ir.Flags
	ok   bool
}

// A decider compares interned terms, which are equal only if they are the same pointer.
type decider struct {
	canonical map[*Term]*Term
	byShape   map[shape]*Term
	answers   map[[2]*Term]answer
}

// A shape is a term as a map key.
type shape struct {
	typ       ir.Type
	op        ir.Op
	predicate ir.Predicate
	flags     ir.Flags
	args      [3]*Term
	constant  string
	input     int
}

func (d *decider) intern(t *Term) *Term {
	if known, ok := d.canonical[t]; ok {
		return known
	}
	key := shape{typ: t.Type, op: t.Op, predicate: t.Predicate, flags: t.Flags, input: t.Input}
	if len(t.Constant.Lanes) > 0 {
		key.constant = t.Constant.String()
	}
	for i, arg := range t.Args {
		key.args[i] = d.intern(arg)
	}
	known := d.byShape[key]
	if known == nil {
		fresh := *t
		fresh.Args = slices.Clone(key.args[:len(t.Args)])
		known = &fresh
		d.byShape[key] = known
		if t.Op.Is(ir.Commutative) {
			key.args[0], key.args[1] = key.args[1], key.args[0]
			d.byShape[key] = known
		}
	}
	d.canonical[t] = known
	return known
}

func (d *decider) allows(before, after *Term) answer {
	if before == after || before.Type != after.Type || len(before.Args) == 0 {
		return answer{ok: before == after}
	}
	found, done := d.answers[[2]*Term{before, after}]
	if !done {
		found = d.decide(before, after)
		d.answers[[2]*Term{before, after}] = found
	}
	return found
}

func (d *decider) decide(before, after *Term) answer {
	if found := d.congruent(before, after); found.ok {
		return found
	}
	// What after still computes is best left whole, since it then needs no flags. But one use of it
	// may have been taken apart while another stays.
	for _, whole := range []map[*Term]bool{subterms(after), nil} {
		for _, licence := range licences {
			if found := d.rewrites(before, after, licence, whole); found.ok {
				return found
			}
		}
	}
	return answer{}
}

// congruent decides whether two terms are one operation, whose operands have been rewritten.
func (d *decider) congruent(before, after *Term) answer {
	if before.Op != after.Op || before.Predicate != after.Predicate || !before.Flags.Has(after.Flags) {
		return answer{}
	}
	found := d.allowsEach(before.Args, after.Args)
	if !found.ok && before.Op.Is(ir.Commutative) {
		swapped := slices.Clone(before.Args)
		swapped[0], swapped[1] = swapped[1], swapped[0]
		found = d.allowsEach(swapped, after.Args)
	}
	return found
}

func (d *decider) allowsEach(before, after []*Term) answer {
	all := answer{ok: len(before) == len(after)}
	for i := 0; all.ok && i < len(before); i++ {
		found := d.allows(before[i], after[i])
		all = answer{all.used | found.used, found.ok}
	}
	return all
}

func subterms(root *Term) map[*Term]bool {
	all := map[*Term]bool{}
	var visit func(*Term)
	visit = func(t *Term) {
		if all[t] {
			return
		}
		all[t] = true
		for _, arg := range t.Args {
			visit(arg)
		}
	}
	visit(root)
	return all
}
