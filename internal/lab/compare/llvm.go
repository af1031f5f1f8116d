package compare

import (
	"bytes"
	"context"

	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// llvm is the installed programs.
type llvm struct{ opt, llc llvmtool.Tool }

func findLLVM() (*llvm, error) {
	opt, err := llvmtool.Find("opt")
	if err != nil {
		return nil, err
	}
	llc, err := llvmtool.Find("llc")
	if err != nil {
		return nil, err
	}
	return &llvm{opt, llc}, nil
}

// ofRelease returns the programs of a major release, where that is not 0 and they are installed.
func (l *llvm) ofRelease(ctx context.Context, major int) *llvm {
	release := llvmtool.Release{Major: major}
	opt, optErr := release.Find(ctx, "opt")
	llc, llcErr := release.Find(ctx, "llc")
	if optErr != nil || llcErr != nil {
		return l
	}
	return &llvm{opt, llc}
}

// Alone on opt's command line, InstCombine fails unless one pass reaches a fixed point.
var pipelines = map[Form]string{InstCombine: "-passes=instcombine<no-verify-fixpoint>", O2: "-O2"}

// measure adds LLVM's own forms, and llc's counts of all. The notice says why llc counted nothing.
func (l *llvm) measure(ctx context.Context, s *subject, m pipeline.Machine) (notice string, err error) {
	flags, err := machine.Flags(m.Name, m.Custom, m.Triple, m.CPU, m.Attributes)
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
		return "llc counts nothing where no real machine is named; give -target NAME or -target all", nil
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
