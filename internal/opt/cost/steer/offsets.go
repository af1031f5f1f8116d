package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// CopyOffsets offers to form an address with a constant offset in the blocks of its users: an access adds
// the offset for nothing, and a call's argument takes an instruction either way. llc does that only for an
// address that nothing but accesses use. Otherwise it carries the address, and nearly always its base too.
func (s *Steerer) CopyOffsets(offer func(cost.Extraction)) {
	p := s.whole
	s.takers = s.takers[:0]
	for _, use := range p.Uses {
		v := &p.Values[use.Value]
		if v.Block != use.Block && p.IsOffset(v) && (use.Consumer == ir.Load || s.isSavedArgument(use)) {
			s.takers = append(s.takers, taker{use.Value, use})
		}
	}
	if len(s.takers) == 0 {
		return
	}
	escapes := func(u code.User) bool { return u.Value != code.None || p.Uses[u.Index].Consumer != ir.Load }
	s.eachValue(func(address *code.Value, takers []taker) {
		users, isRebased := s.usersOf(takers[0].value), s.rebased[takers[0].value]
		if len(takers) == len(users) { // the first keeps the instruction from going dead
			takers = takers[1:]
		}
		if slices.ContainsFunc(users, escapes) && s.isIntact(address.Source) && !isRebased {
			s.copyOffset(address, takers, offer)
		}
	})
}

// isSavedArgument reports whether a call takes an address that must be saved from another call until then.
// llc forms one on the stack again by itself.
func (s *Steerer) isSavedArgument(use code.Use) bool {
	p, f := s.whole, s.whole.Function
	address := &p.Values[use.Value]
	return f.Instrs[use.User].IsCall() && !isOnStack(p, &p.Values[address.Args[0]]) &&
		!s.walk.IsClear(f, p.Flow, address.Source, use.User)
}

func isOnStack(p *code.Program, pointer *code.Value) bool {
	return p.Function.Instrs[pointer.Source].Op == ir.Alloca
}

func (s *Steerer) copyOffset(address *code.Value, takers []taker, offer func(cost.Extraction)) {
	old, now, moves := s.begin(address), code.None, 0.0
	copied := code.Value{Label: address.Label, Type: address.Type, Block: ir.NoBlock, Source: ir.NoValue}
	for i, arg := range address.Operands() {
		copied.Args[i] = give(&s.after, &s.whole.Values[arg])
	}
	for _, t := range takers {
		if !s.isIntact(t.User) {
			continue
		}
		if t.Block != copied.Block {
			copied.Block = t.Block
			now = addDistinct(&s.after, copied)
		}
		if t.Consumer != ir.Load {
			moves += s.whole.Weights[t.Block]
		}
		s.redirect(t, old, now)
	}
	if now != code.None {
		carrying := carryPrice
		if s.whole.Function.Attributes.ForSize() {
			carrying = savedRegisterPrice
		}
		s.propose(s.price(&s.before)+moves+carrying, s.price(&s.after), offer)
	}
}
