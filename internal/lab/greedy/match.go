package greedy

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A move is one use of a rule, not yet made.
type move struct {
	name     string
	rank     int
	result   *term
	place    ref   // the node that its new instructions stand in for
	bypassed []ref // the instructions that it looks through
	fuses    bool
	saves    int // the effort of the instructions that it leaves unused
}

// A term is code that is not yet in the dag.
type term struct {
	move  *move // if set, the term is that move's result
	value ref   // or else, unless it is none, the term is this value
	label code.Label
	typ   code.TypeID
	args  []*term
}

func existing(v ref) *term { return &term{value: v} }

// A matcher finds moves with the matcher and the builder of saturation, in a graph that holds only
// one value and those just below it. Nothing is merged, so each class is one node.
type matcher struct {
	graph   *code.Graph
	finder  code.Finder
	builder saturate.Builder
	locals  []code.Ref // by class of a loaded value
	extras  []*term    // for the loaded values after the window's own; nil for one that is only matched
}

// A disguise shows the rules an operand x as (fneg y), say, where y is a cheap way to compute -x.
// A rule that looks for the sign then matches.
type disguise struct {
	slot     int
	sign     ir.Op
	negation *term
	class    egraph.ID // of the sign
}

// matchAt returns the moves that replace a value, with each set of its disguises and without any.
func (c *Combiner) matchAt(v ref, disguises []disguise) []*move {
	n, m := &c.dag.nodes[v], &c.matcher
	folds := c.byRoot[n.Op]
	if len(folds) == 0 {
		return nil
	}
	root := c.load(v, levels(folds), func(p *code.Program) {
		for _, d := range disguises {
			operand := n.Args[d.slot]
			negation := p.Add(code.Value{Label: code.Label{Op: code.Input}, Type: c.dag.nodes[operand].Type})
			p.Add(signOn(negation, d.sign, c.dag.nodes[operand].Type))
			m.extras = append(m.extras, d.negation, existing(operand))
		}
	})
	values := m.graph.Program.Values
	for i := range disguises {
		disguises[i].class = values[len(c.window.shown)+2*i+1].Class
	}
	var moves []*move
	for set := range 1 << len(disguises) {
		if class, worn := m.disguised(&values[root], disguises, set); class != 0 {
			moves = c.appendMoves(moves, folds, class, v, worn)
		}
	}
	return moves
}

// levels returns how many levels of operations some folds look at.
func levels(folds []*fold) (most int) {
	for _, f := range folds {
		most = max(most, f.levels)
	}
	return most
}

// disguised returns the class of an operation with a set of disguises on, and the signs of those.
// It returns 0 if two are for one operand.
func (m *matcher) disguised(v *code.Value, disguises []disguise, set int) (egraph.ID, []egraph.NodeID) {
	var args [code.MaxOperands]egraph.ID
	var worn []egraph.NodeID
	for i, d := range disguises {
		if set&(1<<i) == 0 {
			continue
		}
		if args[d.slot] != 0 {
			return 0, nil
		}
		args[d.slot], worn = d.class, append(worn, egraph.NodeID(d.class))
	}
	for i, arg := range v.Operands() {
		if args[i] == 0 {
			args[i] = m.graph.Program.Values[arg].Class
		}
	}
	return m.graph.AddOperation(v.Label, args[:v.Op.Arity()]...), worn
}

// matchUnderSign returns the moves whose result is a sign applied to a value.
func (c *Combiner) matchUnderSign(v ref, sign ir.Op) []*move {
	n, m := &c.dag.nodes[v], &c.matcher
	folds := c.underSign[[2]ir.Op{sign, n.Op}]
	if len(folds) == 0 {
		return nil
	}
	c.load(v, levels(folds)-1, func(p *code.Program) {
		p.Add(signOn(c.window.show(v), sign, n.Type))
		m.extras = append(m.extras, nil)
	})
	return c.appendMoves(nil, folds, m.graph.Program.Values[len(c.window.shown)].Class, v, nil)
}

func signOn(operand code.Ref, sign ir.Op, t code.TypeID) code.Value {
	return code.Value{Label: code.NewLabel(sign, t, 0, 0, 0), Type: t, Args: [code.MaxOperands]code.Ref{operand}}
}

