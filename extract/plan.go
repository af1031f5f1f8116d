package extract

import "slices"

// A planner orders variables for elimination. Two variables are neighbours if
// some table depends on both, and eliminating one makes neighbours of all its
// own. It always takes the variable that adds the fewest such pairs (min-fill).
type planner struct {
	order []int32
	cost  int // steps that the tables of this order will take, roughly
	steps int // taken by planning

	neighbours [][]int32 // by variable
	score      []float64 // by variable: that of its one valid entry in queue
	mark       []int32   // by variable: the last stamp that it got
	stamp      int32
	queue      queue
}

// maxWidth is the most neighbours that a variable may have when its turn comes.
const maxWidth = 20

func (p *planner) reset(variables int) {
	p.order, p.cost, p.steps, p.queue = p.order[:0], 0, variables, p.queue[:0]
	p.neighbours = slices.Grow(p.neighbours[:0], variables)[:variables]
	for v := range p.neighbours {
		p.neighbours[v] = p.neighbours[v][:0]
	}
	p.score, p.mark, p.stamp = zeroed(p.score, variables), zeroed(p.mark, variables), 0
}

// connect makes neighbours of all the variables of a scope.
func (p *planner) connect(scope []int32) {
	for _, v := range scope {
		p.markNeighbours(v)
		for _, u := range scope {
			if u != v && p.mark[u] != p.stamp {
				p.neighbours[v] = append(p.neighbours[v], u)
			}
		}
	}
}

func (p *planner) markNeighbours(v int32) {
	p.stamp++
	for _, u := range p.neighbours[v] {
		p.mark[u] = p.stamp
	}
	p.steps += 1 + len(p.neighbours[v])/4
}

// rate enters v in the queue with its current score, unless it has too many neighbours.
func (p *planner) rate(v int32) {
	degree := len(p.neighbours[v])
	if p.score[v] = infinity; degree > maxWidth {
		return
	}
	p.markNeighbours(v)
	missing := degree * (degree - 1)
	for _, u := range p.neighbours[v] {
		for _, w := range p.neighbours[u] {
			if p.mark[w] == p.stamp {
				missing--
			}
		}
		p.steps += 1 + len(p.neighbours[u])/4
	}
	p.score[v] = float64(missing*(maxWidth+1) + degree)
	p.queue.push(entry{p.score[v], v})
	p.steps += 4
}

// plan orders all the variables, and reports whether that and their elimination take at most allowance steps.
func (p *planner) plan(allowance int) bool {
	for v := range p.neighbours {
		p.rate(int32(v))
	}
	for len(p.queue) > 0 && p.cost+p.steps <= allowance {
		if next := p.queue.pop(); next.value == p.score[next.index] {
			p.eliminate(next.index)
		}
	}
	return len(p.order) == len(p.neighbours) && p.cost+p.steps <= allowance
}

func (p *planner) eliminate(v int32) {
	p.order, p.score[v] = append(p.order, v), infinity
	p.cost += 16 + 7<<len(p.neighbours[v])/workPerStep
	for _, u := range p.neighbours[v] {
		list := p.neighbours[u]
		list[slices.Index(list, v)] = list[len(list)-1]
		p.neighbours[u] = list[:len(list)-1]
	}
	p.connect(p.neighbours[v])
	for _, u := range p.neighbours[v] {
		p.rate(u)
	}
}
