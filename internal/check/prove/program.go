package prove

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

const maxOperands = 3

// A program is a rule under one typing, as steps that each use earlier ones.
//
// The choices that two operands make are independent, as only inputs are used twice. The arms of
// a choice may share steps, since only one of them counts.
type program struct {
	rule   *rules.Rule
	types  typing
	inputs []input // input i is step i
	steps  []step
	folded []int // the steps that compute constants; if one fails, the rule does not fire
	guards []int
	sides  [2]side // left, right
	claims []claim
}

type side struct {
	steps []int
	root  int
}

// A claim is that one side, by its index, may replace the other.
type claim struct{ from, to int }

var forward, backward = claim{0, 1}, claim{1, 0}

type input struct {
	variable int
	values   uint32 // for a shuffle's mask, how many lanes it can name; otherwise 0
}

type stepKind uint8

const (
	inputStep     stepKind = iota
	literalStep            // the same bits in every lane
	operationStep          // an instruction
	foldedStep             // an operator on constants
	eitherStep             // one of two values, as undef may give
	fusionStep             // in each lane the first operand, or under contract the second
	flagsStep              // its operand, under fast-math flags; only in tables
)

type step struct {
	kind    stepKind
	typ     ir.Type
	args    []int
	literal sem.Bits

	op             ir.Op
	predicate      *pattern.Predicate
	flags, carried ir.Flags
}

// lower returns the programs that together state a rule. The first takes each variable to be one
// value, or poison. That covers undef too, unless the side that is built uses it more than once:
// the side that is replaced can pick for all its uses what the other picked for its one.
func lower(rule *rules.Rule, types typing) []*program {
	var checked []claim
	var withUndef []*program
	for i, d := range claims(rule) {
		c := []claim{forward, backward}[i]
		checked = append(checked, c)
		if repeatsVariable(d.To) {
			withUndef = append(withUndef, build(rule, types, d.To, c))
		}
	}
	return append([]*program{build(rule, types, nil, checked...)}, withUndef...)
}

type builder struct {
	*program
	split   *pattern.Term // the side in which each use of a variable is an input of its own
	inputOf [][]int       // by variable
	used    []int         // by variable, in the split side
	side    *side
	inSplit bool
}

// build lowers a rule. If a side is split, each use in the other side may be any of the values that
// the split one saw: the hardest case is an undef that can be just those.
func build(rule *rules.Rule, types typing, split *pattern.Term, checked ...claim) *program {
	b := builder{program: &program{rule: rule, types: types, claims: checked}, split: split}
	b.addInputs()
	for _, guard := range rule.Guards() {
		b.guards = append(b.guards, b.term(guard))
	}
	for i, root := range []*pattern.Term{rule.Left, rule.Right} {
		b.side, b.inSplit = &b.sides[i], root == split
		b.side.root = b.term(root)
	}
	return b.program
}

func (b *builder) addInputs() {
	variables := b.rule.Scope.Variables
	b.inputOf, b.used = make([][]int, len(variables)), make([]int, len(variables))
	for v, variable := range variables {
		count := 1
		if b.split != nil && variable.Name[0] != '#' {
			count = max(uses(b.split.All(), v), 1)
		}
		for range count {
			b.inputs = append(b.inputs, input{variable: v})
			b.inputOf[v] = append(b.inputOf[v], b.add(step{typ: b.types[variable.Type]}))
		}
	}
}

func (b *builder) add(s step) int {
	at := len(b.steps)
	b.steps = append(b.steps, s)
	switch s.kind {
	case inputStep:
	case literalStep, foldedStep:
		b.folded = append(b.folded, at)
	default:
		b.side.steps = append(b.side.steps, at)
	}
	return at
}

func (b *builder) term(t *pattern.Term) int {
	switch t.Kind {
	case pattern.Number:
		literal, _ := t.Literal.Constant(b.types[t.Type])
		return b.add(step{kind: literalStep, typ: literal.Type, literal: sem.Numbers(literal, 1)[0].Bits})
	case pattern.Operation:
		return b.operation(t)
	default:
		return b.use(t.Variable)
	}
}

func (b *builder) use(variable int) int {
	inputs := b.inputOf[variable]
	if b.inSplit {
		b.used[variable]++
		return inputs[(b.used[variable]-1)%len(inputs)]
	}
	value := inputs[0]
	for _, other := range inputs[1:] {
		value = b.add(step{kind: eitherStep, typ: b.steps[other].typ, args: []int{value, other}})
	}
	return value
}

