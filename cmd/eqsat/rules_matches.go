package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/internal/lab/matches"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

const aboutMatches = `Lists where each rule of -rules matches in some modules, and what came of it. Ends with
each rule's net effect, by the cost model and by llc. A directory stands for the .ll and .bc files under
it, and -target all for every real machine. Up to 64 KiB of input, the default effort is max.`

// smallInput is the most text that -effort max handles at once.
const smallInput = 64 << 10

func runMatches(ctx context.Context, args []string) error {
	flags := newFlags("rules matches [flags] FILE...", aboutMatches)
	optionFlags, options := addOptionFlags(flags), matches.Options{Effects: true}
	var names []string
	flags.Func("watch", "follow these `names` of rules and families, instead of those of -rules", appendNames(&names))
	flags.StringVar(&options.Function, "func", "", "look only at the functions with this `name`")
	flags.BoolVar(&options.NearMisses, "near", false, "list every near miss")
	noLLVM := flags.Bool("no-llvm", false, "do not run llc")
	onlyTotals := flags.Bool("totals", false, "leave the matches out")
	asJSON := flags.Bool("json", false, "print JSON")
	operands, err := flags.parse(args, 1, unlimited)
	if err != nil {
		return err
	}
	if names == nil && optionFlags.ruleFiles == nil {
		return usagef("give the rules to follow, with -rules FILE or -watch NAMES")
	}
	options.Function, options.LLC = strings.TrimPrefix(options.Function, "@"), !*noLLVM
	if optionFlags.Effort == "" && isSmall(operands) {
		optionFlags.Effort = effort.Max.Name
	}
	result, err := takeCensus(ctx, optionFlags, names, options, operands)
	switch {
	case err != nil:
		return err
	case result.Functions == 0 && options.Function != "":
		return fmt.Errorf("no module defines @%s", options.Function)
	case *asJSON:
		return printJSON(result)
	default:
		return report.Matches(os.Stdout, result, *onlyTotals)
	}
}

// isSmall leaves it to the reader of the modules to report a path that is wrong. Standard input counts as small.
func isSmall(operands []string) bool {
	paths, _ := modulePaths(operands)
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size <= smallInput
}

func takeCensus(
	ctx context.Context, flags *optionFlags, names []string, options matches.Options, operands []string,
) (matches.Result, error) {
	defer flags.noteSkippedRules()
	settings, err := flags.settingsByTarget(ctx)
	if err != nil {
		return matches.Result{}, err
	}
	watched, err := watchedRules(settings[0], names)
	if err != nil {
		return matches.Result{}, err
	}
	census := matches.New(watched, options)
	err = eachModule(ctx, "matching", operands, func(module *ir.Module) error {
		for _, s := range settings {
			if err := census.Add(ctx, module, s); err != nil {
				return suggestNoLLVM(err)
			}
		}
		return nil
	})
	result := census.Result()
	printNotes(result.Notices...)
	return result, err
}

// watchedRules returns the rules with some names, or else the added ones, or else all.
func watchedRules(settings pipeline.Settings, names []string) ([]*rules.Rule, error) {
	if names == nil && settings.Added != nil {
		return settings.Added, nil
	}
	return saturate.Choose(slices.Concat(rules.Builtin(), settings.Added), saturate.Config{Only: names})
}
