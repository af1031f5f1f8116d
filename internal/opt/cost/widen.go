package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// WidenCounts offers to state a loop's 32-bit count so that it is cheap to have in 64 bits. Strength reduction
// ends a loop at an address that it works out from the count, and clears the count's high half to do so.
// Where registers hold such numbers sign-extended, that takes two shifts.
func (c *Carrier) WidenCounts(offer func(Extraction)) {
	p, price := c.whole, c.filter.model.Target.Overheads.Widening
	if price == 0 {
		return
	}
	for _, use := range p.Uses {
		loop, found := c.loopEndedBy(use)
		if found && c.onlyCountsTurns(&loop) && c.endsByAnother(&loop) && c.isCountable(&loop) {
			loop.isPositive = c.hasPositiveSpan(&loop)
			c.countDown(&loop)
			c.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
	for i := range p.Values {
		if v := &p.Values[i]; v.Op == ir.ZExt && c.isExtendedBound(code.Ref(i)) {
			c.extendBySign(code.Ref(i))
			c.propose(price*p.Weights[v.Block], 0, offer)
		}
	}
}

// onlyCountsTurns reports whether a counter has 32 bits, counts a variable by ones, and serves nothing else.
func (c *Carrier) onlyCountsTurns(loop *countedLoop) bool {
	p := c.whole
	from, to := loop.ends()
	return loop.shift == 0 && p.Pool.Type(p.Values[loop.phi].Type).Bits == 32 &&
		c.guarded().isZero(from) && p.Values[to].Op != code.Constant &&
		!c.hasOtherUsers(loop.phi, 1) && !c.hasOtherUsers(loop.step, 2)
}

// endsByAnother reports whether llc will test another counter instead: in an inner loop, one that
// does not have 32 bits too, and whose stride is constant.
func (c *Carrier) endsByAnother(loop *countedLoop) bool {
	p := c.whole
	stepsByConstant := func(edge code.Edge) bool {
		step := &p.Values[edge.Value]
		return edge.From == loop.branch.Block && p.Values[step.Args[1]].Op == code.Constant
	}
	return c.innermostBody(loop) != nil && c.hasOtherCounter(loop, func(phi *code.Value) bool {
		return p.Pool.Type(phi.Type) != ir.IntType(32) && slices.ContainsFunc(p.Incoming(phi), stepsByConstant)
	})
}

// hasPositiveSpan reports whether the sign bit of a count is clear, if the loop is ever to end.
func (c *Carrier) hasPositiveSpan(loop *countedLoop) bool {
	p := c.whole
	_, span := loop.ends()
	return c.stepFlags(loop).Has(ir.NSW) ||
		c.guarded().rulesOut(c.guards.supposeNegative(span), loop.entry, p.Values[loop.phi].Block)
}

// isExtendedBound reports whether a zext nneg gives a loop its bound, and all its users may take a sext.
// Scalar evolution drops that flag, but keeps a sext.
func (c *Carrier) isExtendedBound(ref code.Ref) bool {
	p := c.whole
	v := &p.Values[ref]
	if p.Pool.Type(v.Type) != ir.IntType(64) || p.Pool.Type(p.Values[v.Args[0]].Type) != ir.IntType(32) ||
		!p.Function.Instrs[v.Source].Flags.Has(ir.NNeg) || !c.isIntact(v.Source) {
		return false
	}
	users := c.usersOf(ref)
	isTest := func(u code.User) bool {
		return u.Value != code.None && p.Values[u.Value].Op == ir.ICmp &&
			p.Flow.LoopDepth(p.Values[u.Value].Block) > p.Flow.LoopDepth(v.Block)
	}
	hasChanged := func(u code.User) bool { return !c.isIntact(c.useBy(u).User) }
	return slices.ContainsFunc(users, isTest) && !slices.ContainsFunc(users, hasChanged) &&
		!c.hasOtherUsers(ref, len(users))
}

// useBy describes a user in the whole program as one outside a proposal.
func (c *Carrier) useBy(u code.User) code.Use {
	p := c.whole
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
func (c *Carrier) extendBySign(ref code.Ref) {
	extension := c.whole.Values[ref]
	extension.Args[0] = c.begin(&c.whole.Values[extension.Args[0]])
	old := addDistinct(&c.before, extension)
	extension.Label = code.Bare(ir.SExt, extension.Type)
	now := addDistinct(&c.after, extension)
	for _, u := range c.usersOf(ref) {
		c.redirect(taker{Use: c.useBy(u)}, old, now)
	}
}
