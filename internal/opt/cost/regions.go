package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// regions cuts a function at the values that have only one form. A region holds values with a
// choice, all that their other forms touch, and the neighbours that one tile could cover with them.
// None uses another's instructions, so each can be searched and replaced alone.
type regions struct {
	graph   *code.Graph
	filter  *Filter
	effort  *effort.Effort
	freedom Freedom

	values  []member    // by value
	pinned  []bool      // by value: it may not join
	classes []classNote // by ID
	sweep   code.Ref    // the values up to here have had their turn
	late    []code.Ref  // those that joined after it
	pending []visit
	links   []link
	homes   []home
	slicer
}

// A member is what is known of a value on its way into a region.
type member struct {
	joined   bool
	dropped  bool     // some form does without it and all that it is computed from
	distance int32    // from a choice
	needed   code.Ref // the earliest value before which some form may need it
	parent   code.Ref // a union-find
	equal    code.Ref // the previous value of its class
	refiner  code.Ref // the previous value that refines to the class that it does
}

// A classNote holds each Ref plus one.
type classNote struct {
	value    code.Ref // the last that has the class
	refiner  code.Ref // the last that has a refinement to it
	owner    code.Ref // the first member whose forms touched it
	bypassed bool
}

// A link says that a member's forms use another value.
type link struct{ member, used code.Ref }

// A home is a block above which a class that the function lacks is not needed.
type home struct {
	member code.Ref
	class  egraph.ID
	block  ir.BlockID
}

// A visit is an operand of one of a member's forms.
type visit struct {
	class  egraph.ID
	user   ir.Op
	block  ir.BlockID
	before code.Ref
}

// find returns the number of regions.
func (r *regions) find(g *code.Graph, filter *Filter, e *effort.Effort, freedom Freedom) int {
	r.graph, r.filter, r.effort, r.freedom = g, filter, e, freedom
	r.links, r.homes, r.sweep = r.links[:0], r.homes[:0], code.None
	r.index()
	r.pinned = filter.model.Pinned(g.Program, r.pinned)
	if r.pinsHideDuplicates() {
		clear(r.pinned)
	}
	values := g.Program.Values
	for i := range values {
		if values[i].IsInstruction() && !r.pinned[i] && r.hasChoice(code.Ref(i)) {
			r.join(code.Ref(i), 0)
		}
	}
	for i := range values {
		r.sweep = code.Ref(i)
		if r.values[i].joined {
			r.late = append(r.late, code.Ref(i))
		}
		for len(r.late) > 0 {
			v := r.late[len(r.late)-1]
			r.late = r.late[:len(r.late)-1]
			r.explore(v)
		}
	}
	return r.group()
}

func (r *regions) index() {
	g := r.graph
	values := g.Program.Values
	r.values, r.classes = scratch.Zeroed(r.values, len(values)), scratch.Zeroed(r.classes, g.IDLimit())
	for i := range values {
		ref, v := code.Ref(i), &values[i]
		v.Class = g.Find(v.Class)
		note := &r.classes[v.Class]
		r.values[i] = member{needed: ref, parent: ref, equal: note.value - 1, refiner: code.None}
		note.value = ref + 1
		if to := r.weakened(v); to != 0 {
			r.values[i].refiner, r.classes[to].refiner = r.classes[to].refiner-1, ref+1
		}
	}
	for _, class := range g.Bypassed {
		r.classes[g.Find(class)].bypassed = true
	}
	for _, class := range g.Dropped {
		for v := r.classes[g.Find(class)].value - 1; v != code.None; v = r.values[v].equal {
			r.values[v].dropped = true
		}
	}
}

// weakened returns the class of a value's own operation with fewer flags, if it refines to one.
func (r *regions) weakened(v *code.Value) (to egraph.ID) {
	g := r.graph
	if !v.Op.Pure() || v.Flags() == 0 {
		return 0
	}
	var last egraph.NodeID
	for _, n := range g.Forms(v.Class) {
		if g.IsRefinement(n) && n > last { // flags are merged last
			last, to = n, g.Operands(n)[0]
		}
	}
	return to
}

func (r *regions) join(ref code.Ref, distance int32) {
	m := &r.values[ref]
	switch {
	case r.pinned[ref] || !r.graph.Program.Values[ref].IsInstruction():
	case m.joined:
		m.distance = min(m.distance, distance)
	default:
		m.joined, m.distance = true, distance
		if ref <= r.sweep {
			r.late = append(r.late, ref)
		}
	}
}

