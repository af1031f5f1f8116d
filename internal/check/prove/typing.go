package prove

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/internal/check/instance"
	"github.com/eqsat-go/eqsat/internal/check/sem"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A typing has a type for each type variable of a rule.
type typing []ir.Type

// A family is the types that are tried together: each kind of lane, in each count of lanes.
type family struct {
	elements []ir.Type
	lanes    []uint32 // 0 for a scalar
}

// These stand for every pointer: one with few enough values to run, and one as wide as a machine's.
var (
	pointer     = sem.PointerType(2)
	widePointer = sem.PointerType(64)
)

func ints(widths ...uint32) []ir.Type {
	types := make([]ir.Type, len(widths))
	for i, width := range widths {
		types[i] = ir.IntType(width)
	}
	return types
}

func floats(kinds ...ir.Kind) []ir.Type {
	types := make([]ir.Type, len(kinds))
	for i, kind := range kinds {
		types[i] = ir.FloatType(kind)
	}
	return types
}

func isFloat8(t ir.Type) bool { return t.Kind == ir.Float8 }

// families chooses the types to try for a rule: some of every sort, and those that its text points to.
func families(rule *rules.Rule) []family {
	named, lanes := typesOfInterest(rule)
	scalar := []uint32{0}
	all := []family{
		{slices.Concat(ints(1, 2, 3, 4, 5, 6, 7, 8), floats(ir.Float8), []ir.Type{pointer}), scalar},
		{slices.Concat(ints(1, 8, 16), floats(ir.Float8, ir.Half), named), scalar},
		{slices.Concat(
			ints(1, 8, 16, 32, 37, 64, 128),
			floats(ir.Half, ir.BFloat, ir.Float, ir.Double, ir.X86FP80, ir.FP128), []ir.Type{widePointer}, named,
		), scalar},
	}
	if !needsVectors(rule) {
		return all
	}
	return append(all,
		family{slices.Concat(ints(1, 2, 4), floats(ir.Float8)), []uint32{0, 1, 2, 3}},
		family{slices.Concat(ints(8, 32, 64), floats(ir.Half, ir.Float), named), []uint32{0, 2, 4}},
		family{slices.Concat(ints(1, 8, 16), named), append([]uint32{0, 16}, lanes...)},
	)
}

// needsVectors reports whether a rule can hold for scalars and fail for vectors: if it moves lanes,
// uses twice a value that may be one of two whole vectors, or lets one open choice select them all.
func needsVectors(rule *rules.Rule) bool {
	for _, conditions := range alternatives(rule) {
		if slices.ContainsFunc(claims(rule), func(d rules.Direction) bool { return observations(d, conditions) > 0 }) {
			return true
		}
	}
	return movesLanes(rule) || slices.ContainsFunc(operations(terms(rule)), func(t *pattern.Term) bool {
		return t.Op == ir.Select && slices.ContainsFunc(operations(t.Args[0].All()), func(t *pattern.Term) bool {
			return t.Op != ir.FCmp && chooses(t.Op, t.Flags|t.Carried)
		})
	})
}

func movesLanes(rule *rules.Rule) bool {
	moves := func(t *pattern.Term) bool { return !t.Op.Info().Signature.Lanewise() }
	return slices.ContainsFunc(operations(terms(rule)), moves)
}

// The widest lane and the longest vector that are tried.
const (
	maxWidth = 1024
	maxLanes = 64
)

// typesOfInterest returns the types that a rule names, and the widths and counts of lanes at which
// one of its numbers starts to fit, to be positive, or to be a valid shift or index.
func typesOfInterest(rule *rules.Rule) (types []ir.Type, lanes []uint32) {
	for _, restriction := range rule.Scope.Types {
		if restriction.Element.IsNumber() {
			types = append(types, restriction.Element)
		}
	}
	for t := range terms(rule) {
		value, ok := plainInteger(t)
		if !ok {
			continue
		}
		if length := uint32(value.Big(true).BitLen()); length >= 8 {
			types = append(types, ints(length, length+1)...)
		}
		if n := value.Uint64(); n >= 8 && n < maxWidth {
			types = append(types, ir.IntType(uint32(n)+1))
		}
		if n := value.Uint64(); n >= 2 && n < maxLanes {
			lanes = append(lanes, uint32(n)+1)
		}
	}
	return types, lanes
}

