// Package verify checks that one function may replace another. It knows the operators only through
// packages sem and axiom, and nothing of rules or e-graphs.
//
// Both functions are interpreted on the same inputs. Where LLVM leaves a choice open, the new
// function may take any, and the old one is searched for a choice that matches. So a function is
// refuted only when no such choice exists; if the search is cut short, the input decides nothing.
//
// Loads, stores, calls and instructions without a row in the operator table are sites: their operands
// are observed, and their results are further inputs. Whatever is not modelled must be the same in
// both modules, or the function is unsupported.
//
// Every budget counts steps, so the same functions always get the same result.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

// How many inputs a small function is tested on.
const (
	DefaultTrials = 1000
	MaxTrials     = 100_000_000
)

// Options adjust a check. The zero value tests every function, and uses no solver.
type Options struct {
	// Only names the functions to check, if not all.
	Only []string
	// Solver is Z3, or empty.
	Solver llvmtool.Tool
	// Trials replaces [DefaultTrials]. Large functions get fewer.
	Trials int
	// LLVMVersion decides what nsz means. If it is 0, the first module's own version does.
	LLVMVersion int
	// Strict holds a change to what eqsat's optimizer promises beyond LLVM's rules: each site gets the
	// same operands on every path, possible or not, whatever memory holds and callees do.
	// A breach is then refuted, though no real input may show it.
	Strict bool
}

// A symbol identifies a function across modules.
type symbol struct {
	name     string
	numbered bool
}

func symbolOf(m *ir.Module, i int) symbol {
	return symbol{m.Definitions[i].Name, m.IsNumbered(&m.Definitions[i])}
}

// Modules checks each function that before defines against its namesake in after, in parallel.
// The results are in before's order. Malformed IR is returned as a *diag.Error.
func Modules(ctx context.Context, before, after *ir.Module, opts Options) ([]Result, error) {
	chosen, err := choose(before, opts.Only)
	if err != nil {
		return nil, err
	}
	namesakes := map[symbol]int{}
	for i := range after.Definitions {
		namesakes[symbolOf(after, i)] = i
	}
	c := checker{opts, newSurroundings(before, after)}
	results, faults := make([]Result, len(chosen)), make([]error, len(chosen))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, i := range chosen {
		j, found := namesakes[symbolOf(before, i)]
		if !found {
			results[n] = unsupported(after.File.Name + " does not define it")
			results[n].Function = before.Definitions[i].Name
			continue
		}
		group.Go(func() error {
			results[n], faults[n] = c.definitions(ctx, before, i, after, j)
			return faults[n]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(faults...) // the first in the file, whichever was met first
	}
	return results, nil
}

// definitions checks two functions by their indices. It runs on a goroutine of its own, where no
// caller could recover from a panic.
func (c checker) definitions(
	ctx context.Context, before *ir.Module, i int, after *ir.Module, j int,
) (_ Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal fault in verifying @%s: %v\n%s",
				before.Definitions[i].Name, cause, debug.Stack())
		}
	}()
	var f, g ir.Function
	if err := cmp.Or(ctx.Err(), before.ParseFunction(i, &f), after.ParseFunction(j, &g)); err != nil {
		return Result{}, err
	}
	return c.functions(ctx, &f, &g)
}

func choose(m *ir.Module, only []string) ([]int, error) {
	var chosen []int
	found := map[string]bool{}
	for _, name := range only {
		found[name] = false
	}
	for i, definition := range m.Definitions {
		_, wanted := found[definition.Name]
		if wanted || only == nil {
			chosen = append(chosen, i)
			found[definition.Name] = true
		}
	}
	missing := slices.IndexFunc(only, func(name string) bool { return !found[name] })
	if missing >= 0 {
		return nil, fmt.Errorf("%s does not define @%s", m.File.Name, only[missing])
	}
	return chosen, nil
}

// Functions checks that after may replace before.
func Functions(ctx context.Context, before, after *ir.Function, opts Options) (Result, error) {
	return checker{opts, newSurroundings(before.Module, after.Module)}.functions(ctx, before, after)
}
