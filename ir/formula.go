package ir

import (
	"slices"
	"strconv"
	"strings"
)

// A formula is the words of some DWARF operations that push one value, or nil if there is none. Only
// as many low bits of the value are right as its type has: the rest of a register may hold anything.
type formula []string

const argumentOp = "DW_OP_LLVM_arg"

// LLVM's own limits on what it salvages.
const (
	mostFormulaWords  = 128
	mostFormulaValues = 16
)

// comparisonsSince is the first LLVM whose DIExpression has DW_OP_lt and the like.
const comparisonsSince = 17

func argument(n int) formula { return formula{argumentOp, strconv.Itoa(n)} }

func number(n uint64) formula { return formula{"DW_OP_constu", strconv.FormatUint(n, 10)} }

// with returns the formula that applies a binary operation, such as "plus", to x and y.
func (x formula) with(operation string, y formula) formula {
	if x == nil || y == nil || len(x)+len(y) >= mostFormulaWords {
		return nil
	}
	return slices.Concat(x, y, formula{"DW_OP_" + operation})
}

func ones(width uint32) uint64 { return 1<<width - 1 }

func signBit(width uint32) formula { return number(1 << (width - 1)) }

// A salvager expresses removed values for one debug record.
type salvager struct {
	*renderer
	before    ValueID
	stackBits uint32   // DWARF computes with integers as wide as an address
	values    []string // those that the formulas read, with their types
	steps     int
}

func newSalvager(r *renderer, before ValueID) *salvager {
	return &salvager{renderer: r, before: before, stackBits: min(r.f.AddressBits(pointerType), 64)}
}

// items returns a formula for each value of a location. If the expression goes on to compute with
// them, those that are salvaged get clean high bits.
func (s *salvager) items(values Span, uses []debugUse, clean bool) (formulas []formula) {
	items, isList := s.f.Module.items(values, "!DIArgList")
	if !isList {
		items = []Span{values}
	}
	if len(items) > mostFormulaValues {
		return nil
	}
	for _, item := range items {
		i := slices.IndexFunc(uses, func(use debugUse) bool { return use.Span.isWithin(item) })
		switch {
		case i < 0:
			formulas = append(formulas, s.read(s.f.Text(item)))
		case s.isLost(uses[i]) && (clean || s.width(uses[i].Type)%8 != 0):
			formulas = append(formulas, s.unsigned(uses[i].Operand))
		default:
			formulas = append(formulas, s.value(uses[i].Operand))
		}
	}
	return formulas
}

func (s *salvager) read(typed string) formula {
	if !slices.Contains(s.values, typed) {
		s.values = append(s.values, typed)
	}
	if len(s.values) > mostFormulaValues {
		return nil
	}
	return argument(slices.Index(s.values, typed))
}

// plainFloatMachines keep every float in the low bits of its register. PowerPC, for one, widens it.
var plainFloatMachines = []string{"x86_64", "aarch64", "arm64", "riscv", "amdgcn", "nvptx"}

// width returns how many bits a type has, or 0 if DWARF's stack cannot compute with it.
func (s *salvager) width(t Type) uint32 {
	isMachine := func(prefix string) bool { return strings.HasPrefix(s.f.Module.Triple, prefix) }
	switch {
	case t == pointerType:
		return s.stackBits
	case !t.IsNumber() || t.IsVector() || t.Bits > s.stackBits:
		return 0
	case t.IsFloat() && t.Kind != Double && !slices.ContainsFunc(plainFloatMachines, isMachine):
		return 0
	default:
		return t.Bits
	}
}

// value expresses an operand of the function as it was before the edit.
func (s *salvager) value(use Operand) formula {
	if c, ok := s.f.Constant(use); ok {
		if !c.IsSplat() || s.width(use.Type) == 0 {
			return nil
		}
		return number(c.Lanes[0].Bits.Uint64())
	}
	if use.Value == NoValue || !s.isLost(debugUse{Operand: use, before: s.before}) {
		return s.read(s.f.TypeText(use.Type) + " " + s.refText(OperandRef(use)))
	}
	s.steps++
	in, operands := &s.f.Instrs[use.Value], s.f.Operands(use.Value)
	isUnfit := func(operand Operand) bool { return s.width(operand.Type) == 0 }
	if s.steps > mostFormulaWords || !in.Op.Pure() || isUnfit(use) || slices.ContainsFunc(operands, isUnfit) {
		return nil
	}
	return s.operator(in, operands)
}

func (s *salvager) unsigned(use Operand) formula {
	width := s.width(use.Type)
	if width == s.stackBits || use.Value == NoValue && use.Type.IsNumber() {
		return s.value(use)
	}
	return s.value(use).with("and", number(ones(width)))
}

func (s *salvager) signed(use Operand) formula {
	width := s.width(use.Type)
	if width == s.stackBits {
		return s.value(use)
	}
	return s.unsigned(use).with("xor", signBit(width)).with("minus", signBit(width))
}

var lowBitOperations = map[Op]string{Add: "plus", Sub: "minus", Mul: "mul", And: "and", Or: "or", Xor: "xor"}

func (s *salvager) operator(in *Instr, operands []Operand) formula {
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
		return s.value(x).with("plus", s.offset(operands[1], y.Size))
	default:
		return s.conditional(in, operands)
	}
}

func (s *salvager) offset(index Operand, size uint32) formula {
	if c, ok := s.f.Constant(index); ok && c.IsSplat() {
		return number(c.Lanes[0].Bits.Uint64() * uint64(size) & ones(s.stackBits))
	}
	return s.value(index).with("mul", number(uint64(size)))
}

// divide uses DW_OP_div alone, which is signed. Debuggers disagree on DW_OP_mod.
func (s *salvager) divide(op Op, x, y Operand) formula {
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

func (s *salvager) conditional(in *Instr, operands []Operand) formula {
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
func (s *salvager) compare(predicate Predicate, x, y Operand) formula {
	if s.version < comparisonsSince {
		return nil
	}
	ordered := s.unsigned
	switch {
	case predicate&Signed != 0:
		ordered = s.signed
	case predicate.Orders() && s.width(x.Type) == s.stackBits:
		ordered = func(use Operand) formula { return s.value(use).with("xor", signBit(s.stackBits)) }
	}
	name := predicate.Name(ICmp)
	return ordered(x).with(name[len(name)-2:], ordered(y))
}
