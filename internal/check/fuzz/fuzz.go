// Package fuzz tests an optimizer on random functions. Each changed function is checked by package
// verify and by LLVM's verifier, and each failure is shrunk.
//
// A seed decides both a function and how it is optimized, so any failure can be run again alone.
package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/check/shrink"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

// BatchSize is how many consecutive seeds share their setting, and so can share a module.
const BatchSize = 250

// A Fuzzer says what to generate and how to judge it.
type Fuzzer struct {
	Generate irgen.Options
	// Trials is how many inputs each changed function is tested on.
	Trials int
	// Opt is LLVM's opt, or empty to leave the validity of the output to package ir.
	Opt llvmtool.Tool
	// Optimize is the optimizer under test.
	Optimize func(ctx context.Context, module []byte, setting Setting) ([]byte, error)
}

// A Failure is a function that the optimizer got wrong.
type Failure struct {
	Seed          uint64
	Cause         string
	Before, After []byte // shrunk
}

func (f Failure) String() string {
	return fmt.Sprintf("seed %d, %v: %s\n%s; became\n%s", f.Seed, SettingFor(f.Seed), f.Cause, f.Before, f.After)
}

// A Batch is what became of the functions of one module.
type Batch struct {
	Before, After []byte
	// Results has the verdict on each function, unless the module as a whole failed.
	Results  []verify.Result
	Failures []Failure
	// WithAddresses counts the functions that have both a load and a getelementptr.
	WithAddresses uint64
}

// shrunkPerBatch bounds the time spent on one fault that shows in many functions.
const shrunkPerBatch = 3

// Run tries count seeds from the first, which must all lie in one batch.
func (z *Fuzzer) Run(ctx context.Context, first, count uint64) (Batch, error) {
	functions := make([]*irgen.Function, count)
	for i := range functions {
		functions[i] = irgen.Generate(first+uint64(i), z.Generate)
	}
	batch, fault := z.try(ctx, SettingFor(first), irgen.Module(functions...))
	for _, f := range functions {
		if f.LoadsAndIndexes() {
			batch.WithAddresses++
		}
	}
	for i := 0; fault != nil && i < len(functions) && len(batch.Failures) < shrunkPerBatch && ctx.Err() == nil; i++ {
		var culprits []*irgen.Function
		switch {
		case batch.Results == nil:
			culprits = functions[i : i+1]
		case batch.Results[i].Verdict == verify.Refuted:
			culprits = z.isolate(ctx, SettingFor(first), functions[:i+1])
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
func (z *Fuzzer) isolate(ctx context.Context, setting Setting, functions []*irgen.Function) []*irgen.Function {
	quick, last := *z, functions[len(functions)-1]
	quick.Opt = ""
	for _, other := range slices.Backward(functions) {
		culprits := slices.Compact([]*irgen.Function{other, last})
		batch, _ := quick.try(ctx, setting, irgen.Module(culprits...))
		if batch.Results != nil && batch.Results[len(culprits)-1].Verdict == verify.Refuted {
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

// try optimizes a module, and returns the first thing wrong with the result.
func (z *Fuzzer) try(ctx context.Context, setting Setting, module []byte) (batch Batch, err error) {
	batch.Before = module
	batch.After, err = z.Optimize(ctx, batch.Before, setting)
	if err != nil {
		return batch, fmt.Errorf("%w: %w", errOptimizer, err)
	}
	results, err := z.judge(ctx, batch, setting.LLVMVersion)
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
	if err := z.validate(ctx, after); err != nil {
		return nil, err
	}
	options := verify.Options{Strict: true, Trials: z.Trials, LLVMVersion: llvmVersion}
	results, err := verify.Modules(ctx, before, after, options)
	options.Trials *= suspectFactor
	for i := 0; i < len(results) && err == nil; i++ {
		if !results[i].Suspect {
			continue
		}
		options.Only = []string{results[i].Function}
		var again []verify.Result
		again, err = verify.Modules(ctx, before, after, options)
		copy(results[i:], again)
	}
	return results, err
}

// suspectFactor multiplies the trials, and the search for open choices, where a difference was left undecided.
const suspectFactor = 32

// validate reads each function afresh, so that the optimizer's own checks do not vouch for it.
func (z *Fuzzer) validate(ctx context.Context, m *ir.Module) error {
	var f ir.Function
	var flow ir.Flow
	for i := range m.Definitions {
		if err := m.ParseFunction(i, &f); err != nil {
			return err
		}
		f.Flow(&flow)
		if err := flow.Check(); err != nil {
			return err
		}
	}
	if z.Opt == "" {
		return nil
	}
	// Without the last flag, opt strips invalid debug information with a warning.
	_, err := z.Opt.Run(ctx, m.File.Text, "-passes=verify", "-disable-output", "-disable-upgrade-debug-info")
	return err
}

// shrink reports false if the functions do not fail.
func (z *Fuzzer) shrink(ctx context.Context, seed uint64, functions []*irgen.Function) (Failure, bool) {
	if functions == nil {
		return Failure{}, false
	}
	setting, thorough := SettingFor(seed), *z
	batch, first := z.try(ctx, setting, irgen.Module(functions...))
	if first == nil {
		return Failure{}, false
	}
	kinds := []error{errOptimizer, errInvalid, errMiscompile}
	kind := kinds[slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(first, kind) })]
	// A simpler function is tested on other inputs, so it takes more to be sure of finding the fault again.
	thorough.Trials *= 8
	if !errors.Is(kind, errInvalid) {
		thorough.Opt = ""
	}
	failure := Failure{seed, first.Error(), batch.Before, batch.After}
	stillFails := func(simpler *ir.Module, _ shrink.Effect) bool {
		batch, fault := thorough.try(ctx, setting, simpler.File.Text)
		if !errors.Is(fault, kind) || ctx.Err() != nil {
			return false
		}
		failure = Failure{seed, fault.Error(), batch.Before, batch.After}
		return true
	}
	// A module that package ir cannot read is reported whole.
	module, err := ir.Parse(diag.File{Name: "before", Text: batch.Before})
	for i := 0; i < len(functions) && err == nil; i++ {
		module, err = shrink.Function(module, i, stillFails)
	}
	return failure, true
}
