// Package irtext writes new functions as the text of LLVM IR, for examples, exports and tests.
// To change a function that was read, see [ir.Edit].
package irtext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A Value is an operand: a local's name with its %, or a constant.
type Value struct {
	Type ir.Type
	Text string
}

// String spells a value with its type.
func (v Value) String() string { return v.Type.String() + " " + v.Text }

// Constant returns the value that is a constant.
func Constant(c ir.Constant) Value { return Value{c.Type, c.String()} }

// A Builder writes a module, one function at a time: first its parameters and lines, in any order,
// and then [Builder.Define]. The zero value is an empty module.
type Builder struct {
	finished     []string
	declarations []string
	parameters   []string
	body         strings.Builder
}

// Parameter adds a parameter. Its name has the %.
func (b *Builder) Parameter(t ir.Type, name string, attributes ...string) Value {
	b.ParameterAs(strings.Join(append([]string{t.String()}, attributes...), " "), name)
	return Value{t, name}
}

// ParameterAs is like Parameter, for a type and attributes that the caller spells.
func (b *Builder) ParameterAs(spelling, name string) {
	b.parameters = append(b.parameters, spelling+" "+name)
}

// Operation adds a pure instruction, and declares its intrinsic if it has one.
func (b *Builder) Operation(name string, op ir.Op, p ir.Predicate, flags ir.Flags, t ir.Type, operands ...Value) Value {
	b.Line("%s = %s", name, b.Spell(op, p, flags, t, operands...))
	return Value{t, name}
}

// Spell is like Operation, but returns what follows the = for the caller to add to.
func (b *Builder) Spell(op ir.Op, p ir.Predicate, flags ir.Flags, t ir.Type, operands ...Value) string {
	types, texts := make([]ir.Type, len(operands)), make([]string, len(operands))
	for i, operand := range operands {
		types[i], texts[i] = operand.Type, operand.Text
	}
	b.Declare(ir.Declaration(op, t, types))
	return ir.Format(op, p, flags, t, types, texts)
}

// Line adds any other instruction.
func (b *Builder) Line(format string, args ...any) { fmt.Fprintf(&b.body, "  "+format+"\n", args...) }

// Label starts a block.
func (b *Builder) Label(name string) { b.body.WriteString(name + ":\n") }

// Declare adds a line to the end of the module, unless it is empty or is there already.
func (b *Builder) Declare(line string) {
	if line != "" && !slices.Contains(b.declarations, line) {
		b.declarations = append(b.declarations, line)
	}
}

// Define ends a function, and starts the next. Its name is without the @.
func (b *Builder) Define(result ir.Type, name string, attributes ...string) {
	b.DefineAs(result.String(), name, strings.Join(attributes, " "))
}

// DefineAs is like Define, for a type and attributes that the caller spells.
func (b *Builder) DefineAs(result, name, attributes string) {
	heading := fmt.Sprintf("define %s @%s(%s) %s", result, name, strings.Join(b.parameters, ", "), attributes)
	b.finished = append(b.finished, strings.TrimSpace(heading)+" {\n"+b.body.String()+"}\n")
	b.parameters = nil
	b.body.Reset()
}

// String returns the functions that are defined, and then the declarations.
func (b *Builder) String() string {
	parts := slices.Clone(b.finished)
	if len(b.declarations) > 0 {
		parts = append(parts, strings.Join(b.declarations, "\n")+"\n")
	}
	return strings.Join(parts, "\n")
}

// Quote writes a string as LLVM does.
func Quote(text string) string {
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
