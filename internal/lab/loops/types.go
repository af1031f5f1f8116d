package loops

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// maxTypings bounds the search for a rule with many free types.
const maxTypings = 1 << 12

// chooseTypes fills in the types of a rule that are still zero with the most ordinary ones that
// suit, and reports whether there are any.
func chooseTypes(r *saturate.Rewrite, types []ir.Type) bool {
	terms := slices.Concat(slices.Collect(r.From.All()), slices.Collect(r.To.All()))
	tries := 0
	var choose func(variable int) bool
	choose = func(variable int) bool {
		if variable == len(types) {
			return true
		}
		given, restriction := types[variable], r.Scope.Types[variable]
		for _, types[variable] = range candidates(given, restriction) {
			tries++
			misfit := func(t *pattern.Term) bool { return isMistyped(t, types) }
			if tries < maxTypings && restriction.Allows(types[variable]) && !slices.ContainsFunc(terms, misfit) && choose(variable+1) {
				return true
			}
		}
		types[variable] = given
		return false
	}
	return choose(0)
}

func candidates(given ir.Type, r pattern.Restriction) []ir.Type {
	const lanes = 4
	if given != (ir.Type{}) {
		return []ir.Type{given}
	}
	all := []ir.Type{ir.IntType(32), ir.FloatType(ir.Float), ir.Bool, ir.IntType(64), ir.FloatType(ir.Double), ir.IntType(16), ir.FloatType(ir.Half)}
	if r.Element != (ir.Type{}) {
		all = []ir.Type{r.Element}
	}
	for _, scalar := range all {
		all = append(all, scalar.Vector(lanes))
	}
	return all
}

// isMistyped reports whether all the types of a term are chosen, and do not suit it.
func isMistyped(t *pattern.Term, types []ir.Type) bool {
	all := []ir.Type{types[t.Type]}
	for _, arg := range t.Args {
		all = append(all, types[arg.Type])
	}
	switch {
	case slices.Contains(all, ir.Type{}):
		return false
	case t.Kind == pattern.Number:
		_, fits := t.Literal.Constant(all[0])
		return !fits
	case t.Op == ir.Select && t.Flags != 0 && !all[0].IsFloat():
		return true
	default:
		return t.Kind == pattern.Operation && !t.Op.Info().Signature.Accepts(all[0], all[1:]...)
	}
}
