package saturate

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// A Guide says where work is worth doing. Without one, every value is offered every involution, and any
// term may grow.
type Guide interface {
	// Seeds reports the places to start from. A port is 0 for a value's result, or else an
	// operand's number plus one.
	Seeds(g *code.Graph, seed func(v code.Ref, port int, involution ir.Op))
	// IsDear reports whether some operations cost so much that more operations might cost less.
	IsDear(g *code.Graph, nodes []egraph.NodeID, more int) bool
	// Absorbs reports whether there is no need to take an involution past a user of it.
	Absorbs(g *code.Graph, user code.Ref, operand int, involution ir.Op) bool
	// Pinned marks the values that extraction will leave as they are. It reuses the memory of pinned.
	Pinned(p *code.Program, pinned []bool) []bool
}

// offers gives values their views ahead of the rules. An involution then crosses any number of
// operations in one iteration, since every class on its way already exists.
type offers struct {
	graph    *code.Graph
	set      *Set
	guide    Guide
	values   []offered
	byNode   []code.Ref // plus one: the last value that was loaded as each node
	arrivals []arrival
	made     []madeView
	count    int
}

type offered struct {
	offers  involutions
	travels involutions // those that the value's definition can take, and so its users must
	alike   code.Ref    // plus one: the previous value with the same node
}

// An arrival is an involution that has reached a value, and is yet to be followed further.
type arrival struct {
	value   code.Ref
	view    involutions
	travels bool // on to the users, rather than into the definition
}

type madeView struct {
	class   egraph.ID
	op      ir.Op
	travels bool // the class can be computed as the involution of another
}

func (o *offers) start(g *code.Graph, set *Set, guide Guide) {
	p := g.Program
	o.graph, o.set, o.guide, o.count, o.made = g, set, guide, 0, o.made[:0]
	o.values, o.byNode = scratch.Zeroed(o.values, len(p.Values)), scratch.Zeroed(o.byNode, g.IDLimit())
	for i := range p.Values {
		v := &p.Values[i]
		o.values[i].alike, o.byNode[v.Node] = o.byNode[v.Node], code.Ref(i+1)
		if inverse := g.Views.Inverse[v.Op]; inverse != ir.Unknown && inverse != v.Op {
			g.Offer(v.WithFlags(0), p.Values[v.Args[0]].Class)
		}
		if guide == nil {
			o.offer(code.Ref(i), ^involutions(0))
		}
	}
	if guide != nil {
		guide.Seeds(g, o.seed)
	}
}

func (o *offers) seed(v code.Ref, port int, involution ir.Op) {
	switch view := o.set.involution(involution); {
	case view == 0: // the rule that declares it is disabled
	case port == 0:
		o.offer(v, view)
	default:
		o.enter(v, port, view)
	}
}

// spread follows each involution as far as the rules could carry it. There is no depth limit.
func (o *offers) spread() {
	g := o.graph
	for _, made := range o.made {
		for n := range g.Nodes(g.Find(made.class)) {
			if !g.IsLoaded(n) {
				continue
			}
			for v := o.byNode[n] - 1; v != code.None; v = o.values[v].alike - 1 {
				o.adopt(v, made)
			}
		}
	}
	o.made = o.made[:0]
	for len(o.arrivals) > 0 {
		next := o.arrivals[len(o.arrivals)-1]
		o.arrivals = o.arrivals[:len(o.arrivals)-1]
		if next.travels {
			o.visitUsers(next.value, next.view)
		} else {
			o.wrap(next.value, next.view)
			o.enter(next.value, 0, next.view)
		}
	}
}

// adopt offers a value an involution that a rule has brought to it.
func (o *offers) adopt(v code.Ref, made madeView) {
	if made.travels {
		o.flip(v, o.set.involution(made.op))
	} else {
		o.offer(v, o.set.involution(made.op))
	}
}

func (o *offers) offer(v code.Ref, views involutions) {
	g := o.graph
	value := &g.Program.Values[v]
	t := g.Pool.Type(value.Type)
	for i, op := range g.Views.Involutions {
		view := involutions(1) << i
		if views&^o.values[v].offers&view != 0 && value.Op != code.Constant && op.Info().Signature.Accepts(t, t) {
			o.values[v].offers |= view
			o.arrivals = append(o.arrivals, arrival{v, view, false})
		}
	}
}

func (o *offers) wrap(v code.Ref, view involutions) {
	g := o.graph
	value := &g.Program.Values[v]
	g.Offer(code.Bare(o.set.operator(view), value.Type), value.Class)
	o.count++
}

// flip offers a value some involutions, which its users must then take too.
func (o *offers) flip(v code.Ref, views involutions) {
	o.offer(v, views)
	info := &o.values[v]
	for fresh := views & info.offers &^ info.travels; fresh != 0; fresh &= fresh - 1 {
		view := fresh &^ (fresh - 1)
		info.travels |= view
		o.arrivals = append(o.arrivals, arrival{v, view, true})
	}
}

// enter brings an involution to a value's result or to one of its operands.
func (o *offers) enter(v code.Ref, port int, view involutions) {
	p := o.graph.Program
	value, op := &p.Values[v], o.set.operator(view)
	switch {
	case value.Op == op:
		o.flip(v, view)
		o.offer(value.Args[0], view)
	case value.Op == ir.Phi && o.set.Step(rules.Cross, op) != nil:
		o.flip(v, view)
		for i := 0; i < len(p.Incoming(value)) && port == 0; i++ {
			o.offer(p.Incoming(value)[i].Value, view)
		}
	case value.Op.Pure():
		for i := range o.set.passages[value.Op] {
			way := &o.set.passages[value.Op][i]
			if way.triggers[port]&view == 0 || !value.Flags().Has(way.needs) {
				continue
			}
			o.flip(v, way.reaches[0])
			for slot, arg := range value.Operands() {
				o.offer(arg, way.reaches[1+slot])
			}
		}
	}
}

func (o *offers) visitUsers(v code.Ref, view involutions) {
	g := o.graph
	for _, use := range g.Users.Of(v) {
		if use.Value == code.None {
			continue
		}
		user := &g.Program.Values[use.Value]
		if user.Op == ir.Phi {
			o.enter(use.Value, 1, view)
			continue
		}
		if o.guide == nil || !o.guide.Absorbs(g, use.Value, int(use.Index), o.set.operator(view)) {
			o.enter(use.Value, 1+int(use.Index), view)
		}
		// An operation may take one involution as it is, where two must leave by its result.
		if args := user.Operands(); len(args) == 2 && o.values[args[1-use.Index]].travels&view != 0 {
			o.offer(use.Value, view)
		}
	}
}
