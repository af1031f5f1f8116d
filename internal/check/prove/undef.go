package prove

import (
	"slices"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// observations returns how many uses of a direction's result it takes to show a fault that only
// undef has, or 0 if there can be none.
//
// If the side that is built uses an undef once, the other can pick the same value for all its uses.
// That fails if it uses it twice; or if the other side freezes, and so must give one value to
// all the users of its result.
func observations(d rules.Direction, assumed []rules.Condition) int {
	freezes := slices.ContainsFunc(operations(d.From.All()), func(t *pattern.Term) bool { return t.Op == ir.Freeze })
	switch {
	case freezes && passesOnUndef(d.To, assumed):
		return 2
	case repeatsVariable(d.To, assumed):
		return 1
	default:
		return 0
	}
}

func mayBeUndef(variable int, assumed []rules.Condition) bool {
	return !slices.ContainsFunc(assumed, func(c rules.Condition) bool {
		return (c.Kind == rules.NoUndef || c.Kind == rules.NotUndef) && c.Term.Variable == variable
	})
}

// repeatsVariable reports whether a term uses twice what may be undef.
func repeatsVariable(term *pattern.Term, assumed []rules.Condition) bool {
	for t := range term.All() {
		if t.Kind == pattern.Variable && mayBeUndef(t.Variable, assumed) && uses(term.All(), t.Variable) > 1 {
			return true
		}
	}
	return false
}

// passesOnUndef reports whether two uses of a term may see different values.
func passesOnUndef(t *pattern.Term, assumed []rules.Condition) bool {
	if t.Kind == pattern.Variable {
		return mayBeUndef(t.Variable, assumed)
	}
	return t.Op != ir.Freeze && slices.ContainsFunc(t.Args, func(arg *pattern.Term) bool {
		return passesOnUndef(arg, assumed)
	})
}
