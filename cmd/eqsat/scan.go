package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/lab/scan"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

const aboutScan = `Goes through the optimized .ll and .bc files under each DIR, and reports what LLVM missed: grouped by
shape, cut down to a minimal function, confirmed by opt -O2 and llc where they are installed, and
ranked by total saving.`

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
		if tools, err = scan.FindLLVM(ctx, settings); errors.Is(err, llvmtool.ErrMissing) {
			tools = nil
			printNote("nothing is confirmed: " + err.Error())
		} else if err != nil {
			return err
		}
	}
	s := scan.New(settings)
	if err := eachModule(ctx, "scanning", operands, func(module *ir.Module) error { return s.Add(ctx, module) }); err != nil {
		return err
	}
	misses := s.Misses()
	if err := finishAll(ctx, s, misses, tools, settings.Threads); err != nil {
		return err
	}
	if at := slices.IndexFunc(misses, func(m *scan.Miss) bool { return m.Confirmation == nil && m.Refusal != "" }); at >= 0 {
		printNote(fmt.Sprintf("on the example of shape %d, %s", at+1, misses[at].Refusal))
	}
	if *asJSON {
		return printJSON(misses)
	}
	return report.Misses(os.Stdout, misses, tools != nil)
}

func finishAll(ctx context.Context, s *scan.Scan, misses []*scan.Miss, tools *scan.LLVM, threads int) error {
	bar := newProgress("writing examples", len(misses))
	defer bar.close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	for _, miss := range misses {
		group.Go(func() error {
			defer bar.step()
			return s.Finish(ctx, miss, tools)
		})
	}
	return group.Wait()
}

// eachModule visits the modules that some files and directories hold, and shows progress.
func eachModule(ctx context.Context, doing string, operands []string, visit func(*ir.Module) error) error {
	paths, err := modulePaths(operands)
	if err != nil {
		return err
	}
	return withProgress(doing, len(paths), func(i int) error {
		module, err := parseModule(ctx, paths[i])
		if err != nil {
			return err
		}
		return visit(module)
	})
}
