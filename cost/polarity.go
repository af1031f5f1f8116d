package cost

import (
	"github.com/eqsat-go/eqsat/code"
	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/ir"
)

// A polarity decides, from the inputs down, which sign of each value comes with the fewest signs
// applied. A search from the uses up cannot see that far ahead in a long, tangled piece. Held to
// these decisions, it has little left to choose.
type polarity struct {
	*survey
	extra   []int8 // by class: how many more signs it takes than its best twin, plus one; 0 if unknown
	avoided []bool // by class: its twin does the work
}

const (
	lookThrough = 2  // classes that only rules made
	manySigns   = 32 // more than any real count
)

func (p *polarity) decide(s *survey) {
	g := s.graph
	p.survey, p.extra, p.avoided = s, zeroed(p.extra, g.IDLimit()), zeroed(p.avoided, g.IDLimit())
	for i := range s.program.Values {
		v := &s.program.Values[i]
		if v.Op == code.Constant || p.extra[v.Class] != 0 {
			continue
		}
		classes, signs, least := [1 + code.NumSigns]egraph.ID{v.Class}, [1 + code.NumSigns]int8{}, int8(manySigns)
		for k := range classes {
			if k > 0 {
				classes[k] = g.Twin(v.Class, code.Sign(k-1))
			}
			if classes[k] != 0 && p.extra[classes[k]] == 0 {
				signs[k] = p.signsToCompute(classes[k], lookThrough)
				least = min(least, signs[k])
			}
		}
		for k, class := range classes {
			if class != 0 && p.extra[class] == 0 {
				p.extra[class], p.avoided[class] = 1+min(signs[k]-least, 1), signs[k] > least
			}
		}
	}
}

// signsToCompute counts what a class's best work needs besides the values that come for nothing.
func (p *polarity) signsToCompute(class egraph.ID, depth int) int8 {
	g, least := p.graph, int8(manySigns)
	if p.extra[class] != 0 {
		return p.extra[class] - 1
	}
	for n := range g.Nodes(class) {
		if label := g.Label(n); label.Op == ir.Phi {
			least = min(least, p.signsOnEdges(n))
		} else if !label.IsBareSign() {
			var sum int8
			for _, operand := range g.Operands(n) {
				sum += p.signsToUse(operand, depth)
			}
			least = min(least, sum)
		}
	}
	for link := p.classes[class].refinement; link != 0 && depth > 0; link = p.refinements[link].next {
		least = min(least, p.signsToCompute(p.refinements[link].to, depth-1))
	}
	return least
}

func (p *polarity) signsToUse(class egraph.ID, depth int) int8 {
	switch {
	case p.graph.ConstantOf(class) != 0:
		return 0
	case p.extra[class] != 0:
		return p.extra[class] - 1
	case depth == 0:
		return manySigns
	default: // it takes an instruction of its own
		return min(manySigns, 1+p.signsToCompute(class, depth-1))
	}
}

// signsOnEdges looks only at the inputs that are decided. Those round a loop will follow the phi.
func (p *polarity) signsOnEdges(phi egraph.NodeID) (sum int8) {
	ref, sign, flipped := p.graph.Leaf(phi)
	for _, edge := range p.program.Incoming(&p.program.Values[ref]) {
		class := p.program.Values[edge.Value].Class
		if flipped {
			class = p.graph.Twin(class, sign)
		}
		sum = min(manySigns, sum+max(p.extra[class]-1, 0))
	}
	return sum
}

// narrow forbids the work of each class whose twin is to do it.
func (p *polarity) narrow(c *cover) {
	p.decide(&c.survey)
	for n, o := range c.options {
		d := c.demands[c.problem.ClassOf(extract.Node(n))]
		if d.first && p.avoided[d.class] && (o.nodes >= 0 || o.refines) {
			c.problem.Forbid(extract.Node(n))
		}
	}
}
