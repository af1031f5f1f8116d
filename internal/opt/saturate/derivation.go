package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
)

// A tracer collects the applications that some nodes rest on.
//
// A node rests on the application that made it, and that one on the nodes it matched. Where one class
// serves for two origins, the merges on the way between them count too.
type tracer struct {
	*origins
	needed   []int32
	isNeeded map[int32]bool
	isUsed   map[egraph.NodeID]bool
	first    map[egraph.ID]egraph.NodeID // the first origin that was met in each class, or in an opposite of it
	joined   map[[2]egraph.NodeID]bool
}

// Derivation returns, in order, the applications by which one program was extracted from the last graph
// in place of another. Another way may be shorter.
func (s *Saturator) Derivation(before, after *code.Program) []Application {
	if s.log.origins == nil {
		s.log.origins = newOrigins(s.builder.Graph, &s.log)
	}
	t := tracer{
		origins: s.log.origins, isNeeded: map[int32]bool{-1: true}, isUsed: map[egraph.NodeID]bool{},
		first: map[egraph.ID]egraph.NodeID{}, joined: map[[2]egraph.NodeID]bool{},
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
		t.use(a.met)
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

// use needs all that a node rests on. Any rule can write a constant or an involution, so those need no maker.
func (t *tracer) use(n egraph.NodeID) {
	if n == 0 || t.isUsed[n] {
		return
	}
	t.isUsed[n] = true
	switch {
	case t.graph.IsRefinement(n):
		t.need(t.makerOfRefinement(n))
	case t.isForm(n) || t.isResult(n):
		t.need(t.log.maker(n))
	}
	t.touch(n)
}

// isResult reports whether a node is the root of what some application built.
func (t *tracer) isResult(n egraph.NodeID) bool {
	maker := t.log.maker(n)
	return maker >= 0 && t.log.applications[maker].Result == egraph.ID(n) && t.graph.Label(n).Op != code.Constant
}

// touch joins a node's origin to the one that its class already serves for.
func (t *tracer) touch(n egraph.NodeID) {
	origin := t.originOf(n)
	if origin == 0 {
		return
	}
	for _, class := range t.graph.WithOpposites(t.graph.ClassOf(n)) {
		if t.first[class] == 0 {
			t.first[class] = origin
		}
		t.join(t.first[class], origin)
	}
}

func (t *tracer) join(a, b egraph.NodeID) {
	if a == b || t.joined[[2]egraph.NodeID{a, b}] {
		return
	}
	t.joined[[2]egraph.NodeID{a, b}] = true
	for _, m := range t.path(a, b) {
		t.need(m.application)
		t.use(m.nodes[0])
		t.use(m.nodes[1])
	}
}

// makerOfRefinement also finds the maker of one that only mirrors the refinement of an opposite.
func (t *tracer) makerOfRefinement(refinement egraph.NodeID) int32 {
	g, first := t.graph, int32(-1)
	targets := g.WithOpposites(g.Operands(refinement)[0])
	for _, class := range g.WithOpposites(g.ClassOf(refinement)) {
		for _, n := range g.Forms(class) {
			maker := t.log.maker(n)
			isMade := maker >= 0 && !t.log.applications[maker].Equal && (first < 0 || maker < first)
			if isMade && g.IsRefinement(n) && slices.Contains(targets, g.Operands(n)[0]) {
				first = maker
			}
		}
	}
	return first
}
