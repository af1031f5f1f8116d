package sem

import (
	"fmt"
	"math/big"
	"strings"
)

// AssertLinear is like [Symbolic.Assert], but states the condition in linear arithmetic over whole
// numbers, with each bit-vector as its unsigned value. A solver then sees through carries and division
// by constants, which defeat it bit by bit. It reports false if the condition is not linear.
func (s *Symbolic) AssertLinear(condition Term) (string, bool) {
	var commands, lets strings.Builder
	open := 0
	for t, isNeeded := range s.needed(condition) {
		n := s.nodes[t]
		_, isLiteral := s.literals[Term(t)]
		switch {
		case !isNeeded || Term(t) <= trueTerm || isLiteral:
		case n.args[0] != 0:
			text := s.linear(n)
			if text == "" {
				return "", false
			}
			fmt.Fprintf(&lets, "(let ((t%d %s))\n", t, text)
			open++
		case n.width == 0:
			fmt.Fprintf(&commands, "(declare-const %s Bool)\n", n.head)
		default:
			fmt.Fprintf(&commands, "(declare-const %s Int)\n(assert (< -1 %[1]s %v))\n", n.head, powerOfTwo(n.width))
		}
	}
	return commands.String() + "(assert " + lets.String() + s.name(condition) + strings.Repeat(")", open+1) + "\n", true
}

func (s *Symbolic) unsigned(t Term) string {
	if value, ok := s.literals[t]; ok {
		return value.Big(false).String()
	}
	return s.name(t)
}

func (s *Symbolic) signed(t Term) string {
	x, width := s.unsigned(t), s.Width(t)
	return fmt.Sprintf("(ite (< %[1]s %v) %[1]s (- %[1]s %[3]v))", x, powerOfTwo(width-1), powerOfTwo(width))
}

// linear spells an application over whole numbers, or returns "".
func (s *Symbolic) linear(n node) string {
	x, y, modulus := s.unsigned(n.args[0]), s.unsigned(n.args[1]), powerOfTwo(n.width)
	var high, low uint32
	if count, _ := fmt.Sscanf(n.head, "(_ extract %d %d)", &high, &low); count == 2 {
		return field(x, low, n.width)
	}
	switch head := strings.Fields(strings.TrimPrefix(n.head, "(_"))[0]; head {
	case "not", "and", "or", "xor", "=", "ite":
		return fmt.Sprintf("(%s %s %s %s)", head, x, y, s.unsigned(n.args[2]))
	case "bvult":
		return fmt.Sprintf("(< %s %s)", x, y)
	case "bvslt":
		return fmt.Sprintf("(< %s %s)", s.signed(n.args[0]), s.signed(n.args[1]))
	case "bvadd":
		return fmt.Sprintf("(- (+ %s %s) (ite (< (+ %[1]s %[2]s) %[3]v) 0 %[3]v))", x, y, modulus)
	case "bvsub":
		return fmt.Sprintf("(+ (- %s %s) (ite (< %[1]s %[2]s) %[3]v 0))", x, y, modulus)
	case "concat":
		return fmt.Sprintf("(+ (* %v %s) %s)", powerOfTwo(s.Width(n.args[1])), x, y)
	case "zero_extend":
		return x
	case "sign_extend":
		return fmt.Sprintf("(+ %s (ite (< %[1]s 0) %v 0))", s.signed(n.args[0]), modulus)
	case "bvmul", "bvand", "bvor", "bvxor":
		if constant, ok := s.literals[n.args[0]]; ok {
			return s.byConstant(head, n.args[1], constant)
		}
	}
	if constant, ok := s.literals[n.args[1]]; ok {
		return s.byConstant(n.head, n.args[0], constant)
	}
	return ""
}

// byConstant spells an operator that is linear only because its second operand is known.
func (s *Symbolic) byConstant(head string, operand Term, constant Bits) string {
	x, value, width := s.unsigned(operand), constant.Big(false), constant.width
	wrapped := func(term string) string { return fmt.Sprintf("(mod %s %v)", term, powerOfTwo(width)) }
	shift := width
	if value.Cmp(big.NewInt(int64(width))) < 0 {
		shift = uint32(value.Uint64())
	}
	switch isDivision := strings.HasSuffix(head, "div") || strings.HasSuffix(head, "rem"); {
	case isDivision && value.Sign() == 0:
		return ""
	case head == "bvmul":
		return wrapped(fmt.Sprintf("(* %v %s)", numeral(constant.Big(true)), x))
	case head == "bvudiv":
		return fmt.Sprintf("(div %s %v)", x, value)
	case head == "bvurem":
		return fmt.Sprintf("(mod %s %v)", x, value)
	case head == "bvsdiv":
		return wrapped(towardsZero("div", s.signed(operand), constant))
	case head == "bvsrem":
		return wrapped(towardsZero("mod", s.signed(operand), constant))
	case head == "bvshl":
		return wrapped(fmt.Sprintf("(* %v %s)", powerOfTwo(shift), x))
	case head == "bvlshr":
		return fmt.Sprintf("(div %s %v)", x, powerOfTwo(shift))
	case head == "bvashr":
		return wrapped(fmt.Sprintf("(div %s %v)", s.signed(operand), powerOfTwo(shift)))
	case head == "bvand":
		return masked(x, value)
	case head == "bvor":
		return fmt.Sprintf("(- (+ %s %v) %s)", x, value, masked(x, value))
	case head == "bvxor":
		return fmt.Sprintf("(- (+ %s %v) (* 2 %s))", x, value, masked(x, value))
	default:
		return ""
	}
}

func numeral(value *big.Int) string {
	if value.Sign() < 0 {
		return fmt.Sprintf("(- %v)", new(big.Int).Neg(value))
	}
	return value.String()
}

// towardsZero spells a signed quotient or remainder. SMT-LIB's own agree with it where x is not negative.
func towardsZero(operator, x string, divisor Bits) string {
	y := numeral(divisor.Big(true))
	return fmt.Sprintf("(ite (< %[2]s 0) (- (%[1]s (- %[2]s) %[3]s)) (%[1]s %[2]s %[3]s))", operator, x, y)
}

func field(x string, low, width uint32) string {
	return fmt.Sprintf("(mod (div %s %v) %v)", x, powerOfTwo(low), powerOfTwo(width))
}

// masked adds up the fields of x that the runs of ones in a mask select.
func masked(x string, mask *big.Int) string {
	sum := "(+ 0 0"
	for low := 0; low < mask.BitLen(); {
		high := low
		for mask.Bit(high) == 1 {
			high++
		}
		if high > low {
			sum += fmt.Sprintf(" (* %v %s)", powerOfTwo(uint32(low)), field(x, uint32(low), uint32(high-low)))
		}
		low = high + 1
	}
	return sum + ")"
}
