package prove

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// lower returns the programs that together state a rule: some for each alternative of its conditions
// and each way to flush. The first of those takes each variable to be one value, or poison, and the
// others cover undef.
func lower(rule *rules.Rule, s situation) []*program {
	var all []*program
	directions := claims(rule)
	checked := []claim{forward, backward}[:len(directions)]
	for _, assumed := range s.types.alternatives(rule) {
		for _, flush := range s.flushings() {
			plain := program{rule: rule, situation: s, flush: flush, assumed: assumed, claims: checked}
			all = append(all, build(plain, nil))
			for i, d := range directions {
				split := plain
				split.claims, split.observations = checked[i:i+1], observations(d, assumed)
				if split.observations > 0 {
					all = append(all, build(split, d.To))
				}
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
func build(p program, split *pattern.Term) *program {
	b := builder{program: &p, split: split, sources: map[int]step{}}
	b.addInputs()
	for _, c := range p.assumed {
		b.assume(c)
	}
	for i, root := range []*pattern.Term{p.rule.Left, p.rule.Right} {
		b.side, b.inSplit, b.lowered = &b.sides[i], root == split, nil
		b.side.root = b.term(root)
		if p.observations > 1 {
			first := b.steps[b.side.root].typ
			both := first.Vector(2 * uint32(sem.LaneCount(first)))
			b.side.root = b.add(step{kind: joinStep, typ: both, args: []int{b.side.root, b.term(root)}})
		}
	}
	return b.program
}

func (b *builder) addInputs() {
	variables := b.rule.Scope.Variables
	b.inputOf, b.used = make([][]int, len(variables)), make([]int, len(variables))
	for v, variable := range variables {
		count := 1
		switch isConstant := variable.Name[0] == '#'; {
		case isConstant && b.match != nil:
			count = 0
		case !isConstant && b.split != nil && mayBeUndef(v, b.assumed):
			count = max(b.observations*uses(b.split.All(), v), 1)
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
// repeat is still a use of its own, which may see another value of an undef below it, unless it freezes.
func (b *builder) shared(t *pattern.Term) int {
	copies := slices.DeleteFunc(slices.Clone(b.lowered), func(l lowering) bool { return !b.types.same(l.term, t) })
	b.correlated = b.correlated || len(copies) > 0
	if len(copies) > 0 && (t.Op == ir.Freeze || !b.seesUndef(t)) {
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

// bare returns the step of an operation, with each of its operands lowered by a function.
func (b *builder) bare(t *pattern.Term, operand func(*pattern.Term) int) step {
	s := step{kind: operationStep, typ: b.types[t.Type], op: t.Op, predicate: &t.Predicate}
	s.flags, s.carried = t.Flags, t.Carried
	for _, arg := range t.Args {
		s.args = append(s.args, operand(arg))
	}
	if t.Op == ir.Select && !s.typ.IsFloat() {
		s.carried = 0
	}
	return s
}

func (b *builder) operation(t *pattern.Term) int {
	s := b.bare(t, b.term)
	b.assumeImmediate(s)
	if t.IsConstant() {
		s.kind = foldedStep
		return b.add(s)
	}
	value := b.instruction(s)
	if t.Op == ir.FAdd || t.Op == ir.FSub {
		value = b.fuse(b.fuse(value, s, 0), s, 1)
	}
	b.sources[value] = s
	return value
}
