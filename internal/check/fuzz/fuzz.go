// Package fuzz tests an optimizer on random functions. Each changed function is checked by package
// verify and by LLVM's verifier, and each failure is shrunk.
//
// A seed decides both a function and how it is optimized, so any failure can be run again alone.
package fuzz

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/targets"
)

// BatchSize is how many consecutive seeds share their options, and so can share a module.
const BatchSize = 250

// A Fuzzer says what to generate and how to judge it.
type Fuzzer struct {
	Generate irgen.Options
	// Trials is how many inputs each changed function is tested on.
	Trials int
	// Opt is LLVM's opt, or empty to leave the validity of the output to package ir.
	Opt llvmtool.Tool
	// Optimize is the optimizer under test, such as [Optimize].
	Optimize func(ctx context.Context, module []byte, options eqsat.Options) ([]byte, error)
}

// Optimize is [eqsat.Optimize] from text to text.
func Optimize(ctx context.Context, module []byte, options eqsat.Options) ([]byte, error) {
	result, err := eqsat.Optimize(ctx, module, options)
	if err != nil {
		return nil, err
	}
	return result.Bytes(), nil
}

// OptionsFor returns how the function of a seed is optimized. Batches take the targets in turn, and
// one in eight has a made-up one.
func OptionsFor(seed uint64) eqsat.Options {
	names, batch := targets.Names(), seed/BatchSize
	options := eqsat.Options{Target: names[batch%uint64(len(names))], LLVMVersion: 22, Threads: 1}
	switch batch / uint64(len(names)) % 8 {
	case 3:
		options.LLVMVersion = 23
	case 5:
		options.Target, options.CustomTarget = "", oddTarget(batch)
	case 7:
		options.IgnoreFastMath = true
	}
	return options
}

// A Failure is a function that the optimizer got wrong.
type Failure struct {
	Seed          uint64
	Cause         string
	Before, After []byte // shrunk
}

func (f Failure) String() string {
	options := OptionsFor(f.Seed)
	return fmt.Sprintf("seed %d, -target %s -llvm-version %d -ignore-fast-math=%v: %s\n%s; became\n%s",
		f.Seed, cmp.Or(options.Target, "(made up)"), options.LLVMVersion, options.IgnoreFastMath, f.Cause, f.Before, f.After)
}

// A Batch is what became of the functions of one module.
type Batch struct {
	Before, After []byte
	// Results has the verdict on each function, unless the module as a whole failed.
	Results  []verify.Result
	Failures []Failure
}

// shrunkPerBatch bounds the time spent on one fault that shows in many functions.
const shrunkPerBatch = 3

// Run tries count seeds from the first, which must all lie in one batch.
func (z *Fuzzer) Run(ctx context.Context, first, count uint64) (Batch, error) {
	functions := make([]*irgen.Function, count)
	for i := range functions {
		functions[i] = irgen.Generate(first+uint64(i), z.Generate)
	}
	batch, fault := z.try(ctx, OptionsFor(first), functions...)
	for i := 0; fault != nil && i < len(functions) && len(batch.Failures) < shrunkPerBatch && ctx.Err() == nil; i++ {
		var culprits []*irgen.Function
		switch {
		case batch.Results == nil:
			culprits = functions[i : i+1]
		case batch.Results[i].Verdict == verify.Refuted:
			culprits = z.isolate(ctx, OptionsFor(first), functions[:i+1])
		}
		if failure, failed := z.shrink(ctx, first+uint64(i), culprits); failed {
			batch.Failures = append(batch.Failures, failure)
		}
	}
	if fault != nil && batch.Failures == nil {
		batch.Failures = []Failure{{Seed: first, Cause: "only in the whole batch: " + fault.Error()}}
	}
	return batch, ctx.Err()
}

// isolate returns the last function, which fails in a module, alone or with an earlier one that it
// needs to fail: the optimizer may have kept some state.
func (z *Fuzzer) isolate(ctx context.Context, options eqsat.Options, functions []*irgen.Function) []*irgen.Function {
	quick, last := *z, functions[len(functions)-1]
	quick.Opt = ""
	for _, other := range slices.Backward(functions) {
		culprits := slices.Compact([]*irgen.Function{other, last})
		if batch, _ := quick.try(ctx, options, culprits...); batch.Results != nil && batch.Results[len(culprits)-1].Verdict == verify.Refuted {
			return culprits
		}
	}
	return nil
}

// The ways to fail. Shrinking keeps to one.
var (
	errOptimizer  = errors.New("the optimizer failed")
	errInvalid    = errors.New("the output is invalid")
	errMiscompile = errors.New("miscompiled")
)

// try optimizes functions as one module, and returns the first thing wrong with the result.
func (z *Fuzzer) try(ctx context.Context, options eqsat.Options, functions ...*irgen.Function) (batch Batch, err error) {
	batch.Before = irgen.Module(functions...)
	if batch.After, err = z.Optimize(ctx, batch.Before, options); err != nil {
		return batch, fmt.Errorf("%w: %w", errOptimizer, err)
	}
	results, err := z.judge(ctx, batch, options.LLVMVersion)
	if err != nil {
		return batch, fmt.Errorf("%w: %w", errInvalid, err)
	}
	batch.Results = results
	if i := slices.IndexFunc(results, func(r verify.Result) bool { return r.Verdict == verify.Refuted }); i >= 0 {
		return batch, fmt.Errorf("%w: %v", errMiscompile, results[i])
	}
	return batch, nil
}

func (z *Fuzzer) judge(ctx context.Context, batch Batch, llvmVersion int) ([]verify.Result, error) {
	before, err := ir.Parse(diag.File{Name: "before", Text: batch.Before})
	if err != nil {
		return nil, err
	}
	after, err := ir.Parse(diag.File{Name: "after", Text: batch.After})
	if err != nil {
		return nil, err
	}
	if z.Opt != "" && !bytes.Equal(batch.Before, batch.After) {
		if _, err := z.Opt.Run(ctx, batch.After, "-passes=verify", "-disable-output"); err != nil {
			return nil, err
		}
	}
	return verify.Modules(ctx, before, after, verify.Options{Strict: true, Trials: z.Trials, LLVMVersion: llvmVersion})
}

// shrink reports false if the functions do not fail.
func (z *Fuzzer) shrink(ctx context.Context, seed uint64, functions []*irgen.Function) (Failure, bool) {
	if functions == nil {
		return Failure{}, false
	}
	options, thorough := OptionsFor(seed), *z
	batch, first := z.try(ctx, options, functions...)
	if first == nil {
		return Failure{}, false
	}
	kinds := []error{errOptimizer, errInvalid, errMiscompile}
	kind := kinds[slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(first, kind) })]
	// A simpler function is tested on other inputs, so it takes more to be sure of finding the fault again.
	if thorough.Trials *= 8; !errors.Is(kind, errInvalid) {
		thorough.Opt = ""
	}
	failure, functions := Failure{seed, first.Error(), batch.Before, batch.After}, slices.Clone(functions)
	for i, f := range functions {
		functions[i] = f.Shrink(func(simpler *irgen.Function) bool {
			functions[i] = simpler
			batch, fault := thorough.try(ctx, options, functions...)
			if errors.Is(fault, kind) && ctx.Err() == nil {
				failure = Failure{seed, fault.Error(), batch.Before, batch.After}
				return true
			}
			return false
		})
	}
	return failure, true
}
