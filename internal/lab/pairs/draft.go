package pairs

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A draft is a fold with limits that the pair suggests, and that the rule may not need.
type draft struct {
	*fold
	limits []limit
}

// A limit narrows a rule: it is a note on a term's type or, without a term, a condition.
type limit struct {
	on     *term
	text   string
	weaker []string // what to try in its place if it cannot go, the weakest first
}

// A tightness says how closely a draft keeps to the pair's types.
type tightness int

const (
	anyTypes     tightness = iota
	alikeTypes             // those that are equal stay equal, and each keeps its sort
	scaledTypes            // and one that is twice another stays so
	boundedTypes           // and no integer is narrower, or loses a width that is a power of two
	sameTypes
)

// newDraft lists the limits with the most confining first, since they are given up in that order.
func newDraft(f *fold, tight tightness) *draft {
	d := &draft{fold: f.clone()} // a note belongs to one place in the text
	places := d.typePlaces()
	switch tight {
	case sameTypes:
		d.note(places, func(t ir.Type) string { return t.Element().String() })
	case alikeTypes, scaledTypes, boundedTypes:
		names := typeNames(places, tight >= scaledTypes)
		if tight == boundedTypes {
			d.boundWidths(places, names)
		}
		d.note(places, func(t ir.Type) string { return names[t] })
	}
	if tight > anyTypes {
		d.note(places, func(t ir.Type) string { return choose(t.IsVector(), "vector", "scalar") })
		d.note(places, func(t ir.Type) string { return choose(t.Element() == ir.Bool, "i1", "wide") })
	}
	d.note(places, func(t ir.Type) string { return choose(t.IsInt(), "int", "fp") })
	for _, name := range d.left.variables() {
		switch {
		case slices.Contains(d.defined, name):
			d.limits = append(d.limits, limit{text: "(noundef " + name + ")", weaker: []string{notUndef(name)}})
		case name[0] != '#' && (d.right.uses(name) > 1 || d.equivalence && d.left.uses(name) > 1):
			// Alive2 tries only inputs that are undef in every bit or in none, so a pair may lack this.
			d.limits = append(d.limits, limit{text: notUndef(name)})
		}
	}
	if slices.ContainsFunc(d.terms(), func(t *term) bool { return (t.flags | t.carried).Has(ir.NSZ) }) {
		d.limits = append(d.limits, limit{text: fmt.Sprint("llvm<=", rules.LastOldNSZ)})
	}
	return d
}

func notUndef(name string) string { return "(notundef " + name + ")" }

func choose(condition bool, then, otherwise string) string {
	if condition {
		return then
	}
	return otherwise
}

func (d *draft) note(places []*term, text func(ir.Type) string) {
	for _, t := range places {
		d.limits = append(d.limits, limit{on: t, text: text(t.typ)})
	}
}

// boundWidths adds conditions on each integer type that has a letter of its own.
func (d *draft) boundWidths(places []*term, names map[ir.Type]string) {
	for i, place := range places {
		t, name := place.typ, names[place.typ]
		isRepeat := slices.ContainsFunc(places[:i], func(earlier *term) bool { return earlier.typ == t })
		if !t.IsInt() || t.Bits <= 2 || len(name) != 1 || isRepeat {
			continue
		}
		atLeast := func(width uint32) string { return fmt.Sprintf("(icmp.uge width:%s %d)", name, width) }
		least := limit{text: atLeast(t.Bits)}
		for _, width := range []uint32{3, 4, 5, 6, 7, 8, 16, 32, 64} {
			if width < t.Bits {
				least.weaker = append(least.weaker, atLeast(width))
			}
		}
		if bits.OnesCount32(t.Bits) == 1 {
			d.limits = append(d.limits, limit{text: "(icmp.eq (ctpop width:" + name + ") 1)"})
		}
		d.limits = append(d.limits, least)
	}
}

// typePlaces returns one term for each number type that a rule would leave free of the others:
// a variable if it can, where a note reads best.
func (d *draft) typePlaces() []*term {
	parent := map[*term]*term{}
	find := func(t *term) *term {
		for parent[t] != nil {
			t = parent[t]
		}
		return t
	}
	join := func(a, b *term) {
		if find(a) != find(b) {
			parent[find(a)] = find(b)
		}
	}
	join(d.left, d.right)
	all := d.terms()
	for _, t := range all {
		if t.isVariable() {
			join(t, all[slices.IndexFunc(all, func(first *term) bool { return first.word == t.word })])
		}
		roles, members := t.op.Info().Signature.Roles(), append([]*term{t}, t.args...)
		for i, member := range members {
			join(member, members[strings.IndexByte(roles, roles[i])])
		}
	}
	var places []*term
	for _, kind := range []pattern.Kind{pattern.Variable, pattern.ConstantVariable, pattern.Operation, pattern.Number} {
		for _, t := range all {
			isPlaced := slices.ContainsFunc(places, func(place *term) bool { return find(place) == find(t) })
			if t.kind == kind && t.typ.IsNumber() && !isPlaced {
				places = append(places, t)
			}
		}
	}
	return places
}

// typeNames gives each type a letter or, if scaled, calls it half or twice an earlier one.
func typeNames(places []*term, scaled bool) map[ir.Type]string {
	const letters = "TUVWXYZABCDEFGHIJKLMNOPQRS"
	names := map[ir.Type]string{}
	var lettered []ir.Type
	for _, place := range places {
		t := place.typ
		for _, base := range lettered {
			if suffix := scale(base, t); scaled && names[t] == "" && suffix != "" {
				names[t] = names[base] + suffix
			}
		}
		if names[t] == "" && len(lettered) < len(letters) {
			names[t], lettered = letters[len(lettered):][:1], append(lettered, t)
		}
	}
	return names
}

// scale returns what turns the name of one integer type into that of another, or "".
func scale(from, to ir.Type) string {
	switch {
	case !from.IsInt() || !to.IsInt() || to.WithElement(from) != from || min(from.Bits, to.Bits) == 1:
		return ""
	case to.Bits == 2*from.Bits:
		return "*2"
	case 2*to.Bits == from.Bits:
		return "/2"
	default:
		return ""
	}
}

// with returns the draft with another text for one limit, or without that limit if the text is empty.
func (d *draft) with(i int, text string) *draft {
	limits := slices.Clone(d.limits)
	limits[i].text = text
	return &draft{d.fold, limits}
}

// rule reads the draft as a file of rules would be read.
func (d *draft) rule() (*rules.Rule, error) {
	notes := map[*term]string{}
	var further []string
	for _, l := range d.limits {
		switch {
		case l.text == "":
		case l.on == nil:
			further = append(further, l.text)
		default:
			notes[l.on] += ":" + l.text
		}
	}
	all, err := rules.Parse(diag.File{Name: d.name, Text: []byte(d.name + ": " + d.text(notes, further...))})
	if err != nil {
		return nil, err
	}
	return all[0], nil
}
