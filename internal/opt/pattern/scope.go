package pattern

import (
	"slices"

	"github.com/eqsat-go/eqsat/ir"
)

// A Scope numbers what the terms of one line share: variables, predicate variables and types.
type Scope struct {
	Variables  []NamedVariable
	Predicates []PredicateVariable // predicate variable n is at n-1
	Types      []Restriction       // by type variable, once [Scope.Close] has run

	sameType []int // a union-find over type variables
}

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
func (s *Scope) Unify(a, b *Term) bool {
	from, to := s.findType(a.Type), s.findType(b.Type)
	s.sameType[from] = to
	return s.restrict(to, s.Types[from])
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
// It takes every term that was read in the scope.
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
	s.Types, s.sameType = types, nil
}
