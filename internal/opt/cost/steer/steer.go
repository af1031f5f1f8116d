// Package steer takes the steps that follow extraction. None changes what is computed: each steers a choice
// that llc makes after the IR, such as what a register carries from block to block, how a loop is counted,
// or where to branch. Each offers its changes with the target's prices, as extraction does.
package steer

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// A Steerer takes the steps, for one function after another.
// It keeps its memory between calls, and serves one goroutine. The zero value is ready to use.
type Steerer struct {
	model     *cost.Model
	filter    *cost.Filter
	pricer    cost.Pricer
	whole     *code.Program
	edit      func() *ir.Edit // so far, or nil
	guards    guards
	isGuarded bool // guards is filled in
	users     code.Users
	isIndexed bool   // users is filled in
	clamps    []bool // by value; see [Steerer.findClamps]
	rebased   []bool // by value: addresses that [Steerer.ShareBases] has dealt with
	takers    []taker
	walk      cost.Walk
	body      []ir.BlockID // of a loop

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
func (s *Steerer) Start(model *cost.Model, filter *cost.Filter, whole *code.Program, edit func() *ir.Edit) {
	s.model, s.filter, s.whole, s.edit = model, filter, whole, edit
	s.isIndexed, s.isGuarded = false, false
	s.rebased = scratch.Zeroed(s.rebased, len(whole.Values))
}

// usersOf returns the uses of a value of the whole program. Most functions never need their index.
func (s *Steerer) usersOf(v code.Ref) []code.User {
	if !s.isIndexed {
		s.users.Index(s.whole)
		s.isIndexed = true
	}
	return s.users.Of(v)
}

// guarded returns the function's guards, which even fewer need.
func (s *Steerer) guarded() *guards {
	if !s.isGuarded {
		s.guards.index(s.whole)
		s.isGuarded = true
	}
	return &s.guards
}

func (s *Steerer) isIntact(v ir.ValueID) bool { return s.edit() == nil || s.edit().IsIntact(v) }

// isKept reports whether an instruction stays, and so may get new users.
func (s *Steerer) isKept(v ir.ValueID) bool { return s.edit() == nil || !s.edit().IsRemoved(v) }

// hasOtherUsers reports whether an instruction has more users than some that are known. Extraction may have
// given it one that the whole program does not show.
func (s *Steerer) hasOtherUsers(v code.Ref, known int) bool {
	return len(s.usersOf(v)) > known || s.edit() != nil && s.edit().HasNewUser(s.whole.Values[v].Source)
}

// eachValue visits the takers of each value, in the order in which they were added.
func (s *Steerer) eachValue(visit func(v *code.Value, takers []taker)) {
	slices.SortStableFunc(s.takers, func(a, b taker) int { return int(a.value - b.value) })
	for rest := s.takers; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].value == rest[0].value {
			count++
		}
		visit(&s.whole.Values[rest[0].value], rest[:count])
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
func (s *Steerer) begin(v *code.Value) (old code.Ref) {
	s.before.Reset(s.whole.Context)
	s.after.Reset(s.whole.Context)
	give(&s.after, v)
	return give(&s.before, v)
}

// redirect has a taker use one value before the proposal, and another after it.
func (s *Steerer) redirect(t taker, old, now code.Ref) {
	t.Value = old
	s.before.Uses = append(s.before.Uses, t.Use)
	t.Value = now
	s.after.Uses = append(s.after.Uses, t.Use)
}

// price prices a part of the function as if no other part paid for its constants.
func (s *Steerer) price(part *code.Program) float64 {
	s.alone = *part.Context
	s.alone.Held = nil
	isolated := *part
	isolated.Context = &s.alone
	return s.pricer.Price(s.model, &isolated)
}

// propose offers the proposal if it saves anything.
func (s *Steerer) propose(price, newPrice float64, offer func(cost.Extraction)) {
	if newPrice < price {
		offer(cost.Extraction{
			Before: &s.before, After: &s.after, Price: price, NewPrice: newPrice, Optimal: true, Bound: newPrice,
		})
	}
}

// carryPrice is what it costs to carry one more value into a block. It takes no instruction by itself,
// but often a copy, a saved register or a spill.
const carryPrice = 0.5

// savedRegisterPrice is the same where size counts: the bytes that save a register and restore it.
const savedRegisterPrice = 4 * cost.OneByte
