package lift

import (
	"github.com/eqsat-go/eqsat/cost"
	"github.com/eqsat-go/eqsat/ir"
)

// PriceAll returns the price of all the pure code in a function, and not only of what rules can
// reach. Two versions of a function can be compared by it, whatever made one from the other.
func (l *Lifter) PriceAll(f *ir.Function, guide *Guide, model *cost.Model) (float64, error) {
	l.start(f, guide, model)
	if err := l.analyze(); err != nil {
		return 0, err
	}
	for v := range ir.ValueID(len(f.Instrs)) {
		if l.join(v) { // as one piece, so that what they share is paid for once
			l.pairs = append(l.pairs, [2]ir.ValueID{v, l.members[0]})
		}
	}
	if len(l.members) == 0 {
		return 0, nil
	}
	l.connect()
	l.weighBlocks()
	return l.selector.Price(model, l.Program(0)), nil
}

func (l *Lifter) joinAll() {
	for v := range ir.ValueID(len(l.f.Instrs)) {
		l.join(v)
	}
}
