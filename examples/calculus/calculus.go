// Package calculus differentiates and simplifies expressions over the reals. It
// is a worked client of package egraph, with constant folding, pruning and
// conditions. (d x e) is the derivative of e by x.
package calculus

import (
	"math"
	"strconv"

	"github.com/eqsat-go/eqsat/egraph"
)

// The rules hold wherever their left sides are defined. Sums and products of
// numbers are left to the analysis.
var rules = [][2]string{
	{"add-commute", "(+ ?a ?b) (+ ?b ?a)"},
	{"mul-commute", "(* ?a ?b) (* ?b ?a)"},
	{"add-associate", "(+ ?a (+ ?b ?c)) (+ (+ ?a ?b) ?c)"},
	{"mul-associate", "(* ?a (* ?b ?c)) (* (* ?a ?b) ?c)"},
	{"subtract", "(- ?a ?b) (+ ?a (* -1 ?b))"},
	{"add-zero", "(+ ?a 0) ?a"},
	{"mul-zero", "(* ?a 0) 0"},
	{"mul-one", "(* ?a 1) ?a"},
	{"double", "(+ ?a ?a) (* 2 ?a)"},
	{"distribute", "(* ?a (+ ?b ?c)) (+ (* ?a ?b) (* ?a ?c))"},
	{"factor", "(+ (* ?a ?b) (* ?a ?c)) (* ?a (+ ?b ?c))"},
	{"square", "(* ?a ?a) (pow ?a 2)"},
	{"pow-one", "(pow ?a 1) ?a"},
	{"pow-zero", "(pow ?a 0) 1 if (nonzero ?a)"},
	{"div-one", "(/ ?a 1) ?a"},
	{"div-self", "(/ ?a ?a) 1 if (nonzero ?a)"},
	{"div-cancel", "(/ (* ?a ?b) ?b) ?a if (nonzero ?b)"},
	{"ln-exp", "(ln (exp ?a)) ?a"},
	{"exp-product", "(* (exp ?a) (exp ?b)) (exp (+ ?a ?b))"},

	{"d-self", "(d ?x ?x) 1"},
	{"d-constant", "(d ?x ?a) 0 if (independent ?a ?x)"},
	{"d-add", "(d ?x (+ ?a ?b)) (+ (d ?x ?a) (d ?x ?b))"},
	{"d-mul", "(d ?x (* ?a ?b)) (+ (* (d ?x ?a) ?b) (* ?a (d ?x ?b)))"},
	{"d-div", "(d ?x (/ ?a ?b)) (/ (- (* (d ?x ?a) ?b) (* ?a (d ?x ?b))) (* ?b ?b)) if (nonzero ?b)"},
	{"d-pow", "(d ?x (pow ?a ?n)) (* (* ?n (pow ?a (+ ?n -1))) (d ?x ?a)) if (positive-number ?n)"},
	{"d-sin", "(d ?x (sin ?a)) (* (cos ?a) (d ?x ?a))"},
	{"d-cos", "(d ?x (cos ?a)) (* (* -1 (sin ?a)) (d ?x ?a))"},
	{"d-exp", "(d ?x (exp ?a)) (* (exp ?a) (d ?x ?a))"},
	{"d-ln", "(d ?x (ln ?a)) (/ (d ?x ?a) ?a) if (nonzero ?a)"},
}

// A Fact is what is known about the value of a class.
type Fact struct {
	Value    int32
	IsNumber bool // whether Value is known
	Nonzero  bool
	Variable bool // whether the class holds a bare variable, such as x
}

// A Language is the operators, the analysis and the rules. It serves any number of graphs.
type Language struct {
	Symbols egraph.Symbols
	Facts   egraph.Analysis[Fact]
	Rules   *egraph.RuleSet

	number, add, sub, mul, div, exp egraph.Op
}

// New returns the language.
func New() *Language {
	l := new(Language)
	s := &l.Symbols
	l.number = s.Literal("number", parseNumber, func(data uint32) string { return strconv.Itoa(int(int32(data))) })
	l.add, l.sub, l.mul, l.div, l.exp = s.Op("+"), s.Op("-"), s.Op("*"), s.Op("/"), s.Op("exp")
	l.Facts = egraph.Analysis[Fact]{Name: "fold", Make: l.derive, Join: join, Modify: l.fold}

	s.Condition("nonzero", 1, func(g *egraph.Graph, of []egraph.ID) bool { return l.Facts.Of(g, of[0]).Nonzero })
	s.Condition("positive-number", 1, func(g *egraph.Graph, of []egraph.ID) bool {
		return l.Facts.Of(g, of[0]).Value > 0
	})
	s.Condition("independent", 2, func(g *egraph.Graph, of []egraph.ID) bool {
		fact := l.Facts.Of(g, of[0])
		return fact.IsNumber || fact.Variable && of[0] != of[1]
	})
	var parsed []egraph.Rule
	for _, rule := range rules {
		parsed = append(parsed, s.MustRule(rule[0], rule[1], ""))
	}
	l.Rules = egraph.MustCompile(parsed...)
	return l
}

func parseNumber(word string) (uint32, bool) {
	n, err := strconv.ParseInt(word, 10, 32)
	return uint32(n), err == nil
}

func (l *Language) derive(g *egraph.Graph, n egraph.NodeID) Fact {
	op, operands := g.Op(n), g.Operands(n)
	switch {
	case op == l.number:
		return number(int64(int32(g.Data(n))))
	case len(operands) == 0:
		return Fact{Variable: true}
	case len(operands) != 2:
		return Fact{Nonzero: op == l.exp}
	}
	a, b := l.Facts.Of(g, operands[0]), l.Facts.Of(g, operands[1])
	if a.IsNumber && b.IsNumber {
		switch x, y := int64(a.Value), int64(b.Value); {
		case op == l.add:
			return number(x + y)
		case op == l.sub:
			return number(x - y)
		case op == l.mul:
			return number(x * y)
		case op == l.div && y != 0 && x%y == 0:
			return number(x / y)
		}
	}
	return Fact{Nonzero: (op == l.mul || op == l.div) && a.Nonzero && b.Nonzero}
}

// number returns the fact about an integer, whose value is forgotten if it is too large.
func number(n int64) Fact {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return Fact{Nonzero: true}
	}
	return Fact{Value: int32(n), IsNumber: true, Nonzero: n != 0}
}

func join(a, b Fact) Fact {
	if !a.IsNumber {
		a.Value, a.IsNumber = b.Value, b.IsNumber
	}
	a.Nonzero, a.Variable = a.Nonzero || b.Nonzero, a.Variable || b.Variable
	return a
}

// fold puts a number in its class, and prunes the rest. Nothing beats the number,
// and rules would find endless ways to write it.
func (l *Language) fold(g *egraph.Graph, class egraph.ID, fact Fact) {
	if !fact.IsNumber {
		return
	}
	g.Union(class, g.Add(l.number, uint32(fact.Value)))
	for n := range g.Visible(class) {
		if g.Op(n) != l.number {
			g.Subsume(n)
		}
	}
}
