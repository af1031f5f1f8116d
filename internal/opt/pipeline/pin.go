package pipeline

import (
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// pinningRules keep lifting from setting aside the fast-math flags of some instructions.
//
// A negation can cancel only if its flags are set aside, but if it stays, it may then have to lose
// them. Where they must be kept, the function is optimized again with those flags pinned.
type pinningRules struct {
	*saturate.Set
	pinned map[ir.ValueID]bool
	rounds int
}

// maxPinRounds bounds how often a function is optimized again: in the last round, all flags are pinned.
const maxPinRounds = 3

func (r *pinningRules) pin(instructions []ir.ValueID) {
	if r.pinned == nil {
		r.pinned = map[ir.ValueID]bool{}
	}
	for _, v := range instructions {
		r.pinned[v] = true
	}
	r.rounds++
}

// Essential adds the pinned flags to those that the rules need.
func (r *pinningRules) Essential(f *ir.Function, v ir.ValueID) ir.Flags {
	flags := r.Set.Essential(f, v)
	if r.pinned[v] || r.rounds >= maxPinRounds {
		flags |= f.Instrs[v].Flags & ir.FastMath
	}
	return flags
}

// rewriteKeepingFastMath rewrites the parsed function until no instruction loses a fast-math flag.
func (w *worker) rewriteKeepingFastMath(ctx context.Context, pass pass, blank Outcome) (Outcome, error) {
	engine := pass.engine
	pass.engine = engine.Unwatched() // nobody must take note of the passes that are thrown away
	for {
		outcome := blank
		lostFastMath, err := w.rewrite(ctx, pass, &outcome)
		switch {
		case err != nil, lostFastMath == nil && pass.engine == engine:
			return outcome, err
		case lostFastMath == nil:
			pass.engine = engine
		default:
			pass.rules.pin(lostFastMath)
		}
	}
}
