package sem

import (
	"fmt"

	"github.com/eqsat-go/eqsat/ir"
)

// A Term is a bit-vector or a condition of one [Symbolic]. Equal terms are built only once, so ==
// proves two terms the same.
type Term int32

const (
	falseTerm Term = iota + 1 // 0 is no term
	trueTerm
)

// A node is an SMT-LIB application, or a name or literal if it has no arguments.
type node struct {
	head  string
	args  [3]Term
	width uint32 // 0 for what is not a bit-vector
}

// Symbolic is the algebra of SMT-LIB terms, for Z3. Its methods are described at [Algebra].
type Symbolic struct {
	// Abstract leaves the magnitudes that float arithmetic computes uninterpreted, and keeps only how
	// it treats signs. Proofs are then quick in any format, but a model may not be a real counterexample.
	Abstract bool
	// Uninterpreted is set once a term relies on an uninterpreted function: under Abstract, for a
	// library function, or for arithmetic in a format that SMT-LIB lacks.
	Uninterpreted bool
	// Choices has a fresh condition for each open choice, in the order that they were made.
	Choices []OpenChoice

	nodes        []node
	index        map[node]Term
	literals     map[Term]Bits
	declarations map[string]string // by name
	concrete     Concrete
}

// An OpenChoice is a variable that stands for a decision.
type OpenChoice struct {
	Kind Choice
	Term Term
}

// A Formula is a lane of the symbolic algebra.
type Formula = Lane[Term, Term]

// NewSymbolic returns an algebra with no variables.
func NewSymbolic() *Symbolic {
	return &Symbolic{
		nodes: []node{{}, falseTerm: {head: "false"}, trueTerm: {head: "true"}},
		index: map[node]Term{}, literals: map[Term]Bits{}, declarations: map[string]string{},
	}
}

// Machine returns a new machine that builds terms in s.
func (s *Symbolic) Machine(env Environment) *Machine[Term, Term] {
	return NewMachine[Term, Term](s, env)
}

// Variable returns a fresh bit-vector, or for width 0 a fresh condition.
func (s *Symbolic) Variable(width uint32) Term {
	return s.function(fmt.Sprint("v", len(s.nodes)), width)
}

// function applies an uninterpreted function.
func (s *Symbolic) function(name string, width uint32, args ...Term) Term {
	domain := ""
	for _, arg := range args {
		domain += sortOf(s.Width(arg))
		s.Uninterpreted = true
	}
	s.declarations[name] = fmt.Sprintf("(declare-fun %s (%s) %s)\n", name, domain, sortOf(width))
	return s.apply(name, width, args...)
}

func (s *Symbolic) apply(head string, width uint32, args ...Term) Term {
	n := node{head: head, width: width}
	copy(n.args[:], args)
	t, ok := s.index[n]
	if !ok {
		t = Term(len(s.nodes))
		s.nodes, s.index[n] = append(s.nodes, n), t
	}
	return t
}

func (s *Symbolic) bothKnown(x, y Term) (a, b Bits, ok bool) {
	a, xKnown := s.literals[x]
	b, yKnown := s.literals[y]
	return a, b, xKnown && yKnown
}

var binaryHeads = [ir.NumOps]string{
	ir.Add: "bvadd", ir.Sub: "bvsub", ir.Mul: "bvmul", ir.And: "bvand", ir.Or: "bvor", ir.Xor: "bvxor",
	ir.UDiv: "bvudiv", ir.SDiv: "bvsdiv", ir.URem: "bvurem", ir.SRem: "bvsrem",
	ir.Shl: "bvshl", ir.LShr: "bvlshr", ir.AShr: "bvashr",
}

//revive:disable:exported The interface documents these.

func (s *Symbolic) Literal(x Bits) Term {
	t := s.apply(fmt.Sprintf("(_ bv%d %d)", x.Big(false), x.width), x.width)
	s.literals[t] = x
	return t
}

func (s *Symbolic) Known(x Term) (Bits, bool) {
	value, ok := s.literals[x]
	return value, ok
}

func (s *Symbolic) Width(x Term) uint32 { return s.nodes[x].width }

func (s *Symbolic) Binary(op ir.Op, x, y Term) Term {
	if a, b, ok := s.bothKnown(x, y); ok {
		return s.Literal(s.concrete.Binary(op, a, b))
	}
	if mask, ok := s.literals[y]; ok && op == ir.And {
		x = s.underMask(x, mask)
	}
	if op.Is(ir.Commutative) {
		x, y = min(x, y), max(x, y)
	}
	return s.apply(binaryHeads[op], s.Width(x), x, y)
}

func (s *Symbolic) MulOverflows(x, y Term, signed bool) Term {
	wide := func(t Term) Term { return s.Extend(t, 2*s.Width(x), signed) }
	return s.Not(s.Equal(s.Binary(ir.Mul, wide(x), wide(y)), wide(s.Binary(ir.Mul, x, y))))
}

