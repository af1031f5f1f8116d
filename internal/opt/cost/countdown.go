package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// CountDown offers to end a loop by a counter of its own, which falls by one from the number of turns.
// llc loads that number straight into a count register. From any other counter it works out the turns less
// one and adds the one back, since it cannot rule out that the counter wraps. Unrolled and vector loops have those.
func (c *Carrier) CountDown(offer func(Extraction)) {
	p, price := c.whole, c.filter.model.Target.Overheads.CountRegister
	if price == 0 {
		return
	}
	for _, use := range p.Uses {
		loop, found := c.loopEndedBy(use)
		if found && !c.isCountAlready(&loop) && c.usesCountRegister(&loop) && c.isCountable(&loop) {
			c.countDown(&loop)
			c.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
}

// isCountAlready reports whether llc needs no help: the stride is one, and the counter is wide or cannot wrap.
func (c *Carrier) isCountAlready(loop *countedLoop) bool {
	p := c.whole
	return loop.shift == 0 && (p.Pool.Type(p.Values[loop.phi].Type).Bits == 64 || c.stepFlags(loop) != 0)
}

// stepFlags returns the flags by which a counter cannot wrap.
func (c *Carrier) stepFlags(loop *countedLoop) ir.Flags {
	p := c.whole
	return p.Function.Instrs[p.Values[loop.step].Source].Flags & (ir.NUW | ir.NSW)
}

// usesCountRegister reports whether llc is sure to count a loop in its register, where a counter is free.
// The loop must hold no other loop and no call, and have one way out. llc knows a constant count anyway.
func (c *Carrier) usesCountRegister(loop *countedLoop) bool {
	p, f := c.whole, c.whole.Function
	if p.Values[loop.start].Op == code.Constant && p.Values[loop.bound].Op == code.Constant {
		return false
	}
	body := c.innermostBody(loop)
	isOutside := func(b ir.BlockID) bool { return !slices.Contains(body, b) }
	return body != nil && !slices.ContainsFunc(body, func(b ir.BlockID) bool {
		block := &f.Blocks[b]
		return slices.ContainsFunc(f.Instrs[block.First:block.End], isCall) ||
			b != loop.branch.Block && slices.ContainsFunc(block.Successors, isOutside)
	})
}

// isCountable reports whether a loop's turns are its span over its stride. The counter must not go all the
// way round, as it would past a bound that it misses, or from a start that equals the bound.
func (c *Carrier) isCountable(loop *countedLoop) bool {
	p := c.whole
	for _, ref := range []code.Ref{loop.phi, loop.step, loop.test} {
		if !c.isIntact(p.Values[ref].Source) {
			return false
		}
	}
	if !c.isIntact(loop.branch.User) || c.hasOtherUsers(loop.test, 1) || !c.isReadyAtEnd(loop.start, loop.entry) {
		return false
	}
	// With either flag, the counter is poison before it comes round, and the branch on it is undefined.
	if c.stepFlags(loop) != 0 {
		return true
	}
	from, to := loop.ends()
	header := p.Values[loop.phi].Block
	return c.guarded().isZero(from) && c.strideDivides(loop) && c.guards.isNonzeroOnEdge(to, loop.entry, header)
}

func (c *Carrier) strideDivides(loop *countedLoop) bool {
	return c.guarded().isMultiple(loop.start, loop.shift) && c.guards.isMultiple(loop.bound, loop.shift)
}

// ends returns the values whose difference, the second less the first, is the span of the counter.
func (loop *countedLoop) ends() (from, to code.Ref) {
	if loop.falls {
		return loop.bound, loop.start
	}
	return loop.start, loop.bound
}
