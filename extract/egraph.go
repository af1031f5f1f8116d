package extract

import (
	"errors"
	"fmt"

	"github.com/eqsat-go/eqsat/egraph"
)

// A CostFunc prices one node, without its operands. +Inf bars the node.
type CostFunc func(g *egraph.Graph, n egraph.NodeID) float64

// Size is the CostFunc that counts nodes.
func Size(*egraph.Graph, egraph.NodeID) float64 { return 1 }

// A Program is what Cheapest chose from an e-graph.
type Program struct {
	// Terms has a term for each root. They share their common parts in memory,
	// so they may be far larger as trees than Nodes is.
	Terms []egraph.Term
	// Nodes lists each chosen node once, after the nodes of its operands.
	Nodes       []egraph.NodeID
	Cost, Bound float64 // as in Result
	Optimal     bool
}

// ErrNoTerm says that a root has no finite term, or that no choice beats the cutoff.
var ErrNoTerm = errors.New("extract: no term")

func noFiniteTerm(root Class) error {
	return fmt.Errorf("%w for class %d is finite and free of barred nodes", ErrNoTerm, root)
}

// Cheapest extracts the roots of a rebuilt e-graph together, and pays once for
// each node that they use. It passes over subsumed nodes.
func Cheapest(g *egraph.Graph, cost CostFunc, opts Options, roots ...egraph.ID) (Program, error) {
	p, nodes := problemOf(g, cost)
	for _, root := range roots {
		p.AddRoot(Class(g.Find(root)))
	}
	r := new(Solver).Solve(p, opts)
	if r.Blocked != absent {
		return Program{}, noFiniteTerm(r.Blocked)
	}
	if !r.Found {
		return Program{}, fmt.Errorf("%w was found below the cutoff", ErrNoTerm)
	}
	program := Program{Cost: r.Cost, Bound: r.Bound, Optimal: r.Optimal}
	terms := make([]egraph.Term, p.NumClasses())
	for _, c := range r.Order {
		n := nodes[r.Choice[c]]
		var operands []egraph.Term
		for _, operand := range p.Operands(r.Choice[c]) {
			operands = append(operands, terms[operand])
		}
		terms[c] = egraph.Node(g.Op(n), g.Data(n), operands...)
		program.Nodes = append(program.Nodes, n)
	}
	for _, root := range p.roots {
		program.Terms = append(program.Terms, terms[root])
	}
	return program, nil
}

// problemOf returns a problem whose classes are the IDs of g, and the e-node for each of its nodes.
func problemOf(g *egraph.Graph, cost CostFunc) (*Problem, []egraph.NodeID) {
	p := new(Problem)
	for range g.IDLimit() {
		p.AddClass()
	}
	var nodes []egraph.NodeID
	var operands []Class
	for n := range g.AllNodes() {
		if g.Subsumed(n) {
			continue
		}
		operands = operands[:0]
		for _, id := range g.Operands(n) {
			operands = append(operands, Class(g.Find(id)))
		}
		p.AddNode(Class(g.ClassOf(n)), cost(g, n), operands...)
		nodes = append(nodes, n)
	}
	return p, nodes
}
