// Package llccheck holds the optimizer's changes to what llc really emits.
package llccheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/llvmtool"
	"github.com/eqsat-go/eqsat/internal/machine"
	"github.com/eqsat-go/eqsat/targets"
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
	flags, err := llcFlags(options)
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

// llcFlags describes the machine that the optimizer priced code for.
func llcFlags(options eqsat.Options) (flags []string, err error) {
	var named targets.Machine
	if options.CustomTarget != nil {
		named = options.CustomTarget.Machines[0]
	} else if options.Target != "" {
		_, named, err = targets.Named(options.Target)
	}
	flags = slices.Clone(named.LLC)
	for _, given := range []string{"-mtriple=" + options.Triple, "-mcpu=" + options.CPU, "-mattr=" + options.Features} {
		if !strings.HasSuffix(given, "=") {
			flags = append(flags, given)
		}
	}
	return flags, err
}

func compare(function string, before, after map[string]int) Verdict {
	// A first byte of 1 asks LLVM to use the rest as it is, and a private symbol gets a prefix.
	for _, symbol := range []string{strings.TrimPrefix(function, "\x01"), ".L" + function} {
		old, wasCounted := before[symbol]
		if count, isCounted := after[symbol]; wasCounted && isCounted {
			return Verdict{Counted: true, Before: old, After: count}
		}
	}
	return Verdict{}
}
