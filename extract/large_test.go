package extract_test

import (
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/extract"
)

func TestDeepProblems(t *testing.T) {
	const depth = 1_000_000
	for _, tc := range []struct {
		name  string
		depth extract.Class
		link  func(p *extract.Problem, c extract.Class) // gives c its nodes, at a least cost of 1
	}{
		{"chain", depth, func(p *extract.Problem, c extract.Class) { p.AddNode(c, 1, c+1) }},
		{"every link a cycle", depth / 10, func(p *extract.Problem, c extract.Class) {
			p.AddNode(c, 1, c+1)
			p.AddNode(c+1, 0, c)
		}},
		{"a tree too large for a float", depth / 100, func(p *extract.Problem, c extract.Class) {
			p.AddNode(c, 1, c+1, min(c+2, depth/100))
		}},
		{"chain of needs", depth / 10, func(p *extract.Problem, c extract.Class) {
			n := p.AddNode(c, 1)
			p.AddNeed(n, c+1)
			p.AddNeed(n, c/2)
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			// A walk that recursed would need far more.
			defer debug.SetMaxStack(debug.SetMaxStack(1 << 18))
			var p extract.Problem
			var solver extract.Solver
			p.AddRoot(p.AddClass())
			for c := range tc.depth {
				p.AddClass()
				tc.link(&p, c)
			}
			p.AddNode(tc.depth, 0)
			for _, effort := range []extract.Effort{extract.Exact, extract.Fast} {
				r := solver.Solve(&p, extract.Options{Effort: effort, Steps: 50 * int(tc.depth)})
				require.InDelta(t, float64(tc.depth), r.Cost, 0)
			}
		})
	}
}

// Every guess at a phi looks alike to a narrow sweep, and most are wrong.
func TestFindsSomeChoiceOnTheLeastBudget(t *testing.T) {
	s, _ := signs(1, 100, 12, 0)
	for i := range s.Nodes {
		s.Nodes[i].Group = 0
	}
	s.Nodes = slices.DeleteFunc(s.Nodes, func(n specNode) bool {
		return len(n.Operands) == 1 && n.Cost > instruction && n.Class%4 > 1
	})
	requireValid(t, s, new(extract.Solver).Solve(s.problem(), extract.Options{Steps: 1}))
}

// Each of these is settled in linear time, so a budget that grows with the problem will do at any size.
func TestLargeProblemsTakeFewStepsForEachNode(t *testing.T) {
	const stepsPerNode = 100
	var solver extract.Solver
	for _, tc := range []struct {
		name      string
		reach     int
		negations float64
	}{
		{"chain with negations that must stay", 1, 0.1},
		{"wide, with nothing to pay beyond what is due", 10, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s, planted := signsWithin(tc.reach, 1, 10_000, 0, tc.negations)
			p := s.problem()
			r := solver.Solve(p, extract.Options{Steps: stepsPerNode * p.NumNodes(), Grain: instruction})
			require.LessOrEqual(t, r.Cost, planted)
			require.True(t, r.Optimal)
		})
	}
}

// Windows alone must undo what a start has planted all over a problem, loops included.
func TestWindowsImproveALargeProblem(t *testing.T) {
	s, planted := signs(1, 1000, 4, 0.05)
	var solver extract.Solver
	greedy := solver.Solve(s.problem(), extract.Options{Effort: extract.Fast}).Cost
	cost, _ := solver.RunAlone(s.problem(), extract.Methods["patch"])
	require.Less(t, planted, greedy)
	require.Less(t, cost, planted)
}

// The methods that are exact on small problems must still agree where each of them has work to do.
func TestCoresAgreeWithBranching(t *testing.T) {
	var solver extract.Solver
	for seed := range uint64(40) {
		p := tangle(seed, 16, seed%4 > 0).problem()
		want, _ := solver.RunAlone(p, extract.Methods["branch"])
		cost, bound := solver.RunAlone(p, extract.Methods["cores"])
		require.Equal(t, []float64{want, want}, []float64{cost, bound}, "seed %d", seed)
	}
}

func TestFindsPlantedSigns(t *testing.T) {
	var solver extract.Solver
	for _, tc := range []struct {
		name             string
		operations, phis int
		negations        float64
		optimal          bool
	}{
		{"small", 8, 0, 0.1, true},
		{"small loop", 10, 2, 0.1, true},
		{"large", 300, 0, 0, false},
		{"large with negations that must stay", 300, 0, 0.05, false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for seed := range uint64(5) {
				s, planted := signs(seed, tc.operations, tc.phis, tc.negations)
				r := solver.Solve(s.problem(), extract.Options{Steps: 5_000_000})
				requireValid(t, s, r)
				require.LessOrEqual(t, r.Cost, planted)
				require.True(t, r.Optimal || !tc.optimal)
				require.Less(t, r.Steps, 5_500_000)
			}
		})
	}
}

func TestAUsedSolverRepeatsItselfWithoutAllocating(t *testing.T) {
	p, opts := tangle(1, 150, true).problem(), extract.Options{Steps: 3_000_000}
	want := new(extract.Solver).Solve(p, opts)
	require.False(t, want.Optimal, "the problem must take every method")

	var solver extract.Solver
	other, _ := signs(2, 80, 1, 0.2)
	solver.Solve(other.problem(), opts)
	require.Equal(t, want, solver.Solve(p, opts))
	require.Zero(t, testing.AllocsPerRun(3, func() { solver.Solve(p, opts) }))
}

func BenchmarkSigns(b *testing.B) {
	for _, bc := range []struct {
		name                    string
		operations, phis, steps int
		negations               float64
	}{
		{"5 operations", 5, 0, 100_000, 0.1},
		{"15 operations in a loop", 15, 1, 100_000, 0.1},
		{"300 operations", 300, 0, 2_000_000, 0},
	} {
		b.Run(bc.name, func(b *testing.B) {
			problems := make([]*extract.Problem, 32)
			for i := range problems {
				s, _ := signs(uint64(i), bc.operations, bc.phis, bc.negations)
				problems[i] = s.problem()
			}
			var solver extract.Solver
			nodes, optimal := 0, 0
			for i := 0; b.Loop(); i++ {
				p := problems[i%len(problems)]
				nodes += p.NumNodes()
				if solver.Solve(p, extract.Options{Steps: bc.steps}).Optimal {
					optimal++
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(nodes), "ns/node")
			b.ReportMetric(100*float64(optimal)/float64(b.N), "%optimal")
		})
	}
}
