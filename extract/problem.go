// Package extract chooses the cheapest program that an e-graph holds.
//
// A choice picks one node for each class that it reaches from the roots, and
// pays for each of them once, however many users it has. A valid choice has no
// cycle through operands and at most one node of any group. Cyclic problems,
// costs of zero or less, and classes that nothing can compute are ordinary input.
//
// Finding the cheapest choice is NP-hard, so a [Solver] works within a budget.
// What it returns is always valid, and comes with a proved lower bound. The
// budget counts steps, not seconds: the same problem gives the same result on
// any machine. Nothing recurses, so there is no limit on depth.
package extract

import (
	"fmt"
	"math"

	"github.com/eqsat-go/eqsat/internal/scratch"
)

// A Class is a set of interchangeable nodes. Classes are numbered from 0 as they are added.
type Class int32

// A Node is one way to compute a class. Nodes are numbered from 0 as they are added.
type Node int32

// A Group is a set of nodes of which at most one may be chosen.
type Group int32

// None stands for the node of a class that a choice does not use.
const None Node = -1

// absent is the missing value of any index.
const absent = -1

// A Problem is an e-graph reduced to what extraction needs.
// The zero value is empty and ready to use.
type Problem struct {
	newest   []Node // by class: the head of its list of nodes
	nodes    []problemNode
	operands []Class // of all nodes, end to end
	needs    []need
	roots    []Class
	groups   int
	negative bool // some node costs less than nothing
}

type problemNode struct {
	cost   float64
	class  Class
	older  Node // the next in its class's list
	group  Group
	lo, hi int32 // its span of Problem.operands
	need   int32 // the head of its list in Problem.needs
}

type need struct {
	class Class
	next  int32
}

// Reset empties p and keeps its memory.
func (p *Problem) Reset() {
	*p = Problem{
		newest: p.newest[:0], nodes: p.nodes[:0], operands: p.operands[:0], needs: p.needs[:0], roots: p.roots[:0],
	}
}

// AddClass adds a class with no nodes yet.
func (p *Problem) AddClass() Class {
	p.newest = append(p.newest, None)
	return Class(len(p.newest) - 1)
}

// AddNode adds a way to compute class from operands, which it copies. Nodes may
// come in any order of classes. A node that costs +Inf is never chosen; AddNode
// panics if cost is NaN or -Inf. The other costs must be small enough to sum.
func (p *Problem) AddNode(class Class, cost float64, operands ...Class) Node {
	if !(cost >= -math.MaxFloat64) {
		panic(fmt.Sprintf("extract: a node of class %d costs %v", class, cost))
	}
	n, lo := Node(len(p.nodes)), len(p.operands)
	p.operands = append(p.operands, operands...)
	p.nodes = append(scratch.Roomy(p.nodes), problemNode{
		cost: cost, class: class, older: p.newest[class],
		group: absent, lo: int32(lo), hi: int32(len(p.operands)), need: absent,
	})
	p.newest[class] = n
	p.negative = p.negative || cost < 0
	return n
}

// AddNeed says that a choice with n must compute class too, though not
// necessarily first. A cycle through a need is valid: it is how a phi reaches
// the value that a loop carries.
func (p *Problem) AddNeed(n Node, class Class) {
	p.needs = append(p.needs, need{class, p.nodes[n].need})
	p.nodes[n].need = int32(len(p.needs) - 1)
}

// AddRoot says that every choice must compute class.
func (p *Problem) AddRoot(class Class) { p.roots = append(p.roots, class) }

// AddGroup adds a group with no nodes yet.
func (p *Problem) AddGroup() Group {
	p.groups++
	return Group(p.groups - 1)
}

// SetGroup puts n in group, and in no other.
func (p *Problem) SetGroup(n Node, group Group) { p.nodes[n].group = group }

// NumClasses returns the number of classes added.
func (p *Problem) NumClasses() int { return len(p.newest) }

// NumNodes returns the number of nodes added.
func (p *Problem) NumNodes() int { return len(p.nodes) }

// Cost returns the cost that n was added with.
func (p *Problem) Cost(n Node) float64 { return p.nodes[n].cost }

// Operands returns the operands that n was added with. The caller must not change them.
func (p *Problem) Operands(n Node) []Class {
	return p.operands[p.nodes[n].lo:p.nodes[n].hi:p.nodes[n].hi]
}

// ClassOf returns the class that n was added to.
func (p *Problem) ClassOf(n Node) Class { return p.nodes[n].class }

// Forbid makes n cost +Inf, so that it is never chosen.
func (p *Problem) Forbid(n Node) { p.nodes[n].cost = infinity }
