package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

const exampleName = "missed"

// A writer gathers the text of an example.
type writer struct {
	parameters, body, declarations []string
	inputs, temporaries            int
}

func (w *writer) parameter(typ string) string {
	name := fmt.Sprintf("%%x%d", w.inputs)
	w.inputs, w.parameters = w.inputs+1, append(w.parameters, typ+" "+name)
	return name
}

func (w *writer) temporary() string {
	w.temporaries++
	return fmt.Sprintf("%%t%d", w.temporaries-1)
}

func (w *writer) add(format string, args ...any) {
	w.body = append(w.body, "  "+fmt.Sprintf(format, args...))
}

func (w *writer) operation(name string, op ir.Op, predicate ir.Predicate, flags ir.Flags, t ir.Type, types []ir.Type, operands []string) {
	w.add("%s = %s", name, ir.Format(op, predicate, flags, t, types, operands))
	if declaration := ir.Declaration(op, t, types); declaration != "" && !slices.Contains(w.declarations, declaration) {
		w.declarations = append(w.declarations, declaration)
	}
}

// module returns the example for the machine of the function that it came from.
func (w *writer) module(origin *ir.Function, result string) string {
	heading := fmt.Sprintf("define %s @%s(%s)%s {", result, exampleName, strings.Join(w.parameters, ", "), attributes(origin))
	lines := slices.Concat([]string{heading}, w.body, []string{"}"}, w.declarations)
	if origin.Module.Triple != "" {
		lines = slices.Insert(lines, 0, "target triple = "+quoted(origin.Module.Triple))
	}
	return strings.Join(lines, "\n") + "\n"
}

// functionText writes straight-line code as a module. It returns its last use, and stores the others.
func functionText(origin *ir.Function, p *code.Program) string {
	var w writer
	names := make([]string, len(p.Values))
	for i := range p.Values {
		v, t := &p.Values[i], p.Pool.Type(p.Values[i].Type)
		switch v.Op {
		case code.Constant:
			names[i] = p.Pool.Constant(code.ConstantID(v.Data)).String()
		case code.Input:
			names[i] = w.parameter(t.String())
		default:
			var types []ir.Type
			var operands []string
			for _, arg := range v.Operands() {
				types, operands = append(types, p.Pool.Type(p.Values[arg].Type)), append(operands, names[arg])
			}
			names[i] = w.temporary()
			w.operation(names[i], v.Op, v.Predicate(), v.Flags(), t, types, operands)
		}
	}
	var result ir.Type
	for i, use := range p.Uses {
		if result = p.Pool.Type(p.Values[use.Value].Type); i == len(p.Uses)-1 {
			w.add("ret %v %s", result, names[use.Value])
		} else {
			w.parameters = append(w.parameters, fmt.Sprintf("ptr %%p%d", i))
			w.add("store %v %s, ptr %%p%d", result, names[use.Value], i)
		}
	}
	return w.module(origin, result.String())
}

// attributes spells those that the cost model reads.
func attributes(f *ir.Function) (text string) {
	if f.Attributes.MinSize {
		text += " minsize"
	}
	if f.Attributes.OptSize {
		text += " optsize"
	}
	if f.Attributes.Reciprocals != "" {
		text += ` "reciprocal-estimates"=` + quoted(f.Attributes.Reciprocals)
	}
	if f.Attributes.CPU != "" {
		text += ` "target-cpu"=` + quoted(f.Attributes.CPU)
	}
	return text + features(f)
}

// features leaves out the many that clang lists as absent.
func features(f *ir.Function) string {
	present := slices.DeleteFunc(strings.Split(f.Attributes.Features, ","), func(name string) bool { return !strings.HasPrefix(name, "+") })
	if len(present) == 0 {
		return ""
	}
	return ` "target-features"=` + quoted(strings.Join(present, ","))
}

// quoted writes a string as LLVM does.
func quoted(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%02X`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return `"` + escaped.String() + `"`
}
