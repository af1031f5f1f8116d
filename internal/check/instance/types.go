package instance

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
)

// solve fills in the types that are still zero so that LLVM accepts the pattern, preferring those
// that are most like a given one.
func solve(whole *pattern.Term, scope *pattern.Scope, types []ir.Type, like ir.Type) bool {
	if !isAccepted(whole, types) {
		return false
	}
	open := slices.Index(types, ir.Type{})
	if open < 0 {
		return true
	}
	for _, t := range candidates(like) {
		if types[open] = t; scope.Types[open].Allows(t) && solve(whole, scope, types, like) {
			return true
		}
	}
	types[open] = ir.Type{}
	return false
}

// isAccepted checks each operation whose types are all known.
func isAccepted(whole *pattern.Term, types []ir.Type) bool {
	for t := range whole.All() {
		if t.Kind != pattern.Operation || !t.Op.Pure() {
			continue
		}
		all := []ir.Type{types[t.Type]}
		for _, arg := range t.Args {
			all = append(all, types[arg.Type])
		}
		if !slices.Contains(all, ir.Type{}) && !t.Op.Info().Signature.Accepts(all[0], all[1:]...) {
			return false
		}
	}
	return true
}

func candidates(like ir.Type) []ir.Type {
	elements := []ir.Type{like.Element(), ir.IntType(like.Bits), ir.IntType(32), ir.IntType(64), ir.FloatType(ir.Float),
		ir.FloatType(ir.Double), ir.IntType(8), ir.Bool}
	if like.Element() == ir.Bool {
		elements = elements[2:]
	}
	var all []ir.Type
	for _, lanes := range []uint32{like.Lanes, 0, 4} {
		for _, element := range elements {
			all = append(all, element.Vector(lanes))
		}
	}
	return all
}
