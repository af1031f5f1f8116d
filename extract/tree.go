package extract

import (
	"fmt"
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
)

// A TreeCostFunc prices a whole term, given its top node and the costs of its operands' terms.
// The price must be no less than any of those, and must not fall when one of them rises.
// +Inf bars the term. The function must not keep the slice.
type TreeCostFunc func(g *egraph.Graph, n egraph.NodeID, operands []float64) float64

// TreeSize is the TreeCostFunc that counts nodes, each as often as it occurs.
func TreeSize(_ *egraph.Graph, _ egraph.NodeID, operands []float64) float64 {
	size := 1.0
	for _, operand := range operands {
		size += operand
	}
	return min(size, math.MaxFloat64)
}

// A Tree is a term and its cost.
type Tree struct {
	Term egraph.Term
	Cost float64
}

// CheapestTrees returns the k cheapest terms of each root of a rebuilt e-graph, cheapest first, or
// all of them if there are fewer. It passes over subsumed nodes. Unlike [Cheapest], it gives no
// credit for shared subterms; in return it is always exact, in time about k times the graph's size.
func CheapestTrees(g *egraph.Graph, cost TreeCostFunc, k int, roots ...egraph.ID) ([][]Tree, error) {
	if k < 1 {
		return nil, fmt.Errorf("extract: %d terms asked for, but the least is 1", k)
	}
	f := forest{
		graph: g, cost: cost, k: k,
		trees: make([][]Tree, g.IDLimit()), waiting: make([][]int32, g.IDLimit()),
	}
	for n := range g.AllNodes() {
		if !g.Subsumed(n) {
			f.propose(candidate{node: n, ranks: make([]int32, len(g.Operands(n)))})
		}
	}
	result := make([][]Tree, len(roots))
	for i, root := range roots {
		root = g.Find(root)
		for len(f.trees[root]) < k && len(f.queue) > 0 && f.err == nil {
			f.accept(f.queue.pop())
		}
		if f.err != nil {
			return nil, f.err
		}
		if len(f.trees[root]) == 0 {
			return nil, noFiniteTerm(Class(root))
		}
		result[i] = slices.Clone(f.trees[root])
	}
	return result, nil
}

// A forest finds the terms of all classes in order of cost, by Knuth's generalization of Dijkstra's algorithm.
type forest struct {
	graph *egraph.Graph
	cost  TreeCostFunc
	k     int

	trees      [][]Tree  // by class: those found so far
	waiting    [][]int32 // by class: the candidates that need its next tree
	candidates []candidate
	queue      queue // of the candidates whose operands are all found
	costs      []float64
	err        error
}

// A candidate is a node, and which of each operand's trees it takes.
type candidate struct {
	node   egraph.NodeID
	ranks  []int32
	raised int // its successors raise only the ranks from here on, so that each is proposed once
	found  int // so many of its first operands are known to have their trees
}

func (f *forest) operand(c *candidate, i int) egraph.ID {
	return f.graph.Find(f.graph.Operands(c.node)[i])
}

func (f *forest) propose(c candidate) {
	f.candidates = append(f.candidates, c)
	f.advance(int32(len(f.candidates) - 1))
}

// advance prices a candidate, unless it has to wait for an operand.
func (f *forest) advance(index int32) {
	c := &f.candidates[index]
	for ; c.found < len(c.ranks); c.found++ {
		if operand := f.operand(c, c.found); int(c.ranks[c.found]) >= len(f.trees[operand]) {
			f.waiting[operand] = append(f.waiting[operand], index)
			return
		}
	}
	f.costs = f.costs[:0]
	dearest := -math.MaxFloat64
	for i, rank := range c.ranks {
		f.costs = append(f.costs, f.trees[f.operand(c, i)][rank].Cost)
		dearest = max(dearest, f.costs[i])
	}
	switch cost := f.cost(f.graph, c.node, f.costs); {
	case !(cost >= dearest):
		f.err = fmt.Errorf("extract: node %d costs %v, which is no number or less than an operand", c.node, cost)
	case cost < infinity:
		f.queue.push(entry{cost, index})
	}
}

// accept makes the cheapest candidate the next tree of its class.
func (f *forest) accept(next entry) {
	c := f.candidates[next.index]
	class := f.graph.ClassOf(c.node)
	if len(f.trees[class]) == f.k {
		return
	}
	var operands []egraph.Term
	for i, rank := range c.ranks {
		operands = append(operands, f.trees[f.operand(&c, i)][rank].Term)
	}
	term := egraph.Node(f.graph.Op(c.node), f.graph.Data(c.node), operands...)
	f.trees[class] = append(f.trees[class], Tree{term, next.value})
	waiting := f.waiting[class]
	f.waiting[class] = nil
	for _, index := range waiting {
		f.advance(index)
	}
	for i := c.raised; i < len(c.ranks) && len(f.trees[class]) < f.k; i++ {
		if !f.mirrors(&c, i) {
			ranks := slices.Clone(c.ranks)
			ranks[i]++
			f.propose(candidate{node: c.node, ranks: ranks, raised: i})
		}
	}
}

// mirrors reports whether raising a rank would give another term again, with its operands commuted.
func (f *forest) mirrors(c *candidate, i int) bool {
	return i == 1 && f.graph.Commutative(f.graph.Op(c.node)) &&
		f.operand(c, 0) == f.operand(c, 1) && c.ranks[0] == c.ranks[1]
}
