package saturate

import (
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// An Application is one match that changed the graph.
type Application struct {
	Rule      *rules.Rule // nil where two refinements in a row became one
	Rewrite   *Rewrite    // nil for a step
	Iteration int         // from 1
	Matched   []egraph.NodeID
	Result    egraph.ID
	Equal     bool // the result was merged with the matched class, not made a refinement of it
	// The nodes that it made are numbered from FirstNew up to EndNew.
	FirstNew, EndNew egraph.NodeID

	depth int // how many speculative matches it rests on, itself included
}

// A log records how a graph grew.
type log struct {
	applications []Application
	matched      []egraph.NodeID
	makers       []int32 // by node: an application's index, plus one
	iteration    int
	merges       map[egraph.ID][]int32 // by canonical class: the applications that joined two older ones
}

func (l *log) reset() {
	*l = log{applications: l.applications[:0], matched: l.matched[:0], makers: l.makers[:0]}
}

func (l *log) add(a Application, matched []egraph.NodeID, idLimit int) {
	first := len(l.matched)
	l.matched = append(l.matched, matched...)
	a.Matched, a.Iteration, a.EndNew = l.matched[first:], l.iteration, egraph.NodeID(idLimit)
	l.applications = append(l.applications, a)
	l.makers = append(l.makers, make([]int32, int(a.FirstNew)-len(l.makers))...)
	for range a.EndNew - a.FirstNew {
		l.makers = append(l.makers, int32(len(l.applications)))
	}
}

// maker returns the index of the application that made a node, or -1.
func (l *log) maker(n egraph.NodeID) int32 {
	if int(n) >= len(l.makers) {
		return -1
	}
	return l.makers[n] - 1
}

func (l *log) depthOf(n egraph.NodeID) int {
	if maker := l.maker(n); maker >= 0 {
		return l.applications[maker].depth
	}
	return 0
}

// Applications returns every match that changed the last graph, in order.
func (s *Saturator) Applications() []Application { return s.log.applications }

// Derivation returns the applications that a program rests on, in order. It must have been extracted
// from the last graph.
func (s *Saturator) Derivation(p *code.Program) []Application {
	g, l := s.builder.Graph, &s.log
	var needed []int32
	isNeeded := map[int32]bool{-1: true}
	need := func(application int32) {
		if !isNeeded[application] {
			isNeeded[application], needed = true, append(needed, application)
		}
	}
	for i := range p.Values {
		need(l.maker(p.Values[i].Node))
		for _, class := range g.WithOpposites(p.Values[i].Class) {
			for _, merge := range s.mergesInto(class) {
				need(merge)
			}
		}
	}
	for _, standIn := range p.StandIns {
		need(s.makerOfRefinement(standIn.Node))
	}
	for i := 0; i < len(needed); i++ {
		for _, n := range l.applications[needed[i]].Matched {
			need(l.maker(n))
		}
	}
	slices.Sort(needed)
	var derivation []Application
	for _, i := range needed {
		if l.applications[i].Rule != nil {
			derivation = append(derivation, l.applications[i])
		}
	}
	return derivation
}

func (s *Saturator) mergesInto(class egraph.ID) []int32 {
	l := &s.log
	if l.merges == nil {
		l.merges = map[egraph.ID][]int32{}
		for i, a := range l.applications {
			if a.Equal && a.Result < egraph.ID(a.FirstNew) {
				merged := s.builder.Graph.Find(a.Result)
				l.merges[merged] = append(l.merges[merged], int32(i))
			}
		}
	}
	return l.merges[class]
}

// makerOfRefinement also finds the maker of one that only mirrors the refinement of an opposite.
func (s *Saturator) makerOfRefinement(refinement egraph.NodeID) int32 {
	g := s.builder.Graph
	targets := g.WithOpposites(g.Operands(refinement)[0])
	for _, class := range g.WithOpposites(g.ClassOf(refinement)) {
		for n := range g.Nodes(class) {
			if g.IsRefinement(n) && slices.Contains(targets, g.Operands(n)[0]) && s.log.maker(n) >= 0 {
				return s.log.maker(n)
			}
		}
	}
	return -1
}

// RulesBehind names the rules and steps by which one program was extracted in place of another, sorted.
func (s *Saturator) RulesBehind(before, after *code.Program) []string {
	var names []string
	for _, a := range s.Derivation(after) {
		names = append(names, a.Rule.Name)
	}
	for _, rule := range s.Unlogged(before, after) {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unlogged returns the rules and steps behind a change that no application records, since offering
// views or extraction took them.
func (s *Saturator) Unlogged(before, after *code.Program) (used []*rules.Rule) {
	g := s.builder.Graph
	note := func(rule *rules.Rule) {
		if rule != nil && !slices.Contains(used, rule) {
			used = append(used, rule)
		}
	}
	blocks, kept := map[egraph.NodeID][]ir.BlockID{}, map[egraph.NodeID]bool{}
	for i := range before.Values {
		if v := &before.Values[i]; v.Op.Pure() {
			blocks[g.NodeOf(v)] = append(blocks[g.NodeOf(v)], v.Block)
		}
	}
	for i := range after.Values {
		v := &after.Values[i]
		old := blocks[v.Node]
		kept[v.Node] = true
		switch {
		case old == nil || slices.Contains(old, v.Block):
		case g.Views.Placed[v.Op] && after.Flow.Dominates(old[0], v.Block), g.Views.IsInvolution(v.Label):
			note(s.set.Step(rules.Place, v.Op))
		case len(old) > 1:
			note(s.set.Step(rules.Hoist, v.Op))
		}
	}
	noteView := func(view ir.Op) {
		if g.Views.Inverse[view] != ir.Unknown {
			note(s.set.Canceller(view))
			note(s.set.Step(rules.Offer, view))
		}
	}
	for i := range before.Values {
		if v := &before.Values[i]; g.Views.IsInvolution(v.Label) && !kept[g.NodeOf(v)] {
			noteView(v.Op)
		}
	}
	for _, a := range s.Derivation(after) {
		for _, n := range a.Matched {
			if !g.IsLoaded(n) && s.log.maker(n) < 0 && len(g.Operands(n)) == 1 { // offering made it
				noteView(g.Label(n).Op)
				noteView(g.Label(egraph.NodeID(g.Operands(n)[0])).Op)
			}
		}
	}
	if slices.ContainsFunc(after.Uses, func(use code.Use) bool { return use.Inverted }) {
		note(s.set.Step(rules.SwapTargets, ir.Unknown))
	}
	return used
}
