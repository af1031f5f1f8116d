package cost

import (
	"slices"

	"github.com/eqsat-go/eqsat/extract"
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

// isChange reports whether a choice does anything that the input does not.
func (c *cover) isChange(result extract.Result) bool {
	return slices.ContainsFunc(result.Order, func(class extract.Class) bool {
		return c.options[result.Choice[class]].changes
	})
}
