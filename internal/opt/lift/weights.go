package lift

import (
	"math"

	"github.com/eqsat-go/eqsat/ir"
)

// A loop is taken to run 2^loopShift times, down to maxDepth loops deep. A profile may cool a block
// by up to 2^coolestShift.
const (
	loopShift    = 3
	maxDepth     = 2
	coolestShift = 4
)

// weighBlocks estimates how often each block runs. Without a profile, both arms of a branch weigh
// as much as the branch, so that code is never copied into them for a gain that is only a guess.
func (l *Lifter) weighBlocks() {
	f := l.f
	l.context.Weights = append(l.context.Weights[:0], make([]float64, len(f.Blocks))...)
	l.heat = append(l.heat[:0], make([]float64, len(f.Blocks))...)
	l.heat[0] = 1
	for _, b := range l.flow.Order {
		l.context.Weights[b] = 1
		if f.Attributes.ForSize() {
			continue
		}
		cooling := max(math.Round(math.Log2(l.heat[b])), -coolestShift)
		l.context.Weights[b] = math.Ldexp(1, int(cooling)+loopShift*min(l.flow.LoopDepth(b), maxDepth))
		l.passHeat(b)
	}
}

func (l *Lifter) passHeat(b ir.BlockID) {
	successors, weights := l.f.Blocks[b].Successors, l.f.BranchWeights(l.terminator(b))
	likeliest := 0.0
	for _, w := range weights {
		likeliest = max(likeliest, float64(w))
	}
	for i, next := range successors {
		share := 1.0
		// Loop depth already accounts for how rarely a loop is left.
		if len(weights) == len(successors) && likeliest > 0 && l.flow.LoopDepth(next) >= l.flow.LoopDepth(b) {
			share = float64(weights[i]) / likeliest
		}
		l.heat[next] = max(l.heat[next], l.heat[b]*share)
	}
}
