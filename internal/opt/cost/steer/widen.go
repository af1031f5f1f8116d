package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// WidenCounts offers to state a loop's 32-bit count so that it is cheap to have in 64 bits. Strength reduction
// ends a loop at an address that it works out from the count, and clears the count's high half to do so.
// Where registers hold such numbers sign-extended, that takes two shifts.
func (s *Steerer) WidenCounts(offer func(cost.Extraction)) {
	p, price := s.whole, s.model.Target.Overheads.Widening
	if price == 0 {
		return
	}
	for _, use := range p.Uses {
		loop, found := s.loopEndedBy(use)
		if found && s.onlyCountsTurns(&loop) && s.endsByAnother(&loop) && s.isCountable(&loop) {
			loop.isPositive = s.hasPositiveSpan(&loop)
			s.countDown(&loop)
			s.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
	for i := range p.Values {
		if v := &p.Values[i]; v.Op == ir.ZExt && s.isExtendedBound(code.Ref(i)) {
			s.extendBySign(code.Ref(i))
			s.propose(price*p.Weights[v.Block], 0, offer)
		}
	}
}

// onlyCountsTurns reports whether a counter has 32 bits, counts a variable by ones, and serves nothing else.
func (s *Steerer) onlyCountsTurns(loop *countedLoop) bool {
	p := s.whole
	from, to := loop.ends()
	return loop.shift == 0 && p.Pool.Type(p.Values[loop.phi].Type).Bits == 32 &&
		s.guarded().isZero(from) && p.Values[to].Op != code.Constant &&
		!s.hasOtherUsers(loop.phi, 1) && !s.hasOtherUsers(loop.step, 2)
}

// endsByAnother reports whether llc will test another counter instead: in an inner loop, one that
// does not have 32 bits too, and whose stride is constant.
func (s *Steerer) endsByAnother(loop *countedLoop) bool {
	p := s.whole
	stepsByConstant := func(edge code.Edge) bool {
		step := &p.Values[edge.Value]
		return edge.From == loop.branch.Block && p.Values[step.Args[1]].Op == code.Constant
	}
	return s.innermostBody(loop) != nil && s.hasOtherCounter(loop, func(phi *code.Value) bool {
		return p.Pool.Type(phi.Type) != ir.IntType(32) && slices.ContainsFunc(p.Incoming(phi), stepsByConstant)
	})
}

// hasPositiveSpan reports whether the sign bit of a count is clear, if the loop is ever to end.
func (s *Steerer) hasPositiveSpan(loop *countedLoop) bool {
	p := s.whole
	_, span := loop.ends()
	return s.stepFlags(loop).Has(ir.NSW) ||
		s.guarded().rulesOut(s.guards.supposeNegative(span), loop.entry, p.Values[loop.phi].Block)
}

// isExtendedBound reports whether a zext nneg gives a loop its bound, and all its users may take a sext.
// Scalar evolution drops that flag, but keeps a sext.
func (s *Steerer) isExtendedBound(ref code.Ref) bool {
	p := s.whole
	v := &p.Values[ref]
	if p.Pool.Type(v.Type) != ir.IntType(64) || p.Pool.Type(p.Values[v.Args[0]].Type) != ir.IntType(32) ||
		!p.Function.Instrs[v.Source].Flags.Has(ir.NNeg) || !s.isIntact(v.Source) {
		return false
	}
	users := s.usersOf(ref)
	isTest := func(u code.User) bool {
		return u.Value != code.None && p.Values[u.Value].Op == ir.ICmp &&
			p.Flow.LoopDepth(p.Values[u.Value].Block) > p.Flow.LoopDepth(v.Block)
	}
	hasChanged := func(u code.User) bool { return !s.isIntact(s.useBy(u).User) }
	return slices.ContainsFunc(users, isTest) && !slices.ContainsFunc(users, hasChanged) &&
		!s.hasOtherUsers(ref, len(users))
}

// useBy describes a user in the whole program as one outside a proposal.
func (s *Steerer) useBy(u code.User) code.Use {
	p := s.whole
	if u.Value == code.None {
		return p.Uses[u.Index]
	}
	user := &p.Values[u.Value]
	use := code.Use{Block: user.Block, User: user.Source, Operand: u.Index}
	if user.Op == ir.Phi {
		use.Block = p.Incoming(user)[u.Index].From
	}
	return use
}

// extendBySign fills in the proposal for a zext.
func (s *Steerer) extendBySign(ref code.Ref) {
	extension := s.whole.Values[ref]
	extension.Args[0] = s.begin(&s.whole.Values[extension.Args[0]])
	old := addDistinct(&s.before, extension)
	extension.Label = code.Bare(ir.SExt, extension.Type)
	now := addDistinct(&s.after, extension)
	for _, u := range s.usersOf(ref) {
		s.redirect(taker{Use: s.useBy(u)}, old, now)
	}
}
