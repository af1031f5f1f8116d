package egraph

import "slices"

// A condition is a test that the text of a rule can name.
type condition struct {
	arity int
	holds func(g *Graph, operands []ID) bool
	final bool // whether a no can never become a yes
}

var builtinConditions = map[string]condition{
	"=":  {arity: 2, holds: func(_ *Graph, ids []ID) bool { return ids[0] == ids[1] }},
	"!=": {arity: 2, holds: func(_ *Graph, ids []ID) bool { return ids[0] != ids[1] }, final: true},
}

// Condition lets the rules that are read from now on say "if (name a b ...)". The
// test gets the canonical classes of that many operands, and may read their facts.
func (s *Symbols) Condition(name string, operands int, holds func(g *Graph, operands []ID) bool) {
	if s.conditions == nil {
		s.conditions = map[string]condition{}
	}
	s.conditions[name] = condition{arity: operands, holds: holds}
}

func (s *Symbols) condition(name string) (condition, bool) {
	c, ok := s.conditions[name]
	if !ok {
		c, ok = builtinConditions[name]
	}
	return c, ok
}

// require makes a rule apply only where a condition holds for some terms.
func (r *Rule) require(c condition, operands []Term) {
	// The class of a term is no part of the match, so its changes would go unnoticed.
	computed := slices.ContainsFunc(operands, func(t Term) bool { return t.form != variable })
	r.Naive = r.Naive || computed && !c.final
	earlier := r.If
	r.If = func(g *Graph, m *Match) bool {
		if earlier != nil && !earlier(g, m) {
			return false
		}
		vars := &scope{m.Vars, m.names}
		m.operands = m.operands[:0]
		for i := range operands {
			m.operands = append(m.operands, g.class[g.addTerm(&operands[i], vars)])
		}
		return c.holds(g, m.operands)
	}
}
