package extract_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/eqsat-go/eqsat/extract"
)

// A spec is a problem as plain data, which the tests judge without any code of the package.
type spec struct {
	Classes, Groups int
	Nodes           []specNode
	Roots           []extract.Class
}

type specNode struct {
	Class           extract.Class
	Cost            float64
	Operands, Needs []extract.Class
	Group           int // from 1; 0 for none
}

func (s *spec) problem() *extract.Problem {
	p := new(extract.Problem)
	for range s.Classes {
		p.AddClass()
	}
	for range s.Groups {
		p.AddGroup()
	}
	for _, n := range s.Nodes {
		id := p.AddNode(n.Class, n.Cost, n.Operands...)
		for _, c := range n.Needs {
			p.AddNeed(id, c)
		}
		if n.Group > 0 {
			p.SetGroup(id, extract.Group(n.Group-1))
		}
	}
	for _, c := range s.Roots {
		p.AddRoot(c)
	}
	return p
}

// reach lists the classes that choice uses. It stops at the first that has no node, and returns it too.
func (s *spec) reach(choice []extract.Node) (used []extract.Class, missing extract.Class) {
	seen := make([]bool, s.Classes)
	for todo := slices.Clone(s.Roots); len(todo) > 0; todo = todo[1:] {
		c := todo[0]
		if choice[c] == extract.None {
			return used, c
		}
		if !seen[c] {
			seen[c], used = true, append(used, c)
			todo = append(append(todo, s.Nodes[choice[c]].Operands...), s.Nodes[choice[c]].Needs...)
		}
	}
	return used, -1
}

// cost prices a choice, at +Inf if it is not valid.
func (s *spec) cost(choice []extract.Node) float64 {
	used, missing := s.reach(choice)
	done, members, total := make([]bool, s.Classes), make([]int, s.Groups+1), 0.0
	for before := -1; before != len(used); {
		before = len(used)
		slices.Reverse(used)
		used = slices.DeleteFunc(used, func(c extract.Class) bool {
			n := s.Nodes[choice[c]]
			done[c] = n.Class == c && !slices.ContainsFunc(n.Operands, func(o extract.Class) bool { return !done[o] })
			if done[c] {
				total += n.Cost
				members[n.Group]++
			}
			return done[c]
		})
	}
	if missing >= 0 || len(used) > 0 || slices.ContainsFunc(members[1:], func(n int) bool { return n > 1 }) {
		return math.Inf(1)
	}
	return total
}

// bruteForce returns the cost of the cheapest valid choice, by trying them all.
func (s *spec) bruteForce() float64 {
	choice := slices.Repeat([]extract.Node{extract.None}, s.Classes)
	var complete func() float64
	complete = func() float64 {
		_, c := s.reach(choice)
		if c < 0 {
			return s.cost(choice)
		}
		best := math.Inf(1)
		for i, n := range s.Nodes {
			if n.Class == c {
				choice[c] = extract.Node(i)
				best = min(best, complete())
			}
		}
		choice[c] = extract.None
		return best
	}
	return complete()
}

// specs draws small problems. Each feature is absent from some, since each turns a shortcut off.
var specs = rapid.Custom(func(t *rapid.T) *spec {
	s := &spec{Classes: rapid.IntRange(1, 10).Draw(t, "classes"), Groups: rapid.IntRange(0, 3).Draw(t, "groups")}
	class := func(from int) *rapid.Generator[extract.Class] {
		return rapid.Map(rapid.IntRange(from, s.Classes-1), func(c int) extract.Class { return extract.Class(c) })
	}
	costs := rapid.SampledFrom([][]float64{
		{0, 1, 2, 3, 5, 8}, {1}, {0, 0, 1024, 1025}, {-3, -1, 0, 1, 4}, {0.1, 0.2, 0.7, math.Inf(1)},
	}).Draw(t, "costs")
	cyclic, needs := rapid.Bool().Draw(t, "cyclic"), rapid.IntRange(0, 1).Draw(t, "needs")
	for c := range s.Classes {
		for range rapid.SampledFrom([]int{2, 3, 1, 2, 3, 4, 1, 0}).Draw(t, "nodes") {
			n := specNode{Class: extract.Class(c), Cost: rapid.SampledFrom(costs).Draw(t, "cost")}
			for range rapid.SampledFrom([]int{2, 1, 1, 2, 3, 0}).Draw(t, "arity") {
				if cyclic && rapid.IntRange(0, 3).Draw(t, "anywhere") == 0 {
					n.Operands = append(n.Operands, class(0).Draw(t, "operand"))
				} else if c+1 < s.Classes {
					n.Operands = append(n.Operands, class(c+1).Draw(t, "operand"))
				}
			}
			n.Needs = rapid.SliceOfN(class(0), 0, needs).Draw(t, "needs")
			if rapid.Bool().Draw(t, "grouped") {
				n.Group = rapid.IntRange(0, s.Groups).Draw(t, "group")
			}
			s.Nodes = append(s.Nodes, n)
		}
	}
	s.addPairs(t, class(0))
	s.Nodes = rapid.Permutation(s.Nodes).Draw(t, "order")
	s.Roots = rapid.SliceOfN(class(0), 1, 3).Draw(t, "roots")
	return s
})

// addPairs adds classes in the shape of a value and its negation, which the solver
// treats specially and chance would seldom draw, and makes some nodes use them.
func (s *spec) addPairs(t *rapid.T, class *rapid.Generator[extract.Class]) {
	for range rapid.IntRange(0, 2).Draw(t, "pairs") {
		first := extract.Class(s.Classes)
		s.Classes += 2
		for i := range s.Nodes {
			if sign := rapid.IntRange(0, 7).Draw(t, "sign"); sign >= 6 {
				s.Nodes[i].Operands = append(s.Nodes[i].Operands, first+extract.Class(sign-6))
			}
		}
		work := rapid.SliceOfN(class, 2, 2).Draw(t, "work")
		other := rapid.SampledFrom([][]extract.Class{{first + 1, first}, {work[1], work[0]}}).Draw(t, "negated")
		for sign := range extract.Class(2) {
			s.Nodes = append(s.Nodes,
				specNode{Class: first + sign, Operands: []extract.Class{work[sign]}},
				specNode{Class: first + sign, Operands: []extract.Class{other[sign]}, Cost: 1})
		}
	}
}

// tangle returns a problem that is too wide to solve soon: its nodes take operands from anywhere.
func tangle(seed uint64, classes int, cyclic bool) *spec {
	random := rand.New(rand.NewPCG(seed, 0))
	s := &spec{Classes: classes, Roots: []extract.Class{0, 1, 2, 3, 4, 5, 6, 7}}
	for c := range classes {
		for k := range 4 {
			n := specNode{Class: extract.Class(c), Cost: float64(10 + random.IntN(20))}
			for i := 0; i < 3 && c < classes*9/10; i++ {
				lowest := c + 1
				if cyclic && k == 0 {
					lowest = 0
				}
				n.Operands = append(n.Operands, extract.Class(lowest+random.IntN(min(classes/4, classes-lowest))))
			}
			s.Nodes = append(s.Nodes, n)
		}
	}
	return s
}
