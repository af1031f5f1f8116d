// Package lower turns the program that replaces a region of a function into edits of its text.
//
// An instruction that the new program still has stays where it is, byte for byte. Each new one goes
// where the work that it replaces was done, so that the order of the rest, and with it the
// pressure on registers, changes as little as it can.
package lower

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A Lowerer lowers one program after another, and serves one goroutine. The zero value is ready to use.
type Lowerer struct {
	f             *ir.Function
	before, after *code.Program

	values   []value    // by value of after
	heirs    []code.Ref // by value of before: a new value that equals it, or none
	byHome   map[home]code.Ref
	exposed  []bool // new values: something may see them that did not see the instructions they keep
	bypassed []bool // old values: something that derived from them no longer does

	exposedInputs, bypassedInputs []ir.ValueID // of the function's regions so far
	lostFastMath                  []ir.ValueID // in those regions
}

// A value is how a value of the new program gets into the function.
type value struct {
	kept     code.Ref   // the old value whose instruction it keeps, or none
	position ir.ValueID // it is that instruction if kept, and otherwise goes just before it
	needed   bool       // by something in its own block
	ref      ir.Ref
}

const none = code.None

// A home is a class of equal values, in a block or anywhere.
type home struct {
	class egraph.ID
	block ir.BlockID
}

// Plan works out how to replace one program by another, whose values have the classes of the old
// ones that they equal. It reports whether every new value has a legal place.
func (l *Lowerer) Plan(f *ir.Function, before, after *code.Program) bool {
	l.f, l.before, l.after = f, before, after
	l.pair()
	if !l.place() {
		return false
	}
	l.findExposed()
	return true
}

// pair finds the new value that equals each old one, and the old instructions that may stay.
func (l *Lowerer) pair() {
	l.byHome = make(map[home]code.Ref, 2*len(l.after.Values))
	l.values, l.heirs = l.values[:0], l.heirs[:0]
	for i := range l.after.Values {
		v := &l.after.Values[i]
		l.values = append(l.values, value{kept: none, position: l.f.Blocks[v.Block].End - 1})
		l.house(v.Class, v.Block, code.Ref(i))
	}
	for _, s := range l.after.StandIns {
		l.house(s.Class, s.Block, s.Value)
	}
	for i := range l.before.Values {
		old := &l.before.Values[i]
		equal, found := l.byHome[home{old.Class, old.Block}]
		if found && l.values[equal].kept == none && l.isSame(old, &l.after.Values[equal]) {
			l.values[equal].kept = code.Ref(i)
		}
		if !found {
			equal = l.heirAbove(old)
		}
		l.heirs = append(l.heirs, equal)
	}
}

// heirAbove returns a new value that equals an old one, in a block that dominates the old one's, or none.
func (l *Lowerer) heirAbove(old *code.Value) code.Ref {
	equal, found := l.byHome[home{old.Class, ir.NoBlock}]
	if !found || old.IsInstruction() && !l.after.Flow.Dominates(l.after.Values[equal].Block, old.Block) {
		return none
	}
	return equal
}

// isUnchanged reports whether a new value is what an operand that was an old one names already.
func (l *Lowerer) isUnchanged(old, now code.Ref) bool {
	was, is := &l.before.Values[old], &l.after.Values[now]
	if was.IsInstruction() {
		return l.values[now].kept == old
	}
	return was.Op == is.Op && was.Class == is.Class
}

func (l *Lowerer) house(class egraph.ID, block ir.BlockID, ref code.Ref) {
	for _, h := range [...]home{{class, block}, {class, ir.NoBlock}} {
		if _, taken := l.byHome[h]; !taken {
			l.byHome[h] = ref
		}
	}
}

// isSame reports whether an old instruction computes a new value as it stands.
func (l *Lowerer) isSame(old, v *code.Value) bool {
	if !old.IsInstruction() || old.Op != v.Op || old.Block != v.Block {
		return false
	}
	if v.Op == ir.Phi {
		return v.Source == old.Source && !v.Derived
	}
	return old.Label == v.Label && (l.operandsAgree(old, v, 0) || v.Op.Is(ir.Commutative) && l.operandsAgree(old, v, 1))
}

func (l *Lowerer) operandsAgree(old, v *code.Value, swap int) bool {
	for i, arg := range old.Operands() {
		now := v.Args[swapped(i, swap)]
		if l.before.Values[arg].Class != l.after.Values[now].Class && l.heirs[arg] != now {
			return false
		}
	}
	return true
}

// swapped exchanges the first two operands if swap is 1.
func swapped(operand, swap int) int {
	if operand < 2 {
		return operand ^ swap
	}
	return operand
}

// inputs returns the new values that a kept instruction's operands become, in its own order.
func (l *Lowerer) inputs(ref code.Ref, visit func(operand int, old, now code.Ref)) {
	v, old := &l.after.Values[ref], &l.before.Values[l.values[ref].kept]
	for i, edge := range l.after.Incoming(v) {
		visit(i, l.before.Incoming(old)[i].Value, edge.Value)
	}
	swap := 0
	if !l.operandsAgree(old, v, 0) {
		swap = 1
	}
	for i, arg := range old.Operands() {
		visit(i, arg, v.Args[swapped(i, swap)])
	}
}

// place gives each new value a position ahead of its users, which it visits first.
func (l *Lowerer) place() bool {
	for _, use := range l.after.Uses {
		if l.f.Instrs[use.User].Op != ir.Phi {
			l.needBy(use.Value, use.Block, use.User)
		}
	}
	for i := len(l.after.Values) - 1; i >= 0; i-- {
		v, here := &l.after.Values[i], &l.values[i]
		if !v.Op.Pure() {
			// A terminator's result is used by a phi, or in a later block.
			isLate := v.Source != ir.NoValue && v.Op != ir.Phi && v.Source >= here.position
			if isLate && (here.position != l.f.Blocks[v.Block].End-1 || here.needed) {
				return false
			}
			continue
		}
		switch {
		case here.kept != none && l.before.Values[here.kept].Source < here.position:
			here.position = l.before.Values[here.kept].Source
		case v.Source != ir.NoValue && l.f.Instrs[v.Source].Block == v.Block:
			here.kept, here.position = none, min(here.position, v.Source)
		default:
			here.kept, here.position = none, min(here.position, l.afterLoad(v))
		}
		if here.kept == none && !l.f.CanInsertBefore(here.position) {
			return false
		}
		for _, arg := range v.Operands() {
			l.needBy(arg, v.Block, here.position)
		}
	}
	return true
}

// afterLoad returns the last place at which llc still folds a new extension into its load: no store or
// call may come between them. Any other value may go as late as the end of its block.
func (l *Lowerer) afterLoad(v *code.Value) ir.ValueID {
	operand := &l.after.Values[v.Args[0]]
	if (v.Op == ir.ZExt || v.Op == ir.SExt) && operand.FromMemory && operand.Block == v.Block {
		return operand.Source + 1
	}
	return l.f.Blocks[v.Block].End - 1
}

func (l *Lowerer) needBy(ref code.Ref, block ir.BlockID, position ir.ValueID) {
	if l.after.Values[ref].Block == block {
		l.values[ref].position = min(l.values[ref].position, position)
		l.values[ref].needed = true
	}
}
