package extract_test

import (
	"flag"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/extract"
)

// TestMain seeds the property tests; the command line may still override both flags.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000"} {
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
