package extract_test

import (
	"context"
	"fmt"
	"slices"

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

// The three smallest ways to write one term.
func ExampleCheapestTrees() {
	var syms egraph.Symbols
	rules := egraph.MustCompile(syms.MustRule("times-one", "(* ?x 1)", "?x"))
	g := egraph.New()
	root := g.AddTerm(syms.MustParse("(neg (* a 1))"))
	new(egraph.Runner).Run(context.Background(), g, rules)

	trees, err := extract.CheapestTrees(g, extract.TreeSize, 3, root)
	if err != nil {
		panic(err)
	}
	for _, tree := range trees[0] {
		fmt.Println(tree.Cost, syms.Format(tree.Term))
	}
	// Output:
	// 2 (neg a)
	// 4 (neg (* a 1))
	// 6 (neg (* (* a 1) 1))
}

// A cost may be any rising function of the operands' costs. Depth prefers a balanced sum.
func ExampleTreeCostFunc() {
	var syms egraph.Symbols
	rules := egraph.MustCompile(syms.MustRule("associate", "(+ (+ ?a ?b) ?c)", "(+ ?a (+ ?b ?c))"))
	g := egraph.New()
	root := g.AddTerm(syms.MustParse("(+ (+ (+ a b) c) d)"))
	new(egraph.Runner).Run(context.Background(), g, rules)

	depth := func(_ *egraph.Graph, _ egraph.NodeID, operands []float64) float64 {
		if len(operands) == 0 {
			return 0
		}
		return 1 + slices.Max(operands)
	}
	trees, err := extract.CheapestTrees(g, depth, 1, root)
	if err != nil {
		panic(err)
	}
	fmt.Println(trees[0][0].Cost, syms.Format(trees[0][0].Term))
	// Output: 2 (+ (+ a b) (+ c d))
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