func (s *Symbolic) Extract(x Term, low, width uint32) Term {
	if a, ok := s.literals[x]; ok {
		return s.Literal(s.concrete.Extract(a, low, width))
	}
	if width == s.Width(x) {
		return x
	}
	return s.apply(fmt.Sprintf("(_ extract %d %d)", low+width-1, low), width, x)
}

func (s *Symbolic) Concat(high, low Term) Term {
	return s.apply("concat", s.Width(high)+s.Width(low), high, low)
}

func (s *Symbolic) Extend(x Term, width uint32, signed bool) Term {
	switch a, known := s.literals[x]; {
	case known:
		return s.Literal(s.concrete.Extend(a, width, signed))
	case signed:
		return s.apply(fmt.Sprintf("(_ sign_extend %d)", width-s.Width(x)), width, x)
	default:
		return s.apply(fmt.Sprintf("(_ zero_extend %d)", width-s.Width(x)), width, x)
	}
}

func (s *Symbolic) Equal(x, y Term) Term {
	if _, _, known := s.bothKnown(x, y); known || x == y {
		return s.Truth(x == y)
	}
	return s.apply("=", 0, min(x, y), max(x, y))
}

func (s *Symbolic) Less(x, y Term, signed bool) Term {
	switch a, b, known := s.bothKnown(x, y); {
	case known:
		return s.Truth(s.concrete.Less(a, b, signed))
	case signed:
		return s.apply("bvslt", 0, x, y)
	default:
		return s.apply("bvult", 0, x, y)
	}
}

func (s *Symbolic) Negative(x Term) Term {
	return s.Equal(s.Extract(x, s.Width(x)-1, 1), s.Literal(word(1, 1)))
}

// If also takes conditions for its arms.
func (s *Symbolic) If(c, then, otherwise Term) Term {
	switch {
	case c == trueTerm || then == otherwise:
		return then
	case c == falseTerm:
		return otherwise
	default:
		return s.apply("ite", s.Width(then), c, then, otherwise)
	}
}

func (s *Symbolic) Truth(c bool) Term {
	if c {
		return trueTerm
	}
	return falseTerm
}

func (s *Symbolic) Not(c Term) Term {
	switch {
	case c <= trueTerm:
		return s.Truth(c == falseTerm)
	case s.nodes[c].head == "not":
		return s.nodes[c].args[0]
	default:
		return s.apply("not", 0, c)
	}
}

func (s *Symbolic) And(c, d Term) Term { return s.connect("and", falseTerm, c, d) }
func (s *Symbolic) Or(c, d Term) Term  { return s.connect("or", trueTerm, c, d) }

func (s *Symbolic) Xor(c, d Term) Term {
	c, d = min(c, d), max(c, d)
	if c <= trueTerm {
		return s.If(c, s.Not(d), d)
	}
	return s.apply("xor", 0, c, d)
}

func (s *Symbolic) Never(c Term) bool { return c == falseTerm }

func (s *Symbolic) Choose(kind Choice) Term {
	t := s.Variable(0)
	s.Choices = append(s.Choices, OpenChoice{kind, t})
	return t
}

//revive:enable:exported

// underMask strips from x what cannot change the bits of a mask, so that the magnitudes of a float
// and of its negative are one term.
func (s *Symbolic) underMask(x Term, mask Bits) Term {
	n := s.nodes[x]
	if n.head == "ite" && s.withoutOperation(n.args[1], mask) == n.args[2] {
		return s.underMask(n.args[2], mask)
	}
	if inner := s.withoutOperation(x, mask); inner != x {
		return s.underMask(inner, mask)
	}
	return x
}

// withoutOperation returns the operand of an and or xor with a literal that leaves a mask's bits alone, or else x.
func (s *Symbolic) withoutOperation(x Term, mask Bits) Term {
	n := s.nodes[x]
	for i, arg := range n.args[:2] {
		if literal, ok := s.literals[arg]; ok && literal.width == mask.width {
			kept := s.concrete.Binary(ir.And, literal, mask)
			if n.head == "bvand" && kept.Equal(mask) || n.head == "bvxor" && kept.Equal(Uint(mask.width, 0)) {
				return n.args[1-i]
			}
		}
	}
	return x
}

// connect builds an and or an or, given the constant that decides it.
func (s *Symbolic) connect(head string, decisive, c, d Term) Term {
	c, d = min(c, d), max(c, d)
	switch {
	case c == decisive || d == decisive || s.nodes[d] == node{head: "not", args: [3]Term{c}}:
		return decisive
	case c <= trueTerm || c == d:
		return d
	default:
		return s.apply(head, 0, c, d)
	}
}
