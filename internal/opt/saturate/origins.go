package saturate

import (
	"cmp"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
)

// origins says how the classes of a saturated graph came together.
//
// Most applications give a class, or its opposite, one more form. Followed back through those, a node
// ends at an origin: a node of the input, a constant, or an inner node of some right side. The other
// applications, and congruence, merge the classes of two origins.
type origins struct {
	graph  *code.Graph
	log    *log
	known  map[egraph.NodeID]egraph.NodeID
	merges map[egraph.NodeID][]merge // by origin; nil until a path is asked for
}

// A merge joins two nodes, by an application or, if that is -1, by congruence.
type merge struct {
	application int32
	nodes       [2]egraph.NodeID
	from, to    egraph.NodeID // their origins, in either order
}

func newOrigins(g *code.Graph, l *log) *origins {
	return &origins{graph: g, log: l, known: map[egraph.NodeID]egraph.NodeID{}}
}

// isForm is false of a constant, and of a node that only wraps another: a refinement or an involution.
func (o *origins) isForm(n egraph.NodeID) bool {
	label := o.graph.Label(n)
	return label.Op != code.Constant && !o.graph.IsRefinement(n) && !o.graph.Views.IsInvolution(label)
}

// newForm returns the form that an application gave to its root's class or to an opposite, or 0.
func (o *origins) newForm(a *Application) egraph.NodeID {
	for n := a.EndNew - 1; n >= a.FirstNew; n-- {
		if o.isForm(n) {
			return n
		}
	}
	return 0
}

// originOf returns 0 for a node that only wraps another.
func (o *origins) originOf(n egraph.NodeID) egraph.NodeID {
	if n == 0 || !o.isForm(n) && o.graph.Label(n).Op != code.Constant && !o.stacksInvolutions(n) {
		return 0
	}
	if o.known[n] == 0 {
		o.known[n] = n
		maker := o.log.maker(n)
		if maker >= 0 && o.log.applications[maker].Equal && o.newForm(&o.log.applications[maker]) == n {
			o.known[n] = cmp.Or(o.originOf(o.rootOf(&o.log.applications[maker])), n)
		}
	}
	return o.known[n]
}

// stacksInvolutions reports whether the input applies an involution to another, as in (neg (not x)).
// That is no opposite of x, so it needs an origin of its own.
func (o *origins) stacksInvolutions(n egraph.NodeID) bool {
	g := o.graph
	if !g.IsLoaded(n) {
		return false
	}
	for _, below := range g.Forms(g.Find(g.Operands(n)[0])) {
		if g.IsLoaded(below) && g.Views.IsInvolution(g.Label(below)) && g.Op(below) != g.Op(n) {
			return true
		}
	}
	return false
}

// rootOf returns the first node with an origin that an application matched at or under its root.
func (o *origins) rootOf(a *Application) egraph.NodeID {
	related := o.graph.WithOpposites(o.graph.ClassOf(a.Matched[0]))
	for _, n := range a.Matched {
		if slices.Contains(related, o.graph.ClassOf(n)) && o.originOf(n) != 0 {
			return n
		}
	}
	return o.oldest(a.Matched[0], a.FirstNew)
}

// oldest returns a node if it has an origin. Otherwise it returns the oldest that has one, in the same
// class or an opposite, and before a limit; or 0.
func (o *origins) oldest(n, limit egraph.NodeID) egraph.NodeID {
	if o.originOf(n) != 0 {
		return n
	}
	oldest := limit
	for _, class := range o.graph.WithOpposites(o.graph.ClassOf(n)) {
		for _, other := range o.graph.Forms(class) {
			if other < oldest && o.originOf(other) != 0 {
				oldest = other
			}
		}
	}
	if oldest == limit {
		return 0
	}
	return oldest
}

func (o *origins) listMerges() {
	g := o.graph
	o.merges = map[egraph.NodeID][]merge{}
	for i := range o.log.applications {
		a := &o.log.applications[i]
		if !a.Equal || o.newForm(a) != 0 {
			continue
		}
		met := a.met
		if met == 0 { // a new constant
			met = egraph.NodeID(a.Result)
		}
		o.addMerge(int32(i), o.rootOf(a), o.oldest(met, a.EndNew))
	}
	for n := egraph.NodeID(1); int(n) < g.IDLimit(); n++ {
		if !g.Live(n) && o.isForm(n) {
			o.addMerge(-1, n, g.LookupNode(g.Op(n), g.Data(n), g.Operands(n)...))
		}
	}
}

func (o *origins) addMerge(application int32, a, b egraph.NodeID) {
	from, to, nodes := o.originOf(a), o.originOf(b), [2]egraph.NodeID{a, b}
	if from != to && from != 0 && to != 0 {
		o.merges[from] = append(o.merges[from], merge{application, nodes, from, to})
		o.merges[to] = append(o.merges[to], merge{application, nodes, to, from})
	}
}

// path returns the fewest merges that lead from one origin to another, or none if none do.
func (o *origins) path(from, to egraph.NodeID) (path []merge) {
	if o.merges == nil {
		o.listMerges()
	}
	reachedBy, queue := map[egraph.NodeID]merge{from: {}}, []egraph.NodeID{from}
	for i := 0; i < len(queue) && reachedBy[to].to == 0; i++ {
		for _, m := range o.merges[queue[i]] {
			if _, isReached := reachedBy[m.to]; !isReached {
				reachedBy[m.to], queue = m, append(queue, m.to)
			}
		}
	}
	for m := reachedBy[to]; m.to != 0; m = reachedBy[m.from] {
		path = append(path, m)
	}
	return path
}