// explore brings in what a member's forms touch.
func (r *regions) explore(ref code.Ref) {
	g := r.graph
	p, m := g.Program, &r.values[ref]
	v := &p.Values[ref]
	for _, arg := range v.Operands() {
		r.values[arg].dropped = r.values[arg].dropped || m.dropped
		r.reachValue(ref, arg, visit{user: v.Op, block: v.Block, before: m.needed})
	}
	for _, edge := range p.Incoming(v) {
		r.reachValue(ref, edge.Value, visit{user: v.Op, block: edge.From, before: code.Ref(len(p.Values))})
	}
	if r.claim(ref, v.Class) {
		for equal := r.classes[v.Class].value - 1; equal != code.None; equal = r.values[equal].equal {
			r.join(equal, m.distance)
			r.links = append(r.links, link{ref, equal})
		}
		r.queueForms(ref, visit{class: v.Class, block: v.Block, before: m.needed})
	}
	for len(r.pending) > 0 {
		next := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		r.reachClass(ref, next)
	}
	for _, u := range g.Users.Of(ref) {
		if u.Value != code.None && int(m.distance) < r.effort.Context && r.fuses(p.Values[u.Value].Op, v.Class) {
			r.join(u.Value, m.distance+1)
		}
	}
}

// claim reports whether a member is the first to touch a class. If not, it joins the first one's region.
func (r *regions) claim(ref code.Ref, class egraph.ID) bool {
	note := &r.classes[class]
	if note.owner != 0 {
		r.links = append(r.links, link{ref, note.owner - 1})
		return false
	}
	note.owner = ref + 1
	for refiner := note.refiner - 1; refiner != code.None; refiner = r.values[refiner].refiner {
		r.join(refiner, 0)
		r.links = append(r.links, link{ref, refiner})
	}
	return true
}

func (r *regions) queueForms(ref code.Ref, at visit) {
	g := r.graph
	for _, n := range g.Forms(at.class) {
		op := g.Label(n).Op
		for _, operand := range g.Operands(n) {
			if operand != at.class {
				r.pending = append(r.pending, visit{operand, op, at.block, at.before})
			}
		}
		if op != ir.Phi || !g.Phi(n).Derived {
			continue
		}
		phi := g.Phi(n)
		r.join(phi.Value, 0)
		r.links = append(r.links, link{ref, phi.Value})
		for i, edge := range g.Program.Incoming(&g.Program.Values[phi.Value]) {
			r.pending = append(r.pending, visit{g.Find(phi.Inputs[i]), op, edge.From, code.Ref(len(r.values))})
		}
	}
}

func (r *regions) reachClass(ref code.Ref, at visit) {
	g := r.graph
	switch constant, value := g.ConstantOf(at.class), r.classes[at.class].value-1; {
	case constant != 0:
		if r.filter.takesRegister(g.Program.Context, constant) {
			r.claim(ref, at.class)
		}
	case value != code.None:
		r.reachValue(ref, value, at)
	case r.claim(ref, at.class):
		r.homes = append(r.homes, home{ref, at.class, at.block})
		r.queueForms(ref, at)
	}
}

// reachValue makes a value that a member uses an input of its region, or else another member.
func (r *regions) reachValue(ref, used code.Ref, at visit) {
	g := r.graph
	v, m, distance := &g.Program.Values[used], &r.values[used], r.values[ref].distance
	r.links = append(r.links, link{ref, used})
	isReady := g.Program.Flow.Dominates(v.Block, at.block) && (v.Block != at.block || used < at.before)
	isOneOfMany := m.equal != code.None || r.classes[v.Class].value != used+1
	switch {
	case v.Op == ir.Load:
		r.claim(ref, v.Class)
	case !v.IsInstruction():
	case !isReady && v.Op != ir.Phi:
		m.needed = min(m.needed, at.before)
		r.join(used, distance)
	case m.dropped || r.classes[v.Class].bypassed && distance == 0:
		r.join(used, distance)
	case isOneOfMany || g.Views.IsInvolution(v.Label) || !at.user.Pure() && at.user != ir.Phi:
		r.join(used, distance+1)
	case int(distance) < r.effort.Context && r.fuses(at.user, v.Class):
		r.join(used, distance+1)
	}
}

// fuses reports whether one tile might cover an operator and some form of its operand.
func (r *regions) fuses(user ir.Op, operand egraph.ID) bool {
	g, model := r.graph, r.filter.model
	for _, n := range g.Forms(operand) {
		if op := g.Label(n).Op; op.Pure() && model.Fuses(user, op) || g.IsRefinement(n) && user.Pure() {
			return true
		}
	}
	return false
}
