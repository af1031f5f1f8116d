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
			formulas = append(formulas, s.unsigned(termOf(uses[i].Operand)))
		default:
			formulas = append(formulas, s.value(termOf(uses[i].Operand)))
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

// A term is a value with its type, which a reference to an unknown instruction does not tell.
type term struct {
	Ref
	Type Type
}

func termOf(use Operand) term { return term{OperandRef(use), use.Type} }

func (s *salvager) constant(t term) (Constant, bool) {
	if t.kind == constantRef {
		return *t.constant, true
	}
	if t.kind == operandRef {
		return s.f.Constant(t.operand)
	}
	return Constant{}, false
}

// value expresses a value of the function, from before the edit or after it.
func (s *salvager) value(t term) formula {
	c, isConstant := s.constant(t)
	switch {
	case isConstant && c.IsSplat() && s.width(t.Type) != 0:
		return number(c.Lanes[0].Bits.Uint64())
	case isConstant:
		return nil
	case s.canName(t, s.before):
		return s.read(s.f.TypeText(t.Type) + " " + s.refText(t.Ref))
	case t.kind == addedRef:
		return s.define(s.added[t.index].Def)
	case t.kind == valueRef:
		return s.recompute(ValueID(t.index))
	default:
		return nil
	}
}

// recompute tries what an instruction is known to equal, and then its own operation. The first come
// from values that the edit leaves in use, so they are the likelier to have a register.
func (s *salvager) recompute(v ValueID) formula {
	if l := s.changes[v].linear; l != nil && s.width(s.typeOf(l.Base)) != 0 {
		return s.value(s.term(l.Base)).with("plus", s.value(s.term(l.Term)).with("mul", number(uint64(l.Scale))))
	}
	for _, def := range s.changes[v].equals {
		isAtHand := !slices.ContainsFunc(s.terms(def), func(t term) bool { return !s.canName(t, s.before) })
		if !isAtHand {
			continue
		}
		if found := s.define(def); found != nil {
			return found
		}
	}
	in := &s.f.Instrs[v]
	var operands []term
	for _, use := range s.f.Operands(v) {
		operands = append(operands, termOf(use))
	}
	return s.apply(Def{Op: in.Op, Predicate: in.Predicate, Type: in.Type}, operands)
}

func (s *salvager) term(ref Ref) term { return term{ref, s.typeOf(ref)} }

func (s *salvager) terms(def Def) (operands []term) {
	for _, arg := range def.Args {
		operands = append(operands, s.term(arg))
	}
	return operands
}

func (s *salvager) define(def Def) formula { return s.apply(def, s.terms(def)) }

// apply expresses an operation. If it cannot, it forgets the values that it has read for it.
func (s *salvager) apply(def Def, operands []term) formula {
	s.steps++
	isUnfit := func(t term) bool { return s.width(t.Type) == 0 }
	if s.steps > mostFormulaWords || !def.Op.Pure() || s.width(def.Type) == 0 ||
		slices.ContainsFunc(operands, isUnfit) {
		return nil
	}
	read := len(s.values)
	found := s.operator(def, operands)
	if found == nil {
		s.values = s.values[:read]
	}
	return found
}

func (s *salvager) unsigned(use term) formula {
	width := s.width(use.Type)
	if _, isConstant := s.constant(use); isConstant || width == s.stackBits {
		return s.value(use)
	}
	return s.value(use).with("and", number(ones(width)))
}

func (s *salvager) signed(use term) formula {
	width := s.width(use.Type)
	if width == s.stackBits {
		return s.value(use)
	}
	return s.unsigned(use).with("xor", signBit(width)).with("minus", signBit(width))
}
