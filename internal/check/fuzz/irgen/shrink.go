package irgen

import (
	"iter"
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// Shrink returns a function that still fails, from which no single step leads to a simpler one that does.
func (f *Function) Shrink(fails func(*Function) bool) *Function {
	for shrunk := true; shrunk; {
		shrunk = false
		for candidate := range f.simpler() {
			shrunk = fails(candidate)
			if shrunk {
				f = candidate
				break
			}
		}
	}
	return f
}

// simpler yields the functions one step away. Each has fewer edges, instructions, flags or attributes.
func (f *Function) simpler() iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		live, reachable := f.live()
		for b, block := range f.blocks {
			for _, v := range slices.Backward(block.body) {
				if !reachable[b] || !live[v] {
					continue
				}
				for _, step := range f.steps(b, v) {
					candidate := f.clone()
					step(candidate)
					if !yield(candidate) {
						return
					}
				}
			}
		}
		for _, step := range f.headerSteps() {
			candidate := f.clone()
			step(candidate)
			if !yield(candidate) {
				return
			}
		}
	}
}

// headerSteps returns the ways to simplify the function's attributes and style.
func (f *Function) headerSteps() (steps []func(*Function)) {
	offer := func(applies bool, step func(*Function)) {
		if applies {
			steps = append(steps, step)
		}
	}
	offer(f.attributes != "", func(g *Function) { g.attributes = "" })
	offer(f.style.order != nil, func(g *Function) { g.style.order = nil })
	offer(f.style.naming != plainNames, func(g *Function) { g.style.naming = plainNames })
	offer(f.style.debugInfo, func(g *Function) { g.style.debugInfo = false })
	offer(f.style.deadBlock, func(g *Function) { g.style.deadBlock = false })
	return steps
}

// steps returns the ways to simplify one instruction.
func (f *Function) steps(b int, v id) (steps []func(*Function)) {
	switch n := f.nodes[v]; {
	case n.op == ir.Argument:
		return nil
	case n.op == ir.Store || n.op == ir.Call && n.typ.Kind == ir.Void:
		return append(steps, func(g *Function) {
			g.blocks[b].body = slices.DeleteFunc(g.blocks[b].body, func(u id) bool { return u == v })
		})
	case n.op == ir.Ret && len(n.operands) > 0:
		return append(steps, func(g *Function) { g.nodes[v].operands = nil })
	case len(f.blocks[b].successors) > 1 && v == f.blocks[b].terminator():
		for _, next := range f.blocks[b].successors {
			steps = append(steps, func(g *Function) { g.jump(b, next) })
		}
	case n.typ.Kind != ir.Void && n.typ.Kind != ir.Pair:
		steps = append(steps, func(g *Function) { g.nodes[v] = node{op: ir.Argument, typ: n.typ} })
		for _, operand := range n.operands {
			// A phi's input dominates the phi's users only if it is not an instruction.
			if o := f.nodes[operand]; o.typ == n.typ && (n.op != ir.Phi || o.op == ir.Argument || o.op == ir.Unknown) {
				steps = append(steps, func(g *Function) { g.replace(v, operand) })
			}
		}
	}
	for flag := ir.Flags(1); flag != 0; flag <<= 1 {
		if f.nodes[v].flags.Has(flag) {
			steps = append(steps, func(g *Function) { g.nodes[v].flags &^= flag })
		}
	}
	if n := f.nodes[v]; n.text+n.metadata != "" {
		steps = append(steps, func(g *Function) { g.nodes[v].text, g.nodes[v].metadata = "", "" })
	}
	return steps
}

func (f *Function) clone() *Function {
	g := *f
	g.nodes, g.blocks = slices.Clone(f.nodes), slices.Clone(f.blocks)
	for i := range g.nodes {
		g.nodes[i].operands, g.nodes[i].from = slices.Clone(g.nodes[i].operands), slices.Clone(g.nodes[i].from)
	}
	for i := range g.blocks {
		g.blocks[i].body = slices.Clone(g.blocks[i].body)
	}
	return &g
}

func (f *Function) replace(old, replacement id) {
	for _, n := range f.nodes {
		for i, operand := range n.operands {
			if operand == old {
				n.operands[i] = replacement
			}
		}
	}
}

// jump leaves a block with just one of its edges.
func (f *Function) jump(b, kept int) {
	block := &f.blocks[b]
	dropped := slices.Clone(block.successors)
	i := slices.Index(dropped, kept)
	for _, next := range slices.Delete(dropped, i, i+1) {
		for _, v := range f.blocks[next].body {
			n := &f.nodes[v]
			if edge := slices.Index(n.from, b); edge >= 0 {
				n.operands, n.from = slices.Delete(n.operands, edge, edge+1), slices.Delete(n.from, edge, edge+1)
			}
		}
	}
	block.successors = []int{kept}
	if last := &f.nodes[block.terminator()]; last.op == ir.Invoke {
		*last = node{op: ir.Argument, typ: last.typ}
		block.body = append(block.body, f.add(node{op: ir.Br}))
	} else {
		*last = node{op: ir.Br}
	}
}
