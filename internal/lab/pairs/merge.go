package pairs

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// group returns the folds that one rule may cover, for each such rule.
func group(folds []*fold) [][]*fold { return variants(joinAlternatives(joinReverses(folds))) }

// joinAlternatives makes one fold of those that differ only in what they assume.
func joinAlternatives(folds []*fold) (joined []*fold) {
	bySides := map[string]*fold{}
	for _, f := range folds {
		sides := (&fold{left: f.left, right: f.right, equivalence: f.equivalence}).identity()
		first := bySides[sides]
		if first == nil || len(first.conditions[0]) == 0 || len(f.conditions[0]) == 0 {
			bySides[sides], joined = f, append(joined, f)
			continue
		}
		first.conditions, first.defined = append(first.conditions, f.conditions...), append(first.defined, f.defined...)
		for _, what := range f.leftOut {
			first.leaveOut(what)
		}
	}
	return joined
}

// joinReverses makes an equivalence of each two folds that undo each other.
func joinReverses(folds []*fold) (joined []*fold) {
	byReverse := map[string]*fold{}
	for _, f := range folds {
		forward := byReverse[f.identity()]
		if forward != nil && !forward.equivalence {
			forward.equivalence = true
			continue
		}
		reverse := *f
		reverse.left, reverse.right = f.right, f.left
		byReverse[reverse.identity()] = f
		joined = append(joined, f)
	}
	return joined
}

// identity is the same for two folds that say the same, at the same types.
func (f *fold) identity() string {
	notes := map[*term]string{}
	for _, t := range f.terms() {
		notes[t] = ":" + t.typ.String()
	}
	return f.text(notes, f.defined...)
}

// variants groups the folds that differ only in flags and predicates.
func variants(folds []*fold) (groups [][]*fold) {
	byShape := map[string]int{}
	for _, f := range folds {
		bare := f.clone()
		for _, t := range bare.terms() {
			t.flags, t.predicate = 0, ""
		}
		at, seen := byShape[bare.identity()]
		if !seen {
			at, groups = len(groups), append(groups, nil)
			byShape[bare.identity()] = at
		}
		groups[at] = append(groups[at], f)
	}
	return groups
}

// merge returns one fold, with optional flags and predicate variables, of which each variant is a
// case. It returns nil if there is none.
func merge(variants []*fold) *fold {
	merged := variants[0].clone()
	var rows [][]*term
	for _, f := range variants {
		rows = append(rows, f.terms())
	}
	m := merger{carried: make([]ir.Flags, len(variants))}
	for i, t := range merged.terms() {
		var column []*term
		for _, row := range rows {
			column = append(column, row[i])
		}
		if !m.mergeFlags(t, column) || !m.mergePredicates(t, column) {
			return nil
		}
	}
	return merged
}

// A merger remembers what each variant gives to the optional flags and the predicate variables.
type merger struct {
	optional   ir.Flags
	carried    []ir.Flags // by variant
	predicates []predicateVariable
}

type predicateVariable struct {
	name   string
	op     ir.Op
	values []ir.Predicate // by variant
}

// mergeFlags makes optional the flags that only some variants have. Each variant must have such a
// flag wherever it is optional, or nowhere.
func (m *merger) mergeFlags(t *term, column []*term) bool {
	var some ir.Flags
	for _, variant := range column {
		t.flags, some = t.flags&variant.flags, some|variant.flags
	}
	t.carried = some &^ t.flags
	hasBareNUSW := func(variant *term) bool { return variant.flags&(ir.InBounds|ir.NUSW) == ir.NUSW }
	if t.op == ir.GetElementPtr && !slices.ContainsFunc(column, hasBareNUSW) {
		t.carried &^= ir.NUSW // it came only with inbounds
	}
	for i, variant := range column {
		if (m.carried[i]^variant.flags)&t.carried&m.optional != 0 {
			return false
		}
		m.carried[i] |= variant.flags & t.carried
	}
	m.optional |= t.carried
	return true
}

func (m *merger) mergePredicates(t *term, column []*term) bool {
	var names []string
	values := make([]ir.Predicate, len(column))
	for i, variant := range column {
		if !slices.Contains(names, variant.predicate) {
			names = append(names, variant.predicate)
		}
		if t.predicate != "" {
			values[i], _ = ir.PredicateNamed(t.op, variant.predicate)
		}
	}
	if len(names) == 1 {
		return true
	}
	for _, form := range m.forms(t.op) {
		if slices.Equal(form.values, values) {
			t.predicate = form.name
			return true
		}
	}
	const letters = "PQR"
	if len(m.predicates) == len(letters) {
		return false
	}
	t.predicate = letters[len(m.predicates):][:1]
	m.predicates = append(m.predicates, predicateVariable{t.predicate, t.op, values})
	if len(names) < len(ir.Predicates(t.op)) {
		t.predicate += "=" + strings.Join(names, ",")
	}
	return true
}

// forms returns the predicates that can be written with the variables so far, the plainest first.
func (m *merger) forms(op ir.Op) (all []predicateVariable) {
	derive := func(name string, from predicateVariable, value func(int, ir.Predicate) ir.Predicate) predicateVariable {
		form := predicateVariable{name: name}
		for i, p := range from.values {
			form.values = append(form.values, value(i, p))
		}
		return form
	}
	for _, v := range m.predicates {
		if v.op != op {
			continue
		}
		swapped := derive("~"+v.name, v, func(_ int, p ir.Predicate) ir.Predicate { return p.Swapped() })
		invert := func(_ int, p ir.Predicate) ir.Predicate { return p.Inverse(op) }
		all = append(all, v, swapped, derive("!"+v.name, v, invert), derive("!"+swapped.name, swapped, invert))
	}
	if op != ir.FCmp {
		return all
	}
	simple := slices.Clone(all)
	for _, a := range simple {
		for _, b := range simple {
			all = append(all,
				derive(a.name+"&"+b.name, a, func(i int, p ir.Predicate) ir.Predicate { return p & b.values[i] }),
				derive(a.name+"|"+b.name, a, func(i int, p ir.Predicate) ir.Predicate { return p | b.values[i] }))
		}
	}
	return all
}
