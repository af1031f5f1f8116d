package cost

import (
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/scratch"
	"github.com/eqsat-go/eqsat/ir"
)

// A survey is what covering must know of a graph, and of one region of its program.
//
// A class and its opposites form a kin: computing one of them gives the rest for an involution each.
type survey struct {
	bias      Bias
	graph     *code.Graph
	program   *code.Program // the region
	searching bool          // the graph may hold more than the program
	freedom   Freedom

	classes  []classInfo // by ID
	local    []localInfo // by ID; zero but for those in touched
	touched  []egraph.ID
	sites    blockTable[site]      // by kin
	original blockTable[egraph.ID] // by node that the region has in a block: its first operand there
	held     blockTable[struct{}]  // by class that the region has in a block
	origins  []int32               // by value of the region: the site that it derives from
	walk     Walk
	repeats  float64 // what it costs that operations repeat earlier ones in their blocks, commuted
}

// repeatPrice is less than any instruction: llc merges repeats itself, so sharing them only breaks a tie.
const repeatPrice = 1.0 / (2 * quarters)

// classInfo is what holds of a class in every region.
type classInfo struct {
	kin        egraph.ID   // a union-find
	operators  operatorSet // of its nodes; every one if it has a refinement
	involution ir.Op       // of one of its nodes, or ir.Unknown
	hasWork    bool        // it has a node that is no involution
	isLoad     bool        // one that a tile may absorb
	fromMemory bool        // any load
	fromCaller bool        // an argument
	isLoaded   bool        // some value of the function has it
	chooses    bool        // on the class that names a kin: one of them is nondeterministic
}

// localInfo is what holds of a class in one region.
type localInfo struct {
	input   code.Ref // plus one: the value that gives it for nothing
	present bool     // some value of the region has it
	added   bool     // see [code.Value.Added]

	// These are kept on the class that names a kin.
	hasInput, hasWorkSite bool
	firstSite, lastSite   int32
}

// prepare surveys a graph, which must be rebuilt.
func (s *survey) prepare(g *code.Graph, searching bool, freedom Freedom) {
	s.graph, s.searching, s.freedom = g, searching, freedom
	s.classes, s.local, s.touched = scratch.Zeroed(s.classes, g.IDLimit()), scratch.Zeroed(s.local, g.IDLimit()), s.touched[:0]
	for id := range s.classes {
		s.classes[id].kin = egraph.ID(id)
	}
	for n := range g.AllNodes() {
		s.noteNode(n)
	}
	for i := 0; searching && i < len(g.Program.Values); i++ {
		class := g.Find(g.Program.Values[i].Class)
		s.classes[class].isLoaded = true
	}
	for class := range g.Classes() {
		if searching && g.IsNondeterministic(class) {
			s.classes[s.kin(class)].chooses = true
		}
	}
}

func (s *survey) noteNode(n egraph.NodeID) {
	g := s.graph
	class, label := g.ClassOf(n), g.Label(n)
	info := &s.classes[class]
	info.operators |= setOf(label.Op)
	if g.IsRefinement(n) {
		info.operators = ^operatorSet(0)
	}
	switch {
	case label.Op == code.Input:
		leaf := &g.Program.Values[g.Leaf(n)]
		info.fromMemory, info.fromCaller = info.fromMemory || leaf.FromMemory, info.fromCaller || leaf.FromCaller
	case !g.Views.IsInvolution(label):
		info.hasWork = true
		if label.Op == ir.Load {
			info.isLoad, info.fromMemory = true, true
		}
	case g.Operands(n)[0] != class:
		info.involution = label.Op
		a, b := s.kin(class), s.kin(g.Operands(n)[0])
		s.classes[max(a, b)].kin = min(a, b)
	}
}

func (s *survey) kin(class egraph.ID) egraph.ID {
	for s.classes[class].kin != class {
		parent := &s.classes[class].kin
		*parent = s.classes[*parent].kin
		class = *parent
	}
	return class
}

// chooses reports whether a class is of a nondeterministic kin.
func (s *survey) chooses(class egraph.ID) bool { return s.classes[s.kin(class)].chooses }

