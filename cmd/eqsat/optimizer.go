package main

import (
	"cmp"
	"context"
	"os"
	"runtime"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/bitcode"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// maxVersions bounds -search-llc, whose later rounds find next to nothing.
const maxVersions = 64

// An optimizer is what the optimize and cc commands share: their flags, and the call that those adjust.
type optimizer struct {
	flags       flagSet
	optionFlags *optionFlags
	engine      *engineFlags
	stats       bool
	checkLLC    bool
	searchLLC   int
	bisectLimit int
	quiet       bool // leave out the optimizer's notices, except with -stats
	countsBytes bool // have the code generator count them even where they decide nothing
	options     eqsat.Options
}

func addOptimizerFlags(flags flagSet) *optimizer {
	o := &optimizer{flags: flags, optionFlags: addOptionFlags(flags), engine: addEngineFlags(flags)}
	flags.BoolVar(&o.stats, "stats", false, "print what was done to standard error")
	flags.IntVar(&o.bisectLimit, "bisect-limit", -1,
		"make only the first `n` changes, and list them; -1 lists them all")
	flags.BoolVar(&o.optionFlags.Verify, "verify", false,
		"check each changed function independently, and fail if one is wrong")
	flags.BoolVar(&o.checkLLC, "check-llc", false,
		"compile both versions, and keep a function's changes only if llc's code is no longer")
	flags.IntVar(&o.searchLLC, "search-llc", 0,
		"compile up to `n` versions of each function, and keep the shortest that is no slower")
	return o
}

// load reads the files that the parsed flags name.
func (o *optimizer) load() (err error) {
	if o.searchLLC < 0 || o.searchLLC > maxVersions {
		return usagef("-search-llc takes a number from 0 to %d", maxVersions)
	}
	if err := o.flags.atMostOne("search-llc", "bisect-limit"); err != nil {
		return err
	}
	if o.optionFlags.Threads == 1 { // the runtime would keep waking a second thread, which has nothing to do
		runtime.GOMAXPROCS(1)
	}
	delayCollection()
	o.optionFlags.Greedy, err = o.engine.load()
	if err != nil {
		return err
	}
	o.options, err = o.optionFlags.load()
	if o.bisectLimit >= 0 {
		o.options.BisectLimit = &o.bisectLimit
	}
	return err
}

// A source is a module to optimize.
type source struct {
	moduleFile
	label     string            // what the user calls it
	generator machine.Generator // the one that will compile it; nil stands for llc
}

// An outcome is an optimized module, and what the code generator said of it.
type outcome struct {
	*eqsat.Result
	verdicts []llccheck.Verdict // by function; nil unless a code generator was asked
}

// run optimizes a module, and prints what the flags ask for.
func (o *optimizer) run(ctx context.Context, module source) (outcome, error) {
	restrainHeap(len(module.Text))
	done, err := o.optimize(ctx, module)
	if err != nil {
		return outcome{}, err
	}
	notices := done.SkippedRules // the user asked for these rules, so even a quiet run says so
	if o.stats || !o.quiet {
		notices = done.Notices
	}
	printNotes(notices...)
	if o.stats {
		err = printStats(os.Stderr, module.label, done)
	}
	return done, err
}

func (o *optimizer) optimize(ctx context.Context, module source) (outcome, error) {
	compiled, err := eqsat.NewOptimizer(ctx, o.options)
	if err != nil {
		return outcome{}, err
	}
	if o.checkLLC || o.searchLLC > 0 {
		return o.judge(ctx, compiled, module)
	}
	result, err := compiled.Optimize(ctx, module.File)
	if err != nil {
		return outcome{}, err
	}
	listed := o.newBisection()
	for _, f := range result.Functions {
		listed.add(f.Name, f.Changes)
	}
	return outcome{Result: result}, nil
}

// release returns the LLVM whose tools should read a module, given the one that its text says wrote it.
func (o *optimizer) release(module source, writer int) llvmtool.Release {
	chosen := o.options.LLVMVersion
	major := cmp.Or(chosen, bitcode.Release(module.bitcode), writer)
	return llvmtool.Release{Major: major, Binding: chosen != 0}
}
