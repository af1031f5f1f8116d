package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// A junction is a branch on an and, or on an or, of integer compares.
type junction struct {
	branch   code.Use
	op       ir.Op // And or Or, though a select may spell it
	second   int   // which operand of the condition is its second
	compares []code.Ref
}

// maxCompares bounds the size of a junction, which keeps the search linear.
const maxCompares = 16

// eachJunction visits those that extraction left intact.
func (s *Steerer) eachJunction(visit func(*junction)) {
	p := s.whole
	for _, use := range p.Uses {
		if use.Consumer != ir.Br {
			continue
		}
		j := junction{branch: use}
		j.op, j.second = logicOf(p, &p.Values[use.Value])
		if j.op == ir.Unknown || !s.isIntact(use.User) || !s.isIntact(p.Values[use.Value].Source) {
			continue
		}
		if s.addCompares(&j, use.Value, 0) {
			visit(&j)
		}
	}
}

// logicOf returns the connective that a truth value has, or ir.Unknown, and which operand is its second.
func logicOf(p *code.Program, v *code.Value) (op ir.Op, second int) {
	is := func(operand int, truth uint64) bool {
		arm := &p.Values[v.Args[operand]]
		return arm.Op == code.Constant && p.Pool.Fact(code.ConstantID(arm.Data)).UMin == truth
	}
	switch {
	case v.Op == ir.And, v.Op == ir.Or:
		return v.Op, 1
	case v.Op == ir.Select && is(2, 0):
		return ir.And, 1
	case v.Op == ir.Select && is(1, 1):
		return ir.Or, 2
	default:
		return ir.Unknown, 0
	}
}

// addCompares adds the leaves below a value of a junction, and reports whether all are fit to be.
func (s *Steerer) addCompares(j *junction, ref code.Ref, depth int) bool {
	p := s.whole
	v := &p.Values[ref]
	if max(depth, len(j.compares)) >= maxCompares {
		return false
	}
	if v.Op == ir.ICmp {
		j.compares = append(j.compares, ref)
		return true
	}
	op, second := logicOf(p, v)
	if op != j.op || v.Block != j.branch.Block || len(s.usersOf(ref)) > 1 {
		return false
	}
	return s.addCompares(j, v.Args[0], depth+1) && s.addCompares(j, v.Args[second], depth+1)
}

// JoinBranches offers to keep a junction's compares in one block, where each can be conditional on the last.
// llc branches between them unless a freeze stands in its way.
func (s *Steerer) JoinBranches(offer func(cost.Extraction)) {
	p, price := s.whole, s.model.Target.Overheads.Splitting
	if price == 0 {
		return
	}
	s.eachJunction(func(j *junction) {
		saving := price * float64(len(j.compares)-1)
		for _, compare := range j.compares {
			if s.isFreeInBranch(&p.Values[compare]) {
				saving--
			}
		}
		condition := &p.Values[j.branch.Value]
		old := s.begin(condition)
		frozen := addOperation(&s.after, code.Bare(ir.Freeze, condition.Type), j.branch.Block, ir.NoValue, old)
		s.redirect(taker{Use: j.branch}, old, frozen)
		s.propose(saving*p.Weights[j.branch.Block], 0, offer)
	})
}

// isFreeInBranch reports whether a branch can make a comparison by itself.
func (s *Steerer) isFreeInBranch(compare *code.Value) bool {
	return s.filter.Price(s.whole.Context, cost.ProbeOf(s.whole, compare).InBranch()) == 0
}

// SplitBranches offers to have a branch on each of a junction's compares. llc computes them all as values
// instead if the second operand is quick. Inversions that cancel make that seem slow, and are folded later.
func (s *Steerer) SplitBranches(offer func(cost.Extraction)) {
	p, price := s.whole, s.model.Target.Overheads.Merging
	if price == 0 {
		return
	}
	s.eachJunction(func(j *junction) {
		condition := &p.Values[j.branch.Value]
		second := condition.Args[j.second]
		slack := s.mergingLimit(j) - s.delayOf(second, 0)
		if slack < 0 {
			return
		}
		old := s.begin(&p.Values[second])
		padded := old
		for range 2 * (1 + slack/2) {
			padded = addOperation(&s.after, code.Bare(ir.Not, condition.Type), j.branch.Block, ir.NoValue, padded)
		}
		operand := code.Use{Block: j.branch.Block, User: condition.Source, Operand: int32(j.second)}
		s.redirect(taker{Use: operand}, old, padded)
		s.propose(price*float64(len(j.compares)-1)*p.Weights[j.branch.Block], 0, offer)
	})
}

// mergingLimit returns the most cycles that llc spends on a junction's second operand to spare a branch.
func (s *Steerer) mergingLimit(j *junction) int {
	isOther := func(compare code.Ref) bool { return s.whole.Values[compare].Predicate() != ir.Equal }
	if j.op == ir.And && len(j.compares) == 2 && !slices.ContainsFunc(j.compares, isOther) {
		return 3
	}
	return 2
}

// delayOf returns about what llc takes for the cycles of a value, with those of all that only it uses.
func (s *Steerer) delayOf(ref code.Ref, depth int) (cycles int) {
	const ofLoad, maxDepth = 4, 4
	v := &s.whole.Values[ref]
	switch {
	case v.Op == ir.Load:
		return ofLoad
	case !v.Op.Pure() || len(s.usersOf(ref)) > 1 || depth > maxDepth:
		return 0
	case !slices.Contains([]ir.Op{ir.Trunc, ir.ZExt, ir.PtrToInt, ir.Freeze}, v.Op):
		cycles = 1
	}
	for _, arg := range v.Operands() {
		cycles += s.delayOf(arg, depth+1)
	}
	return cycles
}
