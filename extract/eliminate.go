package extract

import "slices"

// An eliminator solves a graph by variable elimination, in time exponential only in its treewidth.
//
// A Boolean variable says whether a class is computed. A class that is costs as
// much as its cheapest node whose classes all are. A class that may draw on a
// shared group also has a permit for it, and two permits for one group exclude
// each other. Two classes that use each other are treated likewise, but longer
// cycles go unseen: as in a sweep, that only widens the set of choices.
type eliminator struct {
	group      []Group // by node
	permit     []int32 // by node: the variable that allows it its group, or absent
	holders    []holder
	latest     []int32 // by group: its last holder
	exclusions [][2]int32

	place  []int32 // by variable, classes first: its number in tables, or absent if it is true in every choice
	scope  []int32
	choice []int32

	planner planner
	tables  tables
}

// A holder is a class with nodes in a group.
type holder struct{ class, permit, earlier int32 }

const (
	maxSteps     = 1 << 22 // bounds the memory: a step makes about two entries
	minPasses    = 100     // over the graph; on less, a plan that fails would waste most of the budget
	maxExclusion = 8       // holders that each excludes; leaving out the rest only weakens the bound
	workPerStep  = 16      // entries of tables: the loops over them are tight
)

// model lists the variables and the exclusions.
func (e *eliminator) model(g *graph, certain []bool) {
	e.place = e.place[:0]
	for c := range int32(g.classes()) {
		if e.place = append(e.place, c); certain[c] {
			e.place[c] = absent
		}
	}
	e.latest = filled(e.latest, e.regroup(g), absent)
	e.permit = filled(e.permit, len(g.nodes), absent)
	e.holders, e.exclusions = e.holders[:0], e.exclusions[:0]
	for n, group := range e.group {
		if group == absent {
			continue
		}
		if last, c := e.latest[group], g.nodes[n].class; last == absent || e.holders[last].class != c {
			e.addHolder(g, c, group)
		}
		e.permit[n] = e.holders[e.latest[group]].permit
	}
}

// regroup fills e.group, and counts the groups. It adds one for each two classes that use each other.
func (e *eliminator) regroup(g *graph) int {
	e.group = e.group[:0]
	for _, node := range g.nodes {
		e.group = append(e.group, node.group)
	}
	groups := Group(g.groups)
	for n := int32(0); int(n) < len(g.nodes) && g.cyclic; n++ {
		c := g.nodes[n].class
		for _, d := range g.operands(n) {
			if d > c && e.group[n] == absent && e.join(g, d, c, groups) {
				e.join(g, c, d, groups)
				groups++
			}
		}
	}
	return int(groups)
}

// join puts in group the ungrouped nodes of c that have a certain operand, and reports whether there were any.
func (e *eliminator) join(g *graph, c, operand int32, group Group) (joined bool) {
	for n := g.first[c]; n < min(g.first[c+1], g.first[c]+maxRivals); n++ {
		if operands := g.operands(n); e.group[n] == absent && len(operands) <= maxWidth && slices.Contains(operands, operand) {
			e.group[n], joined = group, true
		}
	}
	return joined
}

func (e *eliminator) addHolder(g *graph, c int32, group Group) {
	permit := c // if it has no other nodes, to compute it is to use the group
	if slices.ContainsFunc(e.group[g.first[c]:g.first[c+1]], func(other Group) bool { return other != group }) {
		permit = int32(len(e.place))
		e.place = append(e.place, permit)
	}
	for i, h := 0, e.latest[group]; h != absent && i < maxExclusion; i, h = i+1, e.holders[h].earlier {
		e.exclusions = append(e.exclusions, [2]int32{permit, e.holders[h].permit})
	}
	e.holders = append(e.holders, holder{c, permit, e.latest[group]})
	e.latest[group] = int32(len(e.holders) - 1)
}

// gather sets scope to the places of the free variables that the cost of c depends on.
func (e *eliminator) gather(g *graph, c int32) {
	e.scope = append(e.scope[:0], e.place[c])
	for n := g.first[c]; n < g.first[c+1]; n++ {
		for _, used := range g.uses(n) {
			e.scope = append(e.scope, e.place[used])
		}
		if permit := e.permit[n]; permit != absent {
			e.scope = append(e.scope, e.place[permit])
		}
	}
	e.tidyScope()
}

