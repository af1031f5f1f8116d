package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
)

// A survey says where each class of a graph may be computed. Work stays in the block that the
// program did it in. Where signs float, a class and its twins form a family that shares those
// blocks, and a bare sign may be applied in any block.
type survey struct {
	graph    *code.Graph
	program  *code.Program
	floating bool

	classes     []classInfo // by ID
	sites       blockTable[site]
	original    blockTable[egraph.ID] // by node that the program has in a block: its first operand there
	held        blockTable[struct{}]  // by class that the program has in a block
	refinements []refinementLink      // index 0 is unused
	origins     []int32               // by value of the program: the site that it derives from
	repeats     float64               // what it costs that operations repeat earlier ones in their blocks, commuted
}

// repeatPrice is less than any instruction: llc merges repeats itself, so sharing them only breaks a tie.
const repeatPrice = 1.0 / (2 * quarters)

type classInfo struct {
	family     egraph.ID
	input      egraph.NodeID // a leaf that costs nothing
	signs      code.Signs    // of its bare sign nodes, where signs float
	hasWork    bool          // it has some other node, or a refinement
	isLoad     bool
	refinement int32 // the first link

	// These are kept on the class that names the family.
	firstSite, lastSite int32
	hasWorkSite         bool
}

// A site is a block in which the program has a member of a family.
type site struct {
	block ir.BlockID
	next  int32
	given bool     // by the program, and not added by the search
	work  bool     // it may be computed here, and not only held for the blocks below
	near  code.Ref // the first value that does the work here, or -1
	uses  int32

	group extract.Group // plus one; a float has one computation for both signs
}

type refinementLink struct {
	to   egraph.ID
	next int32
}

func (s *survey) take(g *code.Graph, floating bool) {
	s.graph, s.program, s.floating, s.repeats = g, g.Program, floating, 0
	s.classes = zeroed(s.classes, g.IDLimit())
	for id := range s.classes {
		s.classes[id].family = egraph.ID(id)
	}
	for n := range g.AllNodes() {
		s.noteNode(n)
	}
	s.refinements = zeroed(s.refinements, 1)
	for _, r := range g.Refinements {
		s.noteRefinement(g.Find(r.From), g.Find(r.To))
	}
	s.sites.reset(g.IDLimit())
	s.original.reset(g.IDLimit())
	s.held.reset(g.IDLimit())
	s.origins = zeroed(s.origins, len(s.program.Values))
	for i := range s.program.Values {
		s.noteValue(code.Ref(i))
	}
	s.program.EachUse(func(v code.Ref) { s.sites.values[s.origins[v]].uses++ })
}

func (s *survey) noteNode(n egraph.NodeID) {
	class, label := s.graph.ClassOf(n), s.graph.Label(n)
	switch info := &s.classes[class]; {
	case label.Op == code.Input:
		info.input = n
	case !s.floats(label):
		info.hasWork, info.isLoad = true, info.isLoad || label.Op == ir.Load
	case s.graph.Operands(n)[0] != class:
		info.signs |= code.SignOf(label.Op).Set()
		a, b := s.family(class), s.family(s.graph.Operands(n)[0])
		s.classes[max(a, b)].family = min(a, b)
	}
}

// floats reports whether a node may be computed in any block.
func (s *survey) floats(label code.Label) bool { return s.floating && label.IsBareSign() }

func (s *survey) family(class egraph.ID) egraph.ID {
	for s.classes[class].family != class {
		parent := &s.classes[class].family
		*parent = s.classes[*parent].family
		class = *parent
	}
	return class
}

func (s *survey) noteRefinement(from, to egraph.ID) {
	info := &s.classes[from]
	for link := info.refinement; link != 0; link = s.refinements[link].next {
		if s.refinements[link].to == to {
			return
		}
	}
	if from != to {
		s.refinements = append(s.refinements, refinementLink{to, info.refinement})
		info.refinement, info.hasWork = int32(len(s.refinements)-1), true
	}
}

