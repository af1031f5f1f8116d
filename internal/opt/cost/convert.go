package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file writes the copy of a constant that [Carrier.ShareConstants] proposes.

// addCopy adds a hidden copy of a constant in a block, and returns it with its price.
// A whole float may be cheaper to convert from an integer than to load. That integer is then hidden in the
// block's dominator, since within one block llc would fold the conversion.
func (c *Carrier) addCopy(constant *code.Value, first taker) (hidden code.Ref, price float64) {
	const given code.Ref = 0 // see [Carrier.begin]
	p, after := c.whole, &c.after
	price = c.loadingPrice(constant, first.Block)
	saving := c.conversionSaving(constant)
	if saving <= 0 || first.Block == p.Flow.Order[0] || !c.isClearFromDominator(first) {
		return addOperation(after, code.Bare(ir.BitCast, constant.Type), first.Block, ir.NoValue, given), price
	}
	word := p.Pool.TypeID(ir.IntType(32))
	whole, _ := wholeNumber(p, constant)
	above := p.Flow.Idom(first.Block)
	integer := addOperation(after, code.Bare(ir.BitCast, word), above, ir.NoValue, addNumber(after, word, whole))
	hidden = addOperation(after, code.Bare(ir.SIToFP, constant.Type), first.Block, ir.NoValue, integer)
	return hidden, price * (1 - saving)
}

func (c *Carrier) isClearFromDominator(t taker) bool {
	f, flow := c.whole.Function, c.whole.Flow
	return c.walk.isClear(f, flow, f.Blocks[flow.Idom(t.Block)].End-1, t.User)
}

// conversionSaving returns the share of a constant's price that converting it from an integer saves.
func (c *Carrier) conversionSaving(constant *code.Value) float64 {
	p := c.whole
	whole, isWhole := wholeNumber(p, constant)
	if !isWhole {
		return 0
	}
	word := p.Pool.TypeID(ir.IntType(32))
	c.sample.Reset(p.Context)
	integer := addNumber(&c.sample, word, whole)
	converted := addOperation(&c.sample, code.Bare(ir.SIToFP, constant.Type), 0, ir.NoValue, integer)
	c.sample.Uses = append(c.sample.Uses, code.Use{Value: converted})
	converting := c.price(&c.sample)
	return max(0, 1-converting/c.loadingPrice(constant, 0))
}

// wholeNumber returns the 32-bit integer, other than zero, that a double is.
func wholeNumber(p *code.Program, constant *code.Value) (whole int64, isWhole bool) {
	if p.Pool.Type(constant.Type) != ir.FloatType(ir.Double) {
		return 0, false
	}
	number, isNumber := p.Pool.Constant(code.ConstantID(constant.Data)).Float64(0)
	if !isNumber || number == 0 || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0, false
	}
	return int64(number), true
}
