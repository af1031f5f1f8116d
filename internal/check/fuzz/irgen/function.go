// Package irgen makes random functions of LLVM IR that are dense in what rules rewrite.
//
// Every function is valid, and the same seed and options always give the same text.
package irgen

import "github.com/eqsat-go/eqsat/ir"

// A Function is one generated definition.
type Function struct {
	Name string

	nodes      []node // every value and effect; those that nothing needs are not printed
	blocks     []block
	attributes string
	style      style
}

// A style is how a function is written. It does not bear on what the function does.
type style struct {
	order     []int // of the blocks in the text; nil for the order in which they were made
	naming    naming
	debugInfo bool
	deadBlock bool // an unreachable block feeds some phis
}

// A naming is a way to name values and blocks.
type naming uint8

const (
	plainNames naming = iota
	numberedNames
	mixedNames // plain, numbered and quoted ones by turns
)

// WithDebugInfo returns the same function with or without locations and debug records.
func (f *Function) WithDebugInfo(wanted bool) *Function {
	g := *f
	g.style.debugInfo = wanted
	return &g
}

// LoadsAndIndexes reports whether the function's text has both a load and a getelementptr.
func (f *Function) LoadsAndIndexes() bool {
	live, _ := f.live()
	var loads, indexes bool
	for v, n := range f.nodes {
		loads = loads || live[v] && n.op == ir.Load
		indexes = indexes || live[v] && n.op == ir.GetElementPtr
	}
	return loads && indexes
}

// An id indexes a function's nodes.
type id int

// A node is an instruction, an argument or, if its op is ir.Unknown, a constant.
type node struct {
	op        ir.Op
	predicate ir.Predicate
	flags     ir.Flags
	typ       ir.Type
	operands  []id
	from      []int  // for a phi, the block of each operand
	text      string // of a constant; of anything else, the attributes of its result
	metadata  string
	element   string // the type that a getelementptr indexes
	callee    string // the known routine that a call goes to, if it does
	isAsm     bool   // it makes an ir.Invoke a callbr
}

type block struct {
	body       []id // the last is the terminator
	successors []int
}

var pointer = ir.Type{Kind: ir.Pointer}

func (f *Function) add(n node) id {
	f.nodes = append(f.nodes, n)
	return id(len(f.nodes) - 1)
}

func (b *block) terminator() id { return b.body[len(b.body)-1] }

// live marks the nodes that the effects of reachable blocks need.
func (f *Function) live() (nodes, blocks []bool) {
	nodes, blocks = make([]bool, len(f.nodes)), make([]bool, len(f.blocks))
	var reach func(b int)
	reach = func(b int) {
		if !blocks[b] {
			blocks[b] = true
			for _, next := range f.blocks[b].successors {
				reach(next)
			}
		}
	}
	reach(0)
	var need func(v id)
	need = func(v id) {
		if n := &f.nodes[v]; !nodes[v] {
			nodes[v] = true
			for i, operand := range n.operands {
				if n.op != ir.Phi || blocks[n.from[i]] {
					need(operand)
				}
			}
		}
	}
	for b, block := range f.blocks {
		for _, v := range block.body {
			if n := &f.nodes[v]; blocks[b] && (n.typ.Kind == ir.Void || n.op == ir.Invoke) {
				need(v)
			}
		}
	}
	return nodes, blocks
}
