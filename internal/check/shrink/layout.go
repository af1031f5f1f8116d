package shrink

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A layout is what remains of a draft: its blocks, their edges, and the values in use.
type layout struct {
	*draft
	order        []ir.BlockID // in which to write the blocks that remain
	reached      []bool
	predecessors [][]ir.BlockID         // one for each edge that remains
	needed       map[ir.ValueID]ir.Type // as its users see it, which says more of an unknown instruction
}

func newLayout(d *draft) layout {
	blocks := len(d.f.Blocks)
	l := layout{
		draft: d, reached: make([]bool, blocks), predecessors: make([][]ir.BlockID, blocks),
		needed: map[ir.ValueID]ir.Type{},
	}
	l.reach(0)
	all := d.flow.Order
	if !d.plain && !d.flat { // the blocks keep their order, and those that never ran stay too
		all = nil
		for b := range ir.BlockID(blocks) {
			all = append(all, b)
			if !d.flow.Reachable(b) {
				l.reach(b)
			}
		}
	}
	l.order = slices.DeleteFunc(slices.Clone(all), func(b ir.BlockID) bool { return !l.reached[b] })
	l.needEffects()
	return l
}

func (l *layout) reach(b ir.BlockID) {
	if l.reached[b] {
		return
	}
	l.reached[b] = true
	for _, next := range l.successors[b] {
		l.predecessors[next] = append(l.predecessors[next], b)
		l.reach(next)
	}
}

func (l *layout) needEffects() {
	for _, b := range l.order {
		for v := l.f.Blocks[b].First; v < l.f.Blocks[b].End; v++ {
			if !l.cut[v] && (!l.hasNoEffect(v) || !l.flow.Reachable(b)) {
				l.need(ir.Operand{Value: v, Type: l.f.Instrs[v].Type})
			}
		}
	}
	for _, s := range l.stores {
		if l.reached[s.block] {
			l.need(s.value)
		}
	}
	if l.result != nil {
		l.need(*l.result)
	}
}

func (l *layout) need(operand ir.Operand) {
	v := l.resolve(operand).Value
	if _, known := l.needed[v]; known || v == ir.NoValue {
		return
	}
	l.needed[v] = operand.Type
	if l.computes(v) {
		for _, source := range l.operands(v) {
			l.need(source)
		}
	}
}

// computes reports whether v is an instruction that stays if it is needed.
func (l *layout) computes(v ir.ValueID) bool {
	return l.f.Instrs[v].Op != ir.Argument && !l.cut[v] && l.reached[l.f.Instrs[v].Block]
}

// isReloaded reports whether v is cut from a loop, where a load takes its place.
func (l *layout) isReloaded(v ir.ValueID) bool {
	in := &l.f.Instrs[v]
	return l.reloads && l.cut[v] && in.Op != ir.Argument && l.flow.LoopDepth(in.Block) > 0 && l.head(in.Block) != 0
}

// resolve returns what stands in for an operand.
func (l *layout) resolve(operand ir.Operand) ir.Operand {
	v := operand.Value
	if v == ir.NoValue {
		return operand
	}
	if other, isForwarded := l.forwarded[v]; isForwarded {
		return l.resolve(other)
	}
	if in := &l.f.Instrs[v]; in.Op == ir.Phi && l.computes(v) && l.isJoined(in.Block) {
		return l.resolve(l.operands(v)[0])
	}
	return operand
}

// operands returns, for a phi, one for each edge that remains.
func (l *layout) operands(v ir.ValueID) (remaining []ir.Operand) {
	all := l.f.Operands(v)
	if l.f.Instrs[v].Op != ir.Phi {
		return all
	}
	edges := slices.Clone(l.predecessors[l.f.Instrs[v].Block])
	for _, operand := range all {
		if at := slices.Index(edges, operand.From); at >= 0 {
			edges = slices.Delete(edges, at, at+1)
			remaining = append(remaining, operand)
		}
	}
	return remaining
}

// isJoined reports whether a block is written as part of its one predecessor, which leads nowhere else.
func (l *layout) isJoined(b ir.BlockID) bool {
	if !l.plain || len(l.predecessors[b]) != 1 {
		return false
	}
	from := l.predecessors[b][0]
	last := l.terminator(from)
	return len(l.successors[from]) == 1 && (l.cut[last] || l.f.Instrs[last].Op == ir.Br)
}

// head returns the block whose label a block is written under.
func (l *layout) head(b ir.BlockID) ir.BlockID {
	for l.isJoined(b) {
		b = l.predecessors[b][0]
	}
	return b
}

// chain returns the blocks that are written under one label.
func (l *layout) chain(head ir.BlockID) []ir.BlockID {
	blocks := []ir.BlockID{head}
	for next := l.successors[head]; len(next) == 1 && l.isJoined(next[0]); next = l.successors[next[0]] {
		blocks = append(blocks, next[0])
	}
	return blocks
}

// body returns what remains of a block but its terminator. The loads that stand for phis follow the phis.
func (l *layout) body(b ir.BlockID) []ir.ValueID {
	var phis, others []ir.ValueID
	for v := l.f.Blocks[b].First; v < l.f.Blocks[b].End; v++ {
		switch _, isNeeded := l.needed[v]; {
		case !isNeeded || l.computes(v) && l.isTerminator(v):
		case l.computes(v) && l.f.Instrs[v].Op == ir.Phi:
			phis = append(phis, v)
		case l.computes(v) || l.isReloaded(v):
			others = append(others, v)
		}
	}
	return append(phis, others...)
}
