package ir

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eqsat-go/eqsat/diag"
)

func source(text string) diag.File { return diag.File{Name: "t.ll", Text: []byte(text)} }

// firstFunction parses the first definition of a module.
func firstFunction(t *testing.T, text string) *Function {
	t.Helper()
	m, err := Parse(source(text))
	require.NoError(t, err)
	f := new(Function)
	require.NoError(t, m.ParseFunction(0, f))
	return f
}

// named finds a value by its name, with the %.
func named(f *Function, name string) ValueID {
	for v := range ValueID(len(f.Instrs)) {
		if f.Name(v) == name {
			return v
		}
	}
	panic("no value is named " + name)
}

// describe spells all that the reader made of one instruction.
func describe(f *Function, v ValueID) string {
	in := f.Instrs[v]
	parts := append([]string{in.Op.String()}, in.Flags.Names()...)
	if in.Op == ICmp || in.Op == FCmp {
		parts = append(parts, in.Predicate.Name(in.Op))
	}
	if in.Annotated {
		parts = append(parts, "annotated")
	}
	var operands []string
	for _, use := range f.Operands(v) {
		text := f.Text(use.Span)
		if c, ok := f.Constant(use); ok {
			text = c.String()
		} else if use.Value != NoValue {
			text = f.Name(use.Value)
		}
		if in.Op == Phi {
			text += " from " + f.BlockName(use.From)
		}
		operands = append(operands, text)
	}
	typeText := strings.Join(strings.Fields(f.TypeText(in.Type)), " ")
	return fmt.Sprintf("%s (%s) %s", strings.Join(parts, " "), strings.Join(operands, ", "), typeText)
}

// describeAll spells all that the reader made of a function.
func describeAll(f *Function) []string {
	var lines []string
	for b, block := range f.Blocks {
		lines = append(lines, fmt.Sprint(f.BlockName(BlockID(b)), block.Successors))
		for v := block.First; v < block.End; v++ {
			lines = append(lines, f.Name(v)+" "+describe(f, v))
		}
	}
	return lines
}
