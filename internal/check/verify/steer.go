package verify

import (
	"maps"
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

const (
	noPath = math.MaxInt32
	// wandering is how many blocks a run may take before it heads straight for its goals.
	wandering = 48
	// afterGoals is how many blocks it goes on for once it has passed them.
	afterGoals = 12
)

// distancesTo returns, by block, how many edges lead to a goal.
func (t *tester) distancesTo(goal ir.BlockID) []int32 {
	if known := t.distances[goal]; known != nil {
		return known
	}
	const remembered = 1 << 22
	if len(t.distances)*len(t.target.Blocks) > remembered {
		clear(t.distances)
	}
	distance := slices.Repeat([]int32{noPath}, len(t.target.Blocks))
	distance[goal] = 0
	for queue := []ir.BlockID{goal}; len(queue) > 0; queue = queue[1:] {
		for _, from := range t.target.flow.Predecessors(queue[0]) {
			if distance[from] == noPath && t.target.flow.Reachable(from) {
				distance[from], queue = distance[queue[0]]+1, append(queue, from)
			}
		}
	}
	t.distances[goal] = distance
	return distance
}

// goalsFor routes a run to a site by way of a place where the two functions differ, so that the site
// sees what was computed there.
func (t *tester) goalsFor(site ir.ValueID, d *dice) []ir.BlockID {
	goal := t.source.code[site].block
	for range min(len(t.origins), 4) {
		if origin := t.origins[d.roll(len(t.origins))]; t.distancesTo(goal)[origin] != noPath {
			return slices.Compact([]ir.BlockID{origin, goal})
		}
	}
	return []ir.BlockID{goal}
}

// steer picks the target's next block: the natural one unless that leads away from the next goal.
func (t *tester) steer(walked int, from, natural ir.BlockID) ir.BlockID {
	if len(t.pending) > 0 && t.pending[0] == from {
		t.pending, t.lastGoal = t.pending[1:], walked
	}
	for _, next := range t.target.Blocks[from].Successors {
		if t.detours[next] && (len(t.pending) == 0 || t.distancesTo(t.pending[0])[next] != noPath) {
			t.detours[next], t.lastGoal = false, walked
			if next != natural {
				t.forced++
			}
			return next
		}
	}
	if len(t.pending) == 0 {
		if walked > t.lastGoal+afterGoals {
			return ir.NoBlock
		}
		return natural
	}
	distance := t.distancesTo(t.pending[0])
	if distance[natural] < distance[from] || distance[natural] != noPath && walked < wandering {
		return natural
	}
	t.forced++
	nearer := func(a, b ir.BlockID) int { return int(distance[a] - distance[b]) }
	return slices.MinFunc(t.target.Blocks[from].Successors, nearer)
}

// follow takes the source along the target's path.
func (t *tester) follow(walked int, _, _ ir.BlockID) ir.BlockID {
	if walked < len(t.after.path) {
		return t.after.path[walked]
	}
	return ir.NoBlock
}

// realize looks for a real run that shows a difference seen in lockstep. It draws one input at a
// time again, and keeps the change if the difference stays and no more branches have to be forced.
// It reports false if some branch always had to be.
func (t *tester) realize(suspect trial) (comparison, bool) {
	d, forced, drawn := dice(suspect.seed), t.forced, slices.Clone(t.after.drawn)
	for limit := t.steps() + realizeSteps; forced > 0 && len(drawn) > 0 && t.steps() < limit; {
		next := suspect
		next.salts = map[uint64]uint64{}
		maps.Copy(next.salts, suspect.salts)
		next.salts[drawn[d.roll(len(drawn))].key] = d.next()
		if t.judge(&next, 0).outcome == differs && t.forced <= forced {
			suspect, forced, drawn = next, t.forced, slices.Clone(t.after.drawn)
		}
	}
	suspect.lockstep = false
	c := t.judge(&suspect, t.searchSteps())
	return c, forced == 0 || c.outcome == differs
}

// realizeSteps bounds the work of one call of realize.
const realizeSteps = 1 << 19
