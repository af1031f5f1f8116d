package cost

import (
	"math/bits"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A countedLoop ends when its counter, which moves by a power of two on each turn, reaches a bound.
type countedLoop struct {
	branch          code.Use // at the end of the latch
	phi, step, test code.Ref
	start, bound    code.Ref
	entry           ir.BlockID // from which the phi takes start
	shift           int        // the stride is 1 << shift,
	falls           bool       // or its negation
}

// CountDown offers to end a loop by a counter of its own, which falls by one from the number of turns.
// llc loads that number straight into a count register. From any other counter it works out the turns less
// one and adds the one back, since it cannot rule out that the counter wraps. Unrolled and vector loops have those.
func (c *Carrier) CountDown(offer func(Extraction)) {
	p, price := c.whole, c.filter.model.Target.CountRegister
	if price == 0 {
		return
	}
	isIndexed := false
	for _, use := range p.Uses {
		loop, found := c.loopEndedBy(use)
		if !found || !c.usesCountRegister(&loop) {
			continue
		}
		if !isIndexed {
			c.users.Index(p)
			c.guards.index(p)
			isIndexed = true
		}
		if c.isCountable(&loop) {
			c.countDown(&loop)
			c.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
}

// loopEndedBy returns the loop that a use leaves when a counter equals a bound, and repeats otherwise.
func (c *Carrier) loopEndedBy(use code.Use) (loop countedLoop, found bool) {
	p := c.whole
	test := &p.Values[use.Value]
	if use.Consumer != ir.Br || test.Op != ir.ICmp {
		return loop, false
	}
	targets := p.Function.Blocks[use.Block].Successors
	exit, header := targets[0], targets[1]
	if test.Predicate() == ir.Greater|ir.Less {
		exit, header = header, exit
	} else if test.Predicate() != ir.Equal {
		return loop, false
	}
	loop = countedLoop{branch: use, test: use.Value, step: test.Args[0], bound: test.Args[1]}
	step := &p.Values[loop.step]
	if exit == header || step.Op != ir.Add || !loop.readStride(p, &p.Values[step.Args[1]]) {
		return loop, false
	}
	loop.phi = step.Args[0]
	edges := p.Incoming(&p.Values[loop.phi])
	back := slices.Index(edges, code.Edge{Value: loop.step, From: use.Block})
	if len(edges) != 2 || back < 0 || p.Values[loop.phi].Block != header {
		return loop, false
	}
	loop.start, loop.entry = edges[1-back].Value, edges[1-back].From
	return loop, !p.Flow.Dominates(header, loop.entry) && c.isReadyAtEnd(loop.bound, loop.entry)
}

// readStride reports whether a step is a small power of two, in a type that needs converting to a count.
// A narrow counter, or a long stride, could come round within the turns that the verifier takes by force.
func (loop *countedLoop) readStride(p *code.Program, stride *code.Value) bool {
	const maxStride = 1 << 10
	t := p.Pool.Type(stride.Type)
	if stride.Op != code.Constant || t != ir.IntType(32) && t != ir.IntType(64) {
		return false
	}
	fact := p.Pool.Fact(code.ConstantID(stride.Data))
	size := uint64(max(fact.SMin, -fact.SMin))
	loop.shift, loop.falls = bits.TrailingZeros64(size), fact.SMin < 0
	return fact.SMin == fact.SMax && bits.OnesCount64(size) == 1 && size <= maxStride && (size > 1 || t.Bits < 64)
}

// isReadyAtEnd reports whether a new instruction at the end of a block may use a value.
func (c *Carrier) isReadyAtEnd(ref code.Ref, block ir.BlockID) bool {
	p := c.whole
	v := &p.Values[ref]
	if v.Op == code.Constant {
		return true
	}
	return v.Source != ir.NoValue && p.Flow.Available(v.Source, p.Function.Blocks[block].End-1) && c.isKept(v.Source)
}

// usesCountRegister reports whether llc is sure to count a loop in its register, where a counter is free.
// The loop must hold no other loop and no call, and have one way out. llc knows a constant count anyway.
func (c *Carrier) usesCountRegister(loop *countedLoop) bool {
	p, f := c.whole, c.whole.Function
	header, latch := p.Values[loop.phi].Block, loop.branch.Block
	if p.Values[loop.start].Op == code.Constant && p.Values[loop.bound].Op == code.Constant {
		return false
	}
	body := &c.walk
	body.blocks = append(body.blocks[:0], header)
	body.visit(latch)
	for i := 1; i < len(body.blocks); i++ {
		if i > maxCountedBlocks {
			return false
		}
		for _, predecessor := range p.Flow.Predecessors(body.blocks[i]) {
			body.visit(predecessor)
		}
	}
	isOutside := func(b ir.BlockID) bool { return !slices.Contains(body.blocks, b) }
	return !slices.ContainsFunc(body.blocks, func(b ir.BlockID) bool {
		block := &f.Blocks[b]
		return p.Flow.LoopDepth(b) != p.Flow.LoopDepth(header) ||
			slices.ContainsFunc(f.Instrs[block.First:block.End], isCall) ||
			b != latch && slices.ContainsFunc(block.Successors, isOutside)
	})
}

// maxCountedBlocks bounds the size of a loop that is counted down, which keeps the search linear.
const maxCountedBlocks = 64

// isCountable reports whether a loop's turns are its span over its stride. The counter must not go all the
// way round, as it would past a bound that it misses, or from a start that equals the bound.
func (c *Carrier) isCountable(loop *countedLoop) bool {
	p := c.whole
	for _, ref := range []code.Ref{loop.phi, loop.step, loop.test} {
		if !c.isIntact(p.Values[ref].Source) {
			return false
		}
	}
	if !c.isIntact(loop.branch.User) || len(c.users.Of(loop.test)) > 1 || !c.isReadyAtEnd(loop.start, loop.entry) {
		return false
	}
	// With either flag, the counter is poison before it comes round, and the branch on it is undefined.
	// llc sees that too, and needs no help where the stride is one.
	if p.Function.Instrs[p.Values[loop.step].Source].Flags&(ir.NUW|ir.NSW) != 0 {
		return loop.shift > 0
	}
	from, to := loop.ends()
	header := p.Values[loop.phi].Block
	return c.guards.isZero(from) && c.strideDivides(loop) && c.guards.isNonzeroOnEdge(to, loop.entry, header)
}

func (c *Carrier) strideDivides(loop *countedLoop) bool {
	return c.guards.isMultiple(loop.start, loop.shift) && c.guards.isMultiple(loop.bound, loop.shift)
}

// ends returns the values whose difference, the second less the first, is the span of the counter.
func (loop *countedLoop) ends() (from, to code.Ref) {
	if loop.falls {
		return loop.bound, loop.start
	}
	return loop.start, loop.bound
}
