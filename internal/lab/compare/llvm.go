package compare

import (
	"bytes"
	"cmp"
	"context"

	"github.com/eqsat-go/eqsat/internal/lab/llc"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// llvm is the installed programs.
type llvm struct{ opt, llc llvmtool.Tool }

// findLLVM prefers the programs of a major release, if that is not 0.
func findLLVM(ctx context.Context, major int) (*llvm, error) {
	release := llvmtool.Release{Major: major}
	optTool, optErr := release.Find(ctx, "opt")
	llcTool, llcErr := release.Find(ctx, "llc")
	return &llvm{optTool, llcTool}, cmp.Or(optErr, llcErr)
}

// Alone on opt's command line, InstCombine fails unless one pass reaches a fixed point.
var pipelines = map[Form]string{InstCombine: "-passes=instcombine<no-verify-fixpoint>", O2: "-O2"}

// measure adds LLVM's own forms, and llc's counts of all. The notice says why llc counted nothing.
func (l *llvm) measure(ctx context.Context, s *subject, m pipeline.Machine) (notice string, err error) {
	flags, err := llc.Flags(m)
	if err != nil {
		return "", err
	}
	for _, form := range []Form{InstCombine, O2} {
		if err := l.optimize(ctx, s, form, flags); err != nil {
			return "", err
		}
	}
	compiler := machine.Compiler{LLC: l.llc, Flags: flags}
	if !m.IsReal(s.job.Module, compiler.Flag("-mtriple")) {
		return llc.NoMachine, nil
	}
	return "", s.count(ctx, compiler)
}

func (l *llvm) optimize(ctx context.Context, s *subject, form Form, flags []string) (err error) {
	ctx, cancel := llvmtool.WithPatience(ctx, len(s.texts[Input]))
	defer cancel()
	run := func(passes string) ([]byte, error) {
		return l.opt.Run(ctx, s.texts[Input], append([]string{"-S", passes}, flags...)...)
	}
	s.texts[form], err = run(pipelines[form])
	if err != nil && form == InstCombine {
		s.texts[form], err = run("-passes=instcombine") // an older release knows no such option
	}
	if err != nil {
		return err
	}
	module, err := s.parse(form)
	if err != nil {
		return err
	}
	indices := map[string]int{}
	for i, definition := range module.Definitions {
		indices[definition.Name] = i
	}
	scale := scale{job: s.job}
	for i, definition := range s.job.Module.Definitions {
		f := &s.functions[i]
		index, kept := indices[f.Name]
		if !kept {
			f.Measures[form], f.Deleted = f.Measures[Input], append(f.Deleted, form)
			continue
		}
		f.Measures[form], err = scale.measure(module, index, definition.Attributes)
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *subject) count(ctx context.Context, compiler machine.Compiler) error {
	ctx, cancel := llvmtool.WithPatience(ctx, len(s.texts)*len(s.texts[Input]))
	defer cancel()
	given, err := compiler.Count(ctx, s.texts[Input])
	for _, form := range []Form{Input, Greedy, Extraction, InstCombine, O2} {
		counts := given
		if err == nil && !bytes.Equal(s.texts[form], s.texts[Input]) {
			counts, err = compiler.Count(ctx, s.texts[form])
		}
		if err != nil {
			return err
		}
		for _, f := range s.functions {
			m := f.Measures[form]
			if count, found := machine.CountOf(counts, f.Name); found {
				m.Instructions = count
			} else {
				m.Instructions = f.Measures[Input].Instructions
			}
			f.Measures[form] = m
		}
	}
	return nil
}
