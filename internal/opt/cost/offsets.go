package cost

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// CopyOffsets offers to form an address with a constant offset in the block of each access. llc does
// that only for an address that nothing but accesses use. Otherwise it carries the address, and
// nearly always its base too.
func (c *Carrier) CopyOffsets(offer func(Extraction)) {
	p := c.whole
	c.takers = c.takers[:0]
	for _, use := range p.Uses {
		v := &p.Values[use.Value]
		if use.Consumer == ir.Load && v.Block != use.Block && isOffset(p, v) && c.isIntact(use.User) {
			c.takers = append(c.takers, taker{use.Value, use})
		}
	}
	if len(c.takers) == 0 {
		return
	}
	c.findEscapes()
	c.eachValue(func(address *code.Value, accesses []taker) {
		if c.marked[accesses[0].value] && c.isIntact(address.Source) {
			c.copyOffset(address, accesses, offer)
		}
	})
}

func isOffset(p *code.Program, v *code.Value) bool {
	return v.Op == ir.GetElementPtr && p.Values[v.Args[1]].Op == code.Constant && p.Values[v.Args[0]].Source != ir.NoValue
}

// findEscapes marks the values that are used other than as the address of an access.
func (c *Carrier) findEscapes() {
	p := c.whole
	c.marked = code.Zeroed(c.marked, len(p.Values))
	for _, use := range p.Uses {
		c.marked[use.Value] = c.marked[use.Value] || use.Consumer != ir.Load
	}
	for _, edge := range p.Edges {
		c.marked[edge.Value] = true
	}
	for i := range p.Values {
		for _, arg := range p.Values[i].Operands() {
			c.marked[arg] = true
		}
	}
}

func (c *Carrier) copyOffset(address *code.Value, accesses []taker, offer func(Extraction)) {
	old, now := c.begin(address), code.None
	copied := code.Value{Label: address.Label, Type: address.Type, Block: ir.NoBlock, Source: ir.NoValue}
	for i, arg := range address.Operands() {
		copied.Args[i] = give(&c.after, &c.whole.Values[arg])
	}
	for _, access := range accesses {
		if access.Block != copied.Block {
			copied.Block = access.Block
			now = addDistinct(&c.after, copied)
		}
		c.redirect(access, old, now)
	}
	c.propose(c.price(&c.before)+carryPrice, c.price(&c.after), offer)
}
