// Package llccheck holds the optimizer's changes to what llc really emits.
package llccheck

import (
	"context"
	"fmt"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/internal/tool/machine"
)

// A Verdict is llc's on one function that the optimizer changed.
type Verdict struct {
	// Counted is false if llc's output does not show the function, as in formats other than ELF.
	Counted       bool
	Before, After int // machine instructions
}

// Kept reports whether the change stays.
func (v Verdict) Kept() bool { return v.Counted && v.After <= v.Before }

// A Tally sums verdicts.
type Tally struct {
	Longer, Uncounted int // functions that were reverted
	Before, After     int // instructions in those that were kept
}

// Sum returns the tally of a module's verdicts.
func Sum(verdicts map[int]Verdict) (t Tally) {
	for _, v := range verdicts {
		switch {
		case v.Kept():
			t.Before, t.After = t.Before+v.Before, t.After+v.After
		case v.Counted:
			t.Longer++
		default:
			t.Uncounted++
		}
	}
	return t
}

// Check compiles a module's input and its result, and reverts each function whose code may be longer.
// The verdicts are by index in the result's Functions.
func Check(ctx context.Context, input []byte, result *eqsat.Result, options eqsat.Options) (map[int]Verdict, error) {
	ctx, cancel := llvmtool.WithPatience(ctx, 2*len(input))
	defer cancel()
	llc, _, err := llvmtool.FindRelease(ctx, "llc", result.LLVMVersion())
	if err != nil {
		return nil, fmt.Errorf("-check-llc needs %w", err)
	}
	flags, err := machine.Flags(options.Target, options.CustomTarget, options.Triple, options.CPU, options.Features)
	if err != nil || !result.Changed() {
		return nil, err
	}
	compiler := machine.Compiler{LLC: llc, Flags: flags}
	before, err := compiler.Count(ctx, input)
	if err != nil {
		return nil, fmt.Errorf("compiling the input: %w", err)
	}
	after, err := compiler.Count(ctx, result.Bytes())
	if err != nil {
		return nil, fmt.Errorf("compiling the output: %w", err)
	}
	verdicts := map[int]Verdict{}
	result.Revert(func(i int) bool {
		verdicts[i] = compare(result.Functions[i].Name, before, after)
		return !verdicts[i].Kept()
	})
	return verdicts, nil
}

func compare(function string, before, after map[string]int) Verdict {
	old, wasCounted := machine.CountOf(before, function)
	count, isCounted := machine.CountOf(after, function)
	return Verdict{Counted: wasCounted && isCounted, Before: old, After: count}
}
