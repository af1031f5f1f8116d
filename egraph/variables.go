package egraph

import (
	"fmt"
	"slices"
	"strings"
	"unique"
)

// Every parse numbers its variables afresh, so two terms that were read apart
// disagree about numbers. Within a rule, and its callbacks, names decide.

// A name is how a variable was written, with its question mark. It is zero for one made by [Var].
type name = unique.Handle[string]

var unnamed name

// Var returns the class of the variable with a name, such as "?x". It panics if the rule has none.
func (m *Match) Var(name string) ID {
	bare := strings.TrimPrefix(name, "?")
	for i, n := range m.names {
		if n != unnamed && n.Value()[1:] == bare {
			return m.Vars[i]
		}
	}
	panic("egraph: the match has no variable ?" + bare)
}

// eachVariable visits the variables of t, in preorder.
func (t *Term) eachVariable(visit func(v *Term)) {
	if t.form == variable {
		visit(t)
	}
	for i := range t.Operands {
		t.Operands[i].eachVariable(visit)
	}
}

// A scope gives the variables of a term their classes.
type scope struct {
	vars  []ID
	names []name // of vars; nil where numbers decide
}

func (s *scope) classOf(v *Term) ID {
	if s.names != nil && v.name != unnamed {
		return s.vars[slices.Index(s.names, v.name)]
	}
	return s.vars[v.variable]
}

// scopeOf goes by name if vars are those of the match at hand, and by number otherwise.
func (g *Graph) scopeOf(t *Term, vars []ID) scope {
	m := g.match
	if m == nil || len(m.names) == 0 || len(vars) != len(m.Vars) || &vars[0] != &m.Vars[0] {
		return scope{vars: vars}
	}
	moved, unknown := false, unnamed
	t.eachVariable(func(v *Term) {
		switch i := slices.Index(m.names, v.name); {
		case v.name == unnamed:
		case i < 0:
			unknown = v.name
		case i != int(v.variable):
			moved = true
		}
	})
	if !moved {
		return scope{vars: vars}
	}
	if unknown != unnamed { // neither names nor numbers can be what was meant
		panic("egraph: the match has no variable " + unknown.Value())
	}
	return scope{vars, m.names}
}

// A numbering gives each name in a rule one number. It keeps the numbers that it
// can, so a left side that was read in one piece keeps all of them.
type numbering struct {
	names    [MaxPatternSize]name
	reserved [MaxPatternSize]bool // for variables that were given by number
}

// unifyNames renumbers the named variables of a rule, in copies of its terms. It
// returns the names by number. The rule must be within the size limits.
func (r *Rule) unifyNames() ([]name, error) {
	var n numbering
	n.reserve(&r.LHS)
	positional := n.reserved // a name that is new in a clause may stand for one of these
	for i := range r.Also {
		n.reserve(&r.Also[i].Pattern)
		class := r.Also[i].variable()
		n.reserve(&class)
	}
	r.LHS = renumbered(r.LHS, func(v Term) int { return n.bind(v, true) })
	r.Also = slices.Clone(r.Also)
	for i := range r.Also {
		bind := func(v Term) int { return n.bind(v, positional[v.variable]) }
		clause := &r.Also[i]
		clause.Var = int(renumbered(clause.variable(), bind).variable)
		clause.Pattern = renumbered(clause.Pattern, bind)
	}
	var err error
	r.RHS = renumbered(r.RHS, func(v Term) int {
		number := slices.Index(n.names[:], v.name)
		if number < 0 {
			err = fmt.Errorf("%s appears only on the right side", v.name.Value())
		}
		return number
	})
	return n.names[:], err
}

func (n *numbering) reserve(t *Term) {
	t.eachVariable(func(v *Term) {
		if v.name == unnamed {
			n.reserved[v.variable] = true
		}
	})
}

// bind returns the number of a named variable. Only if it may share does it get a reserved one.
func (n *numbering) bind(v Term, mayShare bool) int {
	number := slices.Index(n.names[:], v.name)
	if number >= 0 {
		return number
	}
	number = int(v.variable)
	if n.names[number] != unnamed || n.reserved[number] && !mayShare {
		number = 0
		for n.names[number] != unnamed || n.reserved[number] {
			number++
		}
	}
	n.names[number] = v.name
	return number
}

// renumbered returns a copy of t, with new numbers for its named variables.
func renumbered(t Term, number func(v Term) int) Term {
	if t.name != unnamed {
		t.variable = int32(number(t))
	}
	t.Operands = slices.Clone(t.Operands)
	for i, operand := range t.Operands {
		t.Operands[i] = renumbered(operand, number)
	}
	return t
}
