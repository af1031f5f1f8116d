package steer

import (
	"math"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file writes the copy of a constant that [Steerer.ShareConstants] proposes.

// addCopy adds a hidden copy of a constant for its first user, and returns it with its price.
// A double that is converted has its integer hidden in the block's dominator instead, since within
// one block llc would fold the conversion.
func (s *Steerer) addCopy(constant *code.Value, first taker) (hidden code.Ref, price float64) {
	p, after := s.whole, &s.after
	if !s.isWorthConverting(constant) || first.Block == p.Flow.Order[0] || !s.isClearFromDominator(first) {
		given := give(after, constant)
		hidden = addOperation(after, code.Bare(ir.BitCast, constant.Type), first.Block, ir.NoValue, given)
		return hidden, s.loadingPrice(constant, first.Block)
	}
	word := p.Pool.TypeID(ir.IntType(32))
	integer := addNumber(after, word, wholeNumber(p, constant))
	hidden = addOperation(after, code.Bare(ir.BitCast, word), p.Flow.Idom(first.Block), ir.NoValue, integer)
	hidden = addOperation(after, code.Bare(ir.SIToFP, constant.Type), first.Block, ir.NoValue, hidden)
	// llc takes the conversion out of loops, as it does the load.
	return hidden, s.convertingPrice(constant) / s.loadingPrice(constant, 0) * s.loadingPrice(constant, first.Block)
}

func (s *Steerer) isClearFromDominator(t taker) bool {
	f, flow := s.whole.Function, s.whole.Flow
	return s.walk.IsClear(f, flow, f.Blocks[flow.Idom(t.Block)].End-1, t.User)
}

// isWorthConverting reports whether a constant is cheaper to convert from an integer than to load.
func (s *Steerer) isWorthConverting(constant *code.Value) bool {
	return wholeNumber(s.whole, constant) != 0 && s.convertingPrice(constant) < s.loadingPrice(constant, 0)
}

// convertingPrice returns what it costs to make a whole double from its integer, in the entry block.
func (s *Steerer) convertingPrice(constant *code.Value) float64 {
	p, sample := s.whole, &s.sample
	sample.Reset(p.Context)
	integer := addNumber(sample, p.Pool.TypeID(ir.IntType(32)), wholeNumber(p, constant))
	converted := addOperation(sample, code.Bare(ir.SIToFP, constant.Type), 0, ir.NoValue, integer)
	sample.Uses = append(sample.Uses, code.Use{Value: converted})
	return s.price(sample)
}

// wholeNumber returns the 32-bit integer that a double equals, or 0 if there is none.
func wholeNumber(p *code.Program, constant *code.Value) int64 {
	if p.Pool.Type(constant.Type) != ir.FloatType(ir.Double) {
		return 0
	}
	number, isNumber := p.Pool.Constant(code.ConstantID(constant.Data)).Float64(0)
	if !isNumber || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return 0
	}
	return int64(number)
}
