package pipeline

import (
	"github.com/eqsat-go/eqsat/internal/opt/code"
	"github.com/eqsat-go/eqsat/internal/opt/cost"
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
)

// A Scale prices all the pure code of one function after another, so that two versions can be compared
// whatever made one from the other. The zero value is ready to use, by one goroutine.
type Scale struct {
	lifter  lift.Lifter
	pricer  cost.Pricer
	noRules saturate.Set
}

// Price returns a function's price, its parts, and the program that those refer to.
func (s *Scale) Price(f *ir.Function, model *cost.Model) (float64, []cost.Charge, *code.Program, error) {
	program, err := s.lifter.Lift(f, &s.noRules)
	if err != nil {
		return 0, nil, nil, err
	}
	price, charges := s.pricer.Charges(model, program)
	return price, charges, program, nil
}
