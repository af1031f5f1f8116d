package verify

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/ir"
)

// A loop whose phi has changed its width goes wrong, if at all, where the narrower one wraps. That may take
// more rounds than any trial has. So some trials start both phis near there.

// A jump gives a phi of each function its value on the first visit to their block.
type jump struct {
	block          ir.BlockID
	source, target ir.ValueID
	narrow         sem.Bits
	signed         bool // how the wider phi extends it
}

func (r *run) takeJump() {
	if slices.Index(r.path, r.jump.block) != len(r.path)-1 {
		return
	}
	phi := &r.code[r.jump.source]
	if r.isTarget {
		phi = &r.code[r.jump.target]
	}
	lanes := r.allocate(sem.LaneCount(phi.Result))
	for i := range lanes {
		lanes[i].Bits = r.m.Extend(r.jump.narrow, phi.Result.Bits, r.jump.signed)
	}
	r.values[phi.id] = value{lanes: lanes}
}

// testLateRounds describes a difference that a loop may show after many rounds, or returns "". It refutes
// nothing, since the loop may never get that far.
func (t *tester) testLateRounds() string {
	for _, b := range t.target.flow.Order {
		relations := map[*instr]relation{}
		elections := t.widthElections(b)
		t.hold(elections, b, relations)
		for _, e := range elections {
			r, ok := relations[e.in]
			if !ok || r.resizes() == 0 {
				continue
			}
			// Small values do not tell which extension it is.
			if t.differenceNearWrap(e.in, r, false) != "" {
				if difference := t.differenceNearWrap(e.in, r, true); difference != "" {
					return difference + " after many rounds, if the loop has that many"
				}
			}
		}
	}
	return ""
}

// widthElections returns elections for the new phis of a block in a cycle, if its phis have other widths.
func (t *tester) widthElections(b ir.BlockID) []election {
	var elections []election
	old, now := t.source.phis(b), t.target.phis(b)
	sameType := func(x, y ir.ValueID) bool { return t.source.code[x].Result == t.target.code[y].Result }
	if slices.EqualFunc(old, now, sameType) {
		return nil
	}
	leadsBack := func(next ir.BlockID) bool { return t.distancesTo(b)[next] != noPath }
	if !slices.ContainsFunc(t.target.Blocks[b].Successors, leadsBack) {
		return nil
	}
	for _, v := range now {
		if in := &t.target.code[v]; t.twin[v] == ir.NoValue && in.Result.IsInt() {
			elections = append(elections, newElection(in, t.after, t.before, old))
		}
	}
	return elections
}

// differenceNearWrap starts from each end of the narrower type, and goes round by each edge into the block.
func (t *tester) differenceNearWrap(phi *instr, r relation, signed bool) string {
	const repeats = 3
	width := min(r.from.Bits, r.to.Bits)
	greatest := t.before.m.Binary(ir.Sub, sem.SignBit(width), sem.Uint(width, 1))
	for _, latch := range t.target.flow.Predecessors(phi.block) {
		if t.distancesTo(latch)[phi.block] == noPath {
			continue
		}
		ends := []sem.Bits{greatest, sem.SignBit(width), sem.Int(width, -1), sem.Uint(width, 0)}
		for n, end := range slices.Repeat(ends, repeats) {
			experiment := t.trialThrough(phi.block, n, ordinary)
			experiment.goals = append(slices.Compact([]ir.BlockID{phi.block, latch}), phi.block)
			experiment.jump = &jump{phi.block, r.other, phi.id, end, signed}
			if c := t.judge(&experiment, t.searchSteps()); c.outcome == differs {
				return t.difference(c)
			}
		}
	}
	return ""
}
