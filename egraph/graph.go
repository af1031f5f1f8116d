// Package egraph stores many equal terms compactly, in any term language, and
// grows them with rewrite rules (equality saturation).
//
// A [Graph] holds nodes, partitioned into classes of equal terms. A node is an
// operator, a 32-bit payload and operands, which are classes. [Compile] turns
// rules into an immutable [RuleSet], and a [Runner] applies it to a graph.
//
// Union leaves its repairs to [Graph.Rebuild]. When Rebuild returns, every
// operand is a canonical ID, no two nodes are alike, and every [Analysis] has
// reached its fixed point. The same calls in the same order always yield the
// same IDs, on any number of threads.
//
// Methods that only read a graph may be called concurrently; others may not.
package egraph

import (
	"iter"
	"slices"
)

// An Op is an operator, below [MaxOp]. Tables are indexed by it, so number
// operators densely from zero, or let [Symbols] do so.
type Op uint32

// MaxOp is the first number that is too large for an operator.
const MaxOp Op = 1 << (32 - arityBits)

// An ID names a class. It stays valid through unions, but only the result of
// [Graph.Find] is canonical. IDs are dense, so a per-class fact is a slice of
// length [Graph.IDLimit]. The zero ID names no class.
type ID uint32

// A NodeID names a node until the next [Graph.Reset]. Every node starts in a
// class of its own with the same number. The zero NodeID names no node.
type NodeID uint32

// A head is an operator and its number of operands, so one comparison tests both.
type head uint32

const (
	arityBits = 3
	inline    = 3          // operands that fit in a node
	wideArity = inline + 1 // stands for every larger number

	everyClass head = wideArity + 1 // of no node: a pattern that is a bare variable matches it
)

func headOf(op Op, arity int) head { return head(op)<<arityBits | head(min(arity, wideArity)) }
func (h head) op() Op              { return Op(h >> arityBits) }
func (h head) arity() int          { return int(h & (1<<arityBits - 1)) }
func (h head) wide() bool          { return h&wideArity != 0 }

// A stamp dates the last change to a node, so that matching can skip what it
// has seen. A node that joins another class gets the graph's clock, which is
// even; one that is new or has new operands gets the odd number after it.
type stamp uint32

const (
	retired stamp = 0 // of a node that turned out to repeat another
	tick    stamp = 2
)

type node struct {
	head  head
	data  uint32
	args  [inline]ID // padded with zeros; for a wide node, its bounds in Graph.wide
	stamp stamp
}

func (n *node) is(h head, data uint32) bool { return n.head == h && n.data == data }

// links threads a node into its class. Retired nodes stay on the ring, as
// their numbers live on as IDs.
type links struct {
	next     NodeID // ring of the class's members
	firstUse uint32 // of a canonical ID: head of its list in Graph.uses
	weight   uint32 // of a canonical ID: members and uses, the work of merging it away
	subsumed bool
	outdated bool // whether the node is in Graph.outdated
}

// A use records that a node has some class as an operand.
type use struct {
	node NodeID
	next uint32
}

// A Graph is an e-graph. Make one with [New].
type Graph struct {
	// Client is for the graph's owner. Rules shared between graphs reach
	// per-graph state through it.
	Client any

	// By number. Entry 0 is a sentinel, so that padding is canonical too.
	class   []ID // always canonical: a union relabels the lighter class
	nodes   []node
	links   []links
	visible []neighbors // empty until a node is subsumed

	wide  []ID // operands of wide nodes, end to end
	uses  []use
	table table

	stale []ID // classes merged away whose users await repair

	numClasses, numNodes int
	clock                stamp
	merges               uint32
	changes              uint64 // counts everything that could give a rule a new match

	commutative []bool // by Op
	analyses    []facts
	outdated    []NodeID // nodes whose facts must be made again
	settling    settling
	match       *Match // that callbacks are being shown, during a run or a search
	proof       *proof // nil unless explanations are on
}

