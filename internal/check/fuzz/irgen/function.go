// Package irgen makes random functions of LLVM IR that are dense in negations, and shrinks them.
//
// Every function is valid, and the same seed and options always give the same text.
package irgen

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A Function is one generated definition.
type Function struct {
	Name string

	nodes      []node // every value and effect; those that nothing needs are not printed
	blocks     []block
	attributes string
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
			if blocks[b] && f.nodes[v].typ.Kind == ir.Void {
				need(v)
			}
		}
	}
	return nodes, blocks
}

const metadata = `!0 = !{!"branch_weights", i32 100, i32 1}
!1 = !{float 2.5}
`

// Module returns the text of a module that defines the functions.
func Module(functions ...*Function) []byte {
	p := printer{declarations: map[string]bool{}}
	for _, f := range functions {
		p.function(f)
	}
	for _, line := range slices.Sorted(maps.Keys(p.declarations)) {
		if line != "" {
			p.WriteString(line + "\n")
		}
	}
	if p.hasMetadata {
		p.WriteString(metadata)
	}
	return p.Bytes()
}

type printer struct {
	bytes.Buffer
	*Function
	reachable    []bool
	declarations map[string]bool
	hasMetadata  bool
}

func (p *printer) function(f *Function) {
	var live []bool
	p.Function = f
	live, p.reachable = f.live()
	var parameters []string
	result := ir.Type{}
	for v, n := range f.nodes {
		if live[v] && n.op == ir.Argument {
			parameters = append(parameters, n.typ.String()+" "+n.text+p.name(id(v)))
		}
		if live[v] && n.op == ir.Ret && len(n.operands) > 0 {
			result = f.nodes[n.operands[0]].typ
		}
	}
	fmt.Fprintf(p, "define %v @%s(%s) %s{\n", result, f.Name, strings.Join(parameters, ", "), f.attributes)
	for b, block := range f.blocks {
		if p.reachable[b] {
			fmt.Fprintf(p, "b%d:\n", b)
		}
		for _, v := range block.body {
			if n := &f.nodes[v]; live[v] && n.op != ir.Argument {
				if p.WriteString("  "); n.typ.Kind != ir.Void {
					p.WriteString(p.name(v) + " = ")
				}
				p.WriteString(p.instruction(n, block.successors) + n.metadata + "\n")
				p.hasMetadata = p.hasMetadata || n.metadata != ""
			}
		}
	}
	p.WriteString("}\n\n")
}

func (p *printer) name(v id) string {
	if p.nodes[v].op == ir.Unknown {
		return p.nodes[v].text
	}
	return "%v" + strconv.Itoa(int(v))
}

func (p *printer) instruction(n *node, successors []int) string {
	types, names := make([]ir.Type, len(n.operands)), make([]string, len(n.operands))
	for i, operand := range n.operands {
		types[i], names[i] = p.nodes[operand].typ, p.name(operand)
	}
	switch {
	case n.op.Pure() || n.op == ir.Freeze:
		p.declarations[ir.Declaration(n.op, n.typ, types)] = true
		text := ir.Format(n.op, n.predicate, n.flags, n.typ, types, names)
		if n.text == "" {
			return text
		}
		return strings.Replace(text, n.typ.String(), n.text+n.typ.String(), 1)
	case n.op == ir.Phi:
		return p.phi(n, names)
	case len(n.operands) > 0:
		return p.effect(n, types[0], names, successors)
	case n.op == ir.Br:
		return fmt.Sprintf("br label %%b%d", successors[0])
	default:
		return "ret void"
	}
}

func (p *printer) phi(n *node, names []string) string {
	var edges []string
	for i, b := range n.from {
		if p.reachable[b] {
			edges = append(edges, fmt.Sprintf("[ %s, %%b%d ]", names[i], b))
		}
	}
	return strings.Join(slices.Concat([]string{"phi"}, n.flags.Names(), []string{n.typ.String(), strings.Join(edges, ", ")}), " ")
}

func (p *printer) effect(n *node, t ir.Type, names []string, successors []int) string {
	first := t.String() + " " + names[0]
	switch n.op {
	case ir.Load:
		return fmt.Sprintf("load %v, %s", n.typ, first)
	case ir.Store:
		return fmt.Sprintf("store %s, ptr %s", first, names[1])
	case ir.Call:
		callee := "@use." + strings.NewReplacer("<", "v", " x ", "", ">", "").Replace(t.String())
		p.declarations[fmt.Sprintf("declare void %s(%v)", callee, t)] = true
		return fmt.Sprintf("call void %s(%s)", callee, first)
	case ir.Br:
		return fmt.Sprintf("br %s, label %%b%d, label %%b%d", first, successors[0], successors[1])
	case ir.Switch:
		return fmt.Sprintf("switch %s, label %%b%d [ %[3]v 0, label %%b%[4]d %[3]v -1, label %%b%[5]d ]",
			first, successors[0], t, successors[1], successors[2])
	default:
		return "ret " + first
	}
}
