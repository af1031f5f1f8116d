package main

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/opt/effort"
	"github.com/eqsat-go/eqsat/internal/opt/pattern"
	"github.com/eqsat-go/eqsat/internal/opt/pipeline"
	"github.com/eqsat-go/eqsat/internal/opt/saturate"
	"github.com/eqsat-go/eqsat/targets"
)

// optionFlags are the flags of every command that runs the optimizer.
type optionFlags struct {
	eqsat.Options
	ruleFiles []string
	gate      *prove.Gate // once settings has checked the added rules
}

func addOptionFlags(flags flagSet) *optionFlags {
	o := addRuleFlags(flags)
	flags.StringVar(&o.Target, "target", "", "price code for the machine with this `name` ("+
		strings.Join(targets.Names(), ", ")+"), or for the one in this file")
	flags.StringVar(&o.Triple, "mtriple", "", "use this `triple` instead of the module's, as in llc")
	flags.StringVar(&o.CPU, "mcpu", "", "the `cpu` of functions that name none, as in llc")
	flags.StringVar(&o.Features, "mattr", "", "add or remove `features`, as in llc: +fma,-bmi")
	flags.StringVar(&o.Effort, "effort", "", "`how` hard to try: default, or max, which skips no work for speed")
	flags.BoolVar(&o.IgnoreFastMath, "ignore-fast-math", false,
		"make no use of fast-math flags, and keep them in the output")
	flags.IntVar(&o.LLVMVersion, "llvm-version", 0,
		"the major `version` of the LLVM that will read the output (default: the one that wrote the input)")
	flags.IntVar(&o.Threads, "j", 0,
		"use at most `n` threads (default: one for each processor, or fewer for a small module)")
	return o
}

// addRuleFlags adds just the flags that choose the rules.
func addRuleFlags(flags flagSet) *optionFlags {
	o := addChoiceFlags(flags)
	flags.Func("rules", "check the rules in `file` and add them; may be repeated", func(path string) error {
		o.ruleFiles = append(o.ruleFiles, path)
		return nil
	})
	flags.BoolVar(&o.AssumeRules, "assume-rules", false,
		"apply added rules also where they were only tested, not proved")
	return o
}

// addChoiceFlags adds just the flags that leave rules out.
func addChoiceFlags(flags flagSet) *optionFlags {
	o := new(optionFlags)
	flags.Func("only", "use only these `names` of families and rules, joined by commas", appendNames(&o.Only))
	flags.Func("disable", "leave out these `names` of families and rules, joined by commas, or all",
		appendNames(&o.Disable))
	return o
}

func appendNames(names *[]string) func(string) error {
	return func(list string) error {
		*names = append(*names, splitNames(list)...)
		return nil
	}
}

// load reads the files that the flags name.
func (o *optionFlags) load() (eqsat.Options, error) {
	options := o.Options
	options.OnProof = noteSlowProof
	if options.Threads < 0 || options.LLVMVersion < 0 {
		return options, usagef("-j and -llvm-version take a number above zero")
	}
	for _, path := range o.ruleFiles {
		added, err := readRules(path)
		if err != nil {
			return options, err
		}
		options.Rules = append(options.Rules, added...)
	}
	if !namesTargetFile(o.Target) {
		return options, nil
	}
	file, err := readInput(o.Target, pattern.MaxFileSize)
	if err == nil {
		options.CustomTarget, err = targets.Parse(file)
	}
	return options, err
}

// namesTargetFile tells a path from the name of a machine, which may be mistyped.
func namesTargetFile(target string) bool {
	_, err := os.Stat(target)
	return !slices.Contains(targets.Names(), target) && (err == nil || strings.ContainsAny(target, `./\`))
}

// settings is like load, for the commands that look inside the pipeline. It checks the added rules.
func (o *optionFlags) settings(ctx context.Context) (pipeline.Settings, error) {
	chosen, err := effort.Named(o.Effort)
	if err != nil {
		return pipeline.Settings{}, usageError{err}
	}
	loaded, err := o.load()
	if err != nil {
		return pipeline.Settings{}, err
	}
	settings := pipeline.Settings{
		Machine: pipeline.Machine{
			Name: o.Target, Custom: loaded.CustomTarget, Triple: o.Triple, CPU: o.CPU, Attributes: o.Features,
		},
		Config: saturate.Config{
			Only: o.Only, Disabled: o.Disable, IgnoreFastMath: o.IgnoreFastMath, LLVMVersion: o.LLVMVersion,
		},
		Added: loaded.Rules, Effort: chosen, Threads: o.Threads, Sets: new(pipeline.Sets),
	}
	if len(loaded.Rules) == 0 {
		return settings, nil
	}
	prover := prove.New()
	prover.OnProof = noteSlowProof
	o.gate = prover.NewGate(ctx, o.AssumeRules)
	settings.Gate = o.gate
	return settings, o.gate.Admit(loaded.Rules, o.Threads)
}

const everyTarget = "all"

// settingsByTarget is like settings, but takes -target all for every real machine.
func (o *optionFlags) settingsByTarget(ctx context.Context) ([]pipeline.Settings, error) {
	if o.Target != everyTarget {
		settings, err := o.settings(ctx)
		return []pipeline.Settings{settings}, err
	}
	o.Target = ""
	settings, err := o.settings(ctx)
	var all []pipeline.Settings
	for _, name := range targets.RealNames() {
		settings.Machine.Name = name
		all = append(all, settings)
	}
	return all, err
}

// noteSkippedRules says where the added rules were not applied under the settings.
func (o *optionFlags) noteSkippedRules() {
	if o.gate != nil {
		printNotes(o.gate.Notices()...)
	}
}
