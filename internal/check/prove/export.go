package prove

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// maxExported is the most settings of one rule that are written out.
const maxExported = 128

// Export writes a rule as a module for Alive2, at one small typing, with a src and a tgt function for
// each direction, predicate and set of optional flags. It reports false for a rule that cannot be tried.
//
// A constant is a noundef parameter, a condition is an assumption, and a mask is one example.
func Export(rule *rules.Rule) ([]byte, bool) { return export(rule, maxExported) }

func export(rule *rules.Rule, most int) ([]byte, bool) {
	if beyondLimits(rule) != "" {
		return nil, false
	}
	typings := slices.DeleteFunc(typingsOf(rule), func(types typing) bool {
		return slices.ContainsFunc(types, func(t ir.Type) bool { return isFloat8(t) || t.Kind == ir.Pointer })
	})
	if len(typings) == 0 {
		return nil, false
	}
	e := exporter{program: lower(rule, situation{types: sortedBy(typings, typing.awkwardness)[0]})[0]}
	settings := slices.DeleteFunc(settingsOf(e.program), func(s setting) bool { return s.environment != sem.Environment{} })
	fmt.Fprintf(&e.text, "; %s: %s\n", rule.Name, strings.Join(strings.Fields(rule.Text), " "))
	if len(settings) > most {
		fmt.Fprintf(&e.text, "; These are %d of its %d choices of predicates and flags.\n", most, len(settings))
	}
	pairs := 0
	for _, set := range spread(settings, most) {
		for _, c := range e.claims {
			suffix := ""
			if pairs++; pairs > 1 {
				suffix = fmt.Sprint(pairs)
			}
			e.function("src"+suffix, e.sides[c.from], &set, true)
			e.function("tgt"+suffix, e.sides[c.to], &set, false)
		}
	}
	for _, line := range e.declarations {
		fmt.Fprintf(&e.text, "\n%s\n", line)
	}
	return []byte(e.text.String()), true
}

// awkwardness is least for i8, bfloat and vectors of two, which Alive2 decides quickly.
func (types typing) awkwardness() int {
	sum := 0
	for _, t := range types {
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
	text         strings.Builder
	declarations []string
	setting      *setting
	names        map[int]string // of the steps that the present function has computed
	temporaries  int
}

func (e *exporter) function(name string, s side, set *setting, assumes bool) {
	e.setting, e.names, e.temporaries = set, map[int]string{}, 0
	var parameters []string
	for i, in := range e.inputs {
		t := e.steps[i].typ
		if in.values != 0 {
			e.names[i] = exampleMask(t, in.values).String()
			continue
		}
		bare, isConstant := strings.CutPrefix(e.rule.Scope.Variables[in.variable].Name, "#")
		e.names[i] = "%" + bare
		if strings.ContainsFunc(bare, func(r rune) bool { return r > 'z' }) {
			e.names[i] = `%"` + bare + `"`
		}
		attribute := ""
		if isConstant {
			e.names[i], attribute = strings.Replace(e.names[i], bare, "$"+bare, 1), "noundef "
		}
		parameters = append(parameters, fmt.Sprintf("%v %s%s", t, attribute, e.names[i]))
	}
	result := e.steps[s.root].typ
	fmt.Fprintf(&e.text, "\ndefine %v @%s(%s) {\n", result, name, strings.Join(parameters, ", "))
	if assumes {
		e.assume()
	}
	fmt.Fprintf(&e.text, "  ret %v %s\n}\n", result, e.value(s.root))
}

// assume makes it undefined behaviour for a constant to trap or for a condition to fail.
func (e *exporter) assume() {
	for _, i := range e.folded {
		if e.steps[i].op.Is(ir.MayTrap) {
			e.value(i)
		}
	}
	for _, guard := range e.guards {
		holds, t := e.value(guard), e.steps[guard].typ
		if t.IsVector() {
			holds = e.instruction(sem.Operation{Op: ir.ReduceAnd, Result: ir.Bool}, []ir.Type{t}, holds)
		}
		fmt.Fprintf(&e.text, "  call void @llvm.assume(i1 %s)\n", holds)
		e.declare("declare void @llvm.assume(i1)")
	}
}

// exampleMask takes lanes from both vectors, out of order.
func exampleMask(t ir.Type, values uint32) ir.Constant {
	lanes := make([]ir.Lane, t.Lanes)
	for i := range lanes {
		lanes[i].Bits = big.NewInt(int64((values - 1 + 2*uint32(i)) % values))
	}
	return ir.NewConstant(t, lanes...)
}

// value writes the instructions of a step, and returns its name.
func (e *exporter) value(i int) string {
	if name, ok := e.names[i]; ok {
		return name
	}
	s := &e.steps[i]
	switch s.kind {
	case literalStep:
		return constantOf(s.typ, s.literal).String()
	case fusionStep:
		return e.value(s.args[0])
	}
	operands := make([]string, len(s.args))
	for j, arg := range s.args {
		operands[j] = e.value(arg)
	}
	if s.op == ir.Inverse {
		e.names[i] = e.inverse(s.typ, operands[0])
	} else {
		e.names[i] = e.instruction(e.operation(s, e.setting), e.operandTypes(i), operands...)
	}
	return e.names[i]
}

// inverse has no instruction. An odd x to the power 2^(width-1) is 1, so one factor less is its inverse.
func (e *exporter) inverse(t ir.Type, x string) string {
	binary := func(op ir.Op, flags ir.Flags, a, b string) string {
		return e.instruction(sem.Operation{Op: op, Flags: flags, Result: t}, []ir.Type{t, t}, a, b)
	}
	one := ir.Splat(t, big.NewInt(1)).String()
	// The result starts as 1, or as poison if x is even.
	result := binary(ir.Xor, 0, binary(ir.Sub, ir.NUW, binary(ir.And, 0, x, one), one), one)
	for range t.Bits - 1 {
		result = binary(ir.Mul, 0, binary(ir.Mul, 0, result, result), x)
	}
	return result
}

func (e *exporter) instruction(o sem.Operation, types []ir.Type, operands ...string) string {
	e.temporaries++
	name := fmt.Sprintf("%%.%d", e.temporaries)
	fmt.Fprintf(&e.text, "  %s = %s\n", name, ir.Format(o.Op, o.Predicate, o.Flags, o.Result, types, operands))
	e.declare(ir.Declaration(o.Op, o.Result, types))
	return name
}

func (e *exporter) declare(line string) {
	if line != "" && !slices.Contains(e.declarations, line) {
		e.declarations = append(e.declarations, line)
	}
}
