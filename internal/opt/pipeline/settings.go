package pipeline

import (
	"github.com/eqsat-go/eqsat/internal/opt/lift"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

// Settings say which rules to use and what to price code for.
type Settings struct {
	Machine Machine
	Added   []*rules.Rule // to the built-in rules; they must have been checked
	Config  rules.Config  // its version, if 0, is the module's
	Threads int
}

// NewJob prepares to optimize a module by saturation.
func NewJob(module *ir.Module, settings Settings) (*Job, error) {
	module = module.ForVersion(settings.Config.LLVMVersion)
	settings.Config.LLVMVersion = module.Version
	set, err := rules.Compile(append(rules.Builtin(), settings.Added...), settings.Config)
	if err != nil {
		return nil, err
	}
	models, err := NewModels(settings.Machine, module)
	if err != nil {
		return nil, err
	}
	return &Job{Module: module, Guide: lift.NewGuide(set), Models: models, Threads: settings.Threads}, nil
}
