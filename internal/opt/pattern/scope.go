package pattern

import (
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/ir"
)

// A Scope numbers what the terms of one line share: variables, predicate variables and types.
type Scope struct {
	Variables  []NamedVariable
	Predicates []PredicateVariable // predicate variable n is at n-1
	Types      []Restriction       // by type variable, once [Scope.Close] has run
	Halvings   []Halving

	// NamesTypes lets a capital letter after a colon name a type. In a target it may name a form.
	NamesTypes bool

	sameType    []int          // a union-find over type variables
	typeNames   map[string]int // T, T/2 and the like
	pointers    []pointerUse
	typings     []typing
	derivations []derivation
}

// A Halving says that two type variables are integers with equal lanes, one half as wide as the other.
type Halving struct{ Wide, Narrow int }

// A pointerUse is the type variables of a pointer, and of an integer that must be as wide as it is.
type pointerUse struct{ pointer, address int }

// A NamedVariable is a variable or a constant variable.
type NamedVariable struct {
	Name string // with its #, if it has one
	Type int
}

// A PredicateVariable stands for a predicate of icmp or of fcmp.
type PredicateVariable struct {
	Name    string
	Op      ir.Op
	Allowed PredicateSet
}

func (s *Scope) newType() int {
	s.sameType = append(s.sameType, len(s.sameType))
	s.Types = append(s.Types, Restriction{})
	return len(s.sameType) - 1
}

func (s *Scope) findType(t int) int {
	for s.sameType[t] != t {
		t = s.sameType[t]
	}
	return t
}

func (s *Scope) restrict(t int, r Restriction) (ok bool) {
	t = s.findType(t)
	s.Types[t], ok = s.Types[t].meet(r)
	return ok
}

// Unify gives two terms one type, and reports whether some type suits both.
func (s *Scope) Unify(a, b *Term) bool { return s.unify(a.Type, b.Type) }

func (s *Scope) unify(a, b int) bool {
	from, to := s.findType(a), s.findType(b)
	if from == to {
		return true
	}
	s.sameType[from] = to
	return s.restrict(to, s.Types[from]) && s.unifyAddresses()
}

// unifyAddresses gives the indices and the addresses of one pointer type one integer type.
func (s *Scope) unifyAddresses() bool {
	for i, a := range s.pointers {
		for _, b := range s.pointers[:i] {
			if s.findType(a.pointer) == s.findType(b.pointer) && !s.unify(a.address, b.address) {
				return false
			}
		}
	}
	return true
}

// namedType returns the type variable that a name such as T, T/2 or T*2*2 stands for.
// It returns false if that needs the type to be an integer, and it cannot be.
func (s *Scope) namedType(name string) (int, bool) {
	if t, ok := s.typeNames[name]; ok {
		return t, true
	}
	if s.typeNames == nil {
		s.typeNames = map[string]int{}
	}
	t := s.newType()
	s.typeNames[name] = t
	if len(name) == 1 {
		return t, true
	}
	base, ok := s.namedType(name[:len(name)-len("/2")])
	halving := Halving{Wide: t, Narrow: base}
	if strings.HasSuffix(name, "/2") {
		halving = Halving{Wide: base, Narrow: t}
	}
	s.Halvings = append(s.Halvings, halving)
	return t, ok && s.restrict(halving.Wide, Restriction{Is: Integral | Wide}) &&
		s.restrict(halving.Narrow, Restriction{Is: Integral})
}

func (s *Scope) variable(name string) int {
	at := slices.IndexFunc(s.Variables, func(v NamedVariable) bool { return v.Name == name })
	if at < 0 {
		at = len(s.Variables)
		s.Variables = append(s.Variables, NamedVariable{name, s.newType()})
	}
	return at
}

// Close numbers the type variables densely, with one number for those that must be equal.
// It takes every term that was read in the scope, none of them a part of another.
func (s *Scope) Close(terms ...*Term) {
	dense := make([]int, len(s.sameType))
	var types []Restriction
	for t, parent := range s.sameType {
		if parent == t {
			dense[t] = len(types)
			types = append(types, s.Types[t])
		}
	}
	for _, term := range terms {
		for sub := range term.All() {
			sub.Type = dense[s.findType(sub.Type)]
		}
	}
	for i, v := range s.Variables {
		s.Variables[i].Type = dense[s.findType(v.Type)]
	}
	for i, h := range s.Halvings {
		s.Halvings[i] = Halving{dense[s.findType(h.Wide)], dense[s.findType(h.Narrow)]}
	}
	s.Types, s.sameType, s.typeNames, s.pointers = types, nil, nil, nil
	s.relateTypes(terms)
}
