package ir

// This file spells the pure operators in DWARF.

var lowBitOperations = map[Op]string{Add: "plus", Sub: "minus", Mul: "mul", And: "and", Or: "or", Xor: "xor"}

func (s *salvager) operator(in Def, operands []term) formula {
	x, y, width := operands[0], operands[len(operands)-1], s.width(in.Type)
	if operation, ok := lowBitOperations[in.Op]; ok {
		return s.value(x).with(operation, s.value(y))
	}
	switch in.Op {
	case BitCast, Freeze, PtrToInt:
		return s.value(x)
	case Not:
		return s.value(x).with("xor", number(ones(width)))
	case Neg:
		return s.value(x).with("mul", number(ones(width)))
	case FNeg:
		return s.value(x).with("xor", signBit(width))
	case FAbs:
		return s.value(x).with("and", number(ones(width-1)))
	case Trunc:
		return s.value(x).with("and", number(ones(width)))
	case ZExt:
		return s.unsigned(x)
	case SExt:
		return s.signed(x)
	case Shl:
		return s.value(x).with("shl", s.unsigned(y))
	case LShr:
		return s.unsigned(x).with("shr", s.unsigned(y))
	case AShr:
		return s.signed(x).with("shra", s.unsigned(y))
	case UDiv, URem, SDiv, SRem:
		return s.divide(in.Op, x, y)
	case GetElementPtr:
		return s.value(x).with("plus", s.offset(operands[1], y))
	default:
		return s.conditional(in, operands)
	}
}

func (s *salvager) offset(index, size term) formula {
	count, isConstant := s.constant(index)
	bytes, isKnown := s.constant(size)
	if isConstant && isKnown && count.IsSplat() && bytes.IsSplat() {
		return number(count.Lanes[0].Bits.Uint64() * bytes.Lanes[0].Bits.Uint64() & ones(s.stackBits))
	}
	return s.value(index).with("mul", s.value(size))
}

// divide uses DW_OP_div alone, which is signed. Debuggers disagree on DW_OP_mod.
func (s *salvager) divide(op Op, x, y term) formula {
	var quotient formula
	if op == SDiv || op == SRem {
		quotient = s.signed(x).with("div", s.signed(y))
	} else if s.width(x.Type) < s.stackBits {
		quotient = s.unsigned(x).with("div", s.unsigned(y))
	}
	if op == SDiv || op == UDiv {
		return quotient
	}
	return s.value(x).with("minus", quotient.with("mul", s.value(y)))
}

func (s *salvager) conditional(in Def, operands []term) formula {
	// choose takes a condition that is 0 or 1, since LLVM has no branch in a DIExpression.
	choose := func(condition, ifTrue, ifFalse formula) formula {
		return ifTrue.with("minus", ifFalse).with("mul", condition).with("plus", ifFalse)
	}
	x, y := operands[0], operands[len(operands)-1]
	switch in.Op {
	case ICmp:
		return s.compare(in.Predicate, x, y)
	case Select:
		return choose(s.unsigned(x), s.value(operands[1]), s.value(y))
	case SMin:
		return choose(s.compare(Less|Signed, x, y), s.value(x), s.value(y))
	case SMax:
		return choose(s.compare(Greater|Signed, x, y), s.value(x), s.value(y))
	case UMin:
		return choose(s.compare(Less, x, y), s.value(x), s.value(y))
	case UMax:
		return choose(s.compare(Greater, x, y), s.value(x), s.value(y))
	case Abs:
		sign := s.signed(x).with("shra", number(uint64(s.stackBits-1)))
		return s.value(x).with("xor", sign).with("minus", sign)
	default:
		return nil
	}
}

// compare uses DWARF's comparisons, which are signed.
func (s *salvager) compare(predicate Predicate, x, y term) formula {
	if s.version < comparisonsSince {
		return nil
	}
	ordered := s.unsigned
	switch {
	case predicate&Signed != 0:
		ordered = s.signed
	case predicate.Orders() && s.width(x.Type) == s.stackBits:
		ordered = func(use term) formula { return s.value(use).with("xor", signBit(s.stackBits)) }
	}
	name := predicate.Name(ICmp)
	return ordered(x).with(name[len(name)-2:], ordered(y))
}
