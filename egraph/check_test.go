package egraph

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Check names the broken invariants of a rebuilt graph.
func (g *Graph) Check() error {
	return errors.Join(g.checkNodes(), g.checkClasses(), g.checkUses())
}

func (g *Graph) checkNodes() error {
	// Index the nodes afresh: asking the real table would let its bugs vouch for themselves.
	seen := map[string]NodeID{}
	for n := range g.AllNodes() {
		operands := slices.Clone(g.Operands(n))
		if slices.ContainsFunc(operands, func(id ID) bool { return g.Find(id) != id }) {
			return fmt.Errorf("node %d has a stale operand in %v", n, operands)
		}
		if g.Commutative(g.Op(n)) && len(operands) >= 2 {
			slices.Sort(operands[:2])
		}
		key := fmt.Sprint(g.Op(n), g.Data(n), operands)
		if other, ok := seen[key]; ok {
			return fmt.Errorf("nodes %d and %d are both %s", other, n, key)
		}
		seen[key] = n
		if found := g.LookupNode(g.Op(n), g.Data(n), operands...); found != n {
			return fmt.Errorf("looking up node %d finds %d", n, found)
		}
	}
	if len(seen) != g.NumNodes() || len(seen) != g.table.count {
		return fmt.Errorf("%d nodes, but %d counted and %d in the table", len(seen), g.NumNodes(), g.table.count)
	}
	return nil
}

func (g *Graph) checkClasses() error {
	classes, nodes := 0, 0
	for class := range g.Classes() {
		members := slices.Collect(g.Nodes(class))
		if len(members) == 0 || slices.ContainsFunc(members, func(n NodeID) bool { return g.ClassOf(n) != class }) {
			return fmt.Errorf("class %d lists the nodes %v", class, members)
		}
		shown := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(members), g.Subsumed)))
		if visible := slices.Sorted(g.Visible(class)); !slices.Equal(visible, shown) {
			return fmt.Errorf("class %d shows the nodes %v, and not %v", class, visible, shown)
		}
		if err := g.checkRing(NodeID(class)); err != nil {
			return err
		}
		classes, nodes = classes+1, nodes+len(members)
	}
	if classes != g.NumClasses() || nodes != g.NumNodes() {
		return fmt.Errorf("%d classes list %d nodes, but %d and %d are counted", classes, nodes, g.NumClasses(),
			g.NumNodes())
	}
	return nil
}

// checkRing checks that walking the visible nodes of a class takes no time for the others.
func (g *Graph) checkRing(anchor NodeID) error {
	if len(g.visible) == 0 {
		return nil
	}
	for n := g.visible[anchor].next; n != anchor; n = g.visible[n].next {
		if !g.shown(n) {
			return fmt.Errorf("hidden node %d is on the ring of class %d", n, anchor)
		}
	}
	return nil
}

func (g *Graph) checkUses() error {
	listed := map[use]bool{}
	for class := range g.Classes() {
		for u := g.links[class].firstUse; u != 0; u = g.uses[u].next {
			listed[use{g.uses[u].node, uint32(class)}] = true
		}
	}
	for n := range g.AllNodes() {
		for _, class := range g.Operands(n) {
			if !listed[use{n, uint32(class)}] {
				return fmt.Errorf("class %d does not list its user %d", class, n)
			}
		}
	}
	return nil
}

func TestCheckSeesDamage(t *testing.T) {
	for _, tc := range []struct {
		name, want string
		damage     func(g *Graph, a, b ID)
	}{
		{"no rebuild", "stale operand", func(g *Graph, a, b ID) { g.Union(a, b) }},
		{"lost use", "does not list its user", func(g *Graph, a, _ ID) { g.links[a].firstUse = 0 }},
		{"crossed rings", "lists the nodes",
			func(g *Graph, a, b ID) { g.links[a].next, g.links[b].next = NodeID(b), NodeID(a) }},
		{"lost slot", "looking up", func(g *Graph, a, _ ID) { g.table.remove(g.hash(NodeID(a)), NodeID(a)) }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			g := New()
			a, b := g.Add(0, 0), g.Add(0, 1)
			g.Add(1, 0, a, b)
			require.NoError(t, g.Check())
			tc.damage(g, a, b)
			assert.ErrorContains(t, g.Check(), tc.want)
		})
	}
}
