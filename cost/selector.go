package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/egraph"
	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// The budget of one extraction, in the solver's steps. It grows with the problem.
const (
	baseSteps    = 200_000
	stepsPerNode = 200
)

// Freedom says what extraction may do besides choosing among a graph's nodes.
type Freedom struct {
	InvertBranches bool // give a branch the inverse of its condition
	PlaceSigns     bool // apply a sign in a block where the program has neither the value nor its twin
}

// A Selector prices programs and extracts them from graphs. It keeps its memory between calls, and
// serves one goroutine. The zero value is ready to use.
type Selector struct {
	cover       cover
	polarity    polarity
	narrowed    code.Program
	emitter     emitter
	solver      extract.Solver
	scratch     *code.Graph
	classes     []egraph.ID
	paidForSign bool
}

// A Charge is one machine instruction of a program's price.
type Charge struct {
	Instruction string
	Price       float64
	Weight      float64 // how many times the price counts
	Block       ir.BlockID
	Value       code.Ref // the first value that it computes, or that it takes if it is an outside user
}

// Price returns what a program costs as it stands: its machine instructions, weighted by block.
func (s *Selector) Price(m *Model, p *code.Program) float64 {
	price, _ := s.price(m, p, false)
	return price
}

// PaidForSign reports whether the last price included an instruction that only applies a sign.
func (s *Selector) PaidForSign() bool { return s.paidForSign }

// Charges is like Price, but also lists the instructions that cost something, in order of use.
func (s *Selector) Charges(m *Model, p *code.Program) (float64, []Charge) {
	return s.price(m, p, true)
}

func (s *Selector) price(m *Model, p *code.Program, itemize bool) (price float64, charges []Charge) {
	if s.scratch == nil {
		s.scratch = code.NewGraph()
	}
	s.classes = s.classes[:0]
	for i := range p.Values {
		s.classes = append(s.classes, p.Values[i].Class)
	}
	defer func() { // the classes belong to the caller's graph
		for i, class := range s.classes {
			p.Values[i].Class = class
		}
	}()
	s.scratch.Load(p)
	c := &s.cover
	if !c.build(s.scratch, m, false, Freedom{}) {
		return math.Inf(1), nil
	}
	result := s.solver.Solve(&c.problem, extract.Options{Steps: c.budget()})
	s.paidForSign = slices.ContainsFunc(result.Order, func(class extract.Class) bool { return c.paysForSign(c.options[result.Choice[class]]) })
	if itemize && result.Found {
		charges = c.charges(result)
	}
	return result.Cost/c.unit + c.repeats, charges
}

func (c *cover) paysForSign(o option) bool {
	switch {
	case o.price == 0:
		return false
	case o.nodes < 0: // a recombined form is left by applying the sign that llc moved
		return o.instruction.Is(targets.Recombined)
	default:
		return o.instruction.plain && c.graph.Label(c.matched[o.nodes]).Op.IsSign()
	}
}

func (c *cover) budget() int { return baseSteps + stepsPerNode*c.problem.NumNodes() }

func (c *cover) charges(result extract.Result) []Charge {
	values := make([]code.Ref, c.graph.IDLimit())
	for i := len(c.program.Values) - 1; i >= 0; i-- {
		values[c.program.Values[i].Class] = code.Ref(i)
	}
	var charges []Charge
	for _, class := range result.Order {
		if o, d := c.options[result.Choice[class]], c.demands[class]; o.price > 0 {
			name := o.instruction.Name
			if name == "" { // no instruction of the target computes the operation
				name = c.graph.Label(c.matched[o.nodes]).Op.String()
			}
			charges = append(charges, Charge{name, o.price, c.weightOf(o.instruction, d.block), d.block, values[d.class]})
		}
	}
	return charges
}

// An Extraction is the outcome of [Selector.Cheapest].
type Extraction struct {
	Found   bool    // a program was written that the search priced below the cutoff
	Optimal bool    // no choice is cheaper than that one or, if none was found, than the cutoff
	Bound   float64 // no choice costs less
}

// Cheapest writes to out the cheapest program in a settled graph, if one costs less than cutoff.
// Of equally cheap ones, it takes that which changes least. The search takes a value with several
// signed users to be as easy to absorb as it was in the loaded program, so a caller should
// [Selector.Price] the result before it relies on the saving.
func (s *Selector) Cheapest(m *Model, g *code.Graph, freedom Freedom, cutoff float64, out *code.Program) Extraction {
	c := &s.cover
	if g.ConfusesSigns() {
		return Extraction{}
	}
	if !c.build(g, m, true, freedom) {
		return Extraction{Optimal: true, Bound: cutoff}
	}
	options := extract.Options{Steps: c.budget(), Cutoff: cutoff * c.unit, HasCutoff: true, Grain: c.unit / quarters}
	result := s.solver.Solve(&c.problem, options)
	found := Extraction{
		Found:   result.Found && s.emitter.emit(c, result, out),
		Optimal: result.Optimal,
		Bound:   min(cutoff, math.Floor(result.Bound/c.unit*quarters)/quarters),
	}
	if found.Optimal {
		return found
	}
	s.polarity.narrow(c)
	if found.Found {
		options.Cutoff = result.Cost
	}
	if result = s.solver.Solve(&c.problem, options); result.Found && s.emitter.emit(c, result, &s.narrowed) {
		*out, s.narrowed, found.Found = s.narrowed, *out, true
		found.Optimal = result.Cost/c.unit < found.Bound+1.0/quarters
	}
	return found
}

// Prices are whole quarters of an instruction; what is left over counts changed nodes.
const quarters = 4
