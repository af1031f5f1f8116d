package cost

import (
	"math/big"
	"math/bits"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/facts"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// guards tell what the branches above a place rule out. Unlike a fact, that holds only there.
type guards struct {
	program    *code.Program
	conditions []code.Ref // by block: what its branch tests, plus one
}

// A supposition is a fact that one value is taken to have, to see what follows from it.
type supposition struct {
	value code.Ref
	fact  facts.Fact
}

var noSupposition = supposition{value: code.None}

// These bound the work for one question.
const (
	factDepth    = 4  // operations between a value and what is known
	factEdges    = 4  // of a phi that is looked through
	guardsAbove  = 16 // blocks up the dominator tree
	maxSmallBits = 5  // of the values that are tried one by one
)

func (g *guards) index(p *code.Program) {
	g.program, g.conditions = p, scratch.Zeroed(g.conditions, len(p.Function.Blocks))
	for _, use := range p.Uses {
		if use.Consumer == ir.Br {
			g.conditions[use.Block] = use.Value + 1
		}
	}
}

// factOf returns what is known of a value under a supposition. That does not reach through a phi, whose
// inputs may be from an earlier turn of a loop.
func (g *guards) factOf(ref code.Ref, given supposition, depth int) facts.Fact {
	p := g.program
	v := &p.Values[ref]
	t, edges := p.Pool.Type(v.Type), p.Incoming(v)
	switch {
	case ref == given.value:
		return given.fact
	case v.Op == code.Constant:
		return p.Pool.Fact(code.ConstantID(v.Data))
	case depth == 0 || !v.IsInstruction() || len(edges) > factEdges:
		return facts.Unknown(t)
	case v.Op == ir.Phi:
		fact := g.factOf(edges[0].Value, noSupposition, depth-1)
		for _, edge := range edges[1:] {
			fact = facts.Union(fact, g.factOf(edge.Value, noSupposition, depth-1))
		}
		return fact
	}
	var operands [code.MaxOperands]facts.Fact
	for i, arg := range v.Operands() {
		operands[i] = g.factOf(arg, given, depth-1)
	}
	return facts.Apply(v.Op, v.Predicate(), 0, t, p.Pool.Type(p.Values[v.Args[0]].Type), operands[:v.Op.Arity()]...)
}

// isMultiple reports whether a value is known to be a multiple of 1 << shift.
func (g *guards) isMultiple(ref code.Ref, shift int) bool {
	return bits.TrailingZeros64(^g.factOf(ref, noSupposition, factDepth).Zeros) >= shift
}

func (g *guards) isZero(ref code.Ref) bool {
	value, isConstant := g.factOf(ref, noSupposition, 0).Constant()
	return isConstant && value == 0
}

// isNonzeroOnEdge reports whether a number that is rounded down by a mask is never zero as an edge is taken,
// unless it is poison. It finds the numbers that the mask leaves nothing of, and a guard against each.
func (g *guards) isNonzeroOnEdge(rounded code.Ref, from, to ir.BlockID) bool {
	p := g.program
	v := &p.Values[rounded]
	if g.rulesOut(supposition{rounded, facts.OfConstant(ir.Splat(p.Pool.Type(v.Type), new(big.Int)))}, from, to) {
		return true
	}
	if v.Op != ir.And {
		return false
	}
	mask, isConstant := g.factOf(v.Args[1], noSupposition, 0).Constant()
	number, negativeIsPoison := v.Args[0], false
	if wide := &p.Values[number]; wide.Op == ir.ZExt {
		number, negativeIsPoison = wide.Args[0], p.Function.Instrs[wide.Source].Flags.Has(ir.NNeg)
	}
	t, smallBits := p.Pool.Type(p.Values[number].Type), bits.TrailingZeros64(mask)
	if !isConstant || smallBits > min(maxSmallBits, int(t.Bits)-1) {
		return false
	}
	small, sign := uint64(1)<<smallBits-1, uint64(1)<<(t.Bits-1)
	lost := (sign | (sign - 1)) &^ (mask | small | g.factOf(number, noSupposition, factDepth).Zeros)
	exactly := func(value uint64) facts.Fact { return facts.OfConstant(ir.Splat(t, new(big.Int).SetUint64(value))) }
	negative := facts.Apply(ir.Or, 0, 0, t, t, facts.Unknown(t), exactly(sign))
	if lost&^sign != 0 || lost == sign && !negativeIsPoison && !g.rulesOut(supposition{number, negative}, from, to) {
		return false
	}
	for value := range small + 1 {
		if !g.rulesOut(supposition{number, exactly(value)}, from, to) {
			return false
		}
	}
	return true
}

// rulesOut reports whether, under a supposition, some branch on every way to an edge turns away from it.
func (g *guards) rulesOut(given supposition, from, to ir.BlockID) bool {
	flow := g.program.Flow
	if g.turnsAway(given, from, to) {
		return true
	}
	for b, steps := from, 0; b != flow.Order[0] && steps < guardsAbove; b, steps = flow.Idom(b), steps+1 {
		if above := flow.Predecessors(b); len(above) == 1 && g.turnsAway(given, above[0], b) {
			return true
		}
	}
	return false
}

func (g *guards) turnsAway(given supposition, from, to ir.BlockID) bool {
	if g.conditions[from] == 0 {
		return false
	}
	outcome, isKnown := g.factOf(g.conditions[from]-1, given, factDepth).Constant()
	return isKnown && g.program.Function.Blocks[from].Successors[1-outcome] != to
}
