package prove

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// lower returns the programs that together state a rule. The first takes each variable to be one
// value, or poison. That covers undef too, unless the side that is built uses it more than once:
// the side that is replaced can pick for all its uses what the other picked for its one.
func lower(rule *rules.Rule, s situation) []*program {
	var all []*program
	directions := claims(rule)
	checked := []claim{forward, backward}[:len(directions)]
	for _, flush := range s.flushings() {
		all = append(all, build(&program{rule: rule, situation: s, flush: flush, claims: checked}, nil))
		for i, d := range directions {
			if repeatsVariable(d.To) {
				all = append(all, build(&program{rule: rule, situation: s, flush: flush, claims: checked[i : i+1]}, d.To))
			}
		}
	}
	return all
}

type builder struct {
	*program
	split   *pattern.Term // the side in which each use of a variable is an input of its own
	inputOf [][]int       // by variable
	used    []int         // by variable, in the split side
	side    *side
	inSplit bool
	lowered []lowering   // the operations of the present side that make choices
	sources map[int]step // by the value that users see, its instruction without flushing or fusing
}

// A lowering is the value that an operation has become.
type lowering struct {
	term  *pattern.Term
	value int
}

// build adds the steps of a program. If a side is split, each use in the other side may be any of the
// values that the split one saw: the hardest case is an undef that can be just those.
func build(p *program, split *pattern.Term) *program {
	b := builder{program: p, split: split, sources: map[int]step{}}
	b.addInputs()
	for _, guard := range p.rule.Guards() {
		b.guards = append(b.guards, b.term(guard))
	}
	for i, root := range []*pattern.Term{p.rule.Left, p.rule.Right} {
		b.side, b.inSplit, b.lowered = &b.sides[i], root == split, nil
		b.side.root = b.term(root)
	}
	return p
}

func (b *builder) addInputs() {
	variables := b.rule.Scope.Variables
	b.inputOf, b.used = make([][]int, len(variables)), make([]int, len(variables))
	for v, variable := range variables {
		count := 1
		switch isConstant := variable.Name[0] == '#'; {
		case isConstant && b.match != nil:
			count = 0
		case !isConstant && b.split != nil:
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

func (b *builder) literal(c ir.Constant) int {
	return b.add(step{kind: literalStep, typ: c.Type, literal: sem.Numbers(c, len(c.Lanes))})
}

func (b *builder) term(t *pattern.Term) int {
	switch {
	case t.Kind == pattern.Number:
		literal, _ := t.Literal.Constant(b.types[t.Type])
		return b.literal(literal)
	case t.Kind == pattern.Operation:
		return b.shared(t)
	case t.Kind == pattern.ConstantVariable && b.match != nil:
		return b.literal(b.match.constants[t.Variable])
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

// shared lowers an operation so that it makes one choice, however often its side repeats it. Each
// repeat is still a use of its own, which may see another value of an undef below it.
func (b *builder) shared(t *pattern.Term) int {
	copies := slices.DeleteFunc(slices.Clone(b.lowered), func(l lowering) bool { return !b.types.same(l.term, t) })
	b.correlated = b.correlated || len(copies) > 0
	if len(copies) > 0 && !b.seesUndef(t) {
		return copies[0].value
	}
	value := b.operation(t)
	own := b.sources[value]
	if !own.chooses() {
		return value
	}
	for _, earlier := range copies {
		first := b.sources[earlier.value]
		repeat := step{kind: repeatStep, typ: own.typ, args: []int{earlier.value, value}}
		for i, at := range b.types.operandOrder(earlier.term, t) {
			repeat.pairs = append(repeat.pairs, [2]int{first.args[i], own.args[at]})
		}
		value = b.add(repeat)
		b.sources[value] = own
	}
	b.lowered = append(b.lowered, lowering{t, value})
	return value
}

// seesUndef reports whether a term has a variable with several values.
func (b *builder) seesUndef(term *pattern.Term) bool {
	for t := range term.All() {
		if t.Kind == pattern.Variable && len(b.inputOf[t.Variable]) > 1 {
			return true
		}
	}
	return false
}

func (b *builder) operation(t *pattern.Term) int {
	s := step{
		kind: operationStep, typ: b.types[t.Type], op: t.Op, predicate: &t.Predicate, flags: t.Flags, carried: t.Carried,
	}
	for _, arg := range t.Args {
		s.args = append(s.args, b.term(arg))
	}
	switch {
	case t.IsConstant():
		s.kind = foldedStep
		return b.add(s)
	case t.Op == ir.Select && !s.typ.IsFloat():
		s.carried = 0
	case t.Op == ir.Shuffle && s.args[2] < len(b.inputs):
		b.inputs[s.args[2]].values = 2 * b.steps[s.args[0]].typ.Lanes
	}
	value := b.instruction(s)
	if t.Op == ir.FAdd || t.Op == ir.FSub {
		value = b.fuse(b.fuse(value, s, 0), s, 1)
	}
	b.sources[value] = s
	return value
}

// instruction adds an operation, and the steps that flush its denormals.
func (b *builder) instruction(s step) int {
	if !seesDenormals(s.op) || b.flush == (flushing{}) {
		return b.add(s)
	}
	if s.op == ir.FMulAdd { // unless it fuses, its product is flushed too
		product, sum, fused := s, s, s
		product.op, product.args, fused.op = ir.FMul, s.args[:2], ir.FMA
		sum.op, sum.args = ir.FAdd, []int{b.instruction(product), s.args[2]}
		arms := []int{b.instruction(sum), b.instruction(fused)}
		return b.add(step{kind: fusionStep, typ: s.typ, flags: ir.Contract, args: arms})
	}
	s.args = slices.Clone(s.args)
	for i, arg := range s.args {
		s.args[i] = b.flushIf(b.flush.operands, arg)
	}
	return b.flushIf(b.flush.results, b.add(s))
}

func (b *builder) flushIf(wanted bool, value int) int {
	typ := b.steps[value].typ
	if !wanted || !b.flush.reaches(typ) {
		return value
	}
	return b.add(step{kind: flushStep, typ: typ, args: []int{value}})
}

// fuse lets a sum be one fma with the product that is one of its operands, if both may have contract.
func (b *builder) fuse(unfused int, sum step, operand int) int {
	product, negated := b.sources[sum.args[operand]], sum.op == ir.FSub && operand == 1
	for product.op == ir.FNeg {
		product, negated = b.sources[product.args[0]], !negated
	}
	flags := sum.flags & product.flags
	carried := (sum.flags | sum.carried) & (product.flags | product.carried) &^ flags
	if product.op != ir.FMul || !(flags | carried).Has(ir.Contract) {
		return unfused
	}
	signed := func(value int, negate bool) int {
		if !negate {
			return value
		}
		return b.add(step{kind: operationStep, typ: sum.typ, op: ir.FNeg, args: []int{value}})
	}
	factor, addend := signed(product.args[0], negated), signed(sum.args[1-operand], sum.op == ir.FSub && operand == 0)
	fma := step{kind: operationStep, typ: sum.typ, op: ir.FMA, flags: flags, carried: carried}
	fma.args = []int{factor, product.args[1], addend}
	arms := []int{unfused, b.instruction(fma)}
	return b.add(step{kind: fusionStep, typ: sum.typ, flags: flags, carried: carried, args: arms})
}