func (e *eliminator) gatherPair(pair [2]int32) {
	e.scope = append(e.scope[:0], e.place[pair[0]], e.place[pair[1]])
	e.tidyScope()
}

func (e *eliminator) tidyScope() {
	e.scope = slices.DeleteFunc(e.scope, func(place int32) bool { return place == absent })
	slices.Sort(e.scope)
	e.scope = slices.Compact(e.scope)
}

// plan numbers the variables in their order of elimination, and reports
// whether it and the elimination take at most allowance steps.
func (e *eliminator) plan(g *graph, allowance int) bool {
	p := &e.planner
	p.reset(len(e.place))
	for c := range int32(g.classes()) {
		if e.gather(g, c); len(e.scope) > maxWidth || p.steps > allowance {
			return false
		}
		p.connect(e.scope)
		p.cost += int(g.first[c+1]-g.first[c]) << len(e.scope) / (2 * workPerStep)
	}
	for _, pair := range e.exclusions {
		e.gatherPair(pair)
		p.connect(e.scope)
	}
	if !p.plan(allowance) {
		return false
	}
	for i, v := range p.order {
		if e.place[v] != absent {
			e.place[v] = int32(i)
		}
	}
	return true
}

// solve sets choice to the cheapest, and returns its cost.
func (e *eliminator) solve(g *graph) float64 {
	e.tables.reset(len(e.place))
	for c := range int32(g.classes()) {
		e.tabulate(g, c)
	}
	for _, pair := range e.exclusions {
		e.gatherPair(pair)
		costs := e.tables.add(e.scope)
		clear(costs)
		costs[len(costs)-1] = infinity
	}
	cost := e.tables.minimize()
	e.choice = filled(e.choice, g.classes(), absent)
	for n := int32(len(g.nodes)) - 1; n >= 0; n-- { // the cheapest of a class comes last
		if e.allTrue(g.uses(n)) && e.allTrue(e.permitOf(n)) {
			e.choice[g.nodes[n].class] = n
		}
	}
	return cost
}

// tabulate adds the table for the cost of c.
func (e *eliminator) tabulate(g *graph, c int32) {
	e.gather(g, c)
	costs, own := e.tables.add(e.scope), e.mask([]int32{c})
	for i := range costs {
		if costs[i] = 0; i&own == own {
			costs[i] = infinity
		}
	}
	for n := g.first[c+1] - 1; n >= g.first[c]; n-- { // the cheapest comes last
		mask := own | e.mask(g.uses(n)) | e.mask(e.permitOf(n))
		// This visits exactly the indices that have all the bits of mask.
		for i := mask; i < len(costs); i = (i + 1) | mask {
			costs[i] = g.nodes[n].cost
		}
		e.tables.work += 16 + len(costs)/2
	}
}

func (e *eliminator) permitOf(n int32) []int32 {
	if e.permit[n] == absent {
		return nil
	}
	return e.permit[n : n+1]
}

// mask returns the bits that some variables have in an index over scope.
func (e *eliminator) mask(variables []int32) (mask int) {
	for _, v := range variables {
		if e.place[v] != absent {
			mask |= 1 << slices.Index(e.scope, e.place[v])
		}
	}
	return mask
}

func (e *eliminator) allTrue(variables []int32) bool {
	return !slices.ContainsFunc(variables, func(v int32) bool { return e.place[v] != absent && !e.tables.values[e.place[v]] })
}

// eliminate solves the graph outright, if allowance steps will do, and reports whether the search is over.
func (s *Solver) eliminate(allowance int) bool {
	g, e := &s.graph, &s.eliminator
	// With negative costs every class would want to be computed, needed or not.
	if g.negative || allowance < minPasses*g.size() {
		return false
	}
	e.model(g, s.sweeper.certain)
	planned := e.plan(g, min(allowance, maxSteps))
	if s.steps -= e.planner.steps + g.size(); !planned {
		return false
	}
	bound := e.solve(g)
	s.steps -= e.tables.work / workPerStep
	if below(bound, s.cost) {
		s.offer(e.choice)
	}
	return s.prove(bound)
}
