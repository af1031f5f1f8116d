package egraph_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
)

// TestMain gives the property tests defaults that the command line can override.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// The random language is small, so that rules match often. Some operators take
// several numbers of operands, and the last is wide.
var shapes = []struct {
	op    egraph.Op
	arity int
}{{1, 1}, {2, 2}, {3, 2}, {2, 2}, {1, 1}, {3, 3}, {4, 4}, {4, 5}}

func chance(t *rapid.T, oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(t, "chance") == oneIn }

func drawLeaf(t *rapid.T) egraph.Term { return egraph.Node(0, rapid.Uint32Range(0, 2).Draw(t, "leaf")) }

func drawNode(t *rapid.T, depth int, leaf func(*rapid.T) egraph.Term) egraph.Term {
	shape := rapid.SampledFrom(shapes).Draw(t, "shape")
	term := egraph.Node(shape.op, 0)
	if chance(t, 8) {
		term.Data = 1
	}
	for range shape.arity {
		term.Operands = append(term.Operands, drawTerm(t, depth-1, leaf))
	}
	return term
}

func drawTerm(t *rapid.T, depth int, leaf func(*rapid.T) egraph.Term) egraph.Term {
	if depth == 0 || chance(t, 3) {
		return leaf(t)
	}
	return drawNode(t, depth, leaf)
}

// A problem is random terms and rules.
type problem struct {
	commutative []egraph.Op
	terms       []egraph.Term
	rules       []egraph.Rule
	padding     int // inert nodes, which make changes look small beside the graph
}

func drawProblem(t *rapid.T) problem {
	p := problem{commutative: rapid.SliceOfN(rapid.SampledFrom([]egraph.Op{2, 3, 4}), 0, 2).Draw(t, "commutative")}
	for range rapid.IntRange(2, 5).Draw(t, "terms") {
		p.terms = append(p.terms, drawNode(t, 3, drawLeaf))
	}
	for i := range rapid.IntRange(2, 7).Draw(t, "rules") {
		p.rules = append(p.rules, drawRule(t, fmt.Sprint("rule", i)))
	}
	if chance(t, 2) && !slices.ContainsFunc(p.rules, matchesEveryClass) {
		p.padding = 1000
	}
	return p
}

func matchesEveryClass(rule egraph.Rule) bool {
	_, bare := rule.LHS.Variable()
	return bare
}

func drawRule(t *rapid.T, name string) egraph.Rule {
	bound := map[int]bool{}
	newVariable := func(t *rapid.T) egraph.Term {
		v := rapid.IntRange(0, 3).Draw(t, "variable")
		bound[v] = true
		return egraph.Var(v)
	}
	rule := egraph.Rule{
		Name: name, LHS: drawNode(t, rapid.IntRange(1, 3).Draw(t, "depth"), newVariable), Naive: chance(t, 20),
	}
	if chance(t, 5) {
		rule.LHS = egraph.Any(rule.LHS.Op, rule.LHS.Operands...)
	} else if chance(t, 25) {
		clear(bound)
		rule.LHS = newVariable(t)
	}
	if chance(t, 6) {
		rule.If = func(*egraph.Graph, *egraph.Match) bool { return true }
	}
	if chance(t, 8) {
		v, _ := newVariable(t).Variable()
		rule.Also = []egraph.Clause{{Var: v, Pattern: drawNode(t, 1, newVariable)}}
	}
	rule.RHS = drawTerm(t, 2, func(t *rapid.T) egraph.Term {
		if chance(t, 8) {
			return drawLeaf(t)
		}
		return egraph.Var(rapid.SampledFrom(slices.Sorted(maps.Keys(bound))).Draw(t, "variable"))
	})
	return rule
}

func (p problem) load(g *egraph.Graph) *egraph.Graph {
	for _, term := range p.terms {
		g.AddTerm(term)
	}
	for i := range p.padding {
		g.Add(9, uint32(i))
	}
	return g
}

func (p problem) graph() *egraph.Graph { return p.load(egraph.New(p.commutative...)) }

// computed returns the rules with callbacks in place of their right sides.
func (p problem) computed() []egraph.Rule {
	rules := slices.Clone(p.rules)
	for i := range rules {
		rules[i].Apply = func(g *egraph.Graph, m *egraph.Match) {
			g.Union(m.Root, g.AddTerm(p.rules[m.Rule].RHS, m.Vars...))
		}
	}
	return rules
}

// requireSameGraph checks that the two graphs are the same but for their IDs.
func requireSameGraph(t *rapid.T, want *reference, g *egraph.Graph, padding int) {
	require.NoError(t, g.Check())
	require.Equal(t, len(want.nodes), g.NumNodes()-padding, "nodes")
	require.Equal(t, len(want.classes()), g.NumClasses()-padding, "classes")
	image := map[int]egraph.ID{}
	for pending := slices.Clone(want.nodes); len(pending) > 0; {
		pending = slices.DeleteFunc(pending, func(n referenceNode) bool {
			var operands []egraph.ID
			for _, operand := range n.operands {
				operands = append(operands, image[want.find(operand)])
			}
			if slices.Contains(operands, 0) {
				return false
			}
			class, ok := g.Lookup(n.op, n.data, operands...)
			require.True(t, ok, "node %v is missing", n)
			require.Contains(t, []egraph.ID{0, class}, image[want.find(n.class)], "node %v is in another class", n)
			image[want.find(n.class)] = class
			return true
		})
	}
}

func TestUnionsAgreeWithReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		g, want := egraph.New(p.commutative...), newReference(p.commutative)
		for range 20 {
			a, b := drawTerm(t, 3, drawLeaf), drawTerm(t, 1, drawLeaf)
			g.Union(g.AddTerm(a), g.AddTerm(b))
			want.union(want.add(a, nil), want.add(b, nil))
			if chance(t, 4) {
				g.Rebuild()
				want.rebuild()
				requireSameGraph(t, want, g, 0)
			}
		}
	})
}

func TestEveryIterationAgreesWithReference(t *testing.T) {
	var runner egraph.Runner // shared, so that no run may depend on the last
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		g, want, rules := egraph.New(p.commutative...), newReference(p.commutative), p.rules
		if chance(t, 3) {
			rules = p.computed()
		}
		if chance(t, 4) {
			g.EnableExplanations()
		}
		for _, term := range p.terms {
			want.add(term, nil)
		}
		runner.Limits = egraph.Limits{Iterations: 6, Matches: 2000}
		runner.RuleStats = true
		var counts []int
		runner.AfterIteration = func(g *egraph.Graph, _ int) bool {
			counts = append(counts, g.NumNodes()-p.padding)
			return g.NumNodes()-p.padding < 100
		}
		report := runner.Run(t.Context(), p.load(g), egraph.MustCompile(rules...))
		if report.Stop == egraph.MatchLimit {
			require.NoError(t, g.Check())
			return
		}
		for i, count := range counts {
			want.iterate(p.rules)
			require.Len(t, want.nodes, count, "after iteration %d", i+1)
		}
		if report.Stop == egraph.Saturated {
			want.iterate(p.rules)
		}
		requireSameGraph(t, want, g, p.padding)
	})
}

var smallRun = egraph.Limits{Iterations: 200, Nodes: 1300, Matches: 3000}

func TestBackOffLosesNoMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		rules, plain, throttled := egraph.MustCompile(p.rules...), p.graph(), p.graph()
		backOff := &egraph.BackOff{
			Matches: rapid.IntRange(1, 4).Draw(t, "matches"), Ban: rapid.IntRange(0, 3).Draw(t, "ban"),
		}
		a := (&egraph.Runner{Limits: smallRun}).Run(t.Context(), plain, rules)
		b := (&egraph.Runner{Limits: smallRun, BackOff: backOff}).Run(t.Context(), throttled, rules)
		require.NoError(t, throttled.Check())
		if a.Stop == egraph.Saturated && b.Stop == egraph.Saturated {
			require.Equal(t, plain.NumNodes(), throttled.NumNodes())
			require.Equal(t, plain.NumClasses(), throttled.NumClasses())
		}
	})
}

// height is the least height of a term in each class.
var height = &egraph.Analysis[int]{Join: func(a, b int) int { return min(a, b) }}

func init() {
	height.Make = func(g *egraph.Graph, n egraph.NodeID) int {
		tallest := 0
		for _, operand := range g.Operands(n) {
			tallest = max(tallest, height.Of(g, operand))
		}
		return tallest + 1
	}
}

// classesByHeight finds heights without the analysis, one level at a time.
func classesByHeight(g *egraph.Graph) map[egraph.ID]int {
	heights := map[egraph.ID]int{}
	for level := 1; len(heights) < g.NumClasses(); level++ {
		lower := maps.Clone(heights)
		for n := range g.AllNodes() {
			if lower[g.ClassOf(n)] == 0 &&
				!slices.ContainsFunc(g.Operands(n), func(id egraph.ID) bool { return lower[id] == 0 }) {
				heights[g.ClassOf(n)] = level
			}
		}
	}
	return heights
}

func TestAnalysisReachesItsFixedPointAndWakesRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		for i := range p.rules {
			if most := rapid.IntRange(0, 3).Draw(t, "height"); most > 0 {
				p.rules[i].If = func(g *egraph.Graph, m *egraph.Match) bool {
					return height.Of(g, m.Root) <= most+1 && height.Of(g, m.Vars[len(m.Vars)-1]) <= most
				}
			}
		}
		g := egraph.New(p.commutative...)
		height.Attach(g)
		runner, rules := egraph.Runner{Limits: smallRun}, egraph.MustCompile(p.rules...)
		report := runner.Run(t.Context(), p.load(g), rules)
		require.NoError(t, g.Check())
		for class, want := range classesByHeight(g) {
			require.Equal(t, want, height.Of(g, class))
		}
		if report.Stop == egraph.Saturated {
			// A new run tries every match, so it would find one that was passed over.
			require.LessOrEqual(t, runner.Run(t.Context(), g, rules).Iterations, 1)
		}
	})
}
