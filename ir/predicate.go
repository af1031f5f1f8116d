package ir

import "slices"

// A Predicate is the set of outcomes for which a comparison is true.
type Predicate uint8

// The outcomes of a comparison. A predicate of icmp that orders its operands also says how.
const (
	Equal Predicate = 1 << iota
	Greater
	Less
	Unordered // for fcmp: an operand is NaN

	Signed = Unordered // for icmp
)

var (
	floatPredicates = [16]string{
		"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
		"uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	}
	intPredicates = [16]string{
		1: "eq", 2: "ugt", 3: "uge", 4: "ult", 5: "ule", 6: "ne", 10: "sgt", 11: "sge", 12: "slt", 13: "sle",
	}
)

func predicateNames(op Op) []string {
	switch op {
	case ICmp:
		return intPredicates[:]
	case FCmp:
		return floatPredicates[:]
	default:
		return nil
	}
}

// Predicates returns every predicate of op, and none unless it is icmp or fcmp.
func Predicates(op Op) []Predicate {
	var all []Predicate
	for p, name := range predicateNames(op) {
		if name != "" {
			all = append(all, Predicate(p))
		}
	}
	return all
}

// PredicateNamed returns the predicate of op that a word stands for.
func PredicateNamed(op Op, word string) (Predicate, bool) {
	i := slices.Index(predicateNames(op), word)
	return Predicate(i), i >= 0 && word != ""
}

// Name spells p as a predicate of op.
func (p Predicate) Name(op Op) string { return predicateNames(op)[p] }

// Inverse returns the predicate of op that is true where p is false.
func (p Predicate) Inverse(op Op) Predicate {
	if op == FCmp {
		p ^= Unordered
	}
	return p ^ (Equal | Greater | Less)
}

// Swapped returns the predicate that gives p's answers with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	if p.Orders() {
		return p ^ (Greater | Less)
	}
	return p
}

// Orders reports whether p tells greater from less.
func (p Predicate) Orders() bool { return (p&Greater != 0) != (p&Less != 0) }
