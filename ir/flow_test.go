package ir

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/traverse"
)

// withEdges returns a function whose block i has the successors edges[i].
func withEdges(t *testing.T, edges [][]int) *Function {
	t.Helper()
	var text strings.Builder
	for b, targets := range edges {
		var labels []string
		for _, to := range targets {
			labels = append(labels, fmt.Sprintf("label %%%d", to))
		}
		fmt.Fprintf(&text, "%d: indirectbr ptr null, [%s]\n", b, strings.Join(labels, ", "))
	}
	return firstFunction(t, "define void @f() {"+text.String()+"}")
}

func TestFlowAgreesWithGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var w Flow
	for range 500 {
		edges := make([][]int, 2+random.IntN(24))
		forward, backward := simple.NewDirectedGraph(), simple.NewDirectedGraph()
		forward.AddNode(simple.Node(0))
		for from := range edges {
			for range 1 + random.IntN(3) {
				to := 1 + random.IntN(len(edges)-1)
				edges[from] = append(edges[from], to)
				if to != from { // gonum refuses an edge to itself
					forward.SetEdge(simple.Edge{F: simple.Node(from), T: simple.Node(to)})
					backward.SetEdge(simple.Edge{F: simple.Node(to), T: simple.Node(from)})
				}
			}
		}
		withEdges(t, edges).Flow(&w)
		tree := flow.Dominators(simple.Node(0), forward)
		for b := range BlockID(len(edges)) {
			var above []BlockID // b's dominators, from b up
			for n := graph.Node(simple.Node(b)); n != nil && (b == 0 || tree.DominatorOf(int64(b)) != nil); n = tree.DominatorOf(n.ID()) {
				above = append(above, BlockID(n.ID()))
			}
			assert.Equal(t, above != nil, w.Reachable(b))
			assert.Equal(t, append(above, NoBlock, NoBlock)[1], w.Idom(b), "block %d of %v", b, edges)
			for a := range BlockID(len(edges)) {
				assert.Equal(t, slices.Contains(above, a), w.Dominates(a, b))
			}
			assert.LessOrEqual(t, slices.Index(w.Order, w.Idom(b)), slices.Index(w.Order, b))
		}
		for b, depth := range naturalLoopDepths(&w, backward, len(edges)) {
			assert.Equal(t, depth, w.LoopDepth(BlockID(b)), "block %d of %v", b, edges)
		}
	}
}

// naturalLoopDepths follows the definition: a header's loop is all that reaches a latch without it.
func naturalLoopDepths(w *Flow, backward graph.Directed, blocks int) []int {
	depths := make([]int, blocks)
	for _, header := range w.Order {
		loop := map[int64]bool{}
		for _, latch := range w.Predecessors(header) {
			if w.Dominates(header, latch) {
				loop[int64(header)] = true
				walk := traverse.DepthFirst{
					Visit:    func(n graph.Node) { loop[n.ID()] = true },
					Traverse: func(e graph.Edge) bool { return e.From().ID() != int64(header) && w.Reachable(BlockID(e.To().ID())) },
				}
				walk.Walk(backward, simple.Node(latch), nil)
			}
		}
		for b := range loop {
			depths[b]++
		}
	}
	return depths
}

func TestAnInvokesResultNeedsItsEdge(t *testing.T) {
	f := firstFunction(t, `define i8 @f() personality ptr @f {
  %v = invoke i8 @f() to label %ok unwind label %pad
ok:
  %a = add i8 %v, 1
  ret i8 %a
pad:
  %l = landingpad i8 cleanup
  %b = add i8 %l, 1
  ret i8 %b
}`)
	var w Flow
	f.Flow(&w)
	assert.True(t, w.Available(named(f, "%v"), named(f, "%a")))
	assert.False(t, w.Available(named(f, "%v"), named(f, "%b")))
	assert.False(t, w.Available(named(f, "%a"), named(f, "%a")))
	assert.False(t, f.CanInsertBefore(named(f, "%l")))
	assert.True(t, f.CanInsertBefore(named(f, "%b")))
}
