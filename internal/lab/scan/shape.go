package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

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
		parts := []string{v.String()}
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

// contextShape begins the shape of a change that needs more than its own instructions: their blocks
// and phis, or the constants that other code holds.
const contextShape = "in context: "

// removedBy returns the names of the operators that a change takes out or moves, sorted.
func removedBy(before, after *code.Program) []string {
	gone := map[string]bool{}
	for _, old := range before.Values {
		stays := func(v code.Value) bool { return v.Class == old.Class && v.Label == old.Label && v.Block == old.Block }
		if old.IsInstruction() && !slices.ContainsFunc(after.Values, stays) {
			gone[old.Op.String()] = true
		}
	}
	return slices.Sorted(maps.Keys(gone))
}
