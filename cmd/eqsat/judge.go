package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
	"github.com/eqsat-go/eqsat/ir"
)

// judge compiles the candidates for a module, and returns the best version of each function.
func (o *optimizer) judge(ctx context.Context, module source, first *eqsat.Result) (outcome, error) {
	results, err := o.candidates(ctx, module, first)
	if err != nil {
		return outcome{}, err
	}
	verdicts, err := o.verdicts(ctx, module, results)
	if err != nil {
		return outcome{}, err
	}
	uncounted := llccheck.Sum(verdicts).Uncounted
	if uncounted > 0 && (o.stats || !o.quiet) {
		printNote(fmt.Sprintf("functions left as they were, since llc has no code by their names: %d", uncounted))
	}
	return outcome{mix(results, verdicts), verdicts}, nil
}

func mix(results []*eqsat.Result, verdicts []llccheck.Verdict) *eqsat.Result {
	mixed := *results[0]
	mixed.Mix(func(i int) *eqsat.Result {
		if verdicts[i].Outcome != llccheck.Kept {
			return nil
		}
		return results[verdicts[i].Candidate]
	})
	return &mixed
}

func (o *optimizer) verdicts(ctx context.Context, module source, results []*eqsat.Result) ([]llccheck.Verdict, error) {
	input, err := ir.Parse(module.File)
	if err != nil {
		return nil, err
	}
	var candidates []llccheck.Candidate
	for _, result := range results {
		candidates = append(candidates, candidateOf(result))
	}
	options := o.options
	judge := llccheck.Judge{
		Generator: module.generator, NoSlower: o.searchLLC > 0, AllBytes: o.countsBytes, Threads: options.Threads,
		Mix: func(verdicts []llccheck.Verdict) []byte { return mix(results, verdicts).Bytes() },
	}
	if judge.Generator != nil {
		return judge.Choose(ctx, input, candidates)
	}
	flags, err := machine.Flags(options.Target, options.CustomTarget, options.Triple, options.CPU, options.Features)
	if err != nil {
		return nil, err
	}
	var verdicts []llccheck.Verdict
	err = o.release(module, results[0]).Use(ctx, "llc", func(llc llvmtool.Tool) (err error) {
		compiler := machine.Compiler{LLC: llc, Flags: flags}
		judge.Generator, judge.Triple, judge.CPU = compiler, compiler.Flag("-mtriple"), compiler.Flag("-mcpu")
		verdicts, err = judge.Choose(ctx, input, candidates)
		return err
	})
	if errors.Is(err, llvmtool.ErrMissing) {
		return nil, fmt.Errorf("-check-llc and -search-llc need %w", err)
	}
	return verdicts, err
}

func candidateOf(result *eqsat.Result) llccheck.Candidate {
	candidate := llccheck.Candidate{Text: result.Bytes()}
	for _, f := range result.Functions {
		candidate.Changed = append(candidate.Changed, f.Changes > 0)
	}
	return candidate
}
