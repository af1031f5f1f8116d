package egraph

import (
	"errors"
	"slices"
)

// A Step rewrites one subterm.
type Step struct {
	// Rule is the reason for the step, and is never empty: the name of a rule or of
	// an analysis, what was given to [Graph.UnionBecause], or one of the constants.
	Rule     string
	Backward bool  // whether the rule was used from right to left
	At       []int // operand positions, from the root down to the subterm
	Result   Term  // the whole term after the step
}

// The reasons for steps that the client has not named.
const (
	Commute    = "(commute)"  // a swap of the operands of a commutative operator
	ByAnalysis = "(analysis)" // a union by an analysis without a name
	Given      = "(given)"    // a union outside any rule or analysis
)

// Errors from [Graph.Explain].
var (
	ErrNoExplanations = errors.New("explanations are not enabled")
	ErrNotEqual       = errors.New("the terms are not known to be equal")
	ErrTooLong        = errors.New("the explanation is too long")
)

// maxExplanationWork bounds the sum of the depths of an explanation's steps.
// Terms share subterms, so the steps can be exponentially many.
const maxExplanationWork = 1 << 22

// Explain returns steps that rewrite the term a into the term b, which it adds
// to the graph if need be. The chain is valid, but not always the shortest.
func (g *Graph) Explain(a, b Term) ([]Step, error) {
	if g.proof == nil {
		return nil, ErrNoExplanations
	}
	from, to := g.AddTerm(a), g.AddTerm(b)
	g.Rebuild()
	if g.Find(from) != g.Find(to) {
		return nil, ErrNotEqual
	}
	e := explainer{graph: g, terms: map[ID]Term{}, current: a}
	e.connect(from, to)
	if e.work > maxExplanationWork {
		return nil, ErrTooLong
	}
	return e.steps, nil
}

// An explainer walks the proof trees, and rewrites a term as it goes. An edge
// rests only on edges older than itself, so the walk ends.
type explainer struct {
	graph   *Graph
	terms   map[ID]Term
	current Term
	at      []int
	steps   []Step
	work    int
}

// connect rewrites the subterm in focus from the exact term a to b.
func (e *explainer) connect(a, b ID) {
	if a == b || e.work > maxExplanationWork {
		return
	}
	terms := e.graph.proof.terms
	up, down := e.pathToRoot(a), e.pathToRoot(b)
	for len(up) > 0 && len(down) > 0 && up[len(up)-1] == down[len(down)-1] {
		up, down = up[:len(up)-1], down[:len(down)-1]
	}
	for _, id := range up {
		e.cross(id, terms[id].toward, terms[id].cause)
	}
	for _, id := range slices.Backward(down) {
		e.cross(terms[id].toward, id, terms[id].cause.reversed())
	}
}

func (e *explainer) pathToRoot(id ID) (path []ID) {
	for ; id != 0; id = e.graph.proof.terms[id].toward {
		path = append(path, id)
	}
	return path
}

// cross follows one edge.
func (e *explainer) cross(a, b ID, why cause) {
	if !why.congruent {
		e.record(e.graph.proof.reasons[why.reason], why.backward, e.term(b))
		return
	}
	from, to := slices.Clone(e.graph.proof.operandsOf(a)), e.graph.proof.operandsOf(b)
	if why.swapped {
		from[0], from[1] = from[1], from[0]
		e.record(Commute, false, e.node(a, from))
	}
	for i := range from {
		e.at = append(e.at, i)
		e.connect(from[i], to[i])
		e.at = e.at[:len(e.at)-1]
	}
}

func (e *explainer) record(rule string, backward bool, subterm Term) {
	e.work += len(e.at) + 1
	if e.work <= maxExplanationWork {
		e.current = replaced(e.current, e.at, subterm)
		e.steps = append(e.steps, Step{rule, backward, slices.Clone(e.at), e.current})
	}
}

// term returns the exact term of an ID. Equal subterms share their memory.
func (e *explainer) term(id ID) Term {
	t, ok := e.terms[id]
	if !ok {
		t = e.node(id, e.graph.proof.operandsOf(id))
		e.terms[id] = t
	}
	return t
}

func (e *explainer) node(id ID, operands []ID) Term {
	var terms []Term
	for _, operand := range operands {
		terms = append(terms, e.term(operand))
	}
	return Node(e.graph.Op(NodeID(id)), e.graph.Data(NodeID(id)), terms...)
}

func replaced(t Term, at []int, subterm Term) Term {
	if len(at) == 0 {
		return subterm
	}
	t.Operands = slices.Clone(t.Operands)
	t.Operands[at[0]] = replaced(t.Operands[at[0]], at[1:], subterm)
	return t
}
