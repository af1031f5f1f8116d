package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// A Carrier takes the steps that follow extraction. None changes what is computed: each steers a choice
// that llc makes after the IR, such as what a register carries from block to block, how a loop is counted,
// or where to branch.
//
// It keeps its memory between calls, and serves one goroutine. The zero value is ready to use.
type Carrier struct {
	filter    *Filter
	whole     *code.Program
	edit      func() *ir.Edit // so far, or nil
	guards    guards
	isGuarded bool // guards is filled in
	users     code.Users
	isIndexed bool   // users is filled in
	clamps    []bool // by value; see [Carrier.findClamps]
	rebased   []bool // by value: addresses that [Carrier.ShareBases] has dealt with
	takers    []taker
	walk      walk

	before, after code.Program // of the proposal at hand
	sample        code.Program
	alone         code.Context // the function's, without the constants that it holds
}

// A taker is an instruction that has a value of the whole program as an operand.
type taker struct {
	value code.Ref
	code.Use
}

// Start turns to a function's whole program. Only the instructions that extraction left intact may change.
func (c *Carrier) Start(filter *Filter, whole *code.Program, edit func() *ir.Edit) {
	c.filter, c.whole, c.edit = filter, whole, edit
	c.isIndexed, c.isGuarded = false, false
	c.rebased = scratch.Zeroed(c.rebased, len(whole.Values))
}

// usersOf returns the uses of a value of the whole program. Most functions never need their index.
func (c *Carrier) usersOf(v code.Ref) []code.User {
	if !c.isIndexed {
		c.users.Index(c.whole)
		c.isIndexed = true
	}
	return c.users.Of(v)
}

// guarded returns the function's guards, which even fewer need.
func (c *Carrier) guarded() *guards {
	if !c.isGuarded {
		c.guards.index(c.whole)
		c.isGuarded = true
	}
	return &c.guards
}

func (c *Carrier) isIntact(v ir.ValueID) bool { return c.edit() == nil || c.edit().IsIntact(v) }

// isKept reports whether an instruction stays, and so may get new users.
func (c *Carrier) isKept(v ir.ValueID) bool { return c.edit() == nil || !c.edit().IsRemoved(v) }

// hasOtherUsers reports whether an instruction has more users than some that are known. Extraction may have
// given it one that the whole program does not show.
func (c *Carrier) hasOtherUsers(v code.Ref, known int) bool {
	return len(c.usersOf(v)) > known || c.edit() != nil && c.edit().HasNewUser(c.whole.Values[v].Source)
}

// eachValue visits the takers of each value, in the order in which they were added.
func (c *Carrier) eachValue(visit func(v *code.Value, takers []taker)) {
	slices.SortStableFunc(c.takers, func(a, b taker) int { return int(a.value - b.value) })
	for rest := c.takers; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].value == rest[0].value {
			count++
		}
		visit(&c.whole.Values[rest[0].value], rest[:count])
		rest = rest[count:]
	}
}

// give adds a value of the whole program to a part of it, as a constant or an input.
func give(part *code.Program, v *code.Value) code.Ref {
	leaf := code.Value{Label: v.Label, Type: v.Type, Block: v.Block, Source: v.Source, Global: v.Global}
	if v.Op != code.Constant {
		leaf.Label = code.Label{Op: code.Input}
	}
	return addDistinct(part, leaf)
}

// addDistinct adds a value in a class of its own.
func addDistinct(part *code.Program, v code.Value) code.Ref {
	v.Class = egraph.ID(len(part.Values) + 1)
	return part.Add(v)
}

// begin starts a proposal about a value, which is the first of both programs.
func (c *Carrier) begin(v *code.Value) (old code.Ref) {
	c.before.Reset(c.whole.Context)
	c.after.Reset(c.whole.Context)
	give(&c.after, v)
	return give(&c.before, v)
}

// redirect has a taker use one value before the proposal, and another after it.
func (c *Carrier) redirect(t taker, old, now code.Ref) {
	t.Value = old
	c.before.Uses = append(c.before.Uses, t.Use)
	t.Value = now
	c.after.Uses = append(c.after.Uses, t.Use)
}

// price prices a part of the function as if no other part paid for its constants.
func (c *Carrier) price(part *code.Program) float64 {
	c.alone = *part.Context
	c.alone.Held = nil
	isolated := *part
	isolated.Context = &c.alone
	return c.filter.pricer.Price(c.filter.model, &isolated)
}

// propose offers the proposal if it saves anything.
func (c *Carrier) propose(price, newPrice float64, offer func(Extraction)) {
	if newPrice < price {
		offer(Extraction{
			Before: &c.before, After: &c.after, Price: price, NewPrice: newPrice, Optimal: true, Bound: newPrice,
		})
	}
}

// carryPrice is what it costs to carry one more value into a block. It takes no instruction by itself,
// but often a copy, a saved register or a spill.
const carryPrice = 0.5

// savedRegisterPrice is the same where size counts: the bytes that save a register and restore it.
const savedRegisterPrice = 4 * oneByte
