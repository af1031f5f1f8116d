package prove

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// maxExported is the most settings of one rule that are written out.
const maxExported = 128

// Export writes a rule as a module for Alive2, at one small typing, with a src and a tgt function for
// each direction, alternative, predicate and set of optional flags. It reports false for a rule that
// cannot be tried.
//
// A constant is a noundef parameter, a condition is an assumption, and a mask or a size is one example.
func Export(rule *rules.Rule) ([]byte, bool) { return export(rule, maxExported) }

func export(rule *rules.Rule, most int) ([]byte, bool) {
	situations := slices.DeleteFunc(usualSituations(rule), func(s situation) bool {
		return slices.ContainsFunc(s.types, func(t ir.Type) bool {
			return isFloat8(t) || t.Kind == ir.Pointer && t != widePointer
		})
	})
	if len(situations) == 0 {
		return nil, false
	}
	plainest := sortedBy(situations, func(s situation) int { return s.types.awkwardness() })[0]
	programs := slices.DeleteFunc(lower(rule, plainest), func(p *program) bool { return p.observations > 0 })
	isUnusual := func(s setting) bool { return s.environment != sem.Environment{} }
	settings := slices.DeleteFunc(settingsOf(programs), isUnusual)
	heading := fmt.Sprintf("; %s: %s\n", rule.Name, strings.Join(strings.Fields(rule.Text), " "))
	if len(settings) > most {
		heading += fmt.Sprintf("; These are %d of its %d choices of predicates and flags.\n", most, len(settings))
	}
	var e exporter
	for _, p := range programs {
		e.pairs(p, spread(settings, most))
	}
	return []byte(heading + "\n" + e.text.String()), e.written > 0
}

// awkwardness is least for i8, bfloat and vectors of two, which Alive2 decides quickly.
func (types typing) awkwardness() int {
	sum := 0
	for _, t := range types {
		if !t.IsNumber() {
			continue
		}
		distance := bits.Len32(t.Bits) - bits.Len32(8)
		sum += max(distance, -distance) + bits.OnesCount32(t.Bits)
		if t.Kind == ir.Half || t.IsVector() && t.Lanes != 2 {
			sum += 4
		}
	}
	return sum
}

type exporter struct {
	*program
	text    irtext.Builder
	written int // pairs of functions

	examples    map[int]irtext.Value // of the steps that LLVM wants as literals
	setting     *setting
	values      map[int]irtext.Value // of the steps that the present function has computed
	temporaries int
}

func (e *exporter) pairs(p *program, settings []setting) {
	e.program, e.examples = p, p.examples(settings)
	if e.examples == nil {
		return
	}
	for i := range settings {
		for _, c := range p.claims {
			e.written++
			suffix := ""
			if e.written > 1 {
				suffix = fmt.Sprint(e.written)
			}
			e.function("src"+suffix, p.sides[c.from], &settings[i], true)
			e.function("tgt"+suffix, p.sides[c.to], &settings[i], false)
		}
	}
}

// examples gives a value to each mask and size, and to the steps that those are computed from.
// It returns nil if it finds none that meet the conditions.
func (p *program) examples(settings []setting) map[int]irtext.Value {
	var wanted []int
	for _, s := range p.steps {
		if s.kind == operationStep && (s.op == ir.Shuffle || s.op == ir.GetElementPtr) {
			wanted = append(wanted, s.args[2])
		}
	}
	for i := 0; i < len(wanted); i++ {
		wanted = append(wanted, p.steps[wanted[i]].args...)
	}
	const tries = 1 << 12
	for r := range samples(p, settings, tries) {
		if len(wanted) > 0 && !r.fires() {
			continue
		}
		examples := map[int]irtext.Value{}
		for _, i := range wanted {
			examples[i] = irtext.Constant(constantOf(p.steps[i].typ, r.values[i]))
		}
		return examples
	}
	return nil
}

func (e *exporter) function(name string, s side, set *setting, assumes bool) {
	e.setting, e.values, e.temporaries = set, map[int]irtext.Value{}, 0
	for i, in := range e.inputs {
		if _, isExample := e.examples[i]; !isExample {
			e.values[i] = e.parameter(in.variable, e.steps[i].typ)
		}
	}
	if assumes {
		e.assume()
	}
	result := e.value(s.root)
	e.text.Line("ret %v", result)
	e.text.Define(result.Type, name)
}

// parameter says noundef for notundef too, which LLVM cannot say.
func (e *exporter) parameter(variable int, t ir.Type) irtext.Value {
	name := strings.Replace(e.rule.Scope.Variables[variable].Name, "#", "$", 1)
	isDefined := name[0] == '$' || !mayBeUndef(variable, e.assumed)
	if strings.ContainsFunc(name, func(r rune) bool { return r > 'z' }) {
		name = `"` + name + `"`
	}
	if isDefined {
		return e.text.Parameter(t, "%"+name, "noundef")
	}
	return e.text.Parameter(t, "%"+name)
}

// assume makes it undefined behaviour for a constant to trap or for a condition to fail.
func (e *exporter) assume() {
	for _, i := range e.folded {
		if e.steps[i].op.Is(ir.MayTrap) {
			e.value(i)
		}
	}
	for _, c := range e.conditions {
		if c.anyValue || c.ofImmediate {
			continue
		}
		holds := e.value(c.root)
		if holds.Type.IsVector() {
			holds = e.instruction(sem.Operation{Op: ir.ReduceAnd, Result: ir.Bool}, holds)
		}
		e.text.Line("call void @llvm.assume(%v)", holds)
		e.text.Declare("declare void @llvm.assume(i1)")
	}
}

// value writes the instructions of a step, unless they are written already.
func (e *exporter) value(i int) irtext.Value {
	if example, ok := e.examples[i]; ok {
		return example
	}
	if known, ok := e.values[i]; ok {
		return known
	}
	s := &e.steps[i]
	switch s.kind {
	case literalStep:
		return irtext.Constant(constantOf(s.typ, s.literal))
	case fusionStep:
		return e.value(s.args[0])
	}
	operands := make([]irtext.Value, len(s.args))
	for j, arg := range s.args {
		operands[j] = e.value(arg)
	}
	if s.op == ir.Inverse {
		e.values[i] = e.inverse(operands[0])
	} else {
		e.values[i] = e.instruction(e.operation(s, e.setting), operands...)
	}
	return e.values[i]
}

// inverse has no instruction. An odd x to the power 2^(width-1) is 1, so one factor less is its inverse.
func (e *exporter) inverse(x irtext.Value) irtext.Value {
	binary := func(op ir.Op, flags ir.Flags, a, b irtext.Value) irtext.Value {
		return e.instruction(sem.Operation{Op: op, Flags: flags, Result: x.Type}, a, b)
	}
	one := irtext.Constant(ir.Splat(x.Type, big.NewInt(1)))
	// The result starts as 1, or as poison if x is even.
	result := binary(ir.Xor, 0, binary(ir.Sub, ir.NUW, binary(ir.And, 0, x, one), one), one)
	for range x.Type.Bits - 1 {
		result = binary(ir.Mul, 0, binary(ir.Mul, 0, result, result), x)
	}
	return result
}

func (e *exporter) instruction(o sem.Operation, operands ...irtext.Value) irtext.Value {
	e.temporaries++
	return e.text.Operation(fmt.Sprintf("%%.%d", e.temporaries), o.Op, o.Predicate, o.Flags, o.Result, operands...)
}
