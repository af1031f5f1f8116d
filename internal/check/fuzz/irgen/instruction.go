package irgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// instruction spells a node of block b, without its name or its metadata.
func (p *printer) instruction(v id, b int) string {
	n := &p.nodes[v]
	var typed []string
	for _, operand := range n.operands {
		typed = append(typed, p.typed(operand))
	}
	operands := strings.Join(typed, ", ")
	switch {
	case n.op == ir.GetElementPtr:
		p.hasAddresses = true
		return withFlags("getelementptr", n) + " " + n.element + ", " + operands
	case n.op.Pure():
		return p.operator(n)
	case n.op == ir.Phi:
		return p.phi(v, b)
	case n.op == ir.Load:
		return fmt.Sprintf("load %v, %s", n.typ, operands)
	case n.op == ir.Store:
		return "store " + operands
	case n.callee != "":
		parameter := p.nodes[n.operands[0]].typ
		p.declarations[fmt.Sprintf("declare %v %s(%v)", n.typ, n.callee, parameter)] = true
		return fmt.Sprintf("call %v %s(%v noundef %s)", n.typ, n.callee, parameter, p.names[n.operands[0]])
	case n.op == ir.Call:
		return fmt.Sprintf("call %s%v %s(%s)", n.text, n.typ, p.callee(n), operands)
	default:
		return p.terminator(n, operands, p.blocks[b].successors)
	}
}

func withFlags(opcode string, n *node) string {
	return strings.Join(slices.Insert(n.op.FlagNames(n.flags), 0, opcode), " ")
}

func (p *printer) operator(n *node) string {
	types, names := make([]ir.Type, len(n.operands)), make([]string, len(n.operands))
	for i, operand := range n.operands {
		types[i], names[i] = p.nodes[operand].typ, p.names[operand]
	}
	p.declarations[ir.Declaration(n.op, n.typ, types)] = true
	text := ir.Format(n.op, n.predicate, n.flags, n.typ, types, names)
	if n.text == "" {
		return text
	}
	return strings.Replace(text, n.typ.String(), n.text+n.typ.String(), 1)
}

func (p *printer) phi(v id, b int) string {
	n := &p.nodes[v]
	var edges []string
	for i, from := range n.from {
		if p.reachable[from] {
			edges = append(edges, fmt.Sprintf("[ %s, %%%s ]", p.names[n.operands[i]], p.labels[from]))
		}
	}
	if b == p.afterDead {
		edges = append(edges, fmt.Sprintf("[ %s, %%dead ]", p.names[v]))
	}
	return fmt.Sprintf("%s %v %s", withFlags("phi", n), n.typ, strings.Join(edges, ", "))
}

var mangler = strings.NewReplacer("<", "v", " x ", "", ">", "")

// callee declares and names the unknown function that takes a call's operand, gives its result, or both.
func (p *printer) callee(n *node) string {
	name, parameter := "@get."+n.typ.String(), ""
	if len(n.operands) > 0 {
		parameter = p.nodes[n.operands[0]].typ.String()
		name = "@map." + parameter
	}
	if n.typ.Kind == ir.Void {
		name = "@use." + parameter
	}
	name = mangler.Replace(name)
	p.declarations[fmt.Sprintf("declare %v %s(%s)", n.typ, name, parameter)] = true
	return name
}

func (p *printer) terminator(n *node, operand string, successors []int) string {
	var labels []string
	for _, b := range successors {
		labels = append(labels, "label %"+p.labels[b])
	}
	switch {
	case n.isAsm:
		return fmt.Sprintf(`callbr %v asm "", "=r,r,!i"(%s) to %s [%s]`, n.typ, operand, labels[0], labels[1])
	case n.op == ir.Invoke:
		return fmt.Sprintf("invoke %v %s(%s) to %s unwind %s", n.typ, p.callee(n), operand, labels[0], labels[1])
	case n.op == ir.Switch:
		t := p.nodes[n.operands[0]].typ
		return fmt.Sprintf("switch %s, %s [ %v 0, %s %v -1, %s ]", operand, labels[0], t, labels[1], t, labels[2])
	case n.op == ir.Br && operand != "":
		return fmt.Sprintf("br %s, %s, %s", operand, labels[0], labels[1])
	case n.op == ir.Br:
		return "br " + labels[0]
	case operand != "":
		return "ret " + operand
	default:
		return "ret void"
	}
}
