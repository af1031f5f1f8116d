package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// text writes the sketch as a module, with each chain of blocks as one.
func (s sketch) text() string {
	p := sketchPrinter{sketch: s, predecessors: map[ir.BlockID][]ir.BlockID{}, names: map[ir.ValueID]string{}}
	p.reach(0)
	for _, b := range s.flow.Order {
		p.needUsesIn(b)
	}
	for _, v := range p.needed {
		if v != ir.NoValue && !p.isCopy(v) && (p.computes(v) || p.isLoaded(v)) {
			p.names[v] = p.temporary()
		}
	}
	for _, b := range s.flow.Order {
		if p.head(b) == b && p.reaches(b) {
			p.writeChain(b)
		}
	}
	if len(p.labels) == 1 { // a lone block needs no label
		p.body = p.body[1:]
	}
	return p.module(s.f, "void")
}

type sketchPrinter struct {
	sketch
	writer
	predecessors map[ir.BlockID][]ir.BlockID // of the blocks that can still be reached
	needed       []ir.ValueID
	names        map[ir.ValueID]string
	labels       []ir.BlockID
}

func (p *sketchPrinter) reaches(b ir.BlockID) bool { return b == 0 || p.predecessors[b] != nil }

func (p *sketchPrinter) reach(b ir.BlockID) {
	for _, next := range p.successors[b] {
		if p.predecessors[next] = append(p.predecessors[next], b); len(p.predecessors[next]) == 1 {
			p.reach(next)
		}
	}
}

// head returns the first block of the chain that a block is in.
func (p *sketchPrinter) head(b ir.BlockID) ir.BlockID {
	for len(p.predecessors[b]) == 1 && len(p.successors[p.predecessors[b][0]]) == 1 {
		b = p.predecessors[b][0]
	}
	return b
}

func (p *sketchPrinter) label(b ir.BlockID) string {
	if b = p.head(b); !slices.Contains(p.labels, b) {
		p.labels = append(p.labels, b)
	}
	return fmt.Sprint("b", slices.Index(p.labels, b))
}

// operands returns, for a phi, one for each edge that is left.
func (p *sketchPrinter) operands(v ir.ValueID) (left []ir.Operand) {
	all := p.f.Operands(v)
	if p.f.Instrs[v].Op != ir.Phi {
		return all
	}
	for _, from := range p.predecessors[p.f.Instrs[v].Block] {
		left = append(left, all[slices.IndexFunc(all, func(o ir.Operand) bool { return o.From == from })])
	}
	return left
}

// condition returns the operand of a block's branch, if that still has a choice to make.
func (p *sketchPrinter) condition(b ir.BlockID) (ir.Operand, bool) {
	last := p.f.Blocks[b].End - 1
	if len(p.successors[b]) < 2 || p.f.Instrs[last].Op != ir.Br || p.isForeign(p.f.Operands(last)[0]) {
		return ir.Operand{}, false
	}
	return p.f.Operands(last)[0], true
}

func (p *sketchPrinter) needUsesIn(b ir.BlockID) {
	if !p.reaches(b) {
		return
	}
	if operand, ok := p.condition(b); ok {
		p.need(operand.Value)
	}
	for _, s := range p.stores {
		if s.block == b {
			p.need(s.operand.Value)
		}
	}
}

func (p *sketchPrinter) need(v ir.ValueID) {
	at, found := slices.BinarySearch(p.needed, v)
	if found {
		return
	}
	if p.needed = slices.Insert(p.needed, at, v); p.computes(v) {
		for _, operand := range p.operands(v) {
			p.need(operand.Value)
		}
	}
}

// isLoaded is true of an input in a loop: as a parameter, its users would leave the loop.
func (p *sketchPrinter) isLoaded(v ir.ValueID) bool {
	return !p.computes(v) && p.flow.LoopDepth(p.f.Instrs[v].Block) > 0 && p.head(p.f.Instrs[v].Block) != 0
}

func (p *sketchPrinter) isCopy(v ir.ValueID) bool {
	return p.computes(v) && p.f.Instrs[v].Op == ir.Phi && len(p.operands(v)) == 1
}

func (p *sketchPrinter) spell(operand ir.Operand) string {
	switch v := operand.Value; {
	case v == ir.NoValue:
		return p.f.Text(operand.Span)
	case p.isCopy(v):
		return p.spell(p.operands(v)[0])
	case p.names[v] == "":
		p.names[v] = p.parameter(p.f.Instrs[v].Type.String())
	}
	return p.names[operand.Value]
}

func (p *sketchPrinter) writeChain(head ir.BlockID) {
	p.body = append(p.body, p.label(head)+":")
	b := head
	for p.writeBlock(b); len(p.successors[b]) == 1 && p.head(p.successors[b][0]) != p.successors[b][0]; p.writeBlock(b) {
		b = p.successors[b][0]
	}
	var targets []string
	for _, next := range p.successors[b] {
		targets = append(targets, "label %"+p.label(next))
	}
	switch condition, isBranch := p.condition(b); {
	case len(targets) == 0:
		p.add("ret void")
	case len(targets) == 1:
		p.add("br %s", targets[0])
	case isBranch:
		p.add("br i1 %s, %s", p.spell(condition), strings.Join(targets, ", "))
	default:
		var cases []string
		for i, target := range targets[1:] {
			cases = append(cases, fmt.Sprintf("i32 %d, %s", i, target))
		}
		p.add("switch i32 %s, %s [ %s ]", p.parameter("i32"), targets[0], strings.Join(cases, " "))
	}
}

// writeBlock writes all but the terminator. Loads come after the phis, which must be first.
func (p *sketchPrinter) writeBlock(b ir.BlockID) {
	values := slices.DeleteFunc(slices.Clone(p.needed), func(v ir.ValueID) bool {
		return v < p.f.Blocks[b].First || v >= p.f.Blocks[b].End || p.isCopy(v)
	})
	isPhi := func(v ir.ValueID) bool { return p.computes(v) && p.f.Instrs[v].Op == ir.Phi }
	for _, v := range values {
		if isPhi(v) {
			p.writePhi(v)
		}
	}
	for _, v := range slices.DeleteFunc(values, isPhi) {
		p.writeValue(v)
	}
	for _, s := range p.stores {
		if s.block == b {
			p.add("store volatile %v %s, ptr %s", s.operand.Type, p.spell(s.operand), p.memory())
		}
	}
}

func (p *sketchPrinter) writePhi(v ir.ValueID) {
	var edges []string
	for _, operand := range p.operands(v) {
		edges = append(edges, fmt.Sprintf("[ %s, %%%s ]", p.spell(operand), p.label(operand.From)))
	}
	p.add("%s = phi %v %s", p.names[v], p.f.Instrs[v].Type, strings.Join(edges, ", "))
}

func (p *sketchPrinter) writeValue(v ir.ValueID) {
	switch in := &p.f.Instrs[v]; {
	case p.isLoaded(v):
		p.add("%s = load volatile %v, ptr %s", p.names[v], in.Type, p.memory())
	case p.computes(v):
		var types []ir.Type
		var operands []string
		for _, operand := range p.operands(v) {
			types, operands = append(types, operand.Type), append(operands, p.spell(operand))
		}
		p.operation(p.names[v], in.Op, in.Predicate, in.Flags, in.Type, types, operands)
	}
}

// memory returns the one pointer that all loads and stores go through.
func (p *sketchPrinter) memory() string {
	if !slices.Contains(p.parameters, "ptr %p") {
		p.parameters = append(p.parameters, "ptr %p")
	}
	return "%p"
}
