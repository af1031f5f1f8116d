package egraph_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/egraph"
)

// loop returns a graph in which x = f(x), under an analysis.
func loop[T any](a *egraph.Analysis[T]) (*egraph.Graph, egraph.ID) {
	g := egraph.New()
	a.Attach(g)
	x := g.Add(0, 0)
	g.Union(x, g.Add(1, 0, x))
	return g, x
}

// settles checks that a fact which is made afresh each time is not taken for a change.
func settles[T any](t *testing.T, fact func() T) {
	t.Helper()
	g, _ := loop(&egraph.Analysis[T]{
		Make: func(*egraph.Graph, egraph.NodeID) T { return fact() },
		Join: func(T, T) T { return fact() },
	})
	runner := egraph.Runner{Limits: egraph.Limits{Iterations: 5}}
	assert.Equal(t, egraph.Saturated, runner.Run(t.Context(), g, egraph.MustCompile()).Stop, "%T", fact())
}

func TestFactsOfAnyTypeSettle(t *testing.T) {
	type interval struct{ ends [2]float32 }
	nan := math.NaN()
	settles(t, math.NaN)
	settles(t, func() interval { return interval{[2]float32{1, float32(nan)}} })
	settles(t, func() complex128 { return complex(0, nan) })
	settles(t, func() any { return []float64{nan} })
	settles(t, func() map[string][]int { return map[string][]int{"x": {1, 2}} })
}

func TestAChangeBesideANaNIsSeen(t *testing.T) {
	type fact struct {
		value float64
		sizes map[int][]int
	}
	sized := func(n int) fact { return fact{math.NaN(), map[int][]int{0: {n}}} }
	a := &egraph.Analysis[fact]{Join: func(a, b fact) fact { return sized(max(a.sizes[0][0], b.sizes[0][0])) }}
	a.Make = func(g *egraph.Graph, n egraph.NodeID) fact {
		if g.Op(n) == 0 {
			return sized(0)
		}
		return sized(min(a.Of(g, g.Operands(n)[0]).sizes[0][0]+1, 9))
	}
	g, x := loop(a)
	g.Rebuild()
	assert.Equal(t, 9, a.Of(g, x).sizes[0][0])
}

// counter counts round a cycle, up to a bound.
func counter(bound int) *egraph.Analysis[int] {
	a := &egraph.Analysis[int]{Join: func(a, b int) int { return max(a, b) }}
	a.Make = func(g *egraph.Graph, n egraph.NodeID) int {
		if g.Op(n) == 0 {
			return 0
		}
		return min(a.Of(g, g.Operands(n)[0])+1, bound)
	}
	return a
}

func TestNoAnalysisOutlastsARun(t *testing.T) {
	breeder := &egraph.Analysis[bool]{
		Make:   func(*egraph.Graph, egraph.NodeID) bool { return true },
		Join:   func(bool, bool) bool { return true },
		Modify: func(g *egraph.Graph, class egraph.ID, _ bool) { g.Add(2, 0, class); g.Rebuild() },
	}
	counting := func() *egraph.Graph { g, _ := loop(counter(math.MaxInt)); return g }
	breeding := func() *egraph.Graph { g, _ := loop(breeder); return g }
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, tc := range []struct {
		name   string
		graph  func() *egraph.Graph
		limits egraph.Limits
		want   egraph.StopReason
		most   int // nodes
	}{
		{"counting, canceled", counting, egraph.Limits{}, egraph.Canceled, 2},
		{"counting, with a limit on nodes", counting, egraph.Limits{Nodes: 100}, egraph.AnalysisLimit, 2},
		{"breeding, canceled", breeding, egraph.Limits{}, egraph.Canceled, 1000},
		{"breeding, with a limit on nodes", breeding, egraph.Limits{Nodes: 1000}, egraph.NodeLimit, 1200},
		{"breeding, with a limit on memory", breeding, egraph.Limits{Memory: 1 << 20}, egraph.MemoryLimit, 20_000},
		{"breeding, with a limit on iterations", breeding, egraph.Limits{Iterations: 1}, egraph.AnalysisLimit, 1 << 21},
	} {
		t.Run(tc.name, func(t *testing.T) {
			ctx, g := t.Context(), tc.graph()
			if tc.want == egraph.Canceled {
				ctx = canceled
			}
			assert.Equal(t, tc.want, (&egraph.Runner{Limits: tc.limits}).Run(ctx, g, egraph.MustCompile()).Stop)
			g.Rebuild() // must not take up the endless work
			assert.LessOrEqual(t, g.NumNodes(), tc.most)
		})
	}
}

func TestTheNextRunFinishesAnAnalysis(t *testing.T) {
	a := counter(5000)
	g, x := loop(a)
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	var runner egraph.Runner
	runner.Run(canceled, g, egraph.MustCompile())
	require.Less(t, a.Of(g, x), 5000)
	assert.Equal(t, egraph.Saturated, runner.Run(t.Context(), g, egraph.MustCompile()).Stop)
	assert.Equal(t, 5000, a.Of(g, x))
}

func TestPruningIsLinear(t *testing.T) {
	const merges, constant, other = 40_000, 0, 1
	for _, rebuildEvery := range []int{1, merges} {
		calls, visits := 0, 0
		prune := &egraph.Analysis[bool]{
			Make: func(g *egraph.Graph, n egraph.NodeID) bool { return g.Op(n) == constant },
			Join: func(a, b bool) bool { return a || b },
			Modify: func(g *egraph.Graph, class egraph.ID, _ bool) {
				calls++
				for n := range g.Visible(class) {
					visits++
					if g.Op(n) != constant {
						g.Subsume(n)
					}
				}
			},
		}
		g := egraph.New()
		prune.Attach(g)
		class := g.Add(constant, 0)
		for i := 1; i <= merges; i++ {
			g.Union(class, g.Add(other, uint32(i)))
			if i%rebuildEvery == 0 {
				g.Rebuild()
			}
		}
		assert.Equal(t, merges/rebuildEvery, calls)
		assert.Equal(t, merges+calls, visits)
		require.NoError(t, g.Check())
	}
}

func TestVisibleSurvivesChangesInItsLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawProblem(t).graph()
		anyID := func() egraph.ID { return egraph.ID(rapid.IntRange(1, min(g.IDLimit()-1, 30)).Draw(t, "id")) }
		for range 10 {
			class := anyID()
			before := slices.Collect(g.Visible(class))
			var seen []egraph.NodeID
			for n := range g.Visible(class) {
				require.NotContains(t, seen, n)
				seen = append(seen, n)
				if chance(t, 3) {
					g.Subsume(n)
				}
				g.Union(class, anyID())
				g.Rebuild()
			}
			for _, n := range before {
				require.True(t, slices.Contains(seen, n) || !g.Live(n) || g.Subsumed(n), "node %d was passed over", n)
			}
			require.NoError(t, g.Check())
		}
	})
}
