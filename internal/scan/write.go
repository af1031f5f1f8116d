package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/ir"
)

const exampleName = "missed"

func machineOf(f *ir.Function) string {
	return fmt.Sprint(f.Module.Triple, f.Attributes.CPU, f.Attributes.Features)
}

// functionText writes straight-line code as a module for the machine of the function that it came
// from. It returns its last use, and stores the others.
func functionText(origin *ir.Function, p *code.Program) string {
	var parameters, body []string
	declarations := map[string]bool{}
	names := make([]string, len(p.Values))
	for i := range p.Values {
		v, t := &p.Values[i], p.Pool.Type(p.Values[i].Type)
		switch v.Op {
		case code.Constant:
			names[i] = p.Pool.Constant(code.ConstantID(v.Data)).String()
		case code.Input:
			names[i] = fmt.Sprintf("%%x%d", len(parameters))
			parameters = append(parameters, fmt.Sprint(t, " ", names[i]))
		default:
			var types []ir.Type
			var operands []string
			for _, arg := range v.Operands() {
				types, operands = append(types, p.Pool.Type(p.Values[arg].Type)), append(operands, names[arg])
			}
			names[i] = fmt.Sprintf("%%t%d", len(body))
			body = append(body, names[i]+" = "+ir.Format(v.Op, v.Predicate(), v.Flags(), t, types, operands))
			declarations[ir.Declaration(v.Op, t, types)] = true
		}
	}
	var result ir.Type
	for i, use := range p.Uses {
		if result = p.Pool.Type(p.Values[use.Value].Type); i == len(p.Uses)-1 {
			body = append(body, fmt.Sprint("ret ", result, " ", names[use.Value]))
		} else {
			parameters = append(parameters, fmt.Sprintf("ptr %%p%d", i))
			body = append(body, fmt.Sprintf("store %v %s, ptr %%p%d", result, names[use.Value], i))
		}
	}
	delete(declarations, "")
	definition := fmt.Sprintf("define %v @%s(%s)%s {\n  %s\n}", result, exampleName, strings.Join(parameters, ", "), attributes(origin), strings.Join(body, "\n  "))
	lines := append([]string{definition}, slices.Sorted(maps.Keys(declarations))...)
	if origin.Module.Triple != "" {
		lines = slices.Insert(lines, 0, "target triple = "+quoted(origin.Module.Triple))
	}
	return strings.Join(lines, "\n") + "\n"
}

func attributes(f *ir.Function) (text string) {
	if f.Attributes.CPU != "" {
		text += ` "target-cpu"=` + quoted(f.Attributes.CPU)
	}
	// The many features that clang lists as absent would bury the example.
	features := slices.DeleteFunc(strings.Split(f.Attributes.Features, ","), func(name string) bool { return !strings.HasPrefix(name, "+") })
	if len(features) > 0 {
		text += ` "target-features"=` + quoted(strings.Join(features, ","))
	}
	return text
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

// maxShapeDepth keeps a shape short where values are shared many times over.
const maxShapeDepth = 6

// shapeOf spells straight-line code without its types and constants, and with its operands in a
// standard order. Inputs are numbered as they are met.
func shapeOf(p *code.Program) string {
	// anonymous orders operands and uses, before the inputs have names.
	var anonymous, named func(v code.Ref, depth int) string
	spell := func(ref code.Ref, depth int, spellArg func(code.Ref, int) string) string {
		v := &p.Values[ref]
		if v.Op == code.Constant || depth == 0 {
			return [...]string{"...", "#"}[min(depth, 1)]
		}
		args := slices.Clone(v.Operands())
		if v.Op.Is(ir.Commutative) && anonymous(args[0], depth-1) > anonymous(args[1], depth-1) {
			args[0], args[1] = args[1], args[0]
		}
		parts := []string{v.Label.String()}
		for _, arg := range args {
			parts = append(parts, spellArg(arg, depth-1))
		}
		return "(" + strings.Join(parts, " ") + ")"
	}
	anonymous = func(v code.Ref, depth int) string {
		if p.Values[v].Op == code.Input {
			return "x"
		}
		return spell(v, min(depth, 3), anonymous)
	}
	var inputs []code.Ref
	named = func(v code.Ref, depth int) string {
		if p.Values[v].Op != code.Input {
			return spell(v, depth, named)
		}
		if !slices.Contains(inputs, v) {
			inputs = append(inputs, v)
		}
		return fmt.Sprint("x", slices.Index(inputs, v))
	}
	var parts []string
	for _, use := range slices.SortedStableFunc(slices.Values(p.Uses), func(a, b code.Use) int {
		return strings.Compare(anonymous(a.Value, maxShapeDepth), anonymous(b.Value, maxShapeDepth))
	}) {
		parts = append(parts, named(use.Value, maxShapeDepth))
	}
	return strings.Join(parts, " ")
}

// flowShapeOf names a change that needs its control flow by the operators that it takes out.
func flowShapeOf(before, after *code.Program) string {
	gone := map[string]bool{}
	for _, old := range before.Values {
		stays := func(v code.Value) bool { return v.Class == old.Class && v.Label == old.Label && v.Block == old.Block }
		if old.IsInstruction() && !slices.ContainsFunc(after.Values, stays) {
			gone[old.Op.String()] = true
		}
	}
	return "across blocks: " + strings.Join(slices.Sorted(maps.Keys(gone)), " ")
}
