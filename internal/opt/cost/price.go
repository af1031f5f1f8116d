package cost

import (
	"math"

	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/ir"
)

// A Pricer prices programs as they stand, by the covering that also chooses among forms. It keeps its
// memory between calls, and serves one goroutine. The zero value is ready to use.
type Pricer struct {
	graph  *code.Graph
	region Region
	cover  cover
	solver extract.Solver
}

// A Charge is one machine instruction of a program's price.
type Charge struct {
	Instruction string
	Price       float64
	Weight      float64 // how many times the price counts
	Block       ir.BlockID
	Value       code.Ref // the first value that it computes, or that it takes if it is an outside user
}

// Price returns what a program costs: its machine instructions, weighted by block.
func (p *Pricer) Price(m *Model, program *code.Program) float64 {
	result := p.solve(m, program)
	return result.Cost + p.cover.repeats
}

// Charges is like Price, but also lists the instructions that cost something, in order of use.
func (p *Pricer) Charges(m *Model, program *code.Program) (price float64, charges []Charge) {
	c, result := &p.cover, p.solve(m, program)
	values := make([]code.Ref, p.graph.IDLimit())
	for i := len(c.program.Values) - 1; i >= 0; i-- {
		values[c.program.Values[i].Class] = code.Ref(i)
	}
	for _, class := range result.Order {
		o, d := c.options[result.Choice[class]], c.demands[class]
		if o.price == 0 {
			continue
		}
		charge := Charge{Price: o.price, Weight: c.program.Weights[d.block], Block: d.block, Value: values[d.class]}
		if o.tile != nil {
			charge.Instruction, charge.Weight = o.tile.Name, c.weightOf(o.tile, d.block)
		}
		if charge.Instruction == "" { // no instruction of the target computes the operation
			charge.Instruction = p.graph.Label(c.matched[o.nodes].node).Op.String()
		}
		charges = append(charges, charge)
	}
	return result.Cost + c.repeats, charges
}

func (p *Pricer) solve(m *Model, program *code.Program) extract.Result {
	if p.graph == nil {
		p.graph = code.NewGraph(new(code.Views), false)
	}
	// Loading sets the classes of a program's values, and those of the caller's belong to its own graph.
	values := p.region.Values[:0]
	values = append(values, program.Values...)
	p.region.Program = *program
	p.region.Values = values
	p.graph.Load(&p.region.Program)
	c := &p.cover
	c.prepare(p.graph, false, Freedom{})
	if !c.build(m, &p.region) {
		return extract.Result{Cost: math.Inf(1)}
	}
	return p.solver.Solve(&c.problem, extract.Options{Steps: effort.Default.Steps.For(c.problem.NumNodes())})
}
