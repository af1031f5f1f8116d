package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// ShareConstants offers to load a constant once for several blocks. A bitcast hides it from instruction
// selection, as in LLVM's own constant hoisting. No path gains a load: the first user's block has it.
func (c *Carrier) ShareConstants(offer func(Extraction)) {
	p := c.whole
	if len(p.Flow.Order) == 1 {
		return
	}
	c.findClamps()
	c.takers = c.takers[:0]
	for i := range p.Values {
		user := &p.Values[i]
		for operand, arg := range user.Operands() {
			if p.Values[arg].Op == code.Constant && !c.clamps[i] && c.mayHide(user, operand) {
				use := code.Use{Block: user.Block, User: user.Source, Operand: int32(operand)}
				c.takers = append(c.takers, taker{arg, use})
			}
		}
	}
	c.eachValue(func(constant *code.Value, users []taker) {
		slices.SortStableFunc(users, func(a, b taker) int { return p.Flow.Preorder(a.Block) - p.Flow.Preorder(b.Block) })
		for len(users) > 1 || len(users) == 1 && c.isWorthConverting(constant) {
			users = c.shareWithFirst(constant, users, offer)
		}
	})
}

// findClamps marks the conditions of selects that choose a constant. llc may make a minimum or a maximum
// of the two, but only while it sees the constant in both.
func (c *Carrier) findClamps() {
	p := c.whole
	c.clamps = scratch.Zeroed(c.clamps, len(p.Values))
	isConstant := func(arg code.Ref) bool { return p.Values[arg].Op == code.Constant }
	for i := range p.Values {
		if v := &p.Values[i]; v.Op == ir.Select && slices.ContainsFunc(v.Operands(), isConstant) {
			c.clamps[i], c.clamps[v.Args[0]] = true, true
		}
	}
}

// mayHide reports whether llc loads a constant operand into a register, and gains nothing else by knowing it.
// It takes those of a loop out by itself, though it converts none, and compares with an infinity by testing bits.
func (c *Carrier) mayHide(user *code.Value, operand int) bool {
	p := c.whole
	constant := &p.Values[user.Args[operand]]
	if !takesAnyValue(user.Op, operand) || p.Flow.LoopDepth(user.Block) > 0 && !c.isWorthConverting(constant) {
		return false
	}
	isVector := func(arg code.Ref) bool { return p.Pool.Type(p.Values[arg].Type).IsVector() }
	if slices.ContainsFunc(user.Operands(), isVector) {
		return false
	}
	hidden := probeOfValue(p, user).withoutConstants()
	known := hidden
	known.constants[operand] = code.ConstantID(constant.Data)
	extra := c.filter.price(p.Context, known) - c.filter.price(p.Context, hidden)
	if extra > 0 && user.Op == ir.ICmp { // a branch may have immediates of its own
		known.branches, hidden.branches = true, true
		extra = min(extra, c.filter.price(p.Context, known)-c.filter.price(p.Context, hidden))
	}
	if extra <= 0 || !c.isIntact(user.Source) {
		return false
	}
	number, isFloat := p.Pool.Constant(known.constants[operand]).Float64(0)
	return (!isFloat || !math.IsInf(number, 0)) && extra == c.loadingPrice(constant, 0)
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
func (c *Carrier) loadingPrice(constant *code.Value, block ir.BlockID) float64 {
	c.sample.Reset(c.whole.Context)
	c.sample.Uses = append(c.sample.Uses, code.Use{Value: give(&c.sample, constant), Block: block})
	return c.price(&c.sample)
}

// maxSharers bounds the users that one copy of a constant is tried for, which keeps the search linear.
const maxSharers = 32

// shareWithFirst offers the first user's copy of a constant to those that it can reach, and returns the rest.
// The users are in a preorder of the dominator tree.
func (c *Carrier) shareWithFirst(constant *code.Value, users []taker, offer func(Extraction)) (rest []taker) {
	f, flow, first := c.whole.Function, c.whole.Flow, users[0]
	old := c.begin(constant)
	hidden, price := c.addCopy(constant, first)
	tried := min(len(users), maxSharers)
	var left []taker
	for _, user := range users[:tried] {
		if flow.Dominates(first.Block, user.Block) && c.walk.isClear(f, flow, first.User, user.User) {
			c.redirect(user, old, hidden)
		} else {
			left = append(left, user)
		}
	}
	if c.before.Uses[len(c.before.Uses)-1].Block != first.Block {
		c.propose(c.price(&c.before), price+carryPrice, offer)
	} else if c.after.Values[hidden].Op == ir.SIToFP {
		c.propose(c.price(&c.before), price, offer)
	}
	rest = users[tried-len(left):]
	copy(rest, left)
	return rest
}
