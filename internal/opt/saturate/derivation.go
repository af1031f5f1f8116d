package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
)

// A tracer collects the applications that some nodes rest on.
//
// A node rests on the application that made it, and that one on the nodes it matched. Followed back
// within its class, a node ends at an origin: a node of the input, a constant, or an inner node of some
// right side. Where one class serves for two origins, the applications that merged them count too.
type tracer struct {
	graph    *code.Graph
	log      *log
	needed   []int32
	isNeeded map[int32]bool
	merged   map[egraph.ID]bool
	origins  map[egraph.ID]egraph.NodeID // the first that was met in each class, or in an opposite of it
}

// Derivation returns, in order, the applications by which one program was extracted from the last graph
// in place of another. They are enough for the change, but some may be needless.
func (s *Saturator) Derivation(before, after *code.Program) []Application {
	t := tracer{
		graph: s.builder.Graph, log: &s.log,
		isNeeded: map[int32]bool{-1: true}, merged: map[egraph.ID]bool{}, origins: map[egraph.ID]egraph.NodeID{},
	}
	for i := range before.Values {
		t.touch(before.Values[i].Node)
	}
	for i := range after.Values {
		t.use(after.Values[i].Node)
	}
	for _, standIn := range after.StandIns {
		t.use(standIn.Node)
	}
	for i := 0; i < len(t.needed); i++ {
		a := &s.log.applications[t.needed[i]]
		for _, n := range a.Matched {
			t.use(n)
		}
		for n := a.FirstNew; n < a.EndNew; n++ {
			t.touch(n)
		}
	}
	slices.Sort(t.needed)
	var derivation []Application
	for _, i := range t.needed {
		if a := s.log.applications[i]; a.Rule != nil {
			derivation = append(derivation, a)
		}
	}
	return derivation
}

func (t *tracer) need(application int32) {
	if !t.isNeeded[application] {
		t.isNeeded[application] = true
		t.needed = append(t.needed, application)
	}
}

// use needs all that a node rests on. Any rule can write a constant, so that needs no maker.
func (t *tracer) use(n egraph.NodeID) {
	switch {
	case t.graph.IsRefinement(n):
		t.need(t.makerOfRefinement(n))
	case t.graph.Label(n).Op != code.Constant:
		t.need(t.log.maker(n))
	}
	t.touch(n)
}

// touch needs the merges into a node's class, if the class already serves for another origin.
func (t *tracer) touch(n egraph.NodeID) {
	origin := t.origin(n)
	if origin == 0 {
		return
	}
	for _, class := range t.graph.WithOpposites(t.graph.ClassOf(n)) {
		switch t.origins[class] {
		case 0:
			t.origins[class] = origin
		case origin:
		default:
			t.needMerges(class)
		}
	}
}

// origin returns 0 for a node that only wraps another: a refinement or an involution.
func (t *tracer) origin(n egraph.NodeID) egraph.NodeID {
	g := t.graph
	if n == 0 || g.IsRefinement(n) || g.Views.IsInvolution(g.Label(n)) && !t.stacksInvolutions(n) {
		return 0
	}
	maker := t.log.maker(n)
	if maker < 0 || !t.log.applications[maker].Equal || t.newForm(&t.log.applications[maker]) != n {
		return n
	}
	related := g.WithOpposites(g.ClassOf(n))
	for _, matched := range t.log.applications[maker].Matched {
		if !slices.Contains(related, g.ClassOf(matched)) {
			continue
		}
		if origin := t.origin(matched); origin != 0 {
			return origin
		}
	}
	return n
}

// stacksInvolutions reports whether the input applies an involution to another, as in (neg (not x)).
// That is no opposite of x, so it needs an origin of its own.
func (t *tracer) stacksInvolutions(n egraph.NodeID) bool {
	g := t.graph
	if !g.IsLoaded(n) {
		return false
	}
	for below := range g.Nodes(g.Find(g.Operands(n)[0])) {
		if g.IsLoaded(below) && g.Views.IsInvolution(g.Label(below)) && g.Op(below) != g.Op(n) {
			return true
		}
	}
	return false
}

// needMerges needs the merges into a class and its opposites. If no rule merged them, congruence did,
// and then the way to the merged operands leads through the applications that gave the class its forms.
func (t *tracer) needMerges(class egraph.ID) {
	if t.merged[class] {
		return
	}
	t.merged[class] = true
	var all, merges []int32
	for _, related := range t.graph.WithOpposites(class) {
		all = append(all, t.log.equatedIn(t.graph, related)...)
	}
	for _, application := range all {
		if t.newForm(&t.log.applications[application]) == 0 {
			merges = append(merges, application)
		}
	}
	if merges == nil {
		merges = all
	}
	for _, merge := range merges {
		t.need(merge)
	}
}

// newForm returns the node that an application added to its root's class, or to an opposite of it.
// It returns 0 for a merge, which found its root equal to a constant or to an older class.
func (t *tracer) newForm(a *Application) egraph.NodeID {
	g := t.graph
	for n := a.EndNew - 1; n >= a.FirstNew; n-- {
		label := g.Label(n)
		if label.Op != code.Constant && !g.IsRefinement(n) && !g.Views.IsInvolution(label) {
			return n
		}
	}
	return 0
}

// makerOfRefinement also finds the maker of one that only mirrors the refinement of an opposite.
func (t *tracer) makerOfRefinement(refinement egraph.NodeID) int32 {
	g := t.graph
	targets := g.WithOpposites(g.Operands(refinement)[0])
	for _, class := range g.WithOpposites(g.ClassOf(refinement)) {
		for n := range g.Nodes(class) {
			maker := t.log.maker(n)
			isMade := maker >= 0 && !t.log.applications[maker].Equal
			if isMade && g.IsRefinement(n) && slices.Contains(targets, g.Operands(n)[0]) {
				return maker
			}
		}
	}
	return -1
}
