package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// CountDown offers to end a loop by a counter of its own, which falls by one from the number of turns.
// llc loads that number straight into a count register. From any other counter it works out the turns less
// one and adds the one back, since it cannot rule out that the counter wraps. Unrolled and vector loops have those.
func (s *Steerer) CountDown(offer func(cost.Extraction)) {
	p, price := s.whole, s.model.Target.Overheads.CountRegister
	if price == 0 {
		return
	}
	for _, use := range p.Uses {
		loop, found := s.loopEndedBy(use)
		if found && !s.isCountAlready(&loop) && s.usesCountRegister(&loop) && s.isCountable(&loop) {
			s.countDown(&loop)
			s.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
}

// isCountAlready reports whether llc needs no help: the stride is one, and the counter is wide or cannot wrap.
func (s *Steerer) isCountAlready(loop *countedLoop) bool {
	p := s.whole
	return loop.shift == 0 && (p.Pool.Type(p.Values[loop.phi].Type).Bits == 64 || s.stepFlags(loop) != 0)
}

// stepFlags returns the flags by which a counter cannot wrap.
func (s *Steerer) stepFlags(loop *countedLoop) ir.Flags {
	p := s.whole
	return p.Function.Instrs[p.Values[loop.step].Source].Flags & (ir.NUW | ir.NSW)
}

// usesCountRegister reports whether llc is sure to count a loop in its register, where a counter is free.
// The loop must hold no other loop and no call, and have one way out. llc knows a constant count anyway.
func (s *Steerer) usesCountRegister(loop *countedLoop) bool {
	p, f := s.whole, s.whole.Function
	if p.Values[loop.start].Op == code.Constant && p.Values[loop.bound].Op == code.Constant {
		return false
	}
	body := s.innermostBody(loop)
	isOutside := func(b ir.BlockID) bool { return !slices.Contains(body, b) }
	return body != nil && !slices.ContainsFunc(body, func(b ir.BlockID) bool {
		block := &f.Blocks[b]
		return slices.ContainsFunc(f.Instrs[block.First:block.End], ir.Instr.IsCall) ||
			b != loop.branch.Block && slices.ContainsFunc(block.Successors, isOutside)
	})
}

// isCountable reports whether a loop's turns are its span over its stride. The counter must not go all the
// way round, as it would past a bound that it misses, or from a start that equals the bound.
func (s *Steerer) isCountable(loop *countedLoop) bool {
	p := s.whole
	for _, ref := range []code.Ref{loop.phi, loop.step, loop.test} {
		if !s.isIntact(p.Values[ref].Source) {
			return false
		}
	}
	if !s.isIntact(loop.branch.User) || s.hasOtherUsers(loop.test, 1) || !s.isReadyAtEnd(loop.start, loop.entry) {
		return false
	}
	// With either flag, the counter is poison before it comes round, and the branch on it is undefined.
	if s.stepFlags(loop) != 0 {
		return true
	}
	from, to := loop.ends()
	header := p.Values[loop.phi].Block
	return s.guarded().isZero(from) && s.strideDivides(loop) && s.guards.isNonzeroOnEdge(to, loop.entry, header)
}

func (s *Steerer) strideDivides(loop *countedLoop) bool {
	return s.guarded().isMultiple(loop.start, loop.shift) && s.guards.isMultiple(loop.bound, loop.shift)
}

// ends returns the values whose difference, the second less the first, is the span of the counter.
func (loop *countedLoop) ends() (from, to code.Ref) {
	if loop.falls {
		return loop.bound, loop.start
	}
	return loop.start, loop.bound
}
