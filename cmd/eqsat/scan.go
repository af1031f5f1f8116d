package main

import (
	"context"
	"errors"

	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/lab/scan"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

const aboutScan = `Goes through the optimized .ll and .bc files under each DIR, and reports what LLVM missed, once for
each cause: cut down to a minimal function, confirmed by opt -O2 and llc where they are installed,
and ranked by the instructions that llc saves in those files.`

func runScan(ctx context.Context, args []string) error {
	flags := newFlags("scan [flags] DIR...", aboutScan)
	optionFlags := addOptionFlags(flags)
	asJSON := flags.Bool("json", false, "print JSON")
	noLLVM := flags.Bool("no-llvm", false, "run neither opt nor llc")
	operands, err := flags.parse(args, 1, unlimited)
	if err != nil {
		return err
	}
	defer optionFlags.noteSkippedRules()
	settings, err := optionFlags.settings(ctx)
	if err != nil {
		return err
	}
	var tools *scan.LLVM
	if !*noLLVM {
		tools, err = scan.FindLLVM(ctx, settings.Machine)
	}
	if errors.Is(err, llvmtool.ErrMissing) {
		printNotes("nothing is confirmed: " + err.Error())
	} else if err != nil {
		return err
	}
	s := scan.New(settings)
	err = eachModule(ctx, "scanning", operands, func(module *ir.Module) error { return s.Add(ctx, module) })
	if err != nil {
		return err
	}
	bar := newProgress("confirming", s.Steps())
	result, err := s.Finish(ctx, tools, bar.step)
	bar.close()
	if err != nil {
		return err
	}
	printNotes(result.Notices...)
	return printResult(result, *asJSON, report.Misses)
}
