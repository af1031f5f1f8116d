package extract_test

import (
	"flag"
	"math"
	"os"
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
			choice[node.Class] = extract.Node(n)
		}
		opts.Start = choice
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
		negative := slices.ContainsFunc(s.Nodes, func(n specNode) bool { return n.Cost < 0 })
		for name, method := range extract.Methods {
			cost, bound := solver.RunAlone(p, method)
			require.LessOrEqual(t, bound, want+tolerance, name)
			require.GreaterOrEqual(t, cost, want-tolerance, name)
			if name == "branch" || name == "cores" && !negative || name == "wide sweep" && !solver.Relaxed() {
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

func TestAddNodeRefusesCostsWithNoOrder(t *testing.T) {
	var p extract.Problem
	c := p.AddClass()
	require.Panics(t, func() { p.AddNode(c, math.NaN()) })
	require.Panics(t, func() { p.AddNode(c, math.Inf(-1)) })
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
