package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

// Settings say which rules to use and what to price code for.
type Settings struct {
	Machine Machine
	Added   []*rules.Rule   // to the built-in rules
	Gate    rules.Gate      // says where those are proved; if nil, they apply everywhere
	Config  saturate.Config // its version, if 0, is the module's
	Effort  *effort.Effort  // nil for the default
	Threads int
	// Sets, if set, saves compiling the rules for each module. It serves one choice of rules.
	Sets *Sets
}

// Sets remembers compiled rules. The zero value is empty, and goroutines may share it.
type Sets struct {
	lock  sync.Mutex
	known map[setKey]*saturate.Set
}

type setKey struct {
	version int
	target  *targets.Target
}

// NewJob prepares to optimize a module by saturation.
func NewJob(module *ir.Module, settings Settings) (*Job, error) {
	module = module.ForVersion(settings.Config.LLVMVersion).ForTriple(settings.Machine.Triple)
	models, err := NewModels(settings.Machine, module)
	if err != nil {
		return nil, err
	}
	set, err := cmp.Or(settings.Sets, new(Sets)).compile(settings, setKey{module.Version, models.target})
	if err != nil {
		return nil, err
	}
	return &Job{
		Module: module, Rules: set.Gated(settings.Gate), Models: models,
		Effort: cmp.Or(settings.Effort, effort.Default), Threads: settings.Threads,
	}, nil
}

func (s *Sets) compile(settings Settings, key setKey) (*saturate.Set, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if set := s.known[key]; set != nil {
		return set, nil
	}
	config := settings.Config
	config.LLVMVersion, config.OffByDefault = key.version, key.target.Without
	set, err := saturate.Compile(slices.Concat(rules.Builtin(), settings.Added), config)
	if err != nil {
		return nil, err
	}
	if s.known == nil {
		s.known = map[setKey]*saturate.Set{}
	}
	s.known[key] = set
	return set, nil
}
