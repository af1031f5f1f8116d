// Package lambda evaluates a lambda calculus with integers, by rewriting. It is a
// worked client of package egraph, whose facts are sets of free variables, and
// whose substitution avoids capture. A term is a number, (var x), (lam x body),
// (app f a), (let x value body), (fix f body), (+ a b) or (ifzero n then else).
package lambda

import (
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/egraph"
)

// A let is an explicit substitution, which the rules push down to the variables.
var rules = [][2]string{
	{"add-commute", "(+ ?a ?b) (+ ?b ?a)"},
	{"add-associate", "(+ (+ ?a ?b) ?c) (+ ?a (+ ?b ?c))"},
	{"if-zero", "(ifzero 0 ?then ?else) ?then"},
	{"if-nonzero", "(ifzero ?n ?then ?else) ?else if (nonzero ?n)"},
	{"beta", "(app (lam ?x ?body) ?e) (let ?x ?e ?body)"},
	{"unroll", "(fix ?f ?body) (let ?f (fix ?f ?body) ?body)"},
	{"let-unused", "(let ?x ?e ?body) ?body if (absent ?x ?body)"},
	{"let-var", "(let ?x ?e (var ?x)) ?e"},
	{"let-app", "(let ?x ?e (app ?f ?a)) (app (let ?x ?e ?f) (let ?x ?e ?a))"},
	{"let-add", "(let ?x ?e (+ ?a ?b)) (+ (let ?x ?e ?a) (let ?x ?e ?b))"},
	{"let-if", "(let ?x ?e (ifzero ?n ?a ?b)) (ifzero (let ?x ?e ?n) (let ?x ?e ?a) (let ?x ?e ?b))"},
	{"let-lam", "(let ?x ?e (lam ?y ?body)) (lam ?y (let ?x ?e ?body)) if (!= ?x ?y) if (absent ?y ?e)"},
}

// A Fact is what is known about the terms of a class.
type Fact struct {
	// Free holds the names on which their value may depend, in order. A name is
	// never merged with anything, so its class stands for it.
	Free     []egraph.ID
	Value    int32
	IsNumber bool // whether Value is known
}

// A Language is the operators, the analysis and the rules. It serves any number of graphs.
type Language struct {
	Symbols egraph.Symbols
	Facts   egraph.Analysis[Fact]
	Rules   *egraph.RuleSet

	number, fresh, variable, lam, fix, let, add egraph.Op
	renamed                                     egraph.Term
}

// New returns the language.
func New() *Language {
	l := new(Language)
	s := &l.Symbols
	l.number = s.Literal("number", parseNumber, func(data uint32) string { return strconv.Itoa(int(int32(data))) })
	l.fresh, l.variable, l.add = s.Op("fresh"), s.Op("var"), s.Op("+")
	l.lam, l.fix, l.let = s.Op("lam"), s.Op("fix"), s.Op("let")
	l.Facts = egraph.Analysis[Fact]{Name: "fold", Make: l.derive, Join: join, Equal: equal, Modify: l.fold}

	s.Condition("nonzero", 1, func(g *egraph.Graph, of []egraph.ID) bool { return l.Facts.Of(g, of[0]).Value != 0 })
	s.Condition("absent", 2, func(g *egraph.Graph, of []egraph.ID) bool { return !l.isFree(g, of[0], of[1]) })
	l.renamed = s.MustParse("(lam ?fresh (let ?x ?e (let ?y (var ?fresh) ?body)))")
	parsed := []egraph.Rule{
		{Name: "let-lam-rename", LHS: s.MustParse("(let ?x ?e (lam ?y ?body))"), If: l.captures, Apply: l.rename},
	}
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

func (l *Language) isFree(g *egraph.Graph, name, term egraph.ID) bool {
	return slices.Contains(l.Facts.Of(g, term).Free, name)
}

// captures reports whether a lambda would capture a variable of the value that is pushed into it.
func (l *Language) captures(g *egraph.Graph, m *egraph.Match) bool {
	y := m.Var("?y")
	return y != m.Var("?x") && l.isFree(g, y, m.Var("?e"))
}

// rename gives the lambda the first name that is safe. A name that was new each time would never saturate.
func (l *Language) rename(g *egraph.Graph, m *egraph.Match) {
	x, e, y, body := m.Var("?x"), m.Var("?e"), m.Var("?y"), m.Var("?body")
	for i := uint32(1); ; i++ {
		fresh := g.Add(l.fresh, i)
		if fresh != x && !l.isFree(g, fresh, e) && !l.isFree(g, fresh, body) {
			g.Union(m.Root, g.AddTerm(l.renamed, fresh, x, e, y, body))
			return
		}
	}
}

func (l *Language) derive(g *egraph.Graph, n egraph.NodeID) Fact {
	operands := g.Operands(n)
	of := func(i int) Fact { return l.Facts.Of(g, operands[i]) }
	switch g.Op(n) {
	case l.number:
		return Fact{Value: int32(g.Data(n)), IsNumber: true}
	case l.variable:
		return Fact{Free: []egraph.ID{operands[0]}}
	case l.lam, l.fix:
		return Fact{Free: without(of(1).Free, operands[0])}
	case l.let:
		return Fact{Free: union(of(1).Free, without(of(2).Free, operands[0]))}
	case l.add:
		if a, b := of(0), of(1); a.IsNumber && b.IsNumber {
			return Fact{Value: a.Value + b.Value, IsNumber: true} // sums wrap round
		}
	}
	var free []egraph.ID
	for i := range operands {
		free = union(free, of(i).Free)
	}
	return Fact{Free: free}
}

// join intersects the free variables: if one of two equal terms lacks x, neither depends on it.
func join(a, b Fact) Fact {
	if !a.IsNumber {
		a.Value, a.IsNumber = b.Value, b.IsNumber
	}
	a.Free = intersection(a.Free, b.Free)
	return a
}

func equal(a, b Fact) bool {
	return a.IsNumber == b.IsNumber && a.Value == b.Value && slices.Equal(a.Free, b.Free)
}

func (l *Language) fold(g *egraph.Graph, class egraph.ID, fact Fact) {
	if fact.IsNumber {
		g.Union(class, g.Add(l.number, uint32(fact.Value)))
	}
}
