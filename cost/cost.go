// Package cost prices functions as the optimizer does.
//
// A price counts machine instructions, each weighted by how often its block is taken to run. It covers
// pure operations, with the constants and loads that they may absorb; calls, branches and the other
// effects are left out, since no rule changes them.
package cost

import (
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// A Machine says what to price code for. The zero value follows the module's triple and each
// function's attributes.
type Machine struct {
	// Name, a built-in machine, or else Custom's first one, is used whatever the module names.
	Name   string
	Custom *targets.Target
	// These are llc's -mtriple, -mcpu and -mattr.
	Triple, CPU, Features string
}

// A Function is the price of one definition.
type Function struct {
	Name         string
	Price        float64
	Instructions []Instruction // those that cost something
}

// An Instruction is one part of a price. It counts Price times Weight.
type Instruction struct {
	Name          string // as the target file has it
	Block         string
	Price, Weight float64
}

// Price prices each function of a module. A fault in the text is a [*diag.Error].
func Price(module *ir.Module, m Machine) ([]Function, error) {
	machine := pipeline.Machine{Name: m.Name, Custom: m.Custom, Triple: m.Triple, CPU: m.CPU, Attributes: m.Features}
	models, err := pipeline.NewModels(machine, module)
	if err != nil {
		return nil, err
	}
	var scale pipeline.Scale
	var f ir.Function
	functions := make([]Function, len(module.Definitions))
	for i := range functions {
		if err := module.ParseFunction(i, &f); err != nil {
			return nil, err
		}
		price, charges, _, err := scale.Price(&f, models.For(f.Attributes))
		if err != nil {
			return nil, err
		}
		functions[i] = Function{Name: f.Definition.Name, Price: price}
		for _, c := range charges {
			chosen := Instruction{c.Instruction, f.BlockName(c.Block), c.Price, c.Weight}
			functions[i].Instructions = append(functions[i].Instructions, chosen)
		}
	}
	return functions, nil
}
