package egraph_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/eqsat-go/eqsat/egraph"
)

// These tests are shaped like a compiler pass: many computed rules over many
// operators, an analysis, a scheduler, and a small graph for each function.
const (
	leafOp, negOp egraph.Op = 0, 1
	binaryOps               = 375
)

func signRules() []egraph.Rule {
	x, y := egraph.Var(0), egraph.Var(1)
	neg := func(t egraph.Term) egraph.Term { return egraph.Any(negOp, t) }
	rules := []egraph.Rule{{LHS: neg(neg(x)), RHS: x}}
	for op := negOp + 1; op <= negOp+binaryOps; op++ {
		outward := func(g *egraph.Graph, m *egraph.Match) {
			g.Union(m.Root, g.Add(negOp, 0, g.Add(op, 0, m.Vars[0], m.Vars[1])))
		}
		rules = append(rules,
			egraph.Rule{LHS: egraph.Any(op, neg(x), y), Apply: outward},
			egraph.Rule{LHS: egraph.Any(op, x, neg(y)), Apply: outward},
			egraph.Rule{LHS: egraph.Any(op, neg(x), neg(y)), RHS: egraph.Node(op, 0, x, y)},
			egraph.Rule{LHS: neg(egraph.Any(op, x, y)), Apply: func(g *egraph.Graph, m *egraph.Match) {
				g.Union(m.Root, g.Add(op, 0, g.Add(negOp, 0, m.Vars[0]), m.Vars[1]))
			}})
	}
	return rules
}

// knownBits has facts as large as a compiler's.
func knownBits() *egraph.Analysis[[8]uint64] {
	a := &egraph.Analysis[[8]uint64]{Join: func(a, b [8]uint64) [8]uint64 {
		a[0] |= b[0]
		return a
	}}
	a.Make = func(g *egraph.Graph, n egraph.NodeID) [8]uint64 {
		known := ^uint64(g.Data(n))
		for _, operand := range g.Operands(n) {
			known &= a.Of(g, operand)[0]
		}
		return [8]uint64{known}
	}
	return a
}

// optimizer returns a function that saturates a small graph, and returns its size.
func optimizer(ctx context.Context) func() int {
	g, rules, runner := egraph.New(2, 3, 4), egraph.MustCompile(signRules()...), new(egraph.Runner)
	knownBits().Attach(g)
	runner.Scheduler = script{decide: func(*egraph.Graph, *egraph.Match) egraph.Decision { return egraph.Apply }}
	source := rand.NewPCG(0, 0)
	random, values := rand.New(source), []egraph.ID{}
	return func() int {
		g.Reset()
		source.Seed(1, 2)
		values = append(values[:0], g.Add(leafOp, 0), g.Add(leafOp, 1))
		for range 20 {
			op := negOp + 1 + egraph.Op(random.IntN(binaryOps))
			v := g.Add(op, 0, values[random.IntN(len(values))], values[len(values)-1])
			values = append(values, v, g.Add(negOp, 0, v))
		}
		runner.Run(ctx, g, rules)
		return g.NumNodes()
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	run := optimizer(t.Context())
	first := run()
	assert.Greater(t, first, 100)
	assert.Zero(t, testing.AllocsPerRun(10, func() { run() }))
	assert.Equal(t, first, run())
}

func BenchmarkSmallGraph(b *testing.B) {
	run := optimizer(b.Context())
	b.ReportAllocs()
	for b.Loop() {
		run()
	}
	b.ReportMetric(float64(run()), "nodes")
}

func BenchmarkCompile(b *testing.B) {
	rules := signRules()
	b.ReportAllocs()
	for b.Loop() {
		egraph.MustCompile(rules...)
	}
}
