package cost

import (
	"math"
	"slices"

	"github.com/eqsat-go/eqsat/extract"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
)

// A Bias tilts extraction towards forms that the model would pass over. It is for a caller that compiles
// the result, and keeps it only if the code is better. The zero value is no bias.
type Bias struct {
	// Restless breaks ties away from the input. The search then proves no bound.
	Restless bool
	// Surcharge, with Restless, is added to the price of each operation that the input has, in quarters
	// of an instruction. So a form may win that is a little dearer.
	Surcharge int
	// Picks says which of the input's operations Restless applies to, by their nodes.
	Picks func(node uint32) bool
	// PastCalls lets a duplicate be hoisted even where its value must then outlive a call.
	PastCalls bool
}

// SetBias applies a bias to all later extraction. Prices are still the model's own.
func (s *Selector) SetBias(bias Bias) { s.cover.bias = bias }

// restlessness outweighs what it costs to break a tie towards a few changed nodes.
const restlessness = 4

// surcharge returns what the bias adds to the cost of a node that the input has.
func (c *cover) surcharge(m matchedNode) float64 {
	b := &c.bias
	if !b.Restless || !b.Picks(uint32(m.node)) {
		return 0
	}
	return restlessness + float64(b.Surcharge)*c.program.Weights[m.block]*c.unit/quarters
}

// biased returns the form of a region that costs least with its surcharges, whatever its price.
func (s *Selector) biased(m *Model, r *Region, e *effort.Effort) Extraction {
	c, price := &s.cover, s.Price(m, &r.Program)
	found := Extraction{Before: &r.Program, Price: price, NewPrice: price}
	if math.IsInf(price, 1) || !c.build(m, r) {
		return found
	}
	steps := e.Steps.For(c.problem.NumNodes())
	for range maxRepairs + 1 {
		options := extract.Options{Steps: max(steps, 1), Start: c.start, Grain: c.unit / quarters}
		result := s.solver.Solve(&c.problem, options)
		steps -= result.Steps
		changes := func(class extract.Class) bool { return c.options[result.Choice[class]].changes }
		if !result.Found || !slices.ContainsFunc(result.Order, changes) {
			break
		}
		wrong, _ := s.emitter.emit(c, result, &s.best)
		if wrong == nil {
			found.After, found.NewPrice = &s.best, s.Price(m, &s.best)
			break
		}
		for _, option := range wrong {
			c.problem.Forbid(option)
		}
	}
	return found
}
