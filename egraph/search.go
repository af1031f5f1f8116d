package egraph

import "iter"

// Search yields the matches of a pattern, and of any further clauses, as a rule
// would see them. Each loop over the result rebuilds the graph, and then searches
// it as it stands, so the loop may change it. A match is valid only until the
// next. Any error is a [*RuleError].
func (g *Graph) Search(pattern Term, also ...Clause) (iter.Seq[*Match], error) {
	set, err := Compile(Rule{Name: "to search for", LHS: pattern, Also: also, Apply: func(*Graph, *Match) {}})
	if err != nil {
		return nil, err
	}
	return func(yield func(*Match) bool) {
		g.Rebuild()
		var x index
		x.build(g, set, 0)
		q := query{graph: g, rule: &set.rules[0], yield: yield}
		outer := g.match
		defer func() { g.match = outer }()
		g.match = &q.match
		m := matcher{index: &x, set: set, horizon: new(horizon), sink: &q}
		m.search(x.groups)
	}, nil
}

// A query hands the matches of one rule to a loop.
type query struct {
	graph *Graph
	rule  *compiledRule
	match Match
	yield func(*Match) bool
}

func (q *query) deliver(b batch) bool {
	for size := q.rule.size(true); len(b) > 0; b = b[size:] {
		q.match.decode(q.graph, q.rule, b[:size])
		if !q.yield(&q.match) {
			return false
		}
	}
	return true
}
