package main

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A sort is the grammar of one kind of value. In a form, @I, @F and @B stand for an integer, a float and a bit.
type sort struct{ leaves, forms []string }

var grammar = map[string]sort{
	"@I": {
		strings.Fields("a a a a a a b b #k 0 1 -1 2 3 5 7 8 9 12 16 31 100 255 256 1000 4096 width topbit signbit"),
		strings.Split("add @I @I,add.nsw @I @I,add.nuw @I @I,sub @I @I,sub.nuw @I @I,mul @I @I,mul.nsw @I @I,"+
			"and @I @I,and @I @I,or @I @I,xor @I @I,shl @I @I,shl.nuw @I @I,lshr @I @I,lshr @I @I,ashr @I @I,"+
			"udiv @I @I,urem @I @I,srem @I @I,umin @I @I,smax @I @I,usub.sat @I @I,fshl @I @I @I,not @I,neg @I,"+
			"abs @I,ctpop @I,cttz @I,ctlz @I,freeze @I,zext @B,sext @B,select @B @I @I,reduce.add (zext @B)", ","),
	},
	"@F": {
		strings.Fields("x x x x y y 0.0 -0.0 1.0 -1.0 2.0 0.5"),
		strings.Split("fadd @F @F,fadd.nsz @F @F,fsub @F @F,fsub.nnan @F @F,fmul @F @F,fmul.nnan.nsz @F @F,"+
			"fdiv @F @F,fneg @F,fabs @F,copysign @F @F,minnum @F @F,maximum @F @F,floor @F,select @B @F @F,"+
			"fptrunc (fpext @F),fptrunc (sitofp a),sitofp a", ","),
	},
	"@B": {
		strings.Fields("true false"),
		strings.Split("icmp.eq @I @I,icmp.ne @I @I,icmp.ult @I @I,icmp.slt @I @I,icmp.sgt @I @I,"+
			"icmp.uge @I @I,icmp.sle @I @I,fcmp.oeq @F @F,fcmp.ult @F @F", ","),
	},
}

var conditions = []string{
	"", "", "", "", "", " if (icmp.ne #k 0)", " if (icmp.ult #k 8)", " if (notundef a)", " if (icmp.sge a 0)",
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

// expression returns a pattern of a sort, with at most so many levels of operations.
func expression(r *rand.Rand, name string, levels int) string {
	if levels == 0 {
		return pick(r, grammar[name].leaves)
	}
	text := "(" + pick(r, grammar[name].forms) + ")"
	deepest := r.IntN(max(strings.Count(text, "@"), 1))
	for i := 0; strings.Contains(text, "@"); i++ {
		at, below := strings.Index(text, "@"), 0
		if i == deepest || text[at+1] == 'B' {
			below = levels - 1
		}
		text = text[:at] + expression(r, text[at:at+2], below) + text[at+2:]
	}
	return text
}

// randomRule returns a rule with fewer operations on the right. Most look right on a few inputs of a
// narrow type, as a rule does whose author has tried it.
func randomRule(r *rand.Rand) *rules.Rule {
	const rightsPerLeft = 12
	isCareless, name := r.IntN(10) == 0, pick(r, []string{"@I", "@I", "@I", "@I", "@I", "@B", "@B", "@F"})
	for {
		left, condition := expression(r, name, 2+r.IntN(2)), pick(r, conditions)
		for range rightsPerLeft {
			text := fmt.Sprintf("r: %s => %s%s", left, expression(r, name, r.IntN(3)/2), condition)
			parsed, err := rules.Parse(diag.File{Name: "random.rules", Text: []byte(text)})
			if err == nil && (isCareless || looksRight(r, parsed[0])) {
				return parsed[0]
			}
		}
	}
}

var narrowTypes = []ir.Type{
	ir.IntType(8), ir.FloatType(ir.Half), ir.Bool, ir.IntType(16), ir.FloatType(ir.Float),
	ir.IntType(8).Vector(2), ir.Bool.Vector(2), ir.IntType(16).Vector(2), ir.FloatType(ir.Half).Vector(2),
}

// typesFor returns the first typing of a rule among some types, or nil.
func typesFor(rule *rules.Rule, candidates func() []ir.Type) []ir.Type {
	open := make([]ir.Type, len(rule.Scope.Types))
	for types := range instance.Typings(&rule.Scope, rule.Terms(), open, func(int) []ir.Type { return candidates() }) {
		return types
	}
	return nil
}

func looksRight(r *rand.Rand, rule *rules.Rule) bool {
	const trials, leastWithValue = 200, 10
	types, withValue := typesFor(rule, func() []ir.Type { return narrowTypes }), 0
	for i := 0; types != nil && i < trials; i++ {
		values := make([][]sem.Number, len(rule.Scope.Variables))
		for v, variable := range rule.Scope.Variables {
			t := types[variable.Type]
			values[v] = sem.Numbers(randomConstant(r, t), sem.LaneCount(t))
		}
		m := sem.NewEvaluator(sem.Environment{}, func(sem.Choice) bool { return false })
		left := evaluate(m, rule.Left, types, values)
		if m.UB || left[0].Poison {
			continue
		}
		if !slices.EqualFunc(left, evaluate(m, rule.Right, types, values), m.Refines) || m.UB {
			return false
		}
		withValue++
	}
	return withValue >= leastWithValue
}

var (
	specialIntegers = []int64{0, 1, -1, 2, 3, 5, 8, 12, 100, 127, -128, 255, 256, 1000, 4096}
	specialFloats   = []float64{0, 1, 2, 0.5, 1e4, math.Inf(1), math.NaN()}
)

func randomConstant(r *rand.Rand, t ir.Type) ir.Constant {
	whole, sign := r.Int64N(1<<r.IntN(12)+1), pick(r, []int64{1, 1, -1})
	fraction := float64(whole) / 4
	if r.IntN(2) == 0 {
		whole, fraction = pick(r, specialIntegers), pick(r, specialFloats)
	}
	if t.IsFloat() {
		return ir.Splat(t, sem.FromFloat64(t.Kind, math.Copysign(fraction, float64(sign))).Big(false))
	}
	return ir.Splat(t, big.NewInt(sign*whole))
}

func evaluate(m *sem.Evaluator, t *pattern.Term, types []ir.Type, values [][]sem.Number) []sem.Number {
	result := make([]sem.Number, sem.LaneCount(types[t.Type]))
	switch t.Kind {
	case pattern.Number:
		literal, _ := t.Literal.Constant(types[t.Type])
		return sem.Numbers(literal, len(result))
	case pattern.Operation:
		var operands [][]sem.Number
		for _, arg := range t.Args {
			operands = append(operands, evaluate(m, arg, types, values))
		}
		o := sem.Operation{Op: t.Op, Predicate: predicateOf(t), Flags: t.Flags, Result: types[t.Type]}
		o.Operand = types[t.Args[0].Type]
		m.Apply(&o, result, operands...)
		return result
	default:
		return values[t.Variable]
	}
}

func predicateOf(t *pattern.Term) ir.Predicate {
	if t.Op != ir.ICmp && t.Op != ir.FCmp {
		return 0
	}
	return new(pattern.Predicates).Value(&t.Predicate, t.Op)
}
