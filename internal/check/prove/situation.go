package prove

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A situation is where a rule is to hold. With types alone it asks for all that the rule claims.
type situation struct {
	types   typing
	nsz     nszMeaning
	flushes bool         // also where denormals are flushed
	match   *particulars // if set, only with these
}

type nszMeaning uint8

const (
	eitherNSZ nszMeaning = iota
	earlyNSZ             // up to LLVM 22
	lateNSZ
)

// The particulars of a match are what it binds besides types and values.
type particulars struct {
	constants  []ir.Constant // by variable
	predicates pattern.Predicates
	carried    ir.Flags
}

// usualSituations returns those in which a rule is checked when no module says where it is needed.
func usualSituations(rule *rules.Rule) []situation {
	if beyondLimits(rule) != "" {
		return nil
	}
	var all []situation
	for _, types := range typingsOf(rule) {
		all = append(all, situation{types: types})
	}
	return all
}

// flushingSituations returns the one in which to check a rule where denormals are flushed: with the
// scalars that machines flush, if it can.
func flushingSituations(rule *rules.Rule) []situation {
	all := sortedBy(usualSituations(rule), func(s situation) (oddness int) {
		for _, t := range s.types {
			if t.IsVector() || t.IsFloat() && t.Kind != ir.Float && t.Kind != ir.Double {
				oddness++
			}
		}
		return oddness
	})
	all[0].flushes = true
	return all[:1]
}

// seesDenormals reports whether the denormal mode bears on an operator. It does not on one that only
// moves or changes bits, such as fneg or select.
func seesDenormals(op ir.Op) bool { return op.Is(ir.Arithmetic) || op == ir.FCmp }

// dependsOnDenormalMode reports whether the denormal mode bears on a rule. Constants are never folded
// where it would.
func dependsOnDenormalMode(rule *rules.Rule) bool {
	return slices.ContainsFunc(operations(terms(rule)), func(t *pattern.Term) bool {
		return seesDenormals(t.Op) && !t.IsConstant()
	})
}

// A flushing says which denormals become the zero of their sign, as under preserve-sign.
// The zero value keeps them all.
type flushing struct {
	operands, results bool
	only              ir.Kind // the one format that is flushed, or Void for all
}

// flushings returns each way to treat denormals that a situation covers. A machine has a switch for
// operands and one for results, and they need not reach every format.
func (s situation) flushings() []flushing {
	all := []flushing{{}}
	if !s.flushes {
		return all
	}
	kinds := []ir.Kind{ir.Void}
	for _, t := range s.types {
		if t.IsFloat() && !slices.Contains(kinds, t.Kind) {
			kinds = append(kinds, t.Kind)
		}
	}
	if len(kinds) == 2 { // its one format is all of them
		kinds = kinds[:1]
	}
	for _, kind := range kinds {
		all = append(all, flushing{true, true, kind}, flushing{true, false, kind}, flushing{false, true, kind})
	}
	return all
}

func (f flushing) reaches(t ir.Type) bool {
	return t.IsFloat() && (f.only == ir.Void || f.only == t.Kind)
}

func (f flushing) String() string {
	var places []string
	if f.operands {
		places = append(places, "operands")
	}
	if f.results {
		places = append(places, "results")
	}
	switch text := strings.Join(places, " and ") + " flushed to zero"; {
	case len(places) == 0:
		return ""
	case f.only == ir.Void:
		return "denormal " + text
	default:
		return "denormal " + ir.FloatType(f.only).String() + " " + text
	}
}
