package irgen

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// A Pattern is what some rule matches.
type Pattern struct {
	Term  *pattern.Term
	Scope *pattern.Scope
}

// A binding gives values to the variables of one instance of a pattern.
type binding struct {
	Pattern
	types      []ir.Type
	values     map[int]id // by variable
	predicates pattern.Predicates
	// strays makes it miss the pattern here and there, in a flag, a predicate, a constant or a repeated
	// variable. A rule that applies all the same will likely be wrong.
	strays bool
}

// instantiate emits code that a pattern matches, or nearly. It reports false if no types suit.
func (g *generator) instantiate(p Pattern) bool {
	b := &binding{Pattern: p, types: g.typesFor(p), values: map[int]id{}, strays: g.oneIn(3)}
	if b.types == nil {
		return false
	}
	for i, variable := range p.Scope.Predicates {
		b.predicates.Set(i+1, g.predicateIn(variable.Op, variable.Allowed))
	}
	g.term(b, p.Term)
	return true
}

// typesFor tries the function's main types first, and then others at random.
func (g *generator) typesFor(p Pattern) []ir.Type {
	given := make([]ir.Type, len(p.Scope.Types))
	for t := range p.Term.All() {
		if address := t.Address(); address != nil {
			given[t.Args[0].Type], given[address.Type] = pointer, indexType
		}
	}
	candidates := func(variable int) []ir.Type {
		main := g.mainType()
		all := slices.Concat(g.types, []ir.Type{g.otherWidth(main), g.otherWidth(main), main.Element(), main.Vector(4)})
		g.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		if element := p.Scope.Types[variable].Element; element != (ir.Type{}) {
			return []ir.Type{main.WithElement(element), element, element.Vector(4)}
		}
		all = slices.DeleteFunc(all, func(t ir.Type) bool { return t.Bits == 1 && !g.oneIn(4) })
		return slices.Insert(all, 0, main)
	}
	for types := range instance.Typings(p.Scope, []*pattern.Term{p.Term}, given, candidates) {
		return types
	}
	return nil
}

func (g *generator) predicateIn(op ir.Op, set pattern.PredicateSet) ir.Predicate {
	return pick(g, slices.DeleteFunc(ir.Predicates(op), func(p ir.Predicate) bool { return !set.Has(p) })...)
}

func (g *generator) strays(b *binding) bool { return b.strays && g.oneIn(4) }

func (g *generator) term(b *binding, t *pattern.Term) id {
	typ := b.types[t.Type]
	switch {
	case t.IsVariable():
		return g.variable(b, t, func() id { return g.leaf(t, typ) })
	case t.Kind == pattern.Number && !g.strays(b):
		c, _ := t.Literal.Constant(typ)
		return g.literal(typ, func() ir.Lane { return c.Lane(0) })
	case t.IsConstant() && typ.IsNumber():
		return g.constant(typ)
	case !t.Op.Pure() || t.Op.Info().Form == ir.ConstantOnly:
		return g.leaf(t, typ)
	default:
		return g.operationOf(b, t)
	}
}

// variable returns the value of a variable, which it makes on first use.
func (g *generator) variable(b *binding, t *pattern.Term, fresh func() id) id {
	if _, bound := b.values[t.Variable]; !bound || g.strays(b) {
		b.values[t.Variable] = fresh()
	}
	return b.values[t.Variable]
}

func (g *generator) leaf(t *pattern.Term, typ ir.Type) id {
	switch {
	case typ.Kind == ir.Pair:
		return g.argument(typ)
	case t.Kind == pattern.ConstantVariable:
		return g.constant(typ)
	case typ.IsInt() && typ.Bits > 1 && g.oneIn(4):
		return g.bounded(typ)
	default:
		return g.operand(typ)
	}
}

func (g *generator) operationOf(b *binding, t *pattern.Term) id {
	n := node{op: t.Op, typ: b.types[t.Type], flags: t.FlagsGiven(g.usual) &^ g.Forbid}
	if g.strays(b) {
		n.flags &= ir.Flags(g.Uint32())
	}
	if t.Op != ir.Select || n.typ.IsFloat() {
		n.flags |= g.flagsFor(t.Op)
	}
	switch predicates := ir.Predicates(t.Op); {
	case predicates == nil:
	case g.strays(b):
		n.predicate = pick(g, predicates...)
	case t.Predicate.Variable == 0:
		n.predicate = g.predicateIn(t.Op, t.Predicate.Set)
	default:
		n.predicate = b.predicates.Value(&t.Predicate, t.Op)
	}
	last := len(t.Args) - 1
	for _, arg := range t.Args[:last] {
		n.operands = append(n.operands, g.term(b, arg))
	}
	if t.Op == ir.GetElementPtr {
		n.element = g.elementOf(t.Args[last])
	} else {
		n.operands = append(n.operands, g.lastTerm(b, t))
	}
	if t.Op.Is(ir.Commutative) && g.oneIn(2) {
		n.operands[0], n.operands[1] = n.operands[1], n.operands[0]
	}
	return g.emit(n)
}

// lastTerm is like [generator.lastOperand] where a pattern leaves a mask, an amount or a divisor open.
func (g *generator) lastTerm(b *binding, t *pattern.Term) id {
	last, types := t.Args[len(t.Args)-1], []ir.Type{b.types[t.Type]}
	for _, arg := range t.Args {
		types = append(types, b.types[arg.Type])
	}
	safe := func() id { return g.lastOperand(t.Op, types) }
	switch {
	case t.Op == ir.Shuffle && last.Kind != pattern.ConstantVariable:
		return safe()
	case t.Op == ir.Shuffle:
		return g.mask(b, last, safe)
	case last.IsVariable() && hasDelicateOperand(t.Op):
		return g.variable(b, last, safe)
	default:
		return g.term(b, last)
	}
}

// mask is [generator.variable] for a shuffle's mask, which suits only operands of one length.
func (g *generator) mask(b *binding, t *pattern.Term, fresh func() id) id {
	for other := range b.Term.All() {
		for i, arg := range other.Args {
			isUse := arg.IsVariable() && arg.Variable == t.Variable
			suits := other.Op == ir.Shuffle && i == 2 && b.types[other.Args[0].Type].Lanes == b.types[t.Type].Lanes
			if isUse && !suits {
				return fresh()
			}
		}
	}
	return g.variable(b, t, fresh)
}

// elementOf returns a type whose size a term of a getelementptr may match.
func (g *generator) elementOf(size *pattern.Term) string {
	if c, ok := size.Literal.Constant(indexType); ok && size.Kind == pattern.Number {
		return fmt.Sprintf("[%v x i8]", c)
	}
	return pick(g, elements...)
}
