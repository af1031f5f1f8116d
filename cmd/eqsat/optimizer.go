package main

import (
	"context"
	"fmt"
	"os"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/diag"
)

// An optimizer is what the optimize and cc commands share: their flags, and the call that those adjust.
type optimizer struct {
	flags       flagSet
	optionFlags *optionFlags
	stats       bool
	bisectLimit int
	options     eqsat.Options
}

func addOptimizerFlags(flags flagSet) *optimizer {
	o := &optimizer{flags: flags, optionFlags: addOptionFlags(flags)}
	flags.BoolVar(&o.stats, "stats", false, "print what was done to standard error")
	flags.IntVar(&o.bisectLimit, "bisect-limit", -1, "make only the first `n` changes, and list them; -1 lists them all")
	flags.BoolVar(&o.optionFlags.Verify, "verify", false, "check each changed function independently, and fail if one is wrong")
	return o
}

// load reads the files that the parsed flags name.
func (o *optimizer) load() (err error) {
	o.options, err = o.optionFlags.load()
	if o.bisectLimit >= 0 {
		o.options.BisectLimit = &o.bisectLimit
	}
	return err
}

// run optimizes a module, and prints what the flags ask for.
func (o *optimizer) run(ctx context.Context, module diag.File) (*eqsat.Result, []int, error) {
	options := o.options
	options.Name = module.Name
	result, err := eqsat.Optimize(ctx, module.Text, options)
	if err != nil {
		return nil, nil, err
	}
	for _, notice := range result.Notices {
		printNote(notice)
	}
	if o.flags.isSet("bisect-limit") {
		printBisection(os.Stderr, result)
	}
	if o.stats {
		printStats(os.Stderr, result)
	}
	return result, nil, nil
}

func printNote(text string) { fmt.Fprintln(os.Stderr, "eqsat: note:", text) }
