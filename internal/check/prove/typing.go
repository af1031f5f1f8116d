package prove

import (
	"cmp"
	"slices"
	"strings"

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
			floats(ir.Half, ir.BFloat, ir.Float, ir.Double, ir.X86FP80, ir.FP128), named,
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
// or uses twice a value that may be one of two whole vectors.
func needsVectors(rule *rules.Rule) bool {
	return movesLanes(rule) || slices.ContainsFunc(claims(rule), func(d rules.Direction) bool { return repeatsVariable(d.To) })
}

func movesLanes(rule *rules.Rule) bool {
	return slices.ContainsFunc(operations(terms(rule)), func(t *pattern.Term) bool { return !t.Op.Info().Signature.Lanewise() })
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
	s := newTypeSearch(rule)
	var all []typing
	for _, f := range families(rule) {
		all = append(all, s.within(f)...)
	}
	slices.SortFunc(all, func(a, b typing) int { return slices.CompareFunc(a, b, compareTypes) })
	return slices.CompactFunc(all, slices.Equal)
}

// compareTypes is the order of a report.
func compareTypes(a, b ir.Type) int {
	sort := func(t ir.Type) ir.Kind { return min(t.Kind, ir.Half) }
	return cmp.Or(cmp.Compare(sort(a), sort(b)), cmp.Compare(a.Bits, b.Bits), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Lanes, b.Lanes))
}

// A typeSearch assigns the type variables in turn, and tests each term once its types are known.
type typeSearch struct {
	restrictions []pattern.Restriction
	ready        [][]*pattern.Term // by the last type variable that they need
	masks        []bool
	candidates   []ir.Type
	current      typing
	found        []typing
	steps        int
}

// These bound the search of one family, for a rule with many free types.
const (
	maxTypeSteps = 1 << 20
	maxTypings   = 64
)

func newTypeSearch(rule *rules.Rule) *typeSearch {
	count := len(rule.Scope.Types)
	s := &typeSearch{
		restrictions: slices.Clone(rule.Scope.Types),
		ready:        make([][]*pattern.Term, count), masks: make([]bool, count), current: make(typing, count),
	}
	for t := range terms(rule) {
		last := t.Type
		for _, arg := range t.Args {
			last = max(last, arg.Type)
		}
		s.ready[last] = append(s.ready[last], t)
		if t.Op == ir.Shuffle {
			s.masks[t.Args[2].Type] = true
		}
	}
	if !movesLanes(rule) { // one lane stands for each lane of a vector
		for i := range s.restrictions {
			s.restrictions[i].Is &^= pattern.Vector
		}
	}
	return s
}

func (s *typeSearch) within(f family) []typing {
	s.candidates, s.found, s.steps = nil, nil, 0
	for _, element := range f.elements {
		for _, lanes := range f.lanes {
			if t := element.Vector(lanes); !slices.Contains(s.candidates, t) {
				s.candidates = append(s.candidates, t)
			}
		}
	}
	s.assign(0)
	return spread(s.found, maxTypings)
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

func (s *typeSearch) assign(variable int) {
	if variable == len(s.current) {
		s.found = append(s.found, slices.Clone(s.current))
		return
	}
	for _, t := range s.candidates {
		if s.masks[variable] { // its lanes have one type, which need not be in the family
			if t.Element() != s.candidates[0].Element() {
				break
			}
			t = t.WithElement(maskElement)
		}
		if s.steps++; s.steps > maxTypeSteps {
			return
		}
		s.current[variable] = t
		if s.restrictions[variable].Allows(t) && !slices.ContainsFunc(s.ready[variable], s.current.rejects) {
			s.assign(variable + 1)
		}
	}
}

func (types typing) rejects(t *pattern.Term) bool {
	own := types[t.Type]
	switch t.Kind {
	case pattern.Variable:
		return false
	case pattern.ConstantVariable:
		return !own.IsNumber()
	case pattern.Number:
		_, fits := t.Literal.Constant(own)
		return !fits
	}
	var operands [maxOperands]ir.Type
	for i, arg := range t.Args {
		operands[i] = types[arg.Type]
	}
	flaggedSelect := t.Op == ir.Select && t.Flags != 0
	return flaggedSelect && !own.IsFloat() || !t.Op.Info().Signature.Accepts(own, operands[:len(t.Args)]...)
}

// labels names each typing by the types that tell it from the others.
func labels(typings []typing) []string {
	if len(typings) == 0 {
		return nil
	}
	var shown []int
	for v := range typings[0] {
		varies := slices.ContainsFunc(typings, func(types typing) bool { return types[v] != typings[0][v] })
		repeats := slices.ContainsFunc(shown, func(earlier int) bool {
			return !slices.ContainsFunc(typings, func(types typing) bool { return types[v] != types[earlier] })
		})
		if (varies || len(typings) == 1) && !repeats {
			shown = append(shown, v)
		}
	}
	all := make([]string, len(typings))
	for i, types := range typings {
		names := make([]string, len(shown))
		for j, v := range shown {
			names[j] = typeWord.Replace(types[v].String())
		}
		all[i] = strings.Join(names, "/")
	}
	return all
}

// typeWord spells a vector as one word: 2xi8.
var typeWord = strings.NewReplacer("<", "", ">", "", " ", "")
