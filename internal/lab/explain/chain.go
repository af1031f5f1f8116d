package explain

import (
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A chain traces the nodes of a chosen program back to the rules that made them.
type chain struct {
	*names
	set     *rules.Set
	applied []application
	maker   map[egraph.NodeID]int // the application that made a node
	needed  []bool                // by application
	first   []Step                // those that lifting took, before any rule
	cancels code.Signs            // those that a needed step may have put on top of themselves
	last    []Step                // those that extraction took
}

func newChain(n *names, set *rules.Set, applied []application) *chain {
	c := &chain{names: n, set: set, applied: applied, maker: map[egraph.NodeID]int{}, needed: make([]bool, len(applied))}
	for i, a := range applied {
		for node := a.FirstNew; int(node) < a.endNew; node++ {
			c.maker[node] = i
		}
	}
	return c
}

func (c *chain) explain(chosen *code.Program) []Step {
	used := map[egraph.ID]bool{}
	for i := range chosen.Values {
		used[chosen.Values[i].Class] = true
		c.traceValue(chosen, &chosen.Values[i])
	}
	c.traceMerges(used)
	for _, s := range chosen.StandIns {
		c.traceRefinement(s.Class, chosen.Values[s.Value].Class)
	}
	for _, use := range chosen.Uses {
		if use.Inverted {
			c.last = append(c.last, Step{Rule: rules.InvertBranch.Name, Value: "the condition in " + c.f.BlockName(use.Block), OneWay: true, Form: c.class(chosen.Values[use.Value].Class)})
		}
	}
	c.traceLifting()
	// An application matches only older nodes, so one pass from the last finds all that are needed.
	var steps []Step
	for i, a := range slices.Backward(c.applied) {
		if c.needed[i] {
			if step := c.step(a); step.Value != step.Form {
				steps = append(steps, step)
				c.traceSigns(a)
			}
			for _, node := range a.Matched {
				c.traceNode(node)
			}
		}
	}
	slices.Reverse(steps)
	steps, seen := slices.Concat(c.first, steps), map[Step]bool{}
	return slices.DeleteFunc(slices.Concat(steps, c.cancellations(steps), c.last), func(s Step) (repeats bool) {
		repeats, seen[s] = seen[s], true
		return repeats
	})
}

func (c *chain) traceValue(p *code.Program, v *code.Value) {
	if v.Flipped {
		node := nodeOf(c.graph, p, v)
		_, sign, _ := c.graph.Leaf(node)
		c.cancels |= sign.Set()
		c.first = append(c.first, Step{Rule: rules.FlipPhi[sign].Name, Value: c.class(v.Class), Form: c.node(node)})
	}
	if !v.Op.Pure() {
		return
	}
	c.traceNode(nodeOf(c.graph, p, v))
	elsewhere := func(old code.Value) bool { return old.Class == v.Class && old.Op == v.Op && old.Block != v.Block }
	here := func(old code.Value) bool { return old.Class == v.Class && old.Block == v.Block }
	if old := c.graph.Program.Values; v.IsBareSign() && slices.ContainsFunc(old, elsewhere) && !slices.ContainsFunc(old, here) {
		c.last = append(c.last, Step{Rule: rules.PlaceSigns.Name, Value: c.class(v.Class), Form: "a copy in " + c.f.BlockName(v.Block)})
	}
}

func (c *chain) traceNode(node egraph.NodeID) {
	if i, made := c.maker[node]; made {
		c.needed[i] = true
	}
}

// traceSigns notes the signs that an application built, or matched where the input has none. The
// graph cancels those as it goes, so no application records it.
func (c *chain) traceSigns(a application) {
	for t := range a.Rewrite.To.All() {
		if t.IsSign() {
			c.cancels |= code.SignOf(t.Op).Set()
		}
	}
	for _, node := range a.Matched {
		label := c.graph.Label(node)
		isWritten := func(v code.Value) bool {
			return v.Label == label && c.graph.Find(v.Class) == c.graph.ClassOf(node)
		}
		if label.Op.IsSign() && !slices.ContainsFunc(c.graph.Program.Values, isWritten) {
			c.cancels |= code.SignOf(label.Op).Set()
		}
	}
}

// cancellations returns a step for each sign that cancelled along the way, unless one shows it already.
func (c *chain) cancellations(shown []Step) (steps []Step) {
	for sign := range code.NumSigns {
		rule := c.set.Canceller(sign)
		if c.cancels.Has(sign) && rule != "" && !slices.ContainsFunc(shown, func(s Step) bool { return s.Rule == rule }) {
			steps = append(steps, Step{Rule: rule, Value: fmt.Sprintf("(%[1]v (%[1]v x))", sign.Op()), Form: "x, wherever two meet"})
		}
	}
	return steps
}

// traceMerges finds the rules that made no node, but showed a value to equal one that was there.
func (c *chain) traceMerges(used map[egraph.ID]bool) {
	for i, a := range c.applied {
		class := c.graph.Find(a.Result)
		isUsed := used[class]
		for sign := range code.NumSigns {
			isUsed = isUsed || used[c.graph.Twin(class, sign)]
		}
		c.needed[i] = c.needed[i] || a.Equal && a.Result < egraph.ID(a.FirstNew) && isUsed
	}
}

// traceRefinement finds the rule that lets one class serve for another, or for its twin.
func (c *chain) traceRefinement(from, to egraph.ID) {
	g := c.graph
	isKin := func(a, b egraph.ID) bool {
		return a == b || g.Twin(a, code.Not) == b || g.Twin(a, code.Neg) == b || g.Twin(a, code.FNeg) == b
	}
	fallback := -1
	for i, a := range c.applied {
		if a.Equal || !isKin(g.ClassOf(a.Matched[0]), from) {
			continue
		}
		if isKin(g.Find(a.Result), to) {
			c.needed[i] = true
			return
		}
		if fallback < 0 {
			fallback = i
		}
	}
	if fallback >= 0 { // it leads there through further refinements
		c.needed[fallback] = true
		return
	}
	for node := range g.Nodes(from) { // the twin with other flags
		for shared := range g.Nodes(to) {
			if g.Label(node).Op == g.Label(shared).Op && slices.Equal(g.Operands(node), g.Operands(shared)) {
				c.traceNode(node)
			}
		}
	}
	c.last = append(c.last, Step{Rule: rules.ShareTwins.Name, Value: c.class(from), Form: c.class(to), OneWay: true})
}

// traceLifting finds the values that were known to be equal before any rule ran: a sign of a sign,
// and an operation that repeats another with its operands exchanged.
func (c *chain) traceLifting() {
	p := c.graph.Program
	firsts := map[egraph.NodeID]*code.Value{}
	for i := range p.Values {
		v := &p.Values[i]
		if !v.Op.Pure() {
			continue
		}
		inner, node := &p.Values[v.Args[0]], c.graph.NodeOf(code.Ref(i))
		switch first := firsts[node]; {
		case v.IsBareSign() && inner.Label == v.Label && p.Values[inner.Args[0]].Class == v.Class:
			c.first = append(c.first, Step{Rule: c.set.Canceller(code.SignOf(v.Op)), Value: c.value(v), Form: c.class(v.Class)})
		case first == nil:
			firsts[node] = v
		case first.Block == v.Block && first.Args[0] == v.Args[1] && first.Args[1] == v.Args[0] && v.Op.Is(ir.Commutative):
			c.first = append(c.first, Step{Rule: rules.ShareTwins.Name, Value: c.value(v), Form: c.value(first)})
		}
	}
}

func (c *chain) step(a application) Step {
	s := Step{Rule: a.Rewrite.Name, Reversed: a.Rewrite.Reversed(), OneWay: !a.Equal}
	s.Value, s.Form = c.class(c.graph.ClassOf(a.Matched[0])), c.class(a.Result)
	switch root := egraph.NodeID(a.Result); {
	case root > a.FirstNew && a.Equal && c.graph.Label(root).IsBareSign(): // the news is what lies under the sign
		s.Value, s.Form = c.class(c.graph.ClassOf(root-1)), c.node(root-1)
	case root >= a.FirstNew:
		s.Form = c.node(root)
	case a.Equal:
		s.Value = c.node(a.Matched[0])
	}
	return s
}
