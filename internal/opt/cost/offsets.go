package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// CopyOffsets offers to form an address with a constant offset in the blocks of its users: an access adds
// the offset for nothing, and a call's argument takes an instruction either way. llc does that only for an
// address that nothing but accesses use. Otherwise it carries the address, and nearly always its base too.
func (c *Carrier) CopyOffsets(offer func(Extraction)) {
	p := c.whole
	c.takers = c.takers[:0]
	for _, use := range p.Uses {
		v := &p.Values[use.Value]
		if v.Block != use.Block && isOffset(p, v) && (use.Consumer == ir.Load || c.isSavedArgument(use)) {
			c.takers = append(c.takers, taker{use.Value, use})
		}
	}
	if len(c.takers) == 0 {
		return
	}
	escapes := func(u code.User) bool { return u.Value != code.None || p.Uses[u.Index].Consumer != ir.Load }
	c.eachValue(func(address *code.Value, takers []taker) {
		users, isRebased := c.usersOf(takers[0].value), c.rebased[takers[0].value]
		if len(takers) == len(users) { // the first keeps the instruction from going dead
			takers = takers[1:]
		}
		if slices.ContainsFunc(users, escapes) && c.isIntact(address.Source) && !isRebased {
			c.copyOffset(address, takers, offer)
		}
	})
}

func isOffset(p *code.Program, v *code.Value) bool {
	return v.Op == ir.GetElementPtr && p.Values[v.Args[1]].Op == code.Constant && p.Values[v.Args[0]].Source != ir.NoValue
}

// isSavedArgument reports whether a call takes an address that must be saved from another call until then.
// llc forms one on the stack again by itself.
func (c *Carrier) isSavedArgument(use code.Use) bool {
	p, f := c.whole, c.whole.Function
	address := &p.Values[use.Value]
	return isCall(f.Instrs[use.User]) && !isOnStack(p, &p.Values[address.Args[0]]) &&
		!c.walk.isClear(f, p.Flow, address.Source, use.User)
}

func isOnStack(p *code.Program, pointer *code.Value) bool {
	return p.Function.Instrs[pointer.Source].Op == ir.Alloca
}

func (c *Carrier) copyOffset(address *code.Value, takers []taker, offer func(Extraction)) {
	old, now, moves := c.begin(address), code.None, 0.0
	copied := code.Value{Label: address.Label, Type: address.Type, Block: ir.NoBlock, Source: ir.NoValue}
	for i, arg := range address.Operands() {
		copied.Args[i] = give(&c.after, &c.whole.Values[arg])
	}
	for _, t := range takers {
		if !c.isIntact(t.User) {
			continue
		}
		if t.Block != copied.Block {
			copied.Block = t.Block
			now = addDistinct(&c.after, copied)
		}
		if t.Consumer != ir.Load {
			moves += c.whole.Weights[t.Block]
		}
		c.redirect(t, old, now)
	}
	if now != code.None {
		carrying := carryPrice
		if isForSize(c.whole.Function) {
			carrying = savedRegisterPrice
		}
		c.propose(c.price(&c.before)+moves+carrying, c.price(&c.after), offer)
	}
}
