package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// These are widths and counts of lanes that rules prove does not try, unless a rule points to them.
var (
	oddWidths = []uint32{9, 10, 11, 12, 13, 14, 15, 17, 20, 24, 31, 33, 48, 65}
	oddLanes  = []uint32{0, 0, 0, 0, 5, 7, 8, 32}
)

// A use is one function in which a rule's left side occurs.
type use struct {
	types      []ir.Type
	constants  []ir.Constant // by variable
	attributes []string
	noundef    bool
}

// randomUse reports false if the types that it drew do not suit the rule.
func randomUse(r *rand.Rand, rule *rules.Rule) (use, bool) {
	lanes := pick(r, oddLanes)
	candidates := []ir.Type{
		ir.IntType(pick(r, oddWidths)), ir.FloatType(pick(r, []ir.Kind{ir.Float, ir.Double})), ir.Bool,
		ir.IntType(pick(r, oddWidths)), ir.FloatType(ir.Float), ir.FloatType(ir.Double),
	}
	var shaped []ir.Type
	for _, count := range []uint32{lanes, 0, 5} {
		for _, element := range candidates {
			shaped = append(shaped, element.Vector(count))
		}
	}
	u := use{types: typesFor(rule, func() []ir.Type { return shaped }), noundef: r.IntN(2) == 0}
	if u.types == nil {
		return u, false
	}
	for _, v := range rule.Scope.Variables {
		u.constants = append(u.constants, randomConstant(r, u.types[v.Type]))
	}
	if r.IntN(2) == 0 {
		u.attributes = []string{`"denormal-fp-math"="preserve-sign,preserve-sign"`}
	}
	return u, true
}

// module has a function for each use, which returns one side of a rule.
func module(rule *rules.Rule, side *pattern.Term, uses []use) []byte {
	var text irtext.Builder
	for i, u := range uses {
		w := writer{text: &text, use: u}
		for v, variable := range rule.Scope.Variables {
			w.variables = append(w.variables, w.variable(v, variable))
		}
		result := w.term(side)
		text.Line("ret %v", result)
		text.Define(result.Type, fmt.Sprint("f", i), u.attributes...)
	}
	return []byte(text.String())
}

type writer struct {
	use
	text        *irtext.Builder
	variables   []irtext.Value
	temporaries int
}

func (w *writer) variable(index int, v pattern.NamedVariable) irtext.Value {
	switch {
	case v.Name[0] == '#':
		return irtext.Constant(w.constants[index])
	case w.noundef:
		return w.text.Parameter(w.types[v.Type], "%"+v.Name, "noundef")
	default:
		return w.text.Parameter(w.types[v.Type], "%"+v.Name)
	}
}

func (w *writer) term(t *pattern.Term) irtext.Value {
	switch t.Kind {
	case pattern.Number:
		literal, _ := t.Literal.Constant(w.types[t.Type])
		return irtext.Constant(literal)
	case pattern.Operation:
		var operands []irtext.Value
		for _, arg := range t.Args {
			operands = append(operands, w.term(arg))
		}
		w.temporaries++
		name := fmt.Sprintf("%%t%d", w.temporaries)
		return w.text.Operation(name, t.Op, predicateOf(t), t.Flags, w.types[t.Type], operands...)
	default:
		return w.variables[t.Variable]
	}
}
