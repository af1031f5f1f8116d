package loops

import (
	"fmt"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/check/sem"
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
	constant  *ir.Constant
	noUndef   bool // of a parameter
}

// value evaluates a node, and reports whether it is a constant.
func (n *node) value() (ir.Constant, bool) {
	if n.constant != nil {
		return *n.constant, true
	}
	operands := make([]ir.Constant, len(n.args))
	for i, arg := range n.args {
		var isConstant bool
		operands[i], isConstant = arg.value()
		if !isConstant {
			return ir.Constant{}, false
		}
	}
	if n.op == ir.Argument {
		return ir.Constant{}, false
	}
	return sem.Fold(n.op, n.predicate, n.flags, n.typ, operands...)
}

// A listing names the nodes of a function as it writes them.
type listing struct {
	text                     irtext.Builder
	values                   map[*node]irtext.Value
	parameters, instructions int
}

func (n *node) list() *listing {
	l := &listing{values: map[*node]irtext.Value{}}
	l.text.Line("ret %v", l.add(n))
	l.text.Define(n.typ, functionName)
	return l
}

func (l *listing) add(n *node) irtext.Value {
	if value, isListed := l.values[n]; isListed {
		return value
	}
	var operands []irtext.Value
	for _, arg := range n.args {
		operands = append(operands, l.add(arg))
	}
	switch {
	case n.constant != nil:
		l.values[n] = irtext.Constant(*n.constant)
	case n.op == ir.Argument:
		var attributes []string
		if n.noUndef {
			attributes = []string{"noundef"}
		}
		l.values[n] = l.text.Parameter(n.typ, "%"+parameterName(l.parameters), attributes...)
		l.parameters++
	default:
		l.instructions++
		name := fmt.Sprintf("%%t%d", l.instructions)
		l.values[n] = l.text.Operation(name, n.op, n.predicate, n.flags, n.typ, operands...)
	}
	return l.values[n]
}

func parameterName(index int) string {
	const letters = 26
	return strings.Repeat(string(rune('a'+index%letters)), 1+index/letters)
}

// module returns the function as IR.
func (n *node) module() string { return n.list().text.String() }

// String returns the function as a pattern.
func (n *node) String() string { return n.list().term(n) }

func (l *listing) term(n *node) string {
	if len(n.args) == 0 {
		return strings.TrimPrefix(l.values[n].Text, "%")
	}
	words := []string{code.NewLabel(n.op, 0, n.predicate, n.flags, 0).String()}
	for _, arg := range n.args {
		words = append(words, l.term(arg))
	}
	return "(" + strings.Join(words, " ") + ")"
}
