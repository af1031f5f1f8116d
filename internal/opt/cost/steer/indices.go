package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// HideCounters offers to keep llc's strength reduction away from a loop whose accesses all take its counter
// as their index for nothing. That pass has little to gain there, and hardly weighs what it adds ahead of
// the loop. An or with zero on the back edge hides the counter, and instruction selection folds it away.
func (s *Steerer) HideCounters(offer func(cost.Extraction)) {
	p, overheads := s.whole, s.model.Target.Overheads
	if overheads.Rebasing+overheads.Rescaling == 0 {
		return
	}
	for _, use := range p.Uses {
		loop, found := s.loopEndedBy(use)
		if !found || !s.hasOneCounter(&loop) || s.innermostBody(&loop) == nil {
			continue
		}
		affine := s.affineIn(&loop)
		price := s.reductionPrice(&loop, affine)
		if price > 0 && s.areFree(affine) {
			s.hide(&loop)
			s.propose(price*p.Weights[loop.entry], 0, offer)
		}
	}
}

// hasOneCounter reports whether a loop's counter is intact, and has no other to be merged with.
func (s *Steerer) hasOneCounter(loop *countedLoop) bool {
	p := s.whole
	return !s.hasOtherCounter(loop, func(*code.Value) bool { return true }) &&
		s.isIntact(p.Values[loop.phi].Source) && s.isIntact(p.Values[loop.step].Source)
}

// hasOtherCounter reports whether a loop has a second counter that passes a test.
func (s *Steerer) hasOtherCounter(loop *countedLoop, passes func(phi *code.Value) bool) bool {
	p := s.whole
	header := p.Values[loop.phi].Block
	isPhi := func(ref code.Ref) bool { return p.Values[ref].Op == ir.Phi && p.Values[ref].Block == header }
	first := loop.phi
	for first > 0 && isPhi(first-1) {
		first--
	}
	for ref := first; isPhi(ref); ref++ {
		if ref != loop.phi && cost.IsCounter(p, ref) && passes(&p.Values[ref]) {
			return true
		}
	}
	return false
}

// maxAffine bounds what is computed from a counter that is hidden, which keeps the search linear.
const maxAffine = 64

// affineIn returns a loop's phi and its step, and then what else strength reduction would rewrite in it,
// each after its operands. It returns nil if that is too much.
func (s *Steerer) affineIn(loop *countedLoop) []code.Ref {
	p, affine := s.whole, []code.Ref{loop.phi, loop.step}
	isFound := func(ref code.Ref) bool { return slices.Contains(affine, ref) }
	for i := 0; i < len(affine); i++ {
		for _, u := range s.usersOf(affine[i]) {
			if u.Value == code.None || u.Value == loop.test || isFound(u.Value) {
				continue
			}
			user := &p.Values[u.Value]
			if p.Flow.LoopDepth(user.Block) == p.Flow.LoopDepth(loop.branch.Block) && cost.IsAffine(p, user, isFound) {
				affine = append(affine, u.Value)
			}
			if len(affine) > maxAffine {
				return nil
			}
		}
	}
	return affine
}

// areFree reports whether what is affine in a counter costs nothing beyond the phi and the step.
func (s *Steerer) areFree(affine []code.Ref) bool {
	p, part := s.whole, &s.sample
	part.Reset(p.Context)
	copies := []code.Ref{give(part, &p.Values[affine[0]]), give(part, &p.Values[affine[1]])}
	for _, ref := range affine[len(copies):] {
		v := p.Values[ref]
		for i, arg := range v.Operands() {
			if at := slices.Index(affine, arg); at >= 0 {
				v.Args[i] = copies[at]
			} else {
				v.Args[i] = give(part, &p.Values[arg])
			}
		}
		copied := addDistinct(part, v)
		copies = append(copies, copied)
		for _, u := range s.usersOf(ref) {
			use := code.Use{Block: v.Block}
			if u.Value == code.None {
				use = p.Uses[u.Index]
			}
			use.Value = copied
			if !slices.Contains(affine, u.Value) {
				part.Uses = append(part.Uses, use)
			}
		}
	}
	return s.price(part) == 0
}

// reductionPrice returns what strength reduction would add to a loop.
func (s *Steerer) reductionPrice(loop *countedLoop, affine []code.Ref) float64 {
	p, overheads := s.whole, s.model.Target.Overheads
	var bases []code.Ref
	isScaled := false
	for _, ref := range affine {
		v := &p.Values[ref]
		if v.Op == ir.GetElementPtr && !slices.Contains(affine, v.Args[0]) && !slices.Contains(bases, v.Args[0]) {
			bases = append(bases, v.Args[0])
			isScaled = isScaled || p.Pool.Fact(code.ConstantID(p.Values[v.Args[2]].Data)).SMin > 1
		}
	}
	isConstant := func(ref code.Ref) bool { return p.Values[ref].Op == code.Constant }
	switch {
	case affine == nil:
		return 0
	case !isConstant(loop.start) && p.Values[loop.phi].Block != loop.branch.Block:
		return carryPrice // between branches it tends to keep the old counter beside its own
	case !isConstant(loop.start):
		return overheads.Rebasing * float64(len(bases)-1) // one base is paid for by the compare that it saves
	case isScaled && loop.shift > 0 && !isConstant(loop.bound):
		return overheads.Rescaling
	default:
		return 0
	}
}

// hide fills in the proposal for a loop.
func (s *Steerer) hide(loop *countedLoop) {
	p, latch := s.whole, loop.branch.Block
	phi, step := &p.Values[loop.phi], &p.Values[loop.step]
	old := s.begin(step)
	zero := addNumber(&s.after, step.Type, 0)
	hidden := addOperation(&s.after, code.Bare(ir.Or, step.Type), latch, ir.NoValue, old, zero)
	back := slices.Index(p.Incoming(phi), code.Edge{Value: loop.step, From: latch})
	s.redirect(taker{Use: code.Use{Block: latch, User: phi.Source, Operand: int32(back)}}, old, hidden)
}
