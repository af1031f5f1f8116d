package main

import (
	"context"
	"fmt"
	"os"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
)

// An optimizer is what the optimize and cc commands share: their flags, and the call that those adjust.
type optimizer struct {
	flags       flagSet
	optionFlags *optionFlags
	engine      *engineFlags
	stats       bool
	checkLLC    bool
	bisectLimit int
	quiet       bool // leave out the optimizer's notices, except with -stats
	options     eqsat.Options
}

func addOptimizerFlags(flags flagSet) *optimizer {
	o := &optimizer{flags: flags, optionFlags: addOptionFlags(flags), engine: addEngineFlags(flags)}
	flags.BoolVar(&o.stats, "stats", false, "print what was done to standard error")
	flags.IntVar(&o.bisectLimit, "bisect-limit", -1, "make only the first `n` changes, and list them; -1 lists them all")
	flags.BoolVar(&o.optionFlags.Verify, "verify", false, "check each changed function independently, and fail if one is wrong")
	flags.BoolVar(&o.checkLLC, "check-llc", false, "compile both versions, and keep a function's changes only if llc's code is no longer")
	return o
}

// load reads the files that the parsed flags name.
func (o *optimizer) load() (err error) {
	delayCollection()
	if o.optionFlags.Greedy, err = o.engine.load(); err != nil {
		return err
	}
	o.options, err = o.optionFlags.load()
	if o.bisectLimit >= 0 {
		o.options.BisectLimit = &o.bisectLimit
	}
	return err
}

// run optimizes a module, and prints what the flags ask for.
func (o *optimizer) run(ctx context.Context, module diag.File) (*eqsat.Result, map[int]llccheck.Verdict, error) {
	restrainHeap(len(module.Text))
	options := o.options
	options.Name = module.Name
	result, err := eqsat.Optimize(ctx, module.Text, options)
	if err != nil {
		return nil, nil, err
	}
	if o.stats || !o.quiet {
		for _, notice := range result.Notices {
			printNote(notice)
		}
	}
	if o.flags.isSet("bisect-limit") {
		printBisection(os.Stderr, result)
	}
	var verdicts map[int]llccheck.Verdict
	if o.checkLLC {
		if verdicts, err = llccheck.Check(ctx, module.Text, result, options); err != nil {
			return nil, nil, err
		}
	}
	tally := llccheck.Sum(verdicts)
	if tally.Uncounted > 0 {
		printNote(fmt.Sprintf("-check-llc can count only code in ELF files; functions left as they were: %d", tally.Uncounted))
	}
	if o.stats {
		printStats(os.Stderr, result)
	}
	if o.stats && o.checkLLC {
		printTally(os.Stderr, tally)
	}
	return result, verdicts, nil
}

func printNote(text string) { fmt.Fprintln(os.Stderr, "eqsat: note:", text) }
