package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// judge optimizes a module, and keeps only what its code generator confirms.
func (o *optimizer) judge(ctx context.Context, compiled *eqsat.Optimizer, module source) (done outcome, err error) {
	input, err := ir.Parse(module.File)
	if err != nil {
		return outcome{}, err
	}
	options := o.options
	settings := llccheck.Settings{
		Generator: module.generator, Searching: o.searchLLC > 0, AllBytes: o.countsBytes, Threads: options.Threads,
	}
	if settings.Generator != nil {
		return o.search(ctx, compiled, input, settings)
	}
	flags, err := machine.Flags(options.Target, options.CustomTarget, options.Triple, options.CPU, options.Features)
	if err != nil {
		return outcome{}, err
	}
	err = o.release(module, input.Version).Use(ctx, "llc", func(llc llvmtool.Tool) (err error) {
		compiler := machine.Compiler{LLC: llc, Flags: flags}
		settings.Generator, settings.Triple, settings.CPU = compiler, compiler.Flag("-mtriple"), compiler.Flag("-mcpu")
		done, err = o.search(ctx, compiled, input, settings)
		return err
	})
	if errors.Is(err, llvmtool.ErrMissing) {
		return outcome{}, fmt.Errorf("-check-llc and -search-llc need %w", err)
	}
	return done, err
}

func (o *optimizer) search(
	ctx context.Context, compiled *eqsat.Optimizer, input *ir.Module, settings llccheck.Settings,
) (outcome, error) {
	judge, listed := llccheck.NewJudge(input, settings), o.newBisection()
	result, err := compiled.Search(ctx, input.File, o.searchLLC, func(c *eqsat.Candidate) error {
		for i, definition := range input.Definitions {
			listed.add(definition.Name, c.Changes(i))
		}
		return judge.Try(ctx, c)
	})
	if err != nil {
		return outcome{}, err
	}
	uncounted := llccheck.Sum(judge.Verdicts).Uncounted
	if uncounted > 0 {
		const format = "functions left as they were, since llc has no code by their names: %d"
		result.Notices = append(result.Notices, fmt.Sprintf(format, uncounted))
	}
	return outcome{result, judge.Verdicts}, nil
}
