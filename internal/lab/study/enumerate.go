package study

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// An expression is a small term at sample types, with its value on a fixed list of inputs.
type expression struct {
	op        ir.Op // ir.Argument for a variable
	predicate ir.Predicate
	typ       ir.Type
	args      []*expression
	text      string // as a pattern
	variables uint16 // a set, by place among the leaves
	size      int    // operators, a sign counting for less than any other
	values    []ir.Constant
}

// samples is how many inputs tell expressions apart. The prover has the last word.
const samples = 48

var (
	narrow, wide = ir.IntType(16), ir.IntType(32)
	half, single = ir.FloatType(ir.Half), ir.FloatType(ir.Float)
)

// leaves returns the variables. Each takes edge values first, in an order of its own.
func leaves() (all []*expression) {
	for i, name := range []string{"a", "b", "d", "x", "y", "z", "c"} {
		e := &expression{op: ir.Argument, typ: [...]ir.Type{narrow, half, ir.Bool}[i/3], text: name, variables: 1 << i}
		for n := range samples {
			pick := n*(2*i+1) + n/7*i + i
			if !e.typ.IsFloat() {
				edges := [...]int64{
					0, 1, -1, 1 << 15, 1<<15 - 1, 3,
					int64(pick * pick * 40503), -int64(pick * 977), int64(pick % 15), int64(pick * 7919), 2,
				}
				e.values = append(e.values, ir.Splat(e.typ, big.NewInt(edges[pick%len(edges)])))
				continue
			}
			floats := [...]float64{1, -1, 0.5, 2.5, -3.25, 7, -0.75, 11.5, -1.5, 0, 6.125}
			value, _ := ir.FloatConstant(e.typ, floats[pick%len(floats)])
			e.values = append(e.values, value)
		}
		all = append(all, e)
	}
	return all
}

func apply(op ir.Op, predicate ir.Predicate, result ir.Type, args ...*expression) *expression {
	e := &expression{op: op, predicate: predicate, typ: result, args: args, size: 4}
	parts := []string{op.String()}
	if op == ir.ICmp || op == ir.FCmp {
		parts[0] += "." + predicate.Name(op)
	}
	if op.IsSign() {
		e.size = 1
	}
	for _, arg := range args {
		parts, e.variables, e.size = append(parts, arg.text), e.variables|arg.variables, e.size+arg.size
	}
	e.text = "(" + strings.Join(parts, " ") + ")"
	operands := make([]ir.Constant, len(args))
	for n := range samples {
		var value ir.Constant // none where it is undefined or nondeterministic
		for i, arg := range args {
			operands[i] = arg.values[n]
		}
		if !slices.ContainsFunc(operands, func(c ir.Constant) bool { return c.Lanes == nil }) {
			value, _ = sem.Fold(op, predicate, 0, result, operands...)
		}
		e.values = append(e.values, value)
	}
	return e
}

// withSigns returns an expression bare, and under each sign of its type.
func withSigns(e *expression) []*expression {
	signs := []ir.Op{ir.Not, ir.Neg}
	switch {
	case e.typ.IsFloat():
		signs = []ir.Op{ir.FNeg}
	case e.typ == ir.Bool:
		signs = signs[:1]
	}
	all := []*expression{e}
	for _, sign := range signs {
		all = append(all, apply(sign, 0, e.typ, e))
	}
	return all
}

// enumerate returns the variables and each operator of the table that works lane by lane, applied
// to distinct variables or twice to one, with every choice of signs on the operands and the result.
func enumerate() (all []*expression) {
	var operands []*expression
	for _, leaf := range leaves() {
		operands = append(operands, withSigns(leaf)...)
	}
	all = slices.Clone(operands)
	for op := range ir.NumOps {
		info := op.Info()
		if !info.Signature.Lanewise() || op.IsSign() || info.Form == ir.ConstantOnly || op.Is(ir.Library) {
			continue
		}
		predicates := ir.Predicates(op)
		if predicates == nil {
			predicates = []ir.Predicate{0}
		}
		eachTuple(operands, op.Arity(), nil, func(args []*expression) {
			if result, ok := resultOf(op, args); ok {
				for _, predicate := range predicates {
					all = append(all, withSigns(apply(op, predicate, result, slices.Clone(args)...))...)
				}
			}
		})
	}
	return all
}

func eachTuple(from []*expression, length int, prefix []*expression, visit func([]*expression)) {
	if len(prefix) == length {
		visit(prefix)
		return
	}
	for _, next := range from {
		eachTuple(from, length, append(prefix, next), visit)
	}
}

// resultOf returns a type for an operation, if its operands are well typed and use the first
// variables of their types: other choices would only rename them.
func resultOf(op ir.Op, args []*expression) (ir.Type, bool) {
	var types []ir.Type
	var used uint16
	for _, arg := range args {
		if used&arg.variables != 0 && len(args) > 2 {
			return ir.Type{}, false
		}
		types, used = append(types, arg.typ), used|arg.variables
	}
	ints, floats, usesCondition := used&7, used>>3&7, used&(1<<6) != 0
	skipsOne := ints&(ints+1) != 0 || floats&(floats+1) != 0
	if skipsOne || usesCondition && op != ir.Select {
		return ir.Type{}, false
	}
	for _, result := range []ir.Type{narrow, half, ir.Bool, wide, single} {
		if op.Info().Signature.Accepts(result, types...) {
			return result, true
		}
	}
	return ir.Type{}, false
}

// fingerprint is the same for expressions that agree on every sample.
func (e *expression) fingerprint() string {
	text := fmt.Appendln(nil, e.typ, e.variables)
	for _, value := range e.values {
		if value.Lanes != nil && value.IsSplat() {
			text = value.Lanes[0].Bits.Append(text, 16)
		}
		text = append(text, ',')
	}
	return string(text)
}