// load puts some levels of operations from a value down in the graph, with what extend adds, and
// returns the value's place in the graph's program.
func (c *Combiner) load(v ref, levels int, extend func(*code.Program)) code.Ref {
	w, m := &c.window, &c.matcher
	w.clear()
	w.admit(v)
	w.widen(levels-1, func(_, _ *node) bool { return true })
	for {
		m.extras = m.extras[:0]
		p := w.state()
		extend(p)
		m.graph.Load(p)
		repeat := m.index()
		if repeat == none {
			return w.show(v)
		}
		// To take one of two identical instructions for the other could split a nondeterministic value's users.
		w.panes[w.shown[repeat]].member = false
	}
}

// index finds each class's value, and returns the first value that shares a class, or none.
func (m *matcher) index() code.Ref {
	m.locals = m.locals[:0]
	for range m.graph.IDLimit() {
		m.locals = append(m.locals, none)
	}
	for i, v := range m.graph.Program.Values {
		if m.locals[v.Class] != none {
			return code.Ref(i)
		}
		m.locals[v.Class] = code.Ref(i)
	}
	return none
}

// appendMoves appends a move for each occurrence of a fold at a class that has all the given nodes.
func (c *Combiner) appendMoves(moves []*move, folds []*fold, class egraph.ID, v ref, needed []egraph.NodeID) []*move {
	m, f := &c.matcher, &c.matcher.finder
	for _, fold := range folds {
		f.Nodes, f.Refinements, f.Variables = f.Nodes[:0], f.Refinements[:0], f.Variables[:0]
		size, width := len(fold.Shape.Nodes), len(fold.Shape.Variables)
		for i := range f.Find(m.graph, fold.Shape, egraph.NodeID(class)) {
			nodes := f.Nodes[i*size:][:size]
			if slices.ContainsFunc(needed, func(n egraph.NodeID) bool { return !slices.Contains(nodes, n) }) {
				continue
			}
			if m.builder.Plan(fold.Rewrite, nodes, f.Variables[i*width:][:width]) != saturate.NoObstacle {
				continue
			}
			if result := m.builder.Build(); result != class {
				found := &move{name: fold.name, rank: fold.rank, result: c.termOf(result), place: v, fuses: fold.Fuses}
				c.bypass(found, fold.Shape, nodes)
				moves = append(moves, found)
			}
		}
	}
	return moves
}

// hasOneUse decides a rule's oneuse condition. A disguise has no other user.
func (c *Combiner) hasOneUse(class egraph.ID) bool {
	v := c.nodeOf(class)
	return v == none || len(c.dag.nodes[v].users) == 1
}

// nodeOf returns the node of the dag that a class of the graph is, or none.
func (c *Combiner) nodeOf(class egraph.ID) ref {
	if locals := c.matcher.locals; int(class) < len(locals) && int(locals[class]) < len(c.window.shown) {
		return c.window.shown[locals[class]]
	}
	return none
}

func (c *Combiner) termOf(class egraph.ID) *term {
	m, n := &c.matcher, egraph.NodeID(class)
	if v := c.nodeOf(class); v != none {
		return existing(v)
	}
	if int(class) < len(m.locals) {
		if extra := m.extras[int(m.locals[class])-len(c.window.shown)]; extra != nil {
			return extra
		}
	}
	t := &term{value: none, label: m.graph.Label(n), typ: m.graph.TypeOf(class)}
	for _, arg := range m.graph.Operands(n) {
		t.args = append(t.args, c.termOf(arg))
	}
	return t
}

// bypass notes the instructions that an occurrence looks through, and what the move saves by them.
// The value at which it was found is taken to go in any case.
func (c *Combiner) bypass(m *move, shape *code.Shape, nodes []egraph.NodeID) {
	var stays [pattern.MaxTerms]bool
	m.bypassed, m.saves = append(m.bypassed, m.place), c.valueEffort(m.place)
	for i := 1; i < len(nodes); i++ {
		v := c.nodeOf(egraph.ID(nodes[i]))
		if v == none || v == m.place || !c.dag.nodes[v].Op.Pure() {
			continue
		}
		m.bypassed = append(m.bypassed, v)
		above, op := stays[shape.Nodes[i].Parent], c.dag.nodes[v].Op
		stays[i] = above || len(c.dag.nodes[v].users) > 1
		switch {
		case !stays[i]:
			m.saves += c.valueEffort(v)
		case op.IsSign() && !above:
			m.saves += signUseEffort
		}
	}
}
