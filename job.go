package eqsat

import (
	"cmp"
	"context"

	"github.com/eqsat-go/eqsat/internal/lift"
	"github.com/eqsat-go/eqsat/internal/pipeline"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

func newJob(_ context.Context, module *ir.Module, options Options) (*pipeline.Job, error) {
	set, err := rules.Compile(append(rules.Builtin(), options.Rules...), rules.Config{
		Disabled: options.Disable, IgnoreFastMath: options.IgnoreFastMath, LLVMVersion: cmp.Or(options.LLVMVersion, module.Version),
	})
	if err != nil {
		return nil, err
	}
	machine := pipeline.Machine{Triple: options.Triple, CPU: options.CPU, Attributes: options.Features}
	if options.CustomTarget != nil {
		machine.Target, machine.Features = options.CustomTarget, options.CustomTarget.Machines[0].Features
	} else if options.Target != "" {
		target, named, err := targets.Named(options.Target)
		if err != nil {
			return nil, err
		}
		machine.Target, machine.Features = target, named.Features
	}
	models, err := pipeline.NewModels(machine, module)
	return &pipeline.Job{Module: module, Guide: lift.NewGuide(set), Models: models, Threads: options.Threads, Limit: options.BisectLimit}, err
}