// take turns to a region.
func (s *survey) take(r *Region) {
	for _, class := range s.touched {
		s.local[class] = localInfo{}
	}
	p, numbers := &r.Program, s.graph.IDLimit()
	s.program, s.repeats, s.touched = p, 0, s.touched[:0]
	s.sites.reset(numbers)
	s.original.reset(numbers)
	s.held.reset(numbers)
	s.origins = scratch.Zeroed(s.origins, len(p.Values))
	for i := range p.Values {
		s.noteValue(code.Ref(i))
	}
	p.EachUse(s.noteUse)
	if s.freedom.Hoist {
		s.addHoistingSites()
		s.addRaisingSites()
	}
	for _, h := range r.homes {
		if kin := s.kin(h.class); s.local[kin].firstSite == 0 {
			s.addSite(kin, h.block)
		}
	}
}

func (s *survey) touch(class egraph.ID) *localInfo {
	if s.local[class] == (localInfo{}) {
		s.touched = append(s.touched, class)
	}
	return &s.local[class]
}

func (s *survey) noteValue(ref code.Ref) {
	v := &s.program.Values[ref]
	if v.Op == code.Constant {
		return
	}
	kin := s.kin(v.Class)
	info := s.touch(v.Class)
	info.present, info.added = true, v.Added
	if v.Op == code.Input {
		s.local[v.Class].input, s.touch(kin).hasInput = ref+1, true
	} else {
		s.noteOriginal(v)
	}
	if v.Late {
		return
	}
	s.held.ensure(uint32(v.Class), v.Block)
	s.origins[ref] = s.addSite(kin, v.Block)
	switch {
	case s.graph.Views.IsInvolution(v.Label):
		s.origins[ref] = s.origins[v.Args[0]]
		s.sites.values[s.origins[ref]].uses-- // only the involution's own users count
	case !v.Op.Pure():
	case s.classes[kin].chooses && s.workAbove(kin, v.Block) != 0:
		// A second computation could make other choices, which the users of the first must not see.
		s.origins[ref] = s.workAbove(kin, v.Block)
	case !s.sites.values[s.origins[ref]].work:
		here := &s.sites.values[s.origins[ref]]
		here.work, here.near, s.local[kin].hasWorkSite = true, ref+1, true
	}
}

func (s *survey) noteOriginal(v *code.Value) {
	var first egraph.ID
	if v.Op.Pure() {
		first = s.program.Values[v.Args[0]].Class
	}
	index, added := s.original.ensure(uint32(s.graph.NodeOf(v)), v.Block)
	if added {
		s.original.values[index] = first
	} else if s.original.values[index] != first {
		s.repeats = repeatPrice
	}
}

// noteUse does not count a user in another block of a view that may be copied there.
func (s *survey) noteUse(ref code.Ref, block ir.BlockID) {
	v := &s.program.Values[ref]
	if block == v.Block || !s.isCopyable(v.Node) {
		s.sites.values[s.origins[ref]].uses++
	}
}

// isCopyable reports whether a node is a view, other than an involution, that any user's block may repeat.
func (s *survey) isCopyable(n egraph.NodeID) bool {
	g := s.graph
	if label := g.Label(n); !g.Views.Placed[label.Op] || g.Views.IsInvolution(label) || s.chooses(g.ClassOf(n)) {
		return false
	}
	return g.IsView(n)
}

// isOriginal reports whether the region has a node in a block.
func (s *survey) isOriginal(n egraph.NodeID, block ir.BlockID) bool {
	return s.original.find(uint32(n), block) != 0
}

// isNew reports whether a node is an operation that the function did not have in a block, be it one
// that the search considers, or one of a rewritten program that is being priced.
func (s *survey) isNew(n egraph.NodeID, block ir.BlockID) bool {
	g := s.graph
	return n != 0 && g.Label(n).Op.Pure() && (!s.isOriginal(n, block) || s.local[g.ClassOf(n)].added)
}

// leaf returns the function's value that a load or a phi stands for, if the region has it in a block.
func (s *survey) leaf(n egraph.NodeID, block ir.BlockID) *code.Value {
	v := &s.graph.Program.Values[s.graph.Leaf(n)]
	if !s.isOriginal(v.Node, block) {
		return nil
	}
	return v
}
