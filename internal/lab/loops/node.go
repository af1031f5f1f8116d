package loops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

const functionName = "loop"

// A node is a parameter, a constant or an operation. As a function, it returns itself.
type node struct {
	op        ir.Op // ir.Argument for a parameter
	predicate ir.Predicate
	flags     ir.Flags
	typ       ir.Type
	args      []*node
	constant  string
}

// signed returns the node under a sign.
func (n *node) signed() *node {
	sign := ir.Not
	if n.typ.IsFloat() {
		sign = ir.FNeg
	}
	return &node{op: sign, typ: n.typ, args: []*node{n}}
}

// A listing names the nodes of a function, and gathers its lines.
type listing struct {
	names                          map[*node]string
	parameters, body, declarations []string
}

func (n *node) list() *listing {
	l := &listing{names: map[*node]string{}}
	l.name(n)
	return l
}

func (l *listing) name(n *node) string {
	if name, ok := l.names[n]; ok {
		return name
	}
	switch {
	case n.constant != "":
		l.names[n] = n.constant
	case n.op == ir.Argument:
		l.names[n] = "%" + parameterName(len(l.parameters))
		l.parameters = append(l.parameters, fmt.Sprintf("%v %s", n.typ, l.names[n]))
	default:
		l.names[n] = l.instruction(n)
	}
	return l.names[n]
}

func parameterName(index int) string {
	const letters = 26
	return strings.Repeat(string(rune('a'+index%letters)), 1+index/letters)
}

func (l *listing) instruction(n *node) string {
	var types []ir.Type
	var operands []string
	for _, arg := range n.args {
		types, operands = append(types, arg.typ), append(operands, l.name(arg))
	}
	name := fmt.Sprintf("%%t%d", len(l.body)+1)
	l.body = append(l.body, fmt.Sprintf("  %s = %s\n", name, ir.Format(n.op, n.predicate, n.flags, n.typ, types, operands)))
	if line := ir.Declaration(n.op, n.typ, types); line != "" && !slices.Contains(l.declarations, line+"\n") {
		l.declarations = append(l.declarations, line+"\n")
	}
	return name
}

// module returns the function as IR.
func (n *node) module() string {
	l := n.list()
	return fmt.Sprintf("define %[1]v @%s(%s) {\n%s  ret %[1]v %[5]s\n}\n%s",
		n.typ, functionName, strings.Join(l.parameters, ", "), strings.Join(l.body, ""), l.names[n], strings.Join(l.declarations, ""))
}

// String returns the function as a pattern.
func (n *node) String() string { return n.list().term(n) }

func (l *listing) term(n *node) string {
	if len(n.args) == 0 {
		return strings.TrimPrefix(l.names[n], "%")
	}
	words := []string{code.NewLabel(n.op, 0, n.predicate, n.flags, 0).String()}
	for _, arg := range n.args {
		words = append(words, l.term(arg))
	}
	return "(" + strings.Join(words, " ") + ")"
}
