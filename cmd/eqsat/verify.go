package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

const aboutVerify = `Checks that each function of AFTER may replace its namesake in BEFORE, without using any rule.
A function is proved, tested, refuted (with the input) or unsupported (with the reason).
The exit status is 1 if one is refuted. Z3 is used for proofs if it is installed.`

func runVerify(ctx context.Context, args []string) error {
	var options verify.Options
	flags := newFlags("verify [flags] BEFORE AFTER", aboutVerify)
	flags.Func("only", "check just the function with this `name`; may be repeated", func(name string) error {
		options.Only = append(options.Only, strings.TrimPrefix(name, "@"))
		return nil
	})
	flags.IntVar(&options.Trials, "trials", verify.DefaultTrials, "test each function on about `n` inputs")
	flags.IntVar(&options.LLVMVersion, "llvm-version", 0,
		"give nsz and minnum their meanings in this major `version` (default: the one that wrote BEFORE)")
	flags.BoolVar(&options.Strict, "strict", false,
		"also refute what eqsat's optimizer never does: rely on a branch, on memory, on a callee or on afn")
	noSolver := flags.Bool("no-solver", false, "do not run Z3")
	changedOnly := flags.Bool("changed", false, "leave unchanged functions out of the list")
	paths, err := flags.parse(args, 2, 2)
	switch {
	case err != nil:
		return err
	case paths[0] == "-" && paths[1] == "-":
		return usagef("only one of the modules can come from standard input")
	case options.Trials < 1 || options.Trials > verify.MaxTrials || options.LLVMVersion < 0:
		return usagef("-trials takes a number from 1 to %d, and -llvm-version one above zero", verify.MaxTrials)
	}
	var modules [2]*ir.Module
	for i, path := range paths {
		modules[i], err = parseModule(ctx, path)
		if err != nil {
			return err
		}
	}
	if !*noSolver {
		options.Solver, err = llvmtool.Find("z3")
		if err != nil {
			printNotes("z3 is not installed, so more functions are tested and fewer proved")
		}
	}
	results, err := verify.Modules(ctx, modules[0], modules[1], options)
	if err != nil {
		return err
	}
	return printVerdicts(os.Stdout, results, *changedOnly)
}

func printVerdicts(w io.Writer, results []verify.Result, changedOnly bool) error {
	out := bufio.NewWriter(w)
	for _, result := range results {
		if !result.Unchanged || !changedOnly {
			fmt.Fprintln(out, result)
		}
	}
	tally := verify.Count(results)
	fmt.Fprintln(out, tally)
	if err := out.Flush(); err != nil || tally.Verdicts[verify.Refuted] == 0 {
		return err
	}
	return exitError(1)
}
