package extract_test

import (
	"flag"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/extract"
)

// TestMain seeds the property tests; the command line may still override both flags.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

const tolerance = 1e-9

// requireValid checks all that a Result promises about its choice.
func requireValid(t require.TestingT, s *spec, r extract.Result) {
	require.True(t, r.Found)
	require.InDelta(t, s.cost(r.Choice), r.Cost, tolerance)
	require.LessOrEqual(t, r.Bound, r.Cost)
	used, _ := s.reach(r.Choice)
	require.Len(t, r.Order, len(used))
	placed := make([]bool, s.Classes)
	for _, c := range r.Order {
		for _, operand := range s.Nodes[r.Choice[c]].Operands {
			require.True(t, placed[operand], "class %d comes before its operand %d", c, operand)
		}
		placed[c] = true
	}
	for c, n := range r.Choice {
		require.Equal(t, placed[c], n != extract.None, "class %d", c)
	}
}

func TestExactMatchesBruteForce(t *testing.T) {
	var solver extract.Solver // shared, so that stale state would show
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		want, r := s.bruteForce(), solver.Solve(s.problem(), extract.Options{})
		require.True(t, r.Optimal)
		require.Equal(t, r.Cost, r.Bound)
		require.Equal(t, !math.IsInf(want, 1), r.Found)
		if r.Found {
			requireValid(t, s, r)
			require.InDelta(t, want, r.Cost, tolerance)
		}
	})
}

func TestCutoffAdmitsOnlyCheaperChoices(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		want, margin := s.bruteForce(), rapid.SampledFrom([]float64{-2, 0, 0.05, 1, 3}).Draw(t, "margin")
		r := solver.Solve(s.problem(), extract.Options{Cutoff: want + margin, HasCutoff: true})
		require.True(t, r.Optimal)
		require.Equal(t, margin > 0 && !math.IsInf(want, 1), r.Found)
		require.LessOrEqual(t, r.Bound, want+tolerance)
		if r.Found {
			requireValid(t, s, r)
			require.InDelta(t, want, r.Cost, tolerance)
		}
	})
}

func TestAnyBudgetGivesAValidChoiceAndBound(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		opts := extract.Options{
			Effort: rapid.SampledFrom([]extract.Effort{extract.Exact, extract.Fast}).Draw(t, "effort"),
			Steps:  rapid.IntRange(1, 2000).Draw(t, "steps"),
		}
		want, r := s.bruteForce(), solver.Solve(s.problem(), opts)
		require.LessOrEqual(t, r.Bound, want+tolerance)
		if r.Found {
			requireValid(t, s, r)
		}
		if r.Optimal {
			require.LessOrEqual(t, r.Cost, want+tolerance)
		}
		if s.Groups == 0 {
			require.Equal(t, !math.IsInf(want, 1), r.Found)
			require.Equal(t, r.Found, r.Blocked < 0)
		}
	})
}

func TestNoResultIsDearerThanItsStart(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		opts := extract.Options{Steps: rapid.IntRange(1, 2000).Draw(t, "steps"), Grain: 4}
		choice := slices.Repeat([]extract.Node{extract.None}, s.Classes)
		for n, node := range s.Nodes { // they are in random order
			if choice[node.Class] == extract.None {
				choice[node.Class] = extract.Node(n)
				opts.Start = append(opts.Start, extract.Node(n))
			}
		}
		r := solver.Solve(s.problem(), opts)
		require.LessOrEqual(t, r.Cost, s.cost(choice)+tolerance)
		require.LessOrEqual(t, r.Bound, s.bruteForce()+tolerance)
		if r.Found {
			requireValid(t, s, r)
		}
	})
}

func TestALargerBudgetIsNeverWorse(t *testing.T) {
	var solver extract.Solver
	for seed := range uint64(6) {
		s := tangle(seed, 150, seed%2 == 0)
		p, last := s.problem(), extract.Result{Cost: math.Inf(1), Bound: math.Inf(-1)}
		var first float64
		for steps := 1000; steps < 3_000_000; steps += steps / 2 {
			r := solver.Solve(p, extract.Options{Steps: steps})
			requireValid(t, s, r)
			require.LessOrEqual(t, r.Cost, last.Cost)
			require.GreaterOrEqual(t, r.Bound, last.Bound)
			first, last = max(first, r.Cost), r
		}
		require.Less(t, last.Cost, first, "the problem must be hard enough for the budget to matter")
	}
}

// With several nodes for a class, the start holds many choices, and the cheapest counts.
func TestNoResultIsDearerThanAnyChoiceInItsStart(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		opts, start := extract.Options{Effort: extract.Fast}, *s
		start.Nodes = nil
		for n, node := range s.Nodes {
			if node.Cost < 0 {
				return
			}
			if rapid.IntRange(0, 3).Draw(t, "started") < 3 {
				opts.Start, start.Nodes = append(opts.Start, extract.Node(n)), append(start.Nodes, node)
			}
		}
		require.LessOrEqual(t, solver.Solve(s.problem(), opts).Cost, start.bruteForce()+tolerance)
	})
}

// Left alone, the first method to finish would hide the faults of the others.
func TestEachMethodAgreesWithBruteForce(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		want, p := s.bruteForce(), s.problem()
		for name, method := range extract.Methods {
			cost, bound := solver.RunAlone(p, method)
			require.LessOrEqual(t, bound, want+tolerance, name)
			require.GreaterOrEqual(t, cost, want-tolerance, name)
			if name == "branch" || name == "cores" && !slices.ContainsFunc(s.Nodes, func(n specNode) bool { return n.Cost < 0 }) || name == "wide sweep" && !solver.Relaxed() {
				require.LessOrEqual(t, cost, want+tolerance, name)
			}
		}
	})
}

// Two partial choices may need the same classes, yet only the dearer one have an acyclic completion.
func TestSweepBoundSurvivesACheaperCyclicState(t *testing.T) {
	var p extract.Problem
	for range 5 {
		p.AddClass()
	}
	for _, n := range [][]extract.Class{{0, 1}, {0, 2}, {1, 0, 2}, {1, 3, 2}, {2}, {3, 4}, {4}} {
		p.AddNode(n[0], 1, n[1:]...)
	}
	p.AddNeed(1, 0) // has class 0 decided before class 1
	p.AddRoot(1)
	_, bound := new(extract.Solver).RunAlone(&p, extract.Methods["narrow sweep"])
	require.LessOrEqual(t, bound, 3.0)
}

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
	s.Nodes = slices.DeleteFunc(s.Nodes, func(n specNode) bool { return len(n.Operands) == 1 && n.Cost > instruction && n.Class%4 > 1 })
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

func TestAddNodeRefusesCostsWithNoOrder(t *testing.T) {
	var p extract.Problem
	c := p.AddClass()
	require.Panics(t, func() { p.AddNode(c, math.NaN()) })
	require.Panics(t, func() { p.AddNode(c, math.Inf(-1)) })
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

func TestGrainProvesTheWholePartOfTheCost(t *testing.T) {
	var solver extract.Solver
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "problem")
		want, grain := s.bruteForce(), rapid.SampledFrom([]float64{4, 256}).Draw(t, "grain")
		r := solver.Solve(s.problem(), extract.Options{Grain: grain})
		require.True(t, r.Optimal)
		require.Equal(t, !math.IsInf(want, 1), r.Found)
		if r.Found {
			requireValid(t, s, r)
			require.InDelta(t, math.Floor(want/grain)*grain, r.Bound, 0)
			require.Less(t, r.Cost, r.Bound+grain)
		}
	})
}