// New returns an empty graph. The given operators commute in their first two
// operands: both orders are one node, and patterns match it both ways.
func New(commutative ...Op) *Graph {
	// The two largest arrays start at different sizes, so that they never move at the same time.
	g := &Graph{nodes: make([]node, 0, 64), links: make([]links, 0, 48)}
	if len(commutative) > 0 {
		g.commutative = make([]bool, slices.Max(commutative)+1)
	}
	for _, op := range commutative {
		g.commutative[op] = true
	}
	g.Reset()
	return g
}

// Reset empties the graph, in time proportional to its size. It keeps the
// graph's memory, client, commutative operators, analyses and explanation mode.
func (g *Graph) Reset() {
	g.table.reset()
	g.class = append(g.class[:0], 0)
	g.nodes = append(g.nodes[:0], node{})
	g.links = append(g.links[:0], links{})
	g.uses = append(g.uses[:0], use{})
	g.wide, g.stale, g.outdated = g.wide[:0], g.stale[:0], g.outdated[:0]
	g.visible, g.settling = g.visible[:0], settling{}
	g.numClasses, g.numNodes, g.clock = 0, 0, tick
	for _, a := range g.analyses {
		a.reset()
	}
	if g.proof != nil {
		g.proof.reset()
	}
}

// Find returns the canonical ID of a class, in constant time.
func (g *Graph) Find(id ID) ID { return g.class[id] }

// ClassOf returns the canonical ID of the class that holds n.
func (g *Graph) ClassOf(n NodeID) ID { return g.class[n] }

// Op returns the operator of n.
func (g *Graph) Op(n NodeID) Op { return g.nodes[n].head.op() }

// Data returns the payload of n.
func (g *Graph) Data(n NodeID) uint32 { return g.nodes[n].data }

// Operands returns a read-only view of n's operands, valid until the graph
// next changes. They are canonical if the graph is rebuilt and n is [Graph.Live].
func (g *Graph) Operands(n NodeID) []ID {
	nd := &g.nodes[n]
	if nd.head.wide() {
		return g.wide[nd.args[0]:nd.args[1]:nd.args[1]]
	}
	arity := nd.head.arity()
	return nd.args[:arity:arity]
}

// Live reports whether n is still listed in its class. When unions make two
// nodes alike, one is retired; it can still be read, and [Graph.LookupNode]
// finds the one that stayed.
func (g *Graph) Live(n NodeID) bool { return g.nodes[n].stamp != retired }

// Commutative reports whether op was given to [New].
func (g *Graph) Commutative(op Op) bool { return int(op) < len(g.commutative) && g.commutative[op] }

func (g *Graph) commutes(h head) bool { return g.Commutative(h.op()) && h.arity() >= 2 }

// NumClasses returns the number of classes.
func (g *Graph) NumClasses() int { return g.numClasses }

// NumNodes returns the number of live nodes.
func (g *Graph) NumNodes() int { return g.numNodes }

// IDLimit returns a number above every ID and NodeID so far.
func (g *Graph) IDLimit() int { return len(g.nodes) }

// Classes yields the canonical ID of every class, in increasing order.
func (g *Graph) Classes() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for id, limit := ID(1), ID(len(g.class)); id < limit; id++ {
			if g.class[id] == id && !yield(id) {
				return
			}
		}
	}
}

// Nodes yields the live nodes of a class, subsumed ones included. If the class
// is merged meanwhile, it may or may not yield the newcomers.
func (g *Graph) Nodes(class ID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		first := NodeID(g.class[class])
		for n := first; !g.Live(n) || yield(n); {
			n = g.links[n].next
			if n == first {
				return
			}
		}
	}
}

// AllNodes yields every live node, oldest first.
func (g *Graph) AllNodes() iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		for n, limit := NodeID(1), NodeID(len(g.nodes)); n < limit; n++ {
			if g.Live(n) && !yield(n) {
				return
			}
		}
	}
}

// users yields the live nodes that have a canonical class as an operand, some of them more than once.
func (g *Graph) users(class ID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		for u := g.links[class].firstUse; u != 0; u = g.uses[u].next {
			if n := g.uses[u].node; g.Live(n) && !yield(n) {
				return
			}
		}
	}
}