func (b *builder) operation(t *pattern.Term) int {
	s := step{kind: operationStep, typ: b.types[t.Type], op: t.Op, predicate: &t.Predicate, flags: t.Flags, carried: t.Carried}
	for _, arg := range t.Args {
		value := b.term(arg)
		if t.Op == ir.ICmp && b.steps[value].typ.Kind == ir.Pointer {
			address := b.steps[value].typ.WithElement(ir.IntType(pointer.Bits / 2))
			value = b.add(step{kind: operationStep, typ: address, op: ir.Trunc, args: []int{value}})
		}
		s.args = append(s.args, value)
	}
	switch {
	case t.IsConstant():
		s.kind = foldedStep
	case t.Op == ir.Select && !s.typ.IsFloat():
		s.carried = 0
	case t.Op == ir.Shuffle && s.args[2] < len(b.inputs):
		b.inputs[s.args[2]].values = 2 * b.steps[s.args[0]].typ.Lanes
	}
	value := b.add(s)
	if s.kind == operationStep && (t.Op == ir.FAdd || t.Op == ir.FSub) {
		value = b.fuse(b.fuse(value, s, 0), s, 1)
	}
	return value
}

// fuse lets a sum be one fma with the product that is one of its operands, if both may have contract.
func (b *builder) fuse(unfused int, sum step, operand int) int {
	product, negated := b.steps[sum.args[operand]], sum.op == ir.FSub && operand == 1
	for product.kind == operationStep && product.op == ir.FNeg {
		product, negated = b.steps[product.args[0]], !negated
	}
	flags := sum.flags & product.flags
	carried := (sum.flags | sum.carried) & (product.flags | product.carried) &^ flags
	if product.kind != operationStep || product.op != ir.FMul || !(flags | carried).Has(ir.Contract) {
		return unfused
	}
	signed := func(value int, negate bool) int {
		if !negate {
			return value
		}
		return b.add(step{kind: operationStep, typ: sum.typ, op: ir.FNeg, args: []int{value}})
	}
	args := []int{signed(product.args[0], negated), product.args[1], signed(sum.args[1-operand], sum.op == ir.FSub && operand == 0)}
	fused := b.add(step{kind: operationStep, typ: sum.typ, op: ir.FMA, flags: flags, carried: carried, args: args})
	return b.add(step{kind: fusionStep, typ: sum.typ, flags: flags, carried: carried, args: []int{unfused, fused}})
}

// operation returns what a step computes under a setting.
func (p *program) operation(s *step, set *setting) sem.Operation {
	o := sem.Operation{Op: s.op, Flags: s.flags | s.carried&set.carried, Result: s.typ}
	if len(s.args) > 0 {
		o.Operand = p.steps[s.args[0]].typ
	}
	if s.op == ir.ICmp || s.op == ir.FCmp {
		o.Predicate = set.predicates.Value(s.predicate, s.op)
	}
	return o
}

// laneValues is how many values a lane of an input can have, poison aside.
func (p *program) laneValues(i int) float64 {
	if values := p.inputs[i].values; values != 0 {
		return float64(values)
	}
	return math.Exp2(float64(p.steps[i].typ.Bits))
}

func (p *program) inputCount() float64 {
	count := 1.0
	for i := range p.inputs {
		count *= math.Pow(p.laneValues(i)+1, float64(sem.LaneCount(p.steps[i].typ)))
	}
	return count
}

// count returns how many steps have a sort of type.
func (p *program) count(is func(ir.Type) bool) int {
	count := 0
	for i := range p.steps {
		if is(p.steps[i].typ) {
			count++
		}
	}
	return count
}

// isExact reports whether running p computes what LLVM defines, and no stand-in.
func (p *program) isExact() bool {
	return !slices.ContainsFunc(p.steps, func(s step) bool {
		o := p.operation(&s, &setting{})
		return s.kind == operationStep && !o.Exact()
	})
}

// plainInteger returns the value of a number that is the same at every width.
func plainInteger(t *pattern.Term) (sem.Bits, bool) {
	if t.Kind != pattern.Number {
		return sem.Bits{}, false
	}
	const width = 128
	wide, ok := t.Literal.Constant(ir.IntType(width))
	narrow, _ := t.Literal.Constant(ir.IntType(width - 1))
	if !ok {
		return sem.Bits{}, false
	}
	value := sem.FromBig(width, wide.Lane(0).Bits)
	return value, value.Big(true).Cmp(sem.FromBig(width-1, narrow.Lane(0).Bits).Big(true)) == 0
}
