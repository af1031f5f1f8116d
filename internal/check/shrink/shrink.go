// Package shrink makes a function of LLVM IR as small as it can be while some property holds, such as
// "it is miscompiled" or "LLVM misses a fold in it".
//
// A smaller function need not compute what the original does: an instruction may become a parameter,
// and a use may become a store. But it is always valid, and no constant ever becomes a variable.
package shrink

import (
	"bytes"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/ir"
)

// An Effect is what the last step did to a function.
type Effect uint8

// The effects.
const (
	Removes Effect = iota // what is left was all there before
	Rewires               // it may have joined operations that were apart
)

// A Property is what must stay true of a module.
type Property func(module *ir.Module, last Effect) bool

// Function shrinks one definition of a module, by its index, and returns the last module of which the
// property held. No single step leads from that to a simpler one of which it holds too.
// The property is taken to hold of the module that is given, and is asked about each other one once.
func Function(module *ir.Module, index int, holds Property) (*ir.Module, error) {
	first, err := read(module, index)
	if err != nil {
		return nil, err
	}
	s := shrinker{best: first, index: index, holds: holds, tried: map[string]bool{string(module.File.Text): true}}
	s.makePlain()
	for progress := true; progress; {
		progress = false
		for _, kind := range kindsOfStep {
			progress = s.takeSteps(kind) || progress
		}
	}
	s.dropUnused()
	return s.best.f.Module, nil
}

type shrinker struct {
	best  draft // with no step taken
	index int
	holds Property
	tried map[string]bool
}

// makePlain gives the function plain names and no debug information, unless the property needs those.
func (s *shrinker) makePlain() {
	plain := s.best.clone()
	plain.plain = true
	text := plain.module()
	s.best.plain = bytes.Equal(text, s.best.f.Module.File.Text) || s.try(text, Removes)
}

// takeSteps goes once through the steps of one kind. After a success it goes on from the same
// position, among the steps of the smaller function.
func (s *shrinker) takeSteps(kind kindOfStep) (progress bool) {
	steps := kind.steps(&s.best)
	for i := 0; i < len(steps); {
		candidate := s.best.clone()
		steps[i](&candidate)
		if s.try(candidate.module(), kind.effect) {
			steps, progress = kind.steps(&s.best), true
		} else {
			i++
		}
	}
	return progress
}

var namedMetadata = lazily(`(?m)^![a-z][\w.]* = .*\n`)

// dropUnused takes out the declarations and metadata that no function needs any more.
func (s *shrinker) dropUnused() {
	if text := s.best.f.Module.File.Text; !debugAttachment().Match(text) {
		s.try(namedMetadata().ReplaceAll(text, nil), Removes)
	}
	module := s.best.f.Module
	all := make([]int, len(module.Definitions))
	for i := range all {
		all[i] = i
	}
	text, err := module.Extract(all...)
	if err == nil {
		s.try(text, Removes)
	}
}

// try goes on from a module if it is new and valid, and the property holds of it.
func (s *shrinker) try(text []byte, effect Effect) bool {
	if s.tried[string(text)] {
		return false
	}
	s.tried[string(text)] = true
	module, err := ir.Parse(diag.File{Name: s.best.f.Module.File.Name, Text: text})
	if err != nil {
		return false
	}
	next, err := read(module, s.index)
	if err != nil || !s.holds(module, effect) {
		return false
	}
	next.plain = s.best.plain
	s.best = next
	return true
}

// IsValid reports whether package ir accepts a module's first definition, as [Function] needs it to.
func IsValid(module *ir.Module) bool {
	_, err := read(module, 0)
	return err == nil
}

// read parses and checks a definition.
func read(module *ir.Module, index int) (draft, error) {
	f := new(ir.Function)
	if err := module.ParseFunction(index, f); err != nil {
		return draft{}, err
	}
	d := newDraft(f)
	return d, d.flow.Check()
}
