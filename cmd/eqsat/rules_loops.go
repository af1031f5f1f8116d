package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/lab/loops"
	"github.com/eqsat-go/eqsat/internal/lab/report"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
)

const aboutLoops = `Finds sets of rules that undo each other when each is applied destructively, from left to right,
and for each a small function on which the greedy combiner does loop. FILE adds rules to the built-in
ones, and the loops that they take part in are shown in full.`

func runLoops(ctx context.Context, args []string) error {
	flags := newFlags("rules loops [flags] [FILE]", aboutLoops)
	asJSON := flags.Bool("json", false, "print every loop and its function as JSON")
	with := flags.String("with", "", "show in full the loops that have all these `rules`, joined by commas")
	optionFlags := addChoiceFlags(flags)
	operands, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	delayCollection()
	optionFlags.ruleFiles = operands
	settings, err := optionFlags.settings(ctx)
	if err != nil {
		return err
	}
	search, err := loops.NewSearch(settings.Added, settings.Config)
	if err != nil {
		return err
	}
	found, err := findLoops(ctx, search, splitNames(*with))
	switch {
	case err != nil:
		return err
	case *asJSON:
		return printJSON(struct {
			Loops []loops.Loop `json:"loops"`
		}{append([]loops.Loop{}, found...)})
	case *with != "":
		return printLoopFunctions(found, operands, "No loop was found with all of those rules.")
	}
	if err := report.Loops(os.Stdout, found); err != nil || len(operands) == 0 {
		return err
	}
	added := slices.DeleteFunc(found, func(l loops.Loop) bool { return !l.Added })
	added = slices.CompactFunc(added, func(a, b loops.Loop) bool { return slices.Equal(a.Drivers(), b.Drivers()) })
	fmt.Println()
	return printLoopFunctions(added, operands, "No loop was found with the added rules.")
}

// findLoops returns the loops that have all the wanted rules.
func findLoops(ctx context.Context, search *loops.Search, wanted []string) ([]loops.Loop, error) {
	var names []string
	for _, fold := range search.Folds {
		names = append(names, fold.Name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return nil, usageError{diag.Unknown("rule", name, names)}
		}
	}
	// The search from an added rule finds its loops, so there is no need for the built-in ones' then.
	onlyAdded := slices.ContainsFunc(search.Folds, func(fold *saturate.Rewrite) bool {
		return !fold.Builtin && slices.Contains(wanted, fold.Name)
	})
	isStart := func(fold *saturate.Rewrite) bool { return !onlyAdded || !fold.Builtin }
	bar := newProgress("looking for loops", len(search.Folds))
	defer bar.close()
	for _, fold := range search.Folds {
		if isStart(fold) {
			if err := search.From(ctx, fold); err != nil {
				return nil, err
			}
		}
		bar.step()
	}
	return slices.DeleteFunc(search.Loops(), func(l loops.Loop) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return !l.Has(name) })
	}), nil
}

func printLoopFunctions(found []loops.Loop, ruleFiles []string, ifNone string) error {
	if len(found) == 0 {
		_, err := fmt.Println(ifNone)
		return err
	}
	extraFlags := ""
	if len(ruleFiles) > 0 {
		extraFlags = " -rules FILE"
	}
	return report.LoopFunctions(os.Stdout, found, extraFlags)
}
