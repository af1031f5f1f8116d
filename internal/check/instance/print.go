package instance

import (
	"fmt"

	"github.com/eqsat-go/eqsat/internal/check/irtext"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// Function prints the program as a function. It loads from each address that is accessed, branches
// on each condition of a branch, and stores every other value that is used.
func (in *Instance) Function(name string) string {
	var text irtext.Builder
	in.Write(&text, name)
	return text.String()
}

// Write adds to a module what Function prints.
func (in *Instance) Write(text *irtext.Builder, name string) {
	pointer := ir.Type{Kind: ir.Pointer}
	for i := range in.Uses {
		text.Parameter(pointer, fmt.Sprintf("%%to%d", i)) // first, to be in a register
	}
	values := make([]irtext.Value, len(in.Values))
	for i := range in.Values {
		v, t, local := &in.Values[i], in.TypeOf(code.Ref(i)), fmt.Sprintf("%%v%d", i)
		values[i] = irtext.Value{Type: t, Text: local}
		switch {
		case v.Op == code.Constant:
			values[i] = irtext.Constant(in.Pool.Constant(code.ConstantID(v.Data)))
		case v.Op == ir.Load || v.FromMemory:
			text.Line("%s = load %v, %v", local, t, text.Parameter(pointer, fmt.Sprintf("%%from%d", i)))
		case v.Op == code.Input && t == ir.IntType(32):
			text.Parameter(t, local, "signext") // as C passes it
		case v.Op == code.Input:
			text.Parameter(t, local)
		default:
			var operands []irtext.Value
			for _, arg := range v.Operands() {
				operands = append(operands, values[arg])
			}
			text.Operation(local, v.Op, v.Predicate(), v.Flags(), t, operands...)
		}
	}
	for i, use := range in.Uses {
		in.writeUse(text, i, values[use.Value])
	}
	text.Line("ret void")
	text.Define(ir.Type{}, name, "nounwind")
}

func (in *Instance) writeUse(text *irtext.Builder, i int, operand irtext.Value) {
	switch use := in.Uses[i]; use.Consumer {
	case ir.Load:
		accessed := in.Pool.Type(use.Accessed)
		text.Line("%%loaded%d = load %v, %v", i, accessed, operand)
		text.Line("store %v %%loaded%[2]d, ptr %%to%[2]d", accessed, i)
	case ir.Br:
		text.Line("br %v, label %%then%[2]d, label %%after%[2]d", operand, i)
		text.Label(fmt.Sprint("then", i))
		text.Line("store volatile ptr %%to%[1]d, ptr %%to%[1]d", i)
		text.Line("br label %%after%d", i)
		text.Label(fmt.Sprint("after", i))
	default:
		text.Line("store %v, ptr %%to%d", operand, i)
	}
}
