package errno

import (
	"math"

	"github.com/eqsat-go/eqsat/ir"
)

// signs is the set of signs that the lanes of a float may have. Any lane may also be a NaN or poison.
type signs uint8

const (
	negative signs = 1 << iota
	zero           // of either sign
	positive

	notNegative = zero | positive
	anySign     = negative | notNegative
)

func (s signs) has(some signs) bool { return s&some != 0 }

// only returns s if a condition holds, and otherwise the empty set.
func (s signs) only(condition bool) signs {
	if condition {
		return s
	}
	return 0
}

func (s signs) negated() signs {
	return s&zero | negative.only(s.has(positive)) | positive.only(s.has(negative))
}

func (s signs) magnitude() signs { return (s | s.negated()) &^ negative }

func (s signs) plus(t signs) signs {
	mayCancel := s.has(t.negated())
	return (s|t)&^zero | zero.only(mayCancel)
}

// times allows for a product that is too small to tell from zero.
func (s signs) times(t signs) signs {
	s, t = s&^zero, t&^zero
	return zero | positive.only(s.has(t)) | negative.only(s.has(t.negated()))
}

// over allows for a divisor that is -0.
func (s signs) over(t signs) signs {
	if t.has(zero) {
		return anySign
	}
	return s.times(t)
}

// comparedBy returns the signs of a number for which a comparison with one of s is true.
func (s signs) comparedBy(p ir.Predicate) signs {
	below := negative | anySign.only(s.has(positive))
	above := positive | anySign.only(s.has(negative))
	return below.only(p&ir.Less != 0) | s.only(p&ir.Equal != 0) | above.only(p&ir.Greater != 0)
}

// signsOfLiteral also reports whether an operand is a literal without NaNs.
func signsOfLiteral(f *ir.Function, operand ir.Operand) (s signs, isNumber bool) {
	c, isLiteral := f.Constant(operand)
	if !isLiteral {
		return anySign, false
	}
	isNumber = true
	for i, lane := range c.Lanes {
		x, isExact := c.Float64(i)
		if !isExact && lane.State != ir.Poison {
			return anySign, false
		}
		s |= negative.only(x < 0) | zero.only(x == 0) | positive.only(x > 0)
		isNumber = isNumber && !math.IsNaN(x)
	}
	return s, isNumber
}
