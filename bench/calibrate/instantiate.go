package main

import (
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// maxNesting is how many lines may lead to a form, or away from it. Forms can be made from each other in a cycle.
const maxNesting = 3

var one = big.NewInt(1)

// A builder writes the least code that shows a line: the line itself, other lines that give its
// operands their forms, and others that take its result in its form.
type builder struct {
	*subject
	*instance.Instance
	on      ir.Type // the type of the line's subject
	legal   ir.Type // the one whose price that type has
	nesting int
}

// instantiate returns the code that shows a line on a type, at the price of a legal one.
// It returns nil if there is none.
func (s *subject) instantiate(line *targets.Instruction, on, legal ir.Type) *instance.Instance {
	b := builder{subject: s, Instance: instance.New(), on: on, legal: legal}
	known := line.Subject()
	if isAddress(line) {
		known = nil
	}
	v, ok := b.apply(line, known, on, code.None)
	if !ok || !b.deliver(line, v) {
		return nil
	}
	return b.Instance
}

func isAddress(line *targets.Instruction) bool {
	return isAccess(line) || line.Pattern.Op == ir.GetElementPtr
}

// isAccess reports whether a line prices the address of a load or a store.
func isAccess(line *targets.Instruction) bool {
	return line.Pattern.Op == ir.Load && len(line.Pattern.Args) > 0
}

// isChain reports whether a line only changes the form of a value.
func isChain(line *targets.Instruction) bool { return line.Pattern.Kind == pattern.Variable }

// typing returns the types of a line in which one term, if any, has a given type. It returns nil
// if there are none, or if the line has no price for them.
func (b builder) typing(line *targets.Instruction, known *pattern.Term, t ir.Type) []ir.Type {
	types := make([]ir.Type, len(line.Scope.Types))
	if known != nil {
		types[known.Type] = t
	}
	if isAccess(line) {
		types[line.Subject().Type] = ir.Type{Kind: ir.Pointer}
	}
	for term := range line.Pattern.All() {
		if term.Op != ir.GetElementPtr {
			continue
		}
		if known != nil && known.Type == term.Address().Type && t != b.address {
			return nil
		}
		types[term.Address().Type], t = b.address, b.address
	}
	types = instance.Plainest(&line.Scope, []*pattern.Term{line.Pattern}, types, t)
	if types == nil || !b.isPriced(line, types[line.Subject().Type]) {
		return nil
	}
	return types
}

// isPriced reports whether a line has a price, given the type of its subject.
func (b builder) isPriced(line *targets.Instruction, t ir.Type) bool {
	switch op := line.Pattern.Op; {
	case op == ir.Br && t != ir.Bool, op == ir.GetElementPtr && b.legal != b.address:
		return false
	case isAddress(line), t == b.on:
		t = b.legal
	}
	_, ok := line.PriceOn(t)
	return ok
}

// apply adds a line in which a known term has the type t. Unless value is [code.None], that term is
// a variable that stands for it.
func (b builder) apply(line *targets.Instruction, known *pattern.Term, t ir.Type, value code.Ref) (code.Ref, bool) {
	types := b.typing(line, known, t)
	if types == nil || b.nesting > maxNesting {
		return 0, false
	}
	b.nesting++
	operands := map[int]code.Ref{}
	if value != code.None {
		operands[known.Variable] = value
	}
	operand := func(term *pattern.Term, of ir.Type) (code.Ref, bool) {
		v, ok := operands[term.Variable]
		if !ok {
			v, ok = b.operand(line, term, of)
			operands[term.Variable] = v
		}
		return v, ok
	}
	if !isAccess(line) {
		return b.Expand(line.Pattern, types, operand)
	}
	address, ok := b.Expand(line.Pattern.Args[0], types, operand)
	if ok {
		b.Access(address, b.legal)
	}
	return address, ok
}

// operand returns a value for a variable of a line.
func (b builder) operand(line *targets.Instruction, term *pattern.Term, of ir.Type) (code.Ref, bool) {
	if term.Kind == pattern.ConstantVariable {
		c, ok := b.sample(line, term, of)
		if !ok {
			return 0, false
		}
		return b.Constant(c), true
	}
	switch form := b.model.Target.FormNamed(term.Form); {
	case form == targets.Register && term.Form == targets.Loaded:
		return b.Loaded(of), true
	case form == targets.Register && term.Form == targets.Argument:
		argument := b.Input(of)
		b.Values[argument].FromCaller = true
		return argument, true
	case form == targets.Register && term.Form == targets.Computed:
		return b.Operation(code.Bare(ir.Xor, b.Pool.TypeID(of)), b.Input(of), b.Input(of)), true
	case !b.takesRegister(form), form != targets.Register && isChain(line):
		return b.produce(form, of)
	case of.Element() == ir.Bool && term != line.Pattern:
		// Each machine passes truth values to functions in its own way.
		less, _ := ir.PredicateNamed(ir.ICmp, "slt")
		label := code.NewLabel(ir.ICmp, b.Pool.TypeID(of), less, 0, 0)
		return b.Operation(label, b.Input(b.masked(of)), b.Input(b.masked(of))), true
	default:
		return b.Input(of), true
	}
}

// takesRegister reports whether any register will do for a form.
func (b builder) takesRegister(form int) bool {
	return form == targets.Register || slices.ContainsFunc(b.lines, func(line *targets.Instruction) bool {
		return line.Form == form && isChain(line) && line.Pattern.Form == ""
	})
}

// produce returns a value in a form, by the first line that computes it.
func (b builder) produce(form int, of ir.Type) (code.Ref, bool) {
	for _, line := range b.lines {
		if line.Form != form || isChain(line) {
			continue
		}
		values := len(b.Values)
		if v, ok := b.apply(line, line.Pattern, of, code.None); ok {
			return v, true
		}
		b.Values = b.Values[:values]
	}
	return 0, false
}

// deliver gives the result of a line to a user, unless the line is one.
func (b builder) deliver(line *targets.Instruction, v code.Ref) bool {
	switch {
	case len(b.Uses) > 0:
		return true
	case b.isZero(v): // llc would fold away an operation on it
		b.Use(ir.Store, v)
		return true
	case line.Form != targets.Register:
		return b.deliverInForm(line.Form, v)
	}
	v, ok := b.consume(line, v)
	if ok {
		b.Use(ir.Store, v)
	}
	return ok
}

func (b builder) isZero(v code.Ref) bool {
	value := b.Values[v]
	if value.Op != code.Constant {
		return false
	}
	lane := b.Pool.Constant(code.ConstantID(value.Data)).Lanes[0]
	return lane.State == ir.Defined && lane.Bits.Sign() == 0
}

func (b builder) deliverInForm(form int, v code.Ref) bool {
	b.nesting++
	for _, user := range b.lines {
		for term := range user.Pattern.All() {
			if term.Kind != pattern.Variable || b.model.Target.FormNamed(term.Form) != form || user.Form == form {
				continue
			}
			values, uses := len(b.Values), len(b.Uses)
			result, ok := b.apply(user, term, b.TypeOf(v), v)
			if ok && b.deliver(user, result) {
				return true
			}
			b.Values, b.Uses = b.Values[:values], b.Uses[:uses]
		}
	}
	return false
}

// consume takes a value as programs do: a truth value steers a select, and a constant is an operand.
func (b builder) consume(line *targets.Instruction, v code.Ref) (code.Ref, bool) {
	t := b.TypeOf(v)
	operation := func(op ir.Op, of ir.Type, args ...code.Ref) code.Ref {
		return b.Operation(code.NewLabel(op, b.Pool.TypeID(of), 0, 0, 0), args...)
	}
	switch {
	case t == ir.Bool && isChain(line): // a select would take it in the form that it had
		return operation(ir.ZExt, b.masked(t), v), true
	case t.Element() == ir.Bool:
		of := b.masked(t)
		return operation(ir.Select, of, v, b.Input(of), b.Input(of)), b.Values[v].Op.Pure()
	case b.Values[v].Op != code.Constant:
		return v, true
	case t.IsFloat():
		return operation(ir.FDiv, t, v, b.Input(t)), true
	default:
		return operation(ir.Shl, t, v, b.Input(t)), true
	}
}

// masked is what a truth value is computed from and selects: for a mask, integers as wide as
// the lanes of the type that is being probed.
func (b builder) masked(mask ir.Type) ir.Type {
	if !mask.IsVector() {
		return ir.IntType(32)
	}
	return mask.WithElement(ir.IntType(max(b.legal.Bits, 8)))
}
