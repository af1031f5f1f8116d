package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/compare"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/targets"
)

const aboutCompare = `Measures each function as it is, after the greedy combiner, after extraction and, where LLVM is
installed, after instcombine and -O2: by the cost model and by llc's count of instructions. Where
greedy loses to extraction, it finds the cause by experiment. A directory stands for the .ll and .bc
files under it, and -target all for every real machine.`

const everyTarget = "all"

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
	for _, notice := range comparison.Result.Notices {
		printNote(notice)
	}
	if page.wanted() {
		return page.write(report.ComparisonPage(ctx, strings.Join(operands, " "), &comparison.Result))
	}
	if *asJSON {
		return printJSON(comparison.Result)
	}
	return report.Comparison(os.Stdout, &comparison.Result, *onlyTotals)
}

// settingsByTarget is like settings, but takes -target all for every real machine.
func (o *optionFlags) settingsByTarget(ctx context.Context) ([]pipeline.Settings, error) {
	if o.Target != everyTarget {
		settings, err := o.settings(ctx)
		return []pipeline.Settings{settings}, err
	}
	o.Target = ""
	settings, err := o.settings(ctx)
	var all []pipeline.Settings
	for _, name := range targets.RealNames() {
		settings.Machine.Name = name
		all = append(all, settings)
	}
	return all, err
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
				return withWayRoundLLVM(err)
			}
			bar.step()
		}
	}
	return nil
}

func withWayRoundLLVM(err error) error {
	if _, refused := llvmtool.ExitStatus(err); refused {
		return errors.Join(err, errors.New("help: -no-llvm measures by the cost model alone"))
	}
	return err
}

// modulePaths replaces each directory by the modules under it, in order.
func modulePaths(operands []string) ([]string, error) {
	var paths []string
	for _, operand := range operands {
		if info, err := os.Stat(operand); err != nil || !info.IsDir() {
			paths = append(paths, operand)
			continue
		}
		before := len(paths)
		err := fs.WalkDir(os.DirFS(operand), ".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && slices.Contains([]string{".ll", ".bc"}, filepath.Ext(path)) {
				paths = append(paths, filepath.Join(operand, path))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", operand, err)
		}
		if len(paths) == before {
			return nil, fmt.Errorf("%s holds no .ll or .bc file", operand)
		}
	}
	return paths, nil
}
