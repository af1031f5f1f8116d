package egraph_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
)

// A reference is the plainest e-graph that could work. It shares no code with
// the real one: it compares all nodes to rebuild, and tries all nodes to match.
type reference struct {
	commutative []egraph.Op
	nodes       []referenceNode
	parent      []int
	byKey       map[string]int
}

type referenceNode struct {
	op       egraph.Op
	data     uint32
	operands []int
	class    int
}

type bindings map[int]int

func newReference(commutative []egraph.Op) *reference {
	return &reference{commutative: commutative, byKey: map[string]int{}}
}

func (r *reference) find(class int) int {
	for r.parent[class] != class {
		class = r.parent[class]
	}
	return class
}

func (r *reference) union(a, b int) { r.parent[r.find(a)] = r.find(b) }

// orders returns the canonical operands of n, in each order that it stands for.
func (r *reference) orders(n referenceNode) [][]int {
	operands := make([]int, len(n.operands))
	for i, class := range n.operands {
		operands[i] = r.find(class)
	}
	if len(operands) < 2 || !slices.Contains(r.commutative, n.op) {
		return [][]int{operands}
	}
	return [][]int{operands, append([]int{operands[1], operands[0]}, operands[2:]...)}
}

func (r *reference) key(n referenceNode) string {
	return fmt.Sprint(n.op, n.data, slices.MinFunc(r.orders(n), slices.Compare))
}

func (r *reference) add(t egraph.Term, vars bindings) int {
	if v, ok := t.Variable(); ok {
		return vars[v]
	}
	n := referenceNode{op: t.Op, data: t.Data}
	for _, operand := range t.Operands {
		n.operands = append(n.operands, r.add(operand, vars))
	}
	if class, ok := r.byKey[r.key(n)]; ok {
		return class
	}
	n.class = len(r.parent)
	r.parent, r.nodes, r.byKey[r.key(n)] = append(r.parent, n.class), append(r.nodes, n), n.class
	return n.class
}

func (r *reference) rebuild() {
	for before := -1; before != len(r.nodes); {
		before = len(r.nodes)
		clear(r.byKey)
		r.nodes = slices.DeleteFunc(r.nodes, func(n referenceNode) bool {
			key := r.key(n)
			duplicate, ok := r.byKey[key]
			if ok {
				r.union(n.class, duplicate)
			}
			r.byKey[key] = n.class
			return ok
		})
	}
}

func (r *reference) classes() []int {
	var classes []int
	for class, parent := range r.parent {
		if class == parent {
			classes = append(classes, class)
		}
	}
	return classes
}

// match returns every way to extend the bindings so that the class holds t.
func (r *reference) match(t egraph.Term, class int, vars bindings) []bindings {
	if v, ok := t.Variable(); ok {
		if bound, ok := vars[v]; ok && bound != class {
			return nil
		}
		vars = maps.Clone(vars)
		vars[v] = class
		return []bindings{vars}
	}
	var all []bindings
	for _, n := range r.nodes {
		if n.op != t.Op || len(n.operands) != len(t.Operands) || r.find(n.class) != class ||
			n.data != t.Data && !t.Equal(egraph.Any(t.Op, t.Operands...)) {
			continue
		}
		for _, operands := range r.orders(n) {
			partial := []bindings{vars}
			for i, operand := range operands {
				partial = flatMap(partial, func(b bindings) []bindings { return r.match(t.Operands[i], operand, b) })
			}
			all = append(all, partial...)
		}
	}
	return all
}

func (r *reference) matchRule(rule egraph.Rule, root int) []bindings {
	found := r.match(rule.LHS, root, bindings{})
	for _, clause := range rule.Also {
		found = flatMap(found, func(b bindings) []bindings {
			return flatMap(r.classes(), func(class int) []bindings {
				named := r.match(egraph.Var(clause.Var), class, b)
				return flatMap(named, func(b bindings) []bindings { return r.match(clause.Pattern, class, b) })
			})
		})
	}
	return found
}

func (r *reference) iterate(rules []egraph.Rule) {
	var rewrites []func()
	for _, rule := range rules {
		for _, root := range r.classes() {
			for _, vars := range r.matchRule(rule, root) {
				rewrites = append(rewrites, func() { r.union(root, r.add(rule.RHS, vars)) })
			}
		}
	}
	for _, rewrite := range rewrites {
		rewrite()
	}
	r.rebuild()
}

func flatMap[T any](items []T, f func(T) []bindings) []bindings {
	var all []bindings
	for _, item := range items {
		all = append(all, f(item)...)
	}
	return all
}
