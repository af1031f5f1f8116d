package axiom

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A polynomial is a sum of monomials, in order.
type polynomial []monomial

// A monomial is a coefficient times some factors, in order.
type monomial struct {
	coefficient
	factors []factor
}

type factor struct {
	atom     atom
	inverted bool
}

// An atom is a value that stays in one piece: from 0 up an operand, and from -1 down a group.
type atom int

func variable(a atom) polynomial { return polynomial{{one, []factor{{atom: a}}}} }

func (p polynomial) isConstant() bool {
	return !slices.ContainsFunc(p, func(m monomial) bool { return len(m.factors) > 0 })
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

func compareFactors(a, b factor) int {
	return cmp.Or(cmp.Compare(a.atom, b.atom), compareBools(a.inverted, b.inverted))
}

// These bound a normal form, which can be exponentially larger than its term.
const (
	maxMonomials = 1 << 12
	maxFactors   = 1 << 8
	maxRoundings = 1 << 8
)

// An algebra computes with polynomials by the laws that a licence allows. Where a law is missing,
// it puts the operand in brackets: the group is then one atom.
type algebra struct {
	licence      ir.Flags
	assumesNoNaN bool
	precision    uint
	groups       []polynomial
	failed       bool // the results mean nothing
}

// isRing reports whether products distribute over sums, and opposite terms cancel.
func (a *algebra) isRing() bool { return a.licence.Has(ir.Reassoc | ir.NSZ) }

func (a *algebra) group(p polynomial) polynomial {
	at := slices.IndexFunc(a.groups, func(other polynomial) bool { return a.equal(p, other) })
	if at < 0 {
		at, a.groups = len(a.groups), append(a.groups, p)
	}
	return variable(atom(-1 - at))
}

// compare is 0 for monomials that may be added into one. Without nsz, x and -x may not.
func (a *algebra) compare(m, n monomial) int {
	order := slices.CompareFunc(m.factors, n.factors, compareFactors)
	if order != 0 || a.isRing() || len(m.factors) == 0 {
		return order
	}
	return compareBools(m.negative, n.negative)
}

func (a *algebra) equal(p, q polynomial) bool {
	if a.isRing() {
		p, q = withoutZeros(p), withoutZeros(q)
	}
	return slices.EqualFunc(p, q, func(m, n monomial) bool {
		return a.compare(m, n) == 0 && m.matches(n.coefficient, a.precision)
	})
}

func withoutZeros(p polynomial) polynomial {
	return slices.DeleteFunc(slices.Clone(p), func(m monomial) bool { return m.isZero() })
}

func (a *algebra) add(p, q polynomial) polynomial { return a.collect(slices.Concat(p, q)) }

// collect sorts monomials, and adds up those that are alike.
func (a *algebra) collect(all []monomial) polynomial {
	slices.SortStableFunc(all, a.compare)
	var sum polynomial
	for _, m := range all {
		if last := len(sum) - 1; last >= 0 && a.compare(sum[last], m) == 0 {
			m.coefficient, sum = sum[last].plus(m.coefficient), sum[:last]
		}
		a.failed = a.failed || len(m.factors) > maxFactors || m.roundings > maxRoundings
		sum = append(sum, m)
	}
	return sum
}

// asFactor brackets a sum that must not be multiplied out.
func (a *algebra) asFactor(p polynomial) polynomial {
	if len(p) > 1 && !a.isRing() {
		return a.group(p)
	}
	return p
}

func (a *algebra) negate(p polynomial) polynomial {
	negated := slices.Clone(a.asFactor(p))
	for i := range negated {
		negated[i].negative = !negated[i].negative
	}
	return negated
}

func (a *algebra) multiply(p, q polynomial) polynomial {
	p, q = a.asFactor(p), a.asFactor(q)
	if len(p)*len(q) > maxMonomials {
		a.failed = true
		return nil
	}
	var all []monomial
	for _, m := range p {
		for _, n := range q {
			all = append(all, a.product(m, n))
		}
	}
	return a.collect(all)
}

// parts counts what a monomial is the product of.
func (m monomial) parts() int {
	if m.isUnit() {
		return len(m.factors)
	}
	return len(m.factors) + 1
}

// bracket makes one factor of a product, and leaves its sign outside.
func (a *algebra) bracket(m monomial) monomial {
	negative := m.negative
	m.negative = false
	m = a.group(polynomial{m})[0]
	m.negative = negative
	return m
}

func (a *algebra) product(m, n monomial) monomial {
	if !a.licence.Has(ir.Reassoc) {
		if m.parts() > 1 && n.parts() > 0 {
			m = a.bracket(m)
		}
		if n.parts() > 1 && m.parts() > 0 {
			n = a.bracket(n)
		}
	}
	factors := slices.Clone(m.factors)
	for _, f := range n.factors {
		opposite := slices.Index(factors, factor{f.atom, !f.inverted})
		if opposite >= 0 && a.assumesNoNaN && a.licence.Has(ir.Reassoc) {
			factors = slices.Delete(factors, opposite, opposite+1)
		} else {
			factors = append(factors, f)
		}
	}
	slices.SortFunc(factors, compareFactors)
	return monomial{m.times(n.coefficient), factors}
}

// isQuotient reports whether arcp alone may turn a monomial upside down: a/b, but not a*b.
func (m monomial) isQuotient() bool {
	inverted := 0
	for _, f := range m.factors {
		if f.inverted {
			inverted++
		}
	}
	return m.parts() < 2 || inverted == 1
}

func (a *algebra) invert(p polynomial) polynomial {
	if len(p) != 1 {
		p = a.group(p)
	}
	m := p[0]
	if m.isZero() || !a.licence.Has(ir.Reassoc) && !m.isQuotient() {
		m = a.bracket(m)
	}
	factors := slices.Clone(m.factors)
	for i := range factors {
		factors[i].inverted = !factors[i].inverted
	}
	slices.SortFunc(factors, compareFactors)
	return polynomial{{m.reciprocal(), factors}}
}