func (s *survey) noteValue(ref code.Ref) {
	v := &s.program.Values[ref]
	v.Class = s.graph.Find(v.Class)
	if v.Op == code.Constant || v.Late {
		return
	}
	if index, added := s.original.ensure(uint32(s.graph.NodeOf(ref)), v.Block); added {
		s.original.values[index] = s.program.Values[v.Args[0]].Class
	} else if s.original.values[index] != s.program.Values[v.Args[0]].Class {
		s.repeats = repeatPrice
	}
	s.held.ensure(uint32(v.Class), v.Block)
	family := s.family(v.Class)
	s.origins[ref] = s.addSite(family, v.Block)
	if s.floats(v.Label) {
		s.origins[ref] = s.origins[v.Args[0]]
		s.sites.values[s.origins[ref]].uses-- // only the sign's own users count
		return
	}
	if !v.Op.Pure() {
		return
	}
	// A float is computed once for all the users that one computation dominates: a second one
	// could make other choices, and the users of the first must not see them.
	if s.floating && s.isFloat(v.Class) {
		if above := s.workAbove(family, v.Block); above != 0 {
			s.origins[ref] = above
			return
		}
	}
	if here := &s.sites.values[s.origins[ref]]; !here.work {
		here.work, here.near, s.classes[family].hasWorkSite = true, ref, true
	}
}

func (s *survey) isFloat(class egraph.ID) bool {
	return s.graph.Pool.Type(s.graph.TypeOf(class)).IsFloat()
}

func (s *survey) addSite(family egraph.ID, block ir.BlockID) int32 {
	index, added := s.sites.ensure(uint32(family), block)
	if added {
		s.sites.values[index] = site{block: block, given: true, near: -1}
		if info := &s.classes[family]; info.firstSite == 0 {
			info.firstSite, info.lastSite = index, index
		} else {
			s.sites.values[info.lastSite].next, info.lastSite = index, index
		}
	}
	return index
}

// nearSites is how many of a family's sites are searched for one that dominates a block, when the
// block has one of its own or one has been found. It keeps the search linear.
const nearSites = 16

// eachAbove visits sites of a family that strictly dominate a block, the outermost first.
func (s *survey) eachAbove(family egraph.ID, block ir.BlockID, visit func(index int32)) {
	served := s.sites.find(uint32(family), block) != 0
	index := s.classes[family].firstSite
	for seen := 0; index != 0 && seen < nearSites; seen++ {
		if above := s.sites.values[index].block; above != block && s.program.Flow.Dominates(above, block) {
			served = true
			visit(index)
		}
		index = s.sites.values[index].next
	}
	if !served {
		if far := s.farSite(family, index, block); far != 0 {
			visit(far)
		}
	}
}

// farSite returns a site that dominates a block that has none, or 0. The family's list, from an index
// on, may be long, and so may the way up the dominator tree, so it takes a step of each in turn.
func (s *survey) farSite(family egraph.ID, index int32, block ir.BlockID) (found int32) {
	flow := s.program.Flow
	for up := flow.Idom(block); index != 0 && up != ir.NoBlock; up, index = flow.Idom(up), s.sites.values[index].next {
		if flow.Dominates(s.sites.values[index].block, block) {
			return index
		}
		if above := s.sites.find(uint32(family), up); s.sites.values[above].work {
			return above
		} else if s.sites.values[above].given {
			found = above
		}
	}
	return found
}

// workAbove returns a site that strictly dominates a block and does the family's work, or 0.
func (s *survey) workAbove(family egraph.ID, block ir.BlockID) (found int32) {
	s.eachAbove(family, block, func(index int32) {
		if s.sites.values[index].work {
			found = index
		}
	})
	return found
}

// workSite returns the site at which a class may be computed in a block, or 0 if it may not.
// A class that the program computes nowhere above is computed where it is needed.
func (s *survey) workSite(class egraph.ID, block ir.BlockID) int32 {
	family := s.family(class)
	index := s.sites.find(uint32(family), block)
	switch {
	case s.sites.values[index].work:
		return index
	case !s.floating || s.classes[family].hasWorkSite && s.workAbove(family, block) != 0:
		return 0
	}
	index, added := s.sites.ensure(uint32(family), block)
	if added {
		s.sites.values[index] = site{block: block, near: -1}
	}
	return index
}

// leafBlock returns the block that defines a load, a phi or an input.
func (s *survey) leafBlock(n egraph.NodeID) ir.BlockID {
	ref, _, _ := s.graph.Leaf(n)
	return s.program.Values[ref].Block
}
