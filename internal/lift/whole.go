package lift

import (
	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// PriceAll returns the price of all the pure code in a function, and not only of what rules can
// reach. Two versions of a function can be compared by it, whatever made one from the other.
func (l *Lifter) PriceAll(f *ir.Function, guide *Guide, model *cost.Model) (total float64, err error) {
	l.start(f, guide, model)
	if err := l.analyze(); err != nil {
		return 0, err
	}
	for v := range ir.ValueID(len(f.Instrs)) {
		l.join(v)
	}
	l.connect()
	l.weighBlocks()
	// The last piece to use a constant pays for it, once the others have let go of it.
	for piece := range l.pieces {
		total += l.selector.Price(model, l.Program(piece))
	}
	return total, nil
}
