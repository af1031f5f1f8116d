package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A loop whose phi has changed its width goes wrong, if at all, where the narrower one wraps. That may take
// more rounds than any trial has. So some trials start both phis near there.

// A jump gives a phi of the source, and the target's phis that stand for it, one value on the first
// visit to their block.
type jump struct {
	block          ir.BlockID
	source, target []ir.ValueID
	narrow         sem.Bits
	signed         bool // how a wider phi extends it
}

func (r *run) takeJump() {
	if slices.Index(r.path, r.jump.block) != len(r.path)-1 {
		return
	}
	phis := r.jump.source
	if r.isTarget {
		phis = r.jump.target
	}
	for _, v := range phis {
		t := r.code[v].Result
		lanes := r.allocate(sem.LaneCount(t))
		for i := range lanes {
			lanes[i].Bits = r.m.Extend(r.jump.narrow, t.Bits, r.jump.signed)
		}
		r.values[v] = value{lanes: lanes}
	}
}

// testLateRounds describes a difference that a loop may show after many rounds, or returns "". It refutes
// nothing, since the loop may never get that far.
func (t *tester) testLateRounds() string {
	for _, b := range t.target.flow.Order {
		if !t.resizesInCycle(b) {
			continue
		}
		old := t.source.phis(b)
		var elections []election
		for _, v := range t.target.phis(b) {
			elections = append(elections, newElection(&t.target.code[v], t.after, t.before, old))
		}
		relations := map[*instr]relation{}
		t.hold(elections, b, relations)
		for _, v := range old {
			if difference := t.testWrap(v, relations); difference != "" {
				return difference + " after many rounds, if the loop has that many"
			}
		}
	}
	return ""
}

// resizesInCycle reports whether a block can run again, and its phis no longer have the same types.
func (t *tester) resizesInCycle(b ir.BlockID) bool {
	sameType := func(x, y ir.ValueID) bool { return t.source.code[x].Result == t.target.code[y].Result }
	leadsBack := func(next ir.BlockID) bool { return t.distancesTo(b)[next] != noPath }
	return !slices.EqualFunc(t.source.phis(b), t.target.phis(b), sameType) &&
		slices.ContainsFunc(t.target.Blocks[b].Successors, leadsBack)
}

// testWrap starts a phi of the source from each end of the narrowest type that it has in either function.
func (t *tester) testWrap(phi ir.ValueID, relations map[*instr]relation) string {
	in := &t.source.code[phi]
	j := jump{block: in.block, source: []ir.ValueID{phi}}
	width, resized := in.Result.Bits, false
	for _, v := range t.target.phis(in.block) {
		r, ok := relations[&t.target.code[v]]
		if ok && r.other == phi && (r.op == ir.Unknown || r.resizes() != 0) {
			j.target, width, resized = append(j.target, v), min(width, r.to.Bits), resized || r.resizes() != 0
		}
	}
	if !resized {
		return ""
	}
	greatest := t.before.m.Binary(ir.Sub, sem.SignBit(width), sem.Uint(width, 1))
	// A difference far from the ends shows only that other values depend on the phi, and did not jump.
	if t.differenceAfter(j, t.before.m.Binary(ir.And, greatest, sem.Uint(width, 21))) != "" {
		return ""
	}
	// Small values do not tell which extension it is.
	ends := []sem.Bits{greatest, sem.SignBit(width), sem.Int(width, -1), sem.Uint(width, 0)}
	if t.differenceAfter(j, ends...) == "" {
		return ""
	}
	j.signed = true
	return t.differenceAfter(j, ends...)
}

// differenceAfter jumps to each of some values, and goes round by each edge into the block.
func (t *tester) differenceAfter(j jump, values ...sem.Bits) string {
	const trials = 12
	for _, latch := range t.target.flow.Predecessors(j.block) {
		for n := 0; n < trials && t.distancesTo(latch)[j.block] != noPath; n++ {
			j.narrow = values[n%len(values)]
			experiment := t.trialThrough(j.block, n, ordinary)
			experiment.goals = append(slices.Compact([]ir.BlockID{j.block, latch}), j.block)
			experiment.jump = &j
			if c := t.judge(&experiment, t.searchSteps()); c.outcome == differs {
				return t.difference(c)
			}
		}
	}
	return ""
}
