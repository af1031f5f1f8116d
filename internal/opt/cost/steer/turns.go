package steer

import (
	"math/big"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// This file writes the counter that [Steerer.CountDown] proposes.

// countDown fills in the proposal for a loop. The old counter stays if it has other users.
func (s *Steerer) countDown(loop *countedLoop) {
	p, after := s.whole, &s.after
	s.before.Reset(p.Context)
	after.Reset(p.Context)
	copyCounter(&s.before, p, loop, true)
	oldTest := s.before.Add(p.Values[loop.test])
	s.before.Values[oldTest].Args = [code.MaxOperands]code.Ref{stepCopy, boundCopy}
	s.before.Values[oldTest].Class = testClass
	copyCounter(after, p, loop, s.hasOtherUsers(loop.phi, 1) || s.hasOtherUsers(loop.step, 2))

	phi, step, test := p.Values[loop.phi], &p.Values[loop.step], &p.Values[loop.test]
	word := p.Pool.TypeID(ir.IntType(64))
	turns := s.addTurns(loop, word)
	phi.Type, phi.Derived = word, true
	left := addNew(after, phi)
	next := addOperation(after, code.Bare(ir.Add, word), step.Block, step.Source, left, addNumber(after, word, -1))
	linkCounter(after, p, loop, left, turns, next)
	after.Recount = &code.Recount{Counter: phi.Source, Bound: boundCopy, Left: left, Stride: loop.stride()}
	label := code.NewLabel(ir.ICmp, test.Type, test.Predicate(), 0, 0)
	newTest := addOperation(after, label, test.Block, test.Source, next, addNumber(after, word, 0))
	after.Values[newTest].Class = testClass
	s.redirect(taker{Use: loop.branch}, oldTest, newTest)
}

// addTurns computes the number of a loop's turns, at the end of the block that enters it.
func (s *Steerer) addTurns(loop *countedLoop, word code.TypeID) code.Ref {
	after, t := &s.after, s.whole.Values[loop.phi].Type
	add := func(label code.Label, args ...code.Ref) code.Ref {
		return addOperation(after, label, loop.entry, ir.NoValue, args...)
	}
	from, span := startCopy, boundCopy
	if loop.falls {
		from, span = span, from
	}
	if lower, _ := loop.ends(); !s.guarded().isZero(lower) {
		span = add(code.Bare(ir.Sub, t), span, from)
	}
	var turns code.Ref
	switch {
	case loop.shift == 0:
		turns = span
	case s.strideDivides(loop):
		turns = add(code.Bare(ir.LShr, t), span, addNumber(after, t, int64(loop.shift)))
	default: // a remainder rotates to the top, which makes more turns than the counter has before it wraps
		turns = add(code.Bare(ir.FShr, t), span, span, addNumber(after, t, int64(loop.shift)))
	}
	switch {
	case t == word:
		return turns
	case loop.isPositive:
		return add(code.Bare(ir.SExt, word), turns)
	default:
		return add(code.Bare(ir.ZExt, word), turns)
	}
}

// Both programs of a proposal begin with these values, each in a class that is one more than its place.
const (
	startCopy code.Ref = iota
	boundCopy
	strideCopy
	phiCopy
	stepCopy

	testClass = egraph.ID(stepCopy + 2)
)

// copyCounter adds a loop's start and bound to an empty part, and its counter too if that is wanted.
func copyCounter(part, whole *code.Program, loop *countedLoop, wanted bool) {
	give(part, &whole.Values[loop.start])
	give(part, &whole.Values[loop.bound])
	if !wanted {
		return
	}
	step := whole.Values[loop.step]
	give(part, &whole.Values[step.Args[1]])
	addDistinct(part, whole.Values[loop.phi])
	step.Args = [code.MaxOperands]code.Ref{phiCopy, strideCopy}
	addDistinct(part, step)
	linkCounter(part, whole, loop, phiCopy, startCopy, stepCopy)
}

// linkCounter gives a phi of a part its edges, in the order of the loop's own.
func linkCounter(part, whole *code.Program, loop *countedLoop, phi, start, step code.Ref) {
	part.Values[phi].FirstEdge = int32(len(part.Edges))
	for _, edge := range whole.Incoming(&whole.Values[loop.phi]) {
		edge.Value = step
		if edge.From == loop.entry {
			edge.Value = start
		}
		part.Edges = append(part.Edges, edge)
	}
	part.Values[phi].EndEdge = int32(len(part.Edges))
}

// addNew adds a value in a class that the old program does not have.
func addNew(part *code.Program, v code.Value) code.Ref {
	v.Class = testClass + egraph.ID(len(part.Values)+1)
	return part.Add(v)
}

func addNumber(part *code.Program, t code.TypeID, number int64) code.Ref {
	id := part.Pool.Intern(ir.Splat(part.Pool.Type(t), big.NewInt(number)))
	return addNew(part, code.Value{Label: code.Label{Op: code.Constant, Data: uint32(id)}, Type: t, Source: ir.NoValue})
}

func addOperation(part *code.Program, label code.Label, block ir.BlockID, like ir.ValueID, args ...code.Ref) code.Ref {
	v := code.Value{Label: label, Type: label.Type(), Block: block, Source: like}
	copy(v.Args[:], args)
	return addNew(part, v)
}
