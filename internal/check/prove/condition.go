package prove

import (
	"math/big"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A condition is something that holds wherever a rule fires: its root is true in every lane.
type condition struct {
	side
	anyValue bool  // the root need only not be poison
	excuses  []int // it says nothing of a lane in which one of these steps is poison
	mixes    bool  // its steps move lanes, so poison in any lane excuses them all
	// It is not in the text of the rule, but says what LLVM accepts as a mask or a size.
	ofImmediate bool
}

// isMet takes the values of a condition's steps, and whether one of those trapped.
func isMet[B, C any](m *sem.Machine[B, C], c *condition, traps C, values [][]sem.Lane[B, C]) C {
	all, anyExcuse := m.Truth(true), m.Truth(false)
	for i, lane := range values[c.root] {
		met := m.Not(lane.Poison)
		if !c.anyValue {
			met = m.And(met, m.Negative(lane.Bits))
		}
		for _, excuse := range c.excuses {
			for j, x := range values[excuse] {
				if j == i || c.mixes || len(values[excuse]) == 1 {
					met, anyExcuse = m.Or(met, x.Poison), m.Or(anyExcuse, x.Poison)
				}
			}
		}
		all = m.And(all, met)
	}
	return m.And(all, m.Or(m.Not(traps), anyExcuse))
}

// alternatives returns each list of conditions under which a rule applies: at least one, if only an empty one.
func alternatives(rule *rules.Rule) [][]rules.Condition {
	if len(rule.Conditions) == 0 {
		return [][]rules.Condition{nil}
	}
	return slices.Clone(rule.Conditions)
}

func (b *builder) assume(c rules.Condition) {
	switch {
	case c.Kind == rules.NoUndef:
		b.conditions = append(b.conditions, condition{side: side{root: b.term(c.Term)}, anyValue: true})
	case c.IsConstant():
		b.conditions = append(b.conditions, condition{side: side{root: b.term(c.Term)}})
	case c.Kind == rules.Comparison:
		for _, inputs := range b.combinations(c.Term) {
			b.assumeFact(c.Term, inputs)
		}
	}
}

// maxCombinations bounds how often one fact is stated. Stating it less often only assumes less.
const maxCombinations = 64

// combinations returns the ways to give each variable of a term one of the inputs that stand for it.
func (b *builder) combinations(term *pattern.Term) [][]int {
	all := [][]int{make([]int, len(b.inputOf))}
	for v, inputs := range b.inputOf {
		if len(inputs) == 0 || uses(term.All(), v) == 0 {
			continue
		}
		var more [][]int
		for _, input := range inputs {
			for _, earlier := range all {
				way := slices.Clone(earlier)
				way[v] = input
				more = append(more, way)
			}
		}
		all = spread(more, maxCombinations)
	}
	return all
}

// assumeFact states a comparison of variables, which is known to be true unless one of them is poison.
func (b *builder) assumeFact(fact *pattern.Term, inputs []int) {
	var c condition
	b.side = &c.side
	var lower func(t *pattern.Term) int
	lower = func(t *pattern.Term) int {
		value := inputs[t.Variable]
		switch {
		case t.IsConstant():
			value = b.term(t)
		case t.Kind == pattern.Operation:
			c.mixes = c.mixes || !t.Op.Info().Signature.Lanewise()
			return b.add(b.bare(t, lower))
		}
		if t.IsVariable() {
			c.excuses = append(c.excuses, value)
		}
		return value
	}
	c.root = lower(fact)
	b.conditions = append(b.conditions, c)
}

var (
	signedGreater = predicateNamed("sgt")
	unsignedLess  = predicateNamed("ult")
)

func predicateNamed(name string) *pattern.Predicate {
	p, _ := ir.PredicateNamed(ir.ICmp, name)
	return &pattern.Predicate{Set: 1 << p}
}

// assumeImmediate states what [ir.Op.AcceptsImmediate] asks of an element's size or a shuffle's mask.
// No other is matched or built.
func (b *builder) assumeImmediate(s step) {
	compared := func(predicate *pattern.Predicate, bound uint32) side {
		typ := b.steps[s.args[2]].typ
		args := []int{s.args[2], b.literal(ir.Splat(typ, big.NewInt(int64(bound))))}
		bit := typ.WithElement(ir.Bool)
		return side{root: b.add(step{kind: foldedStep, typ: bit, op: ir.ICmp, predicate: predicate, args: args})}
	}
	switch s.op {
	case ir.GetElementPtr:
		b.conditions = append(b.conditions, condition{side: compared(signedGreater, 0), ofImmediate: true})
	case ir.Shuffle:
		mask, lanes := s.args[2], 2*b.steps[s.args[0]].typ.Lanes
		if mask >= len(b.inputs) {
			inRange := condition{side: compared(unsignedLess, lanes), excuses: []int{mask}, ofImmediate: true}
			b.conditions = append(b.conditions, inRange)
		} else if known := b.inputs[mask].values; known == 0 || lanes < known {
			b.inputs[mask].values = lanes
		}
	}
}
