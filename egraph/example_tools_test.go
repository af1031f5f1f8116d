package egraph_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"

	"github.com/eqsat-go/eqsat/egraph"
)

func ExampleGraph_Search() {
	var s egraph.Symbols
	g := egraph.New()
	g.AddTerm(s.MustParse("(+ (* a 2) (+ (* b 3) (* c 2)))"))

	doubles, err := g.Search(s.MustParse("(* ?x 2)"))
	if err != nil {
		log.Fatal(err)
	}
	for m := range doubles {
		for n := range g.Visible(m.Var("?x")) {
			fmt.Println(s.Name(g.Op(n)))
		}
	}
	// Output:
	// a
	// c
}

// Literals, a bare variable, a clause and a condition, all as text.
func ExampleSymbols_ParseRule() {
	var s egraph.Symbols
	parse := func(word string) (uint32, bool) {
		n, err := strconv.ParseUint(word, 10, 32)
		return uint32(n), err == nil
	}
	number := s.Literal("number", parse, func(n uint32) string { return fmt.Sprint(n) })
	s.Condition("nonzero", 1, func(g *egraph.Graph, of []egraph.ID) bool {
		return slices.ContainsFunc(slices.Collect(g.Nodes(of[0])), func(n egraph.NodeID) bool {
			return g.Op(n) == number && g.Data(n) != 0
		})
	})
	cancel, err := s.ParseRule("cancel", "?x ?y where ?p = (* ?x ?k) where ?p = (* ?y ?k) if (nonzero ?k)")
	if err != nil {
		log.Fatal(err)
	}

	g := egraph.New()
	add := func(text string) egraph.ID { return g.AddTerm(s.MustParse(text)) }
	g.Union(add("(* a 3)"), add("(* b 3)"))
	g.Union(add("(* a 0)"), add("(* c 0)"))
	new(egraph.Runner).Run(context.Background(), g, egraph.MustCompile(cancel))
	fmt.Println(add("a") == add("b"), add("a") == add("c"), s.Format(egraph.Node(number, 42)))
	// Output: true false 42
}

// A fact that is a set: the leaves on which a class depends.
func ExampleAnalysis_sets() {
	type set = map[string]bool
	var s egraph.Symbols
	var leaves egraph.Analysis[set]
	leaves.Make = func(g *egraph.Graph, n egraph.NodeID) set {
		if len(g.Operands(n)) == 0 {
			return set{s.Name(g.Op(n)): true}
		}
		all := set{}
		for _, operand := range g.Operands(n) {
			maps.Copy(all, leaves.Of(g, operand))
		}
		return all
	}
	leaves.Join = func(a, b set) set {
		common := maps.Clone(a) // a itself belongs to the graph
		maps.DeleteFunc(common, func(leaf string, _ bool) bool { return !b[leaf] })
		return common
	}
	leaves.Equal = maps.Equal[set, set]

	g := egraph.New()
	leaves.Attach(g)
	root := g.AddTerm(s.MustParse("(+ x (first y z))"))
	new(egraph.Runner).Run(context.Background(), g, egraph.MustCompile(s.MustRule("first", "(first ?a ?b)", "?a")))
	fmt.Println(slices.Sorted(maps.Keys(leaves.Of(g, root))))
	// Output: [x y]
}

// A case split: what follows in both cases holds without either.
func ExampleGraph_Intersect() {
	var s egraph.Symbols
	rules := egraph.MustCompile(s.MustRule("zero", "(* 0 0)", "0"), s.MustRule("one", "(* 1 1)", "1"))
	g := egraph.New()
	bit, square := g.AddTerm(s.MustParse("bit")), g.AddTerm(s.MustParse("(* bit bit)"))
	assuming := func(value string) *egraph.Graph {
		branch := g.Clone()
		branch.Union(bit, branch.AddTerm(s.MustParse(value)))
		new(egraph.Runner).Run(context.Background(), branch, rules)
		return branch
	}
	g.Absorb(assuming("0").Intersect(assuming("1")))

	_, knowsZero := g.LookupTerm(s.MustParse("0"))
	fmt.Println(g.Find(square) == g.Find(bit), knowsZero)
	// Output: true false
}

func ExampleGraph_UnionBecause() {
	var s egraph.Symbols
	g := egraph.New()
	g.EnableExplanations()
	g.UnionBecause(g.AddTerm(s.MustParse("n")), g.AddTerm(s.MustParse("4")), "the caller passes 4")

	steps, err := g.Explain(s.MustParse("(f n)"), s.MustParse("(f 4)"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(steps[0].Rule, "at", steps[0].At)
	// Output: the caller passes 4 at [0]
}

// A ration lets each rule apply so many matches.
type ration []int

func (r ration) Decide(_ *egraph.Graph, m *egraph.Match) egraph.Decision {
	if r[m.Rule] == 0 {
		return egraph.Defer
	}
	r[m.Rule]--
	return egraph.Apply
}

func (ration) Resume(*egraph.Graph, int) bool { return false }

func ExampleScheduler() {
	var s egraph.Symbols
	rules := egraph.MustCompile(
		s.MustRule("unroll", "(loop ?x)", "(loop (body ?x))"),
		s.MustRule("inline", "(body ?x)", "(+ ?x 1)"),
	)
	g := egraph.New()
	g.AddTerm(s.MustParse("(loop i)"))

	runner := egraph.Runner{Scheduler: ration{2, 100}}
	report := runner.Run(context.Background(), g, rules)
	_, unrolled := g.LookupTerm(s.MustParse("(loop (+ (+ i 1) 1))"))
	fmt.Println(unrolled, report.Stop)
	// Output: true stopped by scheduler
}
