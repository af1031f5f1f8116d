package targets

import (
	"maps"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
)

// Overheads are the prices of what llc's passes add to code of some shape, which no pattern can show.
// A step of the rules avoids each. One that is 0 is not worth avoiding.
type Overheads struct {
	Errno         float64 // the test and the call beside a square root that may set errno
	CountRegister float64 // loading it from a counter that is narrow, or whose stride is not one
	Rebasing      float64 // in strength reduction: each further base, if the counter starts anywhere
	Rescaling     float64 // in strength reduction: counting bytes instead of elements
	Widening      float64 // in strength reduction: clearing the high half of a 32-bit count
	Merging       float64 // computing a compare as a value, to spare a branch on it
	Splitting     float64 // a branch between two compares that could be chained
}

func (p *parser) overhead() (err error) {
	o := &p.Overheads
	prices := map[string]*float64{
		"errno": &o.Errno, "count-register": &o.CountRegister, "rebasing": &o.Rebasing, "rescaling": &o.Rescaling,
		"widening": &o.Widening, "merging": &o.Merging, "splitting": &o.Splitting,
	}
	name := p.line.Word()
	if prices[name] == nil {
		return p.line.Errorf("%v", diag.Unknown("overhead", name, slices.Sorted(maps.Keys(prices))))
	}
	*prices[name], err = p.amount(p.line.Word())
	return err
}
