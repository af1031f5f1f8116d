// Eqsat optimizes LLVM IR by equality saturation. Run "eqsat help" for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/eqsat-go/eqsat/diag"
)

func commands() []command {
	return []command{
		{"optimize", "shorten the machine code of a module of LLVM IR", runOptimize},
		{"cc", "run clang with eqsat between its optimizer and its code generator", runCC},
		{"report", "sum up what eqsat cc did in a build", runReport},
		{"explain", "show the rules and the prices behind each change", runExplain},
		{"compare", "measure extraction against a greedy combiner and LLVM", runCompare},
		{"scan", "report what LLVM missed in a tree of IR", runScan},
		{"rules", "prove and study rewrite rules", runRules},
		{"targets", "list the built-in machines, or print one as a file to edit", runTargets},
		{"verify", "check that one module may replace another", runVerify},
		{"saturate", "run the rewrite rules of a workload on an e-graph", runSaturate},
		{"extract", "choose the cheapest term of an e-graph in JSON", runExtract},
		{"version", "print the version", runVersion},
	}
}

func main() {
	args := asPrefixCommand(os.Args[1:])
	if len(args) > 0 && (args[0] == "-version" || args[0] == "--version") {
		args[0] = "version"
	}
	os.Exit(exitStatus(interruptibly(func(ctx context.Context) error {
		return dispatch(ctx, "eqsat", commands(), args)
	})))
}

// An exitError ends the program with a status, its cause having been printed already.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// A usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus prints err, and returns 0 for success, 2 for a wrong command line and otherwise 1.
func exitStatus(err error) int {
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	}
	if _, hasPlace := errors.AsType[*diag.Error](err); hasPlace {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	fmt.Fprintln(os.Stderr, "eqsat:", err)
	if _, ok := errors.AsType[usageError](err); ok {
		return 2
	}
	return 1
}
