package extract_test

import (
	"context"
	"fmt"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
)

// A custom cost decides between equal terms: here a product costs as much as four sums.
func ExampleCheapest() {
	var syms egraph.Symbols
	rules := egraph.MustCompile(
		syms.MustRule("double", "(* ?x 2)", "(+ ?x ?x)"),
		syms.MustRule("factor", "(+ (* ?a ?x) (* ?a ?y))", "(* ?a (+ ?x ?y))"),
	)
	g := egraph.New()
	root := g.AddTerm(syms.MustParse("(+ (* a b) (* a (* c 2)))"))
	new(egraph.Runner).Run(context.Background(), g, rules)

	prices := map[egraph.Op]float64{syms.Op("+"): 1, syms.Op("*"): 4}
	cost := func(g *egraph.Graph, n egraph.NodeID) float64 { return prices[g.Op(n)] }
	best, err := extract.Cheapest(g, cost, extract.Options{}, root)
	if err != nil {
		panic(err)
	}
	fmt.Println(syms.Format(best.Terms[0]))
	fmt.Println("cost", best.Cost, "optimal", best.Optimal)
	// Output:
	// (* a (+ b (+ c c)))
	// cost 6 optimal true
}

// Each root is cheapest alone, but together they do better to share.
func ExampleSolver() {
	var p extract.Problem
	x, y, shared := p.AddClass(), p.AddClass(), p.AddClass()
	p.AddNode(shared, 4)
	for _, root := range []extract.Class{x, y} {
		p.AddNode(root, 4)
		p.AddNode(root, 1, shared)
		p.AddRoot(root)
	}
	r := new(extract.Solver).Solve(&p, extract.Options{})
	fmt.Println("cost", r.Cost, "bound", r.Bound, "nodes", r.Choice)
	// Output: cost 6 bound 6 nodes [2 4 0]
}
