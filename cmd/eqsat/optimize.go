package main

import (
	"context"
	"fmt"
	"os"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/ir"
)

func runOptimize(ctx context.Context, args []string) error {
	flags := newFlags("optimize [flags] [FILE]",
		"Reads a module of LLVM IR from FILE, or from standard input if that is - or missing, and\n"+
			"moves its negations and inversions to where the machine code is shortest. Run it between\n"+
			"opt and llc. Flags may come before or after FILE.")
	optionFlags := addOptionFlags(flags)
	output := flags.String("o", "-", "write the module to `file`")
	stats := flags.Bool("stats", false, "print what was done to standard error")
	limit := flags.Int("bisect-limit", -1, "make only the first `n` changes, and list them; -1 lists them all")
	flags.BoolVar(&optionFlags.Verify, "verify", false, "check each changed function independently, and fail if one is wrong")
	operands, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	options, err := optionFlags.load()
	if err != nil {
		return err
	}
	if *limit >= 0 {
		options.BisectLimit = limit
	}
	input, err := readInput(append(operands, "-")[0], ir.MaxSize)
	if err != nil {
		return err
	}
	options.Name = input.Name
	result, err := eqsat.Optimize(ctx, input.Text, options)
	if err != nil {
		return err
	}
	for _, notice := range result.Notices {
		fmt.Fprintln(os.Stderr, "eqsat: note:", notice)
	}
	if flags.isSet("bisect-limit") {
		printBisection(os.Stderr, result)
	}
	if *stats {
		printStats(os.Stderr, result)
	}
	return writeOutput(*output, result.Bytes())
}
