package pipeline

import (
	"cmp"
	"math/rand/v2"

	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/reorder"
	"github.com/eqsat-go/eqsat/ir"
)

// A variation is a way to change optimized code that the model sees no gain in, but llc often does.
// It either has an order, or runs the engine with a bias and an effort.
type variation struct {
	order  reorder.Order
	bias   cost.Bias
	effort *effort.Effort
	seed   uint64 // if it is not 0, it picks half of the operations, and the rest are treated as usual
}

// variations were chosen, and ordered, by what they add to each other in the corpora.
var variations = []variation{
	{order: reorder.Late},
	{bias: cost.Bias{Restless: true, PastCalls: true}, effort: effort.Growing},
	{order: reorder.Early},
	{bias: cost.Bias{Restless: true, Surcharge: 1}, effort: effort.Default},
	{order: reorder.Inverted},
	{order: reorder.LateUnary},
	{bias: cost.Bias{PastCalls: true}, effort: effort.Unfiltered},
}

// Vary makes a job propose the n'th variation of its module, from 0, instead of the cheapest form.
// Once all have had their turn, they come round again on parts of each function.
func (j *Job) Vary(n int) {
	j.variation = variations[n%len(variations)]
	if n >= len(variations) {
		j.variation.seed = uint64(n)
		j.variation.bias.Restless = true
	}
	j.variation.bias.Picks = j.variation.picks
	j.Effort = cmp.Or(j.variation.effort, j.Effort)
}

func (v variation) picks(operation uint32) bool {
	return v.seed == 0 || rand.NewPCG(v.seed, uint64(operation)).Uint64()&1 == 0
}

// rearrange fills in the outcome of a variation that has an order.
func (v variation) rearrange(program *code.Program, outcome *Outcome) (err error) {
	edit := reorder.Edit(program, v.order, func(id ir.ValueID) bool { return v.picks(uint32(id)) })
	if edit != nil {
		outcome.Changes = []Change{{}}
		outcome.Text, err = edit.Render()
	}
	return err
}
