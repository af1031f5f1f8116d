package steer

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
	assumesAbove = 64 // instructions from the end of a block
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

func (g *guards) constantOf(ref code.Ref) (value uint64, isConstant bool) {
	return g.factOf(ref, noSupposition, 0).Constant()
}

func (g *guards) isZero(ref code.Ref) bool {
	value, isConstant := g.constantOf(ref)
	return isConstant && value == 0
}

// isNonzeroOnEdge reports whether a value is never zero as an edge is taken, unless it is poison.
func (g *guards) isNonzeroOnEdge(ref code.Ref, from, to ir.BlockID) bool {
	return g.isAssumedNonzero(ref, from) || g.rulesOut(g.supposeEqual(ref, 0), from, to) ||
		g.program.Values[ref].Op == ir.And && g.maskLeavesSome(ref, from, to)
}

// isAssumedNonzero reports whether a block has an llvm.assume that a value is not zero, as unrolling leaves
// ahead of the loop for the last turns. Lifting passes over those, so this reads the function.
func (g *guards) isAssumedNonzero(ref code.Ref, block ir.BlockID) bool {
	p, f := g.program, g.program.Function
	end := f.Blocks[block].End
	for v := max(f.Blocks[block].First, end-assumesAbove); v < end; v++ {
		if !f.Instrs[v].Hint || len(f.Operands(v)) < 2 || f.Operands(v)[1].Value == ir.NoValue {
			continue
		}
		test := f.Operands(v)[1].Value // no other hint takes a truth value
		if f.Instrs[test].Op != ir.ICmp || f.Instrs[test].Predicate != ir.Less|ir.Greater {
			continue
		}
		tested, other := f.Operands(test)[0], f.Operands(test)[1]
		value, isConstant := facts.OfOperand(f, other).Constant()
		if tested.Value != ir.NoValue && tested.Value == p.Values[ref].Source && isConstant && value == 0 {
			return true
		}
	}
	return false
}

// maskLeavesSome is isNonzeroOnEdge for a number that a mask rounds down. It finds the numbers that the mask
// leaves nothing of, and a guard against each.
func (g *guards) maskLeavesSome(rounded code.Ref, from, to ir.BlockID) bool {
	p := g.program
	v := &p.Values[rounded]
	mask, isConstant := g.constantOf(v.Args[1])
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
	if lost&^sign != 0 || lost == sign && !negativeIsPoison && !g.rulesOut(g.supposeNegative(number), from, to) {
		return false
	}
	for value := range small + 1 {
		if !g.rulesOut(g.supposeEqual(number, value), from, to) {
			return false
		}
	}
	return true
}

// supposeEqual takes a number to have a value. For a sum with a constant it says so of the other term,
// which the guards are as likely to test.
func (g *guards) supposeEqual(ref code.Ref, value uint64) supposition {
	v := &g.program.Values[ref]
	if v.Op == ir.Add {
		if addend, isConstant := g.constantOf(v.Args[1]); isConstant {
			ref, value = v.Args[0], value-addend
		}
	}
	return supposition{ref, exactly(g.program.Pool.Type(v.Type), value)}
}

func (g *guards) supposeNegative(ref code.Ref) supposition {
	t := g.program.Pool.Type(g.program.Values[ref].Type)
	return supposition{ref, facts.Apply(ir.Or, 0, 0, t, t, facts.Unknown(t), exactly(t, 1<<(t.Bits-1)))}
}

func exactly(t ir.Type, value uint64) facts.Fact {
	return facts.OfConstant(ir.Splat(t, new(big.Int).SetUint64(value)))
}

// rulesOut reports whether, under a supposition, some branch on every way to an edge turns away from it.
func (g *guards) rulesOut(given supposition, from, to ir.BlockID) bool {
	for above, below := range g.program.Flow.EdgesAbove(from, guardsAbove) {
		if g.turnsAway(given, above, below) {
			return true
		}
	}
	return g.turnsAway(given, from, to)
}

func (g *guards) turnsAway(given supposition, from, to ir.BlockID) bool {
	if g.conditions[from] == 0 {
		return false
	}
	outcome, isKnown := g.factOf(g.conditions[from]-1, given, factDepth).Constant()
	return isKnown && g.program.Function.Blocks[from].Successors[1-outcome] != to
}
