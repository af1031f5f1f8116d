package egraph

import (
	"errors"
	"fmt"
	"math/bits"
)

// A census is what validation needs to know about one side of a rule.
type census struct {
	size       int
	vars       [(MaxPatternSize + 63) / 64]uint64
	named      bool
	outOfRange bool
}

func (c *census) count(t *Term) {
	c.size++
	switch {
	case t.Op >= MaxOp || t.variable < 0 || t.variable >= MaxPatternSize:
		c.outOfRange = true
	case t.form == variable:
		c.vars[t.variable/64] |= 1 << (t.variable % 64)
		c.named = c.named || t.name != unnamed
	}
	for i := 0; i < len(t.Operands) && c.size <= MaxPatternSize; i++ {
		c.count(&t.Operands[i])
	}
}

func (r *Rule) census() (left, right census) {
	left.count(&r.LHS)
	for i := range r.Also {
		class := r.Also[i].variable()
		left.count(&class)
		left.count(&r.Also[i].Pattern)
	}
	right.count(&r.RHS)
	return left, right
}

// validate checks a rule, and gives its named variables their final numbers.
func (r *compiledRule) validate() error {
	left, right := r.census()
	if err := r.checkShape(left, right); err != nil {
		return err
	}
	if left.named {
		var err error
		r.names, err = r.unifyNames()
		if err != nil {
			return err
		}
		left, right = r.census()
	}
	for i := range right.vars {
		if unbound := right.vars[i] &^ left.vars[i]; unbound != 0 {
			return fmt.Errorf("variable %d appears only on the right side", 64*i+bits.TrailingZeros64(unbound))
		}
	}
	return nil
}

func (r *Rule) checkShape(left, right census) error {
	for i := range r.Also {
		if r.Also[i].Pattern.form == variable {
			return errors.New("a clause's pattern cannot be a bare variable")
		}
	}
	switch {
	case max(left.size, right.size) > MaxPatternSize:
		return fmt.Errorf("a side has more than %d operators and variables", MaxPatternSize)
	case left.outOfRange || right.outOfRange:
		return errors.New("an operator or variable number is out of range")
	case r.LHS.missing():
		return errors.New("it has no LHS")
	case r.Apply == nil && r.RHS.missing():
		return errors.New("it has neither RHS nor Apply")
	case !r.RHS.exact():
		return errors.New("the right side must give every payload")
	case r.Subsume && r.LHS.form == variable:
		return errors.New("a bare variable has no node to subsume")
	}
	return nil
}
