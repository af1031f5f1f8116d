package greedy

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Weigher prices single folds in a function as it stands, and keeps none. It serves one goroutine.
type Weigher struct{ combiner *Combiner }

// NewWeigher returns a weigher for a strategy's rules. It ignores their oneuse conditions, as saturation does.
func NewWeigher(strategy *Strategy) Weigher {
	c := NewCombiner(strategy)
	c.matcher.builder.HasOneUse = nil
	return Weigher{c}
}

// Load turns to the function of a task.
func (w Weigher) Load(task *pipeline.Task) {
	w.combiner.task = task
	p := task.Program.Clone()
	shareDuplicates(p)
	w.combiner.dag.load(p)
}

// shareDuplicates gives the users of a repeated operation its first copy in the block. The model pays
// once for the two, so doing without one of them saves nothing.
func shareDuplicates(p *code.Program) {
	type operation struct {
		label code.Label
		args  [code.MaxOperands]code.Ref
		block ir.BlockID
	}
	firsts, shared := map[operation]code.Ref{}, make([]code.Ref, len(p.Values))
	for i := range p.Values {
		v := &p.Values[i]
		for slot, arg := range v.Operands() {
			v.Args[slot] = shared[arg]
		}
		key := operation{v.Label, v.Args, v.Block}
		if _, isRepeat := firsts[key]; !isRepeat || !v.Op.Pure() {
			firsts[key] = code.Ref(i)
		}
		shared[i] = firsts[key]
	}
	for i := range p.Uses {
		p.Uses[i].Value = shared[p.Uses[i].Value]
	}
	for i := range p.Edges {
		p.Edges[i].Value = shared[p.Edges[i].Value]
	}
}

// Weigh returns what a value's surroundings cost without a rewrite there, and with the best use of it.
// It reports false if the rewrite does not apply to the value's own code.
func (w Weigher) Weigh(v code.Ref, r *saturate.Rewrite) (before, after float64, applies bool) {
	c := w.combiner
	if !c.dag.isLive(v) {
		return 0, 0, false
	}
	for _, m := range c.matchAt(v, nil) {
		if m.name == NameOf(r) && c.attempt(func() bool { return c.apply(v, m) }) {
			without, with := c.prices()
			if !applies || with-without < after-before {
				before, after, applies = without, with, true
			}
		}
		c.dag.rollBack()
	}
	return before, after, applies
}
