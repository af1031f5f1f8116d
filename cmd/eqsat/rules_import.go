package main

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/lab/pairs"
	"github.com/eqsat-go/eqsat/ir"
)

const aboutImport = `Import turns Alive2's pairs of functions, @src and @tgt, into rules on standard output, each at
the widest types at which it is proved. A parameter named %C, %C1 or %c1 is a constant.
The exit status is 1 if some pair is wrong or cannot be stated; the rules for the others are still written.`

func runImport(ctx context.Context, args []string) error {
	flags := newFlags("rules import [flags] PAIR.ll...", aboutImport)
	threads := flags.Int("j", runtime.GOMAXPROCS(0), "use `N` threads; the result is the same for any N")
	paths, err := flags.parse(args, 1, unlimited)
	if err != nil {
		return err
	}
	if *threads < 1 {
		return usagef("-j must be at least 1")
	}
	modules := make([]*ir.Module, len(paths))
	for i, path := range paths {
		modules[i], err = parseModule(ctx, path)
		if err != nil {
			return err
		}
	}
	results, err := pairs.Import(ctx, prove.New(), modules, *threads)
	if err != nil {
		return err
	}
	var text strings.Builder
	var faults []error
	for _, result := range results {
		if result.Fault != nil {
			faults = append(faults, result.Fault)
		} else {
			text.WriteString(result.String())
		}
	}
	return errors.Join(append(faults, writeOutput("-", []byte(text.String())))...)
}
