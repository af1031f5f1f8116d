package steer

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
	isPositive      bool       // the number of turns is known to have a clear sign bit
}

func (loop *countedLoop) stride() int64 {
	if loop.falls {
		return -1 << loop.shift
	}
	return 1 << loop.shift
}

// loopEndedBy returns the loop that a use leaves when a counter equals a bound, and repeats otherwise.
func (s *Steerer) loopEndedBy(use code.Use) (loop countedLoop, found bool) {
	p := s.whole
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
	return loop, !p.Flow.Dominates(header, loop.entry) && s.isReadyAtEnd(loop.bound, loop.entry)
}

// readStride reports whether a step is a small power of two, in a type of 32 or 64 bits.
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
	return fact.SMin == fact.SMax && bits.OnesCount64(size) == 1 && size <= maxStride
}

// isReadyAtEnd reports whether a new instruction at the end of a block may use a value.
func (s *Steerer) isReadyAtEnd(ref code.Ref, block ir.BlockID) bool {
	p := s.whole
	v := &p.Values[ref]
	if v.Op == code.Constant {
		return true
	}
	return v.Source != ir.NoValue && p.Flow.Available(v.Source, p.Function.Blocks[block].End-1) && s.isKept(v.Source)
}

// maxCountedBlocks bounds the size of a loop whose counter may change, which keeps the search linear.
const maxCountedBlocks = 64

// innermostBody returns a loop's blocks until the next call, or nil if it is large or holds another loop.
func (s *Steerer) innermostBody(loop *countedLoop) []ir.BlockID {
	flow, header := s.whole.Flow, s.whole.Values[loop.phi].Block
	s.body = slices.Compact(append(s.body[:0], header, loop.branch.Block))
	for i := 1; i < len(s.body); i++ {
		if i > maxCountedBlocks || flow.LoopDepth(s.body[i]) != flow.LoopDepth(header) {
			return nil
		}
		for _, predecessor := range flow.Predecessors(s.body[i]) {
			if !slices.Contains(s.body, predecessor) {
				s.body = append(s.body, predecessor)
			}
		}
	}
	return s.body
}
