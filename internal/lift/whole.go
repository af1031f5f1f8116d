package lift

import (
	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// PriceAll returns the price of all the pure code in a function, and not only of what rules can
// reach. Two versions of a function can be compared by it, whatever made one from the other.
func (l *Lifter) PriceAll(f *ir.Function, guide *Guide, model *cost.Model) (total float64, err error) {
	l.f, l.guide, l.model = f, guide, model
	l.members, l.pieces, l.accuracies, l.pairs = l.members[:0], l.pieces[:0], l.accuracies[:0], l.pairs[:0]
	f.Flow(&l.flow)
	if err := l.flow.Check(); err != nil {
		return 0, err
	}
	l.pool.ForgetTypes()
	l.indexUses()
	l.countConstants()
	for v := range ir.ValueID(len(f.Instrs)) {
		l.join(v)
	}
	l.connect()
	l.context.Pool, l.context.Flow = &l.pool, &l.flow
	l.weighBlocks()
	// The last piece to use a constant pays for it, once the others have let go of it.
	for piece := range l.pieces {
		total += l.selector.Price(model, l.Program(piece))
	}
	return total, nil
}
