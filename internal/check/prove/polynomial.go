package prove

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A polynomial is a sum of monomials modulo 2^width, whose atoms are terms of the solver.
// The monomials are in the order of their atoms, and none is zero.
type polynomial struct {
	width     uint32
	monomials []monomial
}

type monomial struct {
	coefficient sem.Bits
	atoms       []sem.Term // sorted
}

func constantPolynomial(value sem.Bits) polynomial {
	return collected(value.Width(), []monomial{{coefficient: value}})
}

func atomPolynomial(atom sem.Term, width uint32) polynomial {
	return polynomial{width, []monomial{{sem.Uint(width, 1), []sem.Term{atom}}}}
}

// collected adds up monomials.
func collected(width uint32, all []monomial) polynomial {
	slices.SortFunc(all, func(m, n monomial) int { return slices.Compare(m.atoms, n.atoms) })
	var sum []monomial
	for _, m := range all {
		if last := len(sum) - 1; last >= 0 && slices.Equal(sum[last].atoms, m.atoms) {
			m.coefficient, sum = new(sem.Concrete).Binary(ir.Add, sum[last].coefficient, m.coefficient), sum[:last]
		}
		if !m.coefficient.Equal(sem.Uint(width, 0)) {
			sum = append(sum, m)
		}
	}
	return polynomial{width, sum}
}

func (p polynomial) plus(q polynomial) polynomial {
	return collected(p.width, slices.Concat(p.monomials, q.monomials))
}

func (p polynomial) negated() polynomial { return p.times(constantPolynomial(sem.Int(p.width, -1))) }

func (p polynomial) times(q polynomial) polynomial {
	var all []monomial
	for _, m := range p.monomials {
		for _, n := range q.monomials {
			atoms := slices.Concat(m.atoms, n.atoms)
			slices.Sort(atoms)
			all = append(all, monomial{new(sem.Concrete).Binary(ir.Mul, m.coefficient, n.coefficient), atoms})
		}
	}
	return collected(p.width, all)
}

// narrowed returns the low bits of p, given those of each atom.
func (p polynomial) narrowed(width uint32, low func(atom sem.Term) polynomial) polynomial {
	sum := polynomial{width: width}
	for _, m := range p.monomials {
		product := constantPolynomial(new(sem.Concrete).Extract(m.coefficient, 0, width))
		for _, atom := range m.atoms {
			product = product.times(low(atom))
		}
		sum = sum.plus(product)
	}
	return sum
}

func (p polynomial) constant() (sem.Bits, bool) {
	if len(p.monomials) == 0 {
		return sem.Uint(p.width, 0), true
	}
	return p.monomials[0].coefficient, len(p.monomials) == 1 && len(p.monomials[0].atoms) == 0
}

// atom returns the term that p is, if it is just one.
func (p polynomial) atom() (sem.Term, bool) {
	if len(p.monomials) != 1 || len(p.monomials[0].atoms) != 1 {
		return 0, false
	}
	return p.monomials[0].atoms[0], p.monomials[0].coefficient.Equal(sem.Uint(p.width, 1))
}

// isLarge reports whether p is better left as an atom: multiplying out can take exponential room.
func (p polynomial) isLarge() bool {
	const maxMonomials, maxDegree = 32, 8
	return len(p.monomials) > maxMonomials ||
		slices.ContainsFunc(p.monomials, func(m monomial) bool { return len(m.atoms) > maxDegree })
}

// key is the same for equal polynomials alone.
func (p polynomial) key() string {
	key := fmt.Append(nil, p.width)
	for _, m := range p.monomials {
		key = fmt.Appendf(key, " %v%v", m.coefficient, m.atoms)
	}
	return string(key)
}
