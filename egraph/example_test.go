package egraph_test

import (
	"context"
	"fmt"
	"log"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
)

// An arithmetic simplifier: add a term, apply the rules until nothing is new,
// and extract the smallest equal term.
func Example() {
	var s egraph.Symbols
	rules := egraph.MustCompile(
		s.MustRule("add-zero", "(+ ?a 0)", "?a"),
		s.MustRule("mul-one", "(* ?a 1)", "?a"),
		s.MustRule("mul-zero", "(* ?a 0)", "0"),
		s.MustRule("sub-self", "(- ?a ?a)", "0"),
		s.MustRule("factor", "(+ (* ?a ?b) (* ?a ?c))", "(* ?a (+ ?b ?c))"),
	)
	g := egraph.New(s.Op("+"), s.Op("*")) // these two commute
	root := g.AddTerm(s.MustParse("(+ (* (- (+ x y) (+ y x)) z) (* z (* 1 w)))"))

	runner := egraph.Runner{Limits: egraph.Limits{Nodes: 10_000}}
	report := runner.Run(context.Background(), g, rules)

	best, err := extract.Cheapest(g, extract.Size, extract.Options{}, root)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Stop, s.Format(best.Terms[0]))
	// Output: saturated (* z w)
}

// Constant folding as an analysis, and a conditional rule that reads it.
func ExampleAnalysis() {
	type constant struct {
		known bool
		value uint32
	}
	var s egraph.Symbols
	number, plus := s.Op("number"), s.Op("+")

	var constants egraph.Analysis[constant]
	constants.Make = func(g *egraph.Graph, n egraph.NodeID) constant {
		switch g.Op(n) {
		case number:
			return constant{true, g.Data(n)}
		case plus:
			if a, b := constants.Of(g, g.Operands(n)[0]), constants.Of(g, g.Operands(n)[1]); a.known && b.known {
				return constant{true, a.value + b.value}
			}
		}
		return constant{}
	}
	constants.Join = func(a, b constant) constant {
		if a.known {
			return a
		}
		return b
	}
	constants.Modify = func(g *egraph.Graph, class egraph.ID, c constant) {
		if c.known {
			g.Union(class, g.Add(number, c.value))
		}
	}

	// x/x is 1 only where x is not 0.
	cancel := egraph.Rule{
		Name: "div-self", LHS: s.MustParse("(/ ?x ?x)"), RHS: egraph.Node(number, 1),
		If: func(g *egraph.Graph, m *egraph.Match) bool {
			c := constants.Of(g, m.Vars[0])
			return c.known && c.value != 0
		},
	}

	g := egraph.New()
	constants.Attach(g)
	two, three, five, y := g.Add(number, 2), g.Add(number, 3), g.Add(number, 5), g.Add(s.Op("y"), 0)
	sum := g.AddTerm(s.MustParse("(+ (/ (+ ?a ?b) ?c) ?c)"), two, three, five)
	unknown := g.Add(s.Op("/"), 0, y, y)
	new(egraph.Runner).Run(context.Background(), g, egraph.MustCompile(cancel))

	fmt.Println(constants.Of(g, sum), constants.Of(g, unknown))
	// Output: {true 6} {false 0}
}

// A computed rewrite reads the payloads of the matched nodes, and builds its own right side.
func ExampleRule_computed() {
	const input, shift = 0, 1 // the payload of a shift is its distance
	rules := egraph.MustCompile(egraph.Rule{
		Name: "shift-twice",
		LHS:  egraph.Any(shift, egraph.Any(shift, egraph.Var(0))),
		Apply: func(g *egraph.Graph, m *egraph.Match) {
			g.Union(m.Root, g.Add(shift, g.Data(m.Nodes[0])+g.Data(m.Nodes[1]), m.Vars[0]))
		},
	})
	g := egraph.New()
	x := g.Add(input, 0)
	root := g.Add(shift, 1, g.Add(shift, 2, g.Add(shift, 4, x)))
	new(egraph.Runner).Run(context.Background(), g, rules)

	class, _ := g.Lookup(shift, 7, x)
	fmt.Println(class == g.Find(root))
	// Output: true
}

// A multi-pattern rewrites a sine only if the same angle's cosine is needed too.
func ExampleClause() {
	var s egraph.Symbols
	share := s.MustRule("sincos", "(sin ?x)", "(first (sincos ?x))")
	share.Also = []egraph.Clause{{Var: 1, Pattern: egraph.Node(s.Op("cos"), 0, egraph.Var(0))}}

	g := egraph.New()
	g.AddTerm(s.MustParse("(list (sin a) (cos a) (sin b))"))
	new(egraph.Runner).Run(context.Background(), g, egraph.MustCompile(share))

	_, forA := g.LookupTerm(s.MustParse("(sincos a)"))
	_, forB := g.LookupTerm(s.MustParse("(sincos b)"))
	fmt.Println(forA, forB)
	// Output: true false
}

func ExampleGraph_Explain() {
	var s egraph.Symbols
	rules := egraph.MustCompile(
		s.MustRule("reassociate", "(/ (* ?a ?b) ?c)", "(* ?a (/ ?b ?c))"),
		s.MustRule("div-self", "(/ ?a ?a)", "1"),
		s.MustRule("mul-one", "(* ?a 1)", "?a"),
	)
	g, start := egraph.New(), s.MustParse("(/ (* x 2) 2)")
	g.EnableExplanations()
	g.AddTerm(start)
	new(egraph.Runner).Run(context.Background(), g, rules)

	steps, err := g.Explain(start, s.MustParse("x"))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		fmt.Println(step.Rule, "at", step.At, "gives", s.Format(step.Result))
	}
	// Output:
	// reassociate at [] gives (* x (/ 2 2))
	// div-self at [1] gives (* x 1)
	// mul-one at [] gives x
}