// typingsOf returns the typings at which a rule is checked.
func typingsOf(rule *rules.Rule) []typing {
	var all []typing
	for _, f := range families(rule) {
		all = append(all, f.within(rule)...)
	}
	slices.SortFunc(all, func(a, b typing) int { return slices.CompareFunc(a, b, compareTypes) })
	return slices.CompactFunc(all, slices.Equal)
}

// compareTypes is the order of a report.
func compareTypes(a, b ir.Type) int {
	sort := func(t ir.Type) ir.Kind { return min(t.Kind, ir.Half) }
	return cmp.Or(
		cmp.Compare(sort(a), sort(b)), cmp.Compare(a.Bits, b.Bits),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Lanes, b.Lanes),
	)
}

// maxTypings is the most that are taken from one family, for a rule with many free types.
const maxTypings = 64

// within returns the typings of a rule whose free types are all in a family.
func (f family) within(rule *rules.Rule) []typing {
	scope := rule.Scope
	scope.Types = slices.Clone(scope.Types)
	if !movesLanes(rule) { // one lane stands for each lane of a vector
		for i := range scope.Types {
			scope.Types[i].Is &^= pattern.Vector
		}
	}
	candidates := make([][]ir.Type, len(scope.Types))
	for i := range candidates {
		candidates[i] = f.types(f.elements)
	}
	for _, t := range operations(terms(rule)) {
		if t.Op == ir.Shuffle { // a mask's lanes have one type, which need not be in the family
			candidates[t.Args[2].Type] = f.types(ints(32))
		}
	}
	var all []typing
	sides, open := []*pattern.Term{rule.Left, rule.Right}, make(typing, len(scope.Types))
	for found := range instance.Typings(&scope, sides, open, func(v int) []ir.Type { return candidates[v] }) {
		types := typing(found).withAddresses(rule)
		if len(types.alternatives(rule)) > 0 && types.isWorthTrying(rule) {
			all = append(all, types)
		}
	}
	return spread(all, maxTypings)
}

func (f family) types(elements []ir.Type) []ir.Type {
	var all []ir.Type
	for _, element := range elements {
		for _, lanes := range f.lanes {
			if t := element.Vector(lanes); !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
	}
	return all
}

// withAddresses makes each pointer as wide as the integers that index it, or that it is turned into.
func (types typing) withAddresses(rule *rules.Rule) typing {
	for t := range terms(rule) {
		if address := t.Address(); address != nil {
			types[t.Args[0].Type] = sem.PointerType(types[address.Type].Bits)
		}
	}
	return types
}

// isWorthTrying leaves out what is too wide, and addresses that are neither a machine's nor tiny.
func (types typing) isWorthTrying(rule *rules.Rule) bool {
	return !slices.ContainsFunc(types, func(t ir.Type) bool {
		if t.Kind != ir.Pointer {
			return t.Bits > maxWidth+1 // a pair has one more
		}
		named, _ := typesOfInterest(rule)
		return !slices.Contains(append(ints(2, 3, 4, 8, 16, 32, 64), named...), ir.IntType(sem.AddressBits(t)))
	})
}

// alternatives returns each list of conditions that may let a rule apply at these types.
func (types typing) alternatives(rule *rules.Rule) [][]rules.Condition {
	return slices.DeleteFunc(alternatives(rule), func(all []rules.Condition) bool {
		return slices.ContainsFunc(all, func(c rules.Condition) bool { return !instance.Suit(types, c.Term) })
	})
}

// spread returns at most some number of items, evenly spaced from the first to the last.
func spread[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(most-1)]
	}
	return chosen
}
