package pattern

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A derivation works out one type variable from at most two others.
type derivation struct {
	to   int
	from [2]int // none, for a type that the text gives in full
	rule func(a, b ir.Type) ir.Type
}

const none = -1

// A typing is the type variables of one operation: its result's, then its operands'.
type typing struct {
	signature ir.Signature
	arity     int
	types     [1 + maxArity]int
}

const maxArity = 3

// Complete takes a type for each type variable, with the zero Type for those that a match did not
// bind, and fills in the rest. It reports whether all are then known, meet their restrictions, and
// suit every operation in the scope. It does not allocate.
func (s *Scope) Complete(types []ir.Type) bool {
	s.Derive(types)
	for i, restriction := range s.Types {
		if types[i] == (ir.Type{}) || !restriction.Allows(types[i]) {
			return false
		}
	}
	return s.Accepts(types)
}

// Derive fills in those of the zero types that follow from the others.
func (s *Scope) Derive(types []ir.Type) {
	at := func(variable int) (ir.Type, bool) {
		if variable == none {
			return ir.Type{}, true
		}
		return types[variable], types[variable] != ir.Type{}
	}
	for changed := true; changed; {
		changed = false
		for _, d := range s.derivations {
			a, hasA := at(d.from[0])
			b, hasB := at(d.from[1])
			if hasA && hasB && types[d.to] == (ir.Type{}) {
				types[d.to] = d.rule(a, b)
				changed = changed || types[d.to] != ir.Type{}
			}
		}
	}
}

// Accepts reports whether the types that are not zero suit every operation and every [Halving].
// A search for types may call it as it goes.
func (s *Scope) Accepts(types []ir.Type) bool {
	for _, h := range s.Halvings {
		wide, narrow := types[h.Wide], types[h.Narrow]
		if wide != (ir.Type{}) && narrow != (ir.Type{}) && wide != doubled(narrow, ir.Type{}) {
			return false
		}
	}
	for _, o := range s.typings {
		var all [1 + maxArity]ir.Type
		for i, variable := range o.types[:1+o.arity] {
			all[i] = types[variable]
		}
		if !slices.Contains(all[:1+o.arity], ir.Type{}) && !o.signature.Accepts(all[0], all[1:1+o.arity]...) {
			return false
		}
	}
	return true
}

// MarkDerivable marks each type variable that [Scope.Derive] can fill in from those that are marked.
func (s *Scope) MarkDerivable(known []bool) {
	isKnown := func(variable int) bool { return variable == none || known[variable] }
	for changed := true; changed; {
		changed = false
		for _, d := range s.derivations {
			if !known[d.to] && isKnown(d.from[0]) && isKnown(d.from[1]) {
				known[d.to], changed = true, true
			}
		}
	}
}

// relateTypes notes how the type variables of a closed scope depend on each other.
func (s *Scope) relateTypes(terms []*Term) {
	for variable, r := range s.Types {
		if r.Element != (ir.Type{}) && r.Is&Scalar != 0 {
			s.derive(variable, none, none, func(_, _ ir.Type) ir.Type { return r.Element })
		}
	}
	for _, h := range s.Halvings {
		s.derive(h.Wide, h.Narrow, none, doubled)
		s.derive(h.Narrow, h.Wide, none, halved)
	}
	for _, term := range terms {
		for t := range term.All() {
			if t.Kind == Operation && t.Op.Pure() {
				s.relateOperation(t)
			}
		}
	}
}

func (s *Scope) relateOperation(t *Term) {
	o := typing{signature: t.Op.Info().Signature, arity: len(t.Args), types: [1 + maxArity]int{t.Type}}
	for i, arg := range t.Args {
		o.types[1+i] = arg.Type
	}
	if slices.Contains(s.typings, o) {
		return
	}
	s.typings = append(s.typings, o)
	result, first, last := t.Type, o.types[1], o.types[o.arity]
	switch o.signature {
	case ir.ReadLane, ir.IntReduce, ir.FloatReduce:
		s.derive(result, first, none, elementOf)
	case ir.WriteLane:
		s.derive(o.types[2], first, none, elementOf)
	case ir.Permute:
		s.derive(result, last, first, ir.Type.WithElement)
		s.shareLanes(last, result)
	case ir.Checked:
		s.derive(result, first, none, func(a, _ ir.Type) ir.Type { return ir.PairOf(a) })
	case ir.FirstField:
		s.derive(result, first, none, func(a, _ ir.Type) ir.Type { return a.Field() })
	case ir.OtherLanes:
		s.shareBits(result, first)
		s.shareBits(first, result)
	case ir.Choice: // the lanes of one type do not tell those of the other
	default:
		s.shareLanes(result, last)
		s.shareLanes(last, result)
	}
	if o.signature == ir.SameLanes && s.Types[result].Is&Integral != 0 {
		s.derive(result, first, none, func(a, _ ir.Type) ir.Type { return a.WithElement(ir.IntType(a.Bits)) })
	}
}

// shareLanes derives a type whose element the text gives from one with as many lanes.
func (s *Scope) shareLanes(to, from int) {
	if element := s.Types[to].Element; element != (ir.Type{}) && to != from {
		s.derive(to, from, none, func(a, _ ir.Type) ir.Type { return a.WithElement(element) })
	}
}

// shareBits derives a vector whose element the text gives from a type with as many bits in all.
func (s *Scope) shareBits(to, from int) {
	element := s.Types[to].Element
	if element == (ir.Type{}) || s.Types[to].Is&Vector == 0 {
		return
	}
	s.derive(to, from, none, func(a, _ ir.Type) ir.Type {
		if a.Scalable || a.TotalBits()%uint64(element.Bits) != 0 {
			return ir.Type{}
		}
		return element.Vector(uint32(a.TotalBits() / uint64(element.Bits)))
	})
}

func (s *Scope) derive(to, a, b int, rule func(a, b ir.Type) ir.Type) {
	s.derivations = append(s.derivations, derivation{to, [2]int{a, b}, rule})
}

func elementOf(t, _ ir.Type) ir.Type { return t.Element() }

func doubled(t, _ ir.Type) ir.Type {
	if !t.IsInt() || t.Bits > ir.MaxIntBits/2 {
		return ir.Type{}
	}
	return t.WithElement(ir.IntType(2 * t.Bits))
}

func halved(t, _ ir.Type) ir.Type {
	if !t.IsInt() || t.Bits%2 != 0 {
		return ir.Type{}
	}
	return t.WithElement(ir.IntType(t.Bits / 2))
}
