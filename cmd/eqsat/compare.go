package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
)

const aboutCompare = `Measures each function as it is, after the greedy combiner, after extraction and, where LLVM is
installed, after instcombine and -O2: by the cost model and by llc's count of instructions. Where
greedy loses to extraction, it finds the cause by experiment. A directory stands for the .ll and .bc
files under it, and -target all for every real machine.`

func runCompare(ctx context.Context, args []string) error {
	flags := newFlags("compare [flags] FILE...", aboutCompare)
	options, greedyOptions := addOptionFlags(flags), addGreedyFlags(flags)
	asJSON := flags.Bool("json", false, "print every function as JSON")
	onlyTotals := flags.Bool("totals", false, "leave the functions out of the table")
	noLLVM := flags.Bool("no-llvm", false, "run neither opt nor llc")
	page := addPageFlag(flags, "json")
	operands, err := flags.parse(args, 1, unlimited)
	if err := cmp.Or(err, page.check()); err != nil {
		return err
	}
	greedySettings, err := greedyOptions.settings()
	if err != nil {
		return err
	}
	defer options.noteSkippedRules()
	settings, err := options.settingsByTarget(ctx)
	if err != nil {
		return err
	}
	paths, err := modulePaths(operands)
	if err != nil {
		return err
	}
	comparison := compare.New(greedySettings, !*noLLVM)
	if err := compareAll(ctx, comparison, paths, settings); err != nil {
		return err
	}
	printNotes(comparison.Result.Notices...)
	if page.wanted() {
		return page.write(report.ComparisonPage(ctx, strings.Join(operands, " "), &comparison.Result))
	}
	if *asJSON {
		return printJSON(comparison.Result)
	}
	return report.Comparison(os.Stdout, &comparison.Result, *onlyTotals)
}

func compareAll(
	ctx context.Context, comparison *compare.Comparison, paths []string, settings []pipeline.Settings,
) error {
	bar := newProgress("comparing", len(paths)*len(settings))
	defer bar.close()
	for _, path := range paths {
		module, err := readModule(ctx, path)
		if err != nil {
			return err
		}
		for _, s := range settings {
			if err := comparison.Add(ctx, module.File, s); err != nil {
				return suggestNoLLVM(err)
			}
			bar.step()
		}
	}
	return nil
}

func suggestNoLLVM(err error) error {
	if _, refused := llvmtool.ExitStatus(err); refused {
		return errors.Join(err, errors.New("help: -no-llvm measures by the cost model alone"))
	}
	return err
}
