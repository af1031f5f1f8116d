package maxsat

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// A cover is a weighted set cover with conflicts: each element takes one of its options, which
// takes some sets. Only the sets have weights, so trying each subset of them gives the answer.
type cover struct {
	weights   [sets]float64
	options   [elements][optionsEach]uint // as bits of sets
	conflicts [][2]int
}

const (
	sets        = 13
	elements    = 30
	optionsEach = 4
)

func randomCover(random *rand.Rand) (c cover) {
	for i := range c.weights {
		c.weights[i] = float64(random.IntN(6))
	}
	for e := range c.options {
		for k := range c.options[e] {
			for range 2 {
				c.options[e][k] |= 1 << random.IntN(sets)
			}
		}
	}
	for range random.IntN(6) {
		first := random.IntN(sets - 1)
		c.conflicts = append(c.conflicts, [2]int{first, first + 1})
	}
	return c
}

// weigh returns the weight of some sets, or infinity if they will not do.
func (c *cover) weigh(taken uint) (weight float64) {
	for _, pair := range c.conflicts {
		if (taken>>pair[0])&(taken>>pair[1])&1 != 0 {
			return infinity
		}
	}
	for _, options := range c.options {
		met := false
		for _, option := range options {
			met = met || option&^taken == 0
		}
		if !met {
			return infinity
		}
	}
	for ; taken != 0; taken &= taken - 1 {
		weight += c.weights[bits.TrailingZeros(taken)]
	}
	return weight
}

func setVar(i int) Var { return Var(1 + elements + i) }

func (c *cover) state(s *Solver) {
	s.Reset(elements+sets+elements*optionsEach, 0)
	for e, options := range c.options {
		first := setVar(sets + e*optionsEach)
		s.Choose(Var(1+e), first, first+optionsEach)
		s.Require(Var(1 + e))
		for k, option := range options {
			for ; option != 0; option &= option - 1 {
				s.Imply(first+Var(k), setVar(bits.TrailingZeros(option)))
			}
		}
	}
	for _, pair := range c.conflicts {
		s.AtMostOne([]Var{setVar(pair[0]), setVar(pair[1])})
	}
	for i, weight := range c.weights {
		s.Weigh(setVar(i), weight)
	}
}

// The search is paused, and made to forget, at random moments: real problems do that only when they are large.
func TestFindsTheLightestCover(t *testing.T) {
	var s Solver
	conflicts := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		c, want, best := randomCover(random), infinity, infinity
		for taken := range uint(1 << sets) {
			want = min(want, c.weigh(taken))
		}
		c.state(&s)
		for outcome := Paused; outcome != Refuted; {
			outcome = s.Solve(best, s.Steps+random.IntN(3000))
			require.LessOrEqual(t, min(s.Bound, best), want, "seed %d", seed)
			if outcome == Paused {
				s.forget()
				requireOnlyFacts(t, &s)
			}
			if outcome == Satisfied {
				best = min(best, c.weigh(takenBy(&s)))
				require.Less(t, best, infinity, "seed %d", seed)
				require.True(t, s.Tighten() || best == s.Bound, "seed %d", seed)
			}
		}
		require.Equal(t, want, best, "seed %d", seed)
		conflicts += s.conflicts
	}
	require.Greater(t, conflicts, 1000, "the problems must be hard enough to learn from")
}

func takenBy(s *Solver) (taken uint) {
	for i := range sets {
		if s.True(setVar(i)) {
			taken |= 1 << i
		}
	}
	return taken
}

// With no weights nothing is assumed, so what is learnt stays on the trail when its reasons are forgotten.
func TestForgettingLeavesNoStaleReason(t *testing.T) {
	var s Solver
	for holes := Var(4); holes < 7; holes++ {
		for pause := 100; pause < 5000; pause *= 2 {
			statePigeons(&s, holes)
			outcome := Paused
			for round := 1; outcome == Paused; round++ {
				outcome = s.Solve(1, s.Steps+round*pause)
				if outcome == Paused {
					s.room = 64
					s.forget()
					requireOnlyFacts(t, &s)
				}
			}
			require.Equal(t, Refuted, outcome)
		}
	}
}

// statePigeons asks for a hole each for one more pigeon than there are holes.
func statePigeons(s *Solver, holes Var) {
	pigeons := holes + 1
	seat := func(pigeon, hole Var) Var { return 1 + pigeons + pigeon*holes + hole }
	s.Reset(int(pigeons*(1+holes)), 0)
	for pigeon := range pigeons {
		s.Choose(1+pigeon, seat(pigeon, 0), seat(pigeon, holes))
		s.Require(1 + pigeon)
	}
	for hole := range holes {
		var rivals []Var
		for pigeon := range pigeons {
			rivals = append(rivals, seat(pigeon, hole))
		}
		s.AtMostOne(rivals)
	}
}

// requireOnlyFacts holds after forgetting, which moves the clauses: learning asks for the reason of any
// literal on the trail that is no fact.
func requireOnlyFacts(t *testing.T, s *Solver) {
	t.Helper()
	for _, l := range s.trail {
		require.EqualValues(t, factLevel, s.vars[l.of()].level)
	}
}
