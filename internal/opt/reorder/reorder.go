// Package reorder changes the order of a block's pure instructions, or of a branch's targets.
//
// Neither changes a price. But llc starts from the order of the IR when it schedules instructions and
// lays out blocks, so its copies, spills and jumps do change. Only compiling shows which order is best.
package reorder

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// An Order is a way to rearrange a function. The zero value is none.
type Order uint8

// The orders.
const (
	Early     Order = iota + 1 // each instruction just after the last of its operands
	Late                       // each just before the first of its users
	LateUnary                  // likewise, but only those that would keep at most one value alive
	Inverted                   // each branch on the inverse of its comparison, with its targets exchanged
)

// Edit rearranges those instructions of a function's whole program that are picked.
// It returns nil if nothing would change.
func Edit(p *code.Program, order Order, picked func(ir.ValueID) bool) *ir.Edit {
	a := newArranger(p, order, picked)
	for _, b := range p.Flow.Order {
		block := &p.Function.Blocks[b]
		switch order {
		case Early:
			a.arrange(a.early(a.body(block)))
		case Late, LateUnary:
			a.arrange(a.late(a.body(block)))
		case Inverted:
			a.invert(block.End - 1)
		}
	}
	if !a.changed {
		return nil
	}
	return a.edit
}

// An arranger rearranges one function.
type arranger struct {
	f       *ir.Function
	values  []value // by ir.ValueID
	edit    *ir.Edit
	changed bool
}

// A value is what an arranger knows of an argument or an instruction.
type value struct {
	movable  bool
	uses     int
	usedHere bool       // by an instruction of its block, other than a phi
	listed   bool       // in the new order
	anchor   ir.ValueID // the last instruction that stays in place and must not follow it
}

func newArranger(p *code.Program, order Order, picked func(ir.ValueID) bool) *arranger {
	f := p.Function
	a := &arranger{f: f, values: make([]value, len(f.Instrs)), edit: ir.NewEdit(f)}
	for user, in := range f.Instrs {
		for _, operand := range f.Operands(ir.ValueID(user)) {
			if operand.Value != ir.NoValue {
				used := &a.values[operand.Value]
				used.uses++
				used.usedHere = used.usedHere || in.Op != ir.Phi && in.Block == f.Instrs[operand.Value].Block
			}
		}
	}
	for i := range p.Values {
		v := &p.Values[i]
		if v.Op.Pure() && a.values[v.Source].uses > 0 && !mayTrap(p, v) && picked(v.Source) {
			a.values[v.Source].movable = order != LateUnary || a.variables(v.Source) <= 1
		}
	}
	return a
}

// mayTrap reports whether an instruction may be undefined behaviour, which must not move past an effect.
// An annotation such as noundef can make it so, and up to LLVM 14 so can a constant expression.
func mayTrap(p *code.Program, v *code.Value) bool {
	isExpression := func(arg code.Ref) bool { return p.Values[arg].Expression }
	isAnnotated := p.Function.Instrs[v.Source].Annotated
	return v.Op.Is(ir.MayTrap) || isAnnotated || slices.ContainsFunc(v.Operands(), isExpression)
}

// variables counts the operands that are not constants.
func (a *arranger) variables(v ir.ValueID) (count int) {
	for _, operand := range a.f.Operands(v) {
		if operand.Value != ir.NoValue {
			count++
		}
	}
	return count
}

// body returns a block's instructions after its phis and its exception pad.
func (a *arranger) body(block *ir.Block) (body []ir.ValueID) {
	for v := block.First; v < block.End; v++ {
		if body != nil || a.f.CanInsertBefore(v) {
			body = append(body, v)
		}
	}
	return body
}

// early sorts a body by the instruction that each must wait for.
func (a *arranger) early(body []ir.ValueID) []ir.ValueID {
	for _, v := range body {
		here := &a.values[v]
		if !here.movable {
			here.anchor = v
			continue
		}
		here.anchor = body[0] - 1
		for _, operand := range a.f.Operands(v) {
			if a.isBeside(operand, v) {
				here.anchor = max(here.anchor, a.values[operand.Value].anchor)
			}
		}
	}
	slices.SortStableFunc(body, func(v, w ir.ValueID) int {
		return cmp.Compare(a.values[v].anchor, a.values[w].anchor)
	})
	return body
}

func (a *arranger) isBeside(operand ir.Operand, user ir.ValueID) bool {
	return operand.Value != ir.NoValue && a.f.Instrs[operand.Value].Block == a.f.Instrs[user].Block
}

// late lists a body depth first from the instructions that stay. What only other blocks need comes last.
func (a *arranger) late(body []ir.ValueID) (order []ir.ValueID) {
	var exported []ir.ValueID
	for i, v := range body {
		if i == len(body)-1 {
			order = a.list(order, exported...)
		}
		switch here := a.values[v]; {
		case !here.movable:
			order = a.list(order, v)
		case !here.usedHere:
			exported = append(exported, v)
		}
	}
	return order
}

// list appends each of some instructions to an order, after the movable ones that it needs.
func (a *arranger) list(order []ir.ValueID, instructions ...ir.ValueID) []ir.ValueID {
	for _, v := range instructions {
		for _, operand := range a.f.Operands(v) {
			if a.isBeside(operand, v) && a.values[operand.Value].movable && !a.values[operand.Value].listed {
				order = a.list(order, operand.Value)
			}
		}
		a.values[v].listed = true
		order = append(order, v)
	}
	return order
}

// arrange gives a body an order. What is in order already stays where it is, beside its debug records.
func (a *arranger) arrange(order []ir.ValueID) {
	fixed := slices.DeleteFunc(slices.Clone(order), func(v ir.ValueID) bool { return a.values[v].movable })
	last := ir.NoValue // that stays
	var moving []ir.ValueID
	for _, v := range order {
		if v < last || v > fixed[0] {
			moving = append(moving, v)
			continue
		}
		for _, moved := range moving {
			a.edit.Move(moved, v)
			a.changed = true
		}
		if v == fixed[0] {
			fixed = fixed[1:]
		}
		last, moving = v, moving[:0]
	}
}

// invert exchanges the targets of a branch that has a comparison to itself. Where no profile tells
// them apart, llc tends to lay out the first one next.
func (a *arranger) invert(br ir.ValueID) {
	f := a.f
	if f.Instrs[br].Op != ir.Br || len(f.Operands(br)) == 0 || f.BranchWeights(br) != nil {
		return
	}
	v := f.Operands(br)[0].Value
	if v == ir.NoValue || f.Instrs[v].Op != ir.ICmp || !a.values[v].movable || a.values[v].uses > 1 {
		return
	}
	in, operands := &f.Instrs[v], f.Operands(v)
	inverse := a.edit.Insert(v, ir.Def{
		Op: ir.ICmp, Predicate: in.Predicate.Inverse(ir.ICmp), Flags: in.Flags, Type: in.Type,
		Args: []ir.Ref{ir.OperandRef(operands[0]), ir.OperandRef(operands[1])}, Origin: v, Profile: ir.NoValue,
	})
	a.edit.SetOperand(br, 0, inverse)
	a.edit.SwapTargets(br)
	a.edit.Remove(v, ir.Ref{})
	a.changed = true
}
