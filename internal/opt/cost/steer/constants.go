package steer

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// ShareConstants offers to load a constant once for several blocks. A bitcast hides it from instruction
// selection, as in LLVM's own constant hoisting. No path gains a load: the first user's block has it.
func (s *Steerer) ShareConstants(offer func(cost.Extraction)) {
	p := s.whole
	if len(p.Flow.Order) == 1 {
		return
	}
	s.findClamps()
	s.takers = s.takers[:0]
	for i := range p.Values {
		user := &p.Values[i]
		for operand, arg := range user.Operands() {
			if p.Values[arg].Op == code.Constant && !s.clamps[i] && s.mayHide(user, operand) {
				use := code.Use{Block: user.Block, User: user.Source, Operand: int32(operand)}
				s.takers = append(s.takers, taker{arg, use})
			}
		}
	}
	s.eachValue(func(constant *code.Value, users []taker) {
		slices.SortStableFunc(users, func(a, b taker) int { return p.Flow.Preorder(a.Block) - p.Flow.Preorder(b.Block) })
		for len(users) > 1 || len(users) == 1 && s.isWorthConverting(constant) {
			users = s.shareWithFirst(constant, users, offer)
		}
	})
}

// findClamps marks the conditions of selects that choose a constant. llc may make a minimum or a maximum
// of the two, but only while it sees the constant in both.
func (s *Steerer) findClamps() {
	p := s.whole
	s.clamps = scratch.Zeroed(s.clamps, len(p.Values))
	isConstant := func(arg code.Ref) bool { return p.Values[arg].Op == code.Constant }
	for i := range p.Values {
		if v := &p.Values[i]; v.Op == ir.Select && slices.ContainsFunc(v.Operands(), isConstant) {
			s.clamps[i], s.clamps[v.Args[0]] = true, true
		}
	}
}

// mayHide reports whether llc loads a constant operand into a register, and gains nothing else by knowing it.
// It takes those of a loop out by itself, though it converts none, and compares with an infinity by testing bits.
func (s *Steerer) mayHide(user *code.Value, operand int) bool {
	p := s.whole
	constant := &p.Values[user.Args[operand]]
	if !takesAnyValue(user.Op, operand) || p.Flow.LoopDepth(user.Block) > 0 && !s.isWorthConverting(constant) {
		return false
	}
	isVector := func(arg code.Ref) bool { return p.Pool.Type(p.Values[arg].Type).IsVector() }
	if slices.ContainsFunc(user.Operands(), isVector) {
		return false
	}
	surplus := func(probe cost.Probe) float64 {
		return s.filter.Price(p.Context, probe) - s.filter.Price(p.Context, probe.WithoutConstants())
	}
	known := cost.ProbeOf(p, user).WithOnlyConstant(operand)
	extra := surplus(known)
	if extra > 0 && user.Op == ir.ICmp { // a branch may have immediates of its own
		extra = min(extra, surplus(known.InBranch()))
	}
	if extra <= 0 || !s.isIntact(user.Source) {
		return false
	}
	number, isFloat := p.Pool.Constant(code.ConstantID(constant.Data)).Float64(0)
	return (!isFloat || !math.IsInf(number, 0)) && extra == s.loadingPrice(constant, 0)
}

// takesAnyValue reports whether an operation is as quick on a register as on a constant. A known divisor
// or integer factor lets llc choose faster instructions.
func takesAnyValue(op ir.Op, operand int) bool {
	switch op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.ICmp, ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return true
	case ir.FAdd, ir.FSub, ir.FMul, ir.FMA, ir.FMulAdd, ir.FCmp, ir.MinNum, ir.MaxNum:
		return true
	default:
		return op == ir.FDiv && operand == 0
	}
}

// loadingPrice returns what it costs to have a constant in a register, in a block.
func (s *Steerer) loadingPrice(constant *code.Value, block ir.BlockID) float64 {
	s.sample.Reset(s.whole.Context)
	s.sample.Uses = append(s.sample.Uses, code.Use{Value: give(&s.sample, constant), Block: block})
	return s.price(&s.sample)
}

// maxSharers bounds the users that one copy of a constant is tried for, which keeps the search linear.
const maxSharers = 32

// shareWithFirst offers the first user's copy of a constant to those that it can reach, and returns the rest.
// The users are in a preorder of the dominator tree.
func (s *Steerer) shareWithFirst(constant *code.Value, users []taker, offer func(cost.Extraction)) (rest []taker) {
	f, flow, first := s.whole.Function, s.whole.Flow, users[0]
	old := s.begin(constant)
	hidden, price := s.addCopy(constant, first)
	tried := min(len(users), maxSharers)
	var left []taker
	for _, user := range users[:tried] {
		if flow.Dominates(first.Block, user.Block) && s.walk.IsClear(f, flow, first.User, user.User) {
			s.redirect(user, old, hidden)
		} else {
			left = append(left, user)
		}
	}
	if s.before.Uses[len(s.before.Uses)-1].Block != first.Block {
		s.propose(s.price(&s.before), price+carryPrice, offer)
	} else if s.after.Values[hidden].Op == ir.SIToFP {
		s.propose(s.price(&s.before), price, offer)
	}
	rest = users[tried-len(left):]
	copy(rest, left)
	return rest
}
