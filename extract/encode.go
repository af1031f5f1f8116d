package extract

import "github.com/eqsat-go/eqsat/extract/internal/maxsat"

// An encoder states a graph as a MaxSAT problem, with a variable for each class and each node.
// It lets a class have several true nodes, since leaving out all but one costs nothing.
type encoder struct {
	maxsat.Solver
	stage   stage
	classes int32
	vars    []maxsat.Var
	choice  []int32
}

// A stage says which part of the costs the encoder holds.
type stage uint8

const (
	unencoded  stage = iota
	wholeCosts       // without what only breaks ties, which would split the cores into many small ones
	allCosts
)

func (e *encoder) class(c int32) maxsat.Var { return maxsat.Var(1 + c) }
func (e *encoder) node(n int32) maxsat.Var  { return maxsat.Var(1 + e.classes + n) }

func (e *encoder) encode(g *graph, sh *shifter) {
	e.classes, e.stage = int32(g.classes()), wholeCosts
	e.Reset(g.classes()+len(g.nodes), sh.base)
	e.Steps += g.size()
	for c := range e.classes {
		e.encodeClass(g, sh, c)
	}
	for _, root := range g.roots {
		e.Require(e.class(root))
	}
	if g.cyclic {
		e.forbidCycles(g)
	}
	firstPair := e.classes + int32(g.groups)
	for item := e.classes; int(item) < len(sh.due); item++ {
		members := e.members(g, sh, item)
		if item < firstPair {
			e.AtMostOne(members)
		} else {
			e.WeighExcess(members, sh.due[item])
		}
		if sh.required[item] {
			e.Hint(members)
		}
	}
	for n := range g.nodes {
		node := &g.nodes[n]
		e.Weigh(e.node(int32(n)), node.whole-sh.due[node.item])
	}
	e.avoidHeavyTies(g)
}

func (e *encoder) encodeClass(g *graph, sh *shifter, c int32) {
	e.Choose(e.class(c), e.node(g.first[c]), e.node(g.first[c+1]))
	if sh.required[c] {
		e.Require(e.class(c))
	}
	for n := g.first[c]; n < g.first[c+1]; n++ {
		e.Imply(e.node(n), e.class(c))
		for _, used := range g.uses(n) {
			e.Imply(e.node(n), e.class(used))
		}
	}
}

// members returns the variables of an item's nodes. A class stands
// in for all its nodes, since it is known to be true before they are.
func (e *encoder) members(g *graph, sh *shifter, item int32) []maxsat.Var {
	e.vars = e.vars[:0]
	for n := sh.last[item]; n != absent; n = sh.earlier[n] {
		if c := g.nodes[n].class; n == g.first[c+1]-1 && g.soleItem(c) == item {
			e.vars, n = append(e.vars, e.class(c)), g.first[c]
		} else {
			e.vars = append(e.vars, e.node(n))
		}
	}
	return e.vars
}

// forbidCycles tells the solver of the operands that may lie on a cycle.
func (e *encoder) forbidCycles(g *graph) {
	for c := range e.classes {
		if !g.onCycle(c) {
			continue
		}
		e.Acyclic(e.class(c))
		for n := g.first[c]; n < g.first[c+1]; n++ {
			for _, operand := range g.operands(n) {
				if g.together(c, operand) {
					e.Operand(e.node(n), e.class(operand))
				}
			}
		}
	}
}

// avoidHeavyTies steers the first assignments away from the nodes that will lose most on ties.
func (e *encoder) avoidHeavyTies(g *graph) {
	heaviest := 0.0
	for n := range g.nodes {
		heaviest = max(heaviest, g.nodes[n].tie())
	}
	for n := int32(0); int(n) < len(g.nodes) && heaviest > 0; n++ {
		if g.nodes[n].tie() > heaviest/4 {
			e.Avoid(e.node(n))
		}
	}
}

// weighTies adds what only breaks ties, and reports whether there is any.
func (e *encoder) weighTies(g *graph) (some bool) {
	e.stage = allCosts
	for n := range g.nodes {
		tie := g.nodes[n].tie()
		e.Weigh(e.node(int32(n)), tie)
		some = some || tie > 0
	}
	return some
}

// decode returns the choice that the solver has found.
func (e *encoder) decode() []int32 {
	e.choice = filled(e.choice, int(e.classes), absent)
	for c := range e.classes {
		if e.True(e.class(c)) {
			e.choice[c] = int32(e.Chosen(e.class(c)) - e.node(0))
		}
	}
	return e.choice
}
