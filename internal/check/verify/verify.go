// Package verify checks that one function may replace another. It knows the operators only through
// package sem, and nothing of rules or e-graphs.
//
// Both functions are interpreted on the same inputs. Where LLVM leaves a choice open, the new
// function may take any, and the old one is searched for a choice that matches. So a function is
// refuted only when no such choice exists; if the search is cut short, the input decides nothing.
// Calls, stores and instructions without a row in the operator table are effects: their operands
// are observed, and their results are further inputs.
//
// Every budget counts steps, so the same functions always get the same result.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
)

// A Verdict is what was established about one function.
type Verdict uint8

// The verdicts.
const (
	Proved      Verdict = iota // right for every input without undef, poison included
	Tested                     // all the changed code was run, and no input showed a difference
	Refuted                    // an input shows a difference
	Unsupported                // none of these could be established
)

func (v Verdict) String() string { return [...]string{"proved", "tested", "refuted", "unsupported"}[v] }

// A Result is the verdict on one function.
type Result struct {
	Function string
	Verdict  Verdict
	// Detail says how it was proved or tested, what differs, or why it is unsupported.
	Detail string
	// Input has, for a refuted function, a line for each argument and for each result of an effect.
	Input []string
	// Unchanged is set if the two definitions are the same.
	Unchanged bool
}

// String gives a line for the verdict, and an indented one for each input.
func (r Result) String() string {
	name := fmt.Sprintf("%+q", r.Function)
	if name[1:len(name)-1] == r.Function {
		name = r.Function
	}
	text := fmt.Sprintf("@%s: %v: %s", name, r.Verdict, r.Detail)
	for _, line := range r.Input {
		text += "\n    " + line
	}
	return text
}

// A Tally counts results.
type Tally struct {
	Verdicts  [Unsupported + 1]int // of the changed functions
	Unchanged int
}

// Add counts one result.
func (t *Tally) Add(r Result) {
	if r.Unchanged {
		t.Unchanged++
	} else {
		t.Verdicts[r.Verdict]++
	}
}

// Count tallies results.
func Count(results []Result) (t Tally) {
	for _, r := range results {
		t.Add(r)
	}
	return t
}

func (t Tally) String() string {
	text := ""
	for verdict, count := range t.Verdicts {
		text += fmt.Sprintf("%d %v, ", count, Verdict(verdict))
	}
	return fmt.Sprintf("%s%d unchanged", text, t.Unchanged)
}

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
	// Strict holds a change to what eqsat's optimizer promises beyond LLVM's rules: each effect and
	// branch gets the same operands on every path, possible or not, and nothing relies on reassoc,
	// arcp or afn. A breach is then refuted, though no real input may show it.
	Strict bool
}

// Modules checks each function that before defines against its namesake in after, in parallel.
// The results are in before's order. Malformed IR is returned as a *diag.Error.
func Modules(ctx context.Context, before, after *ir.Module, opts Options) ([]Result, error) {
	namesakes := map[string]int{}
	for i, definition := range after.Definitions {
		namesakes[definition.Name] = i
	}
	chosen, err := choose(before, opts.Only)
	if err != nil {
		return nil, err
	}
	results, faults := make([]Result, len(chosen)), make([]error, len(chosen))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n, i := range chosen {
		name := before.Definitions[i].Name
		j, found := namesakes[name]
		if !found {
			results[n] = Result{Function: name, Verdict: Unsupported, Detail: after.File.Name + " does not define it"}
			continue
		}
		group.Go(func() error {
			var f, g ir.Function
			if faults[n] = cmp.Or(ctx.Err(), before.ParseFunction(i, &f), after.ParseFunction(j, &g)); faults[n] == nil {
				results[n], faults[n] = Functions(ctx, &f, &g, opts)
			}
			return faults[n]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(faults...) // the first in the file, whichever was met first
	}
	return results, nil
}

func choose(m *ir.Module, only []string) ([]int, error) {
	var chosen []int
	wanted := map[string]bool{}
	for _, name := range only {
		wanted[name] = true
	}
	for i, definition := range m.Definitions {
		if only == nil || wanted[definition.Name] {
			chosen = append(chosen, i)
			delete(wanted, definition.Name)
		}
	}
	if i := slices.IndexFunc(only, func(name string) bool { return wanted[name] }); i >= 0 {
		return nil, fmt.Errorf("%s does not define @%s", m.File.Name, only[i])
	}
	return chosen, nil
}

// Functions checks that after may replace before.
func Functions(ctx context.Context, before, after *ir.Function, opts Options) (Result, error) {
	result, err := check(ctx, before, after, opts)
	result.Function = before.Definition.Name
	return result, err
}

func check(ctx context.Context, before, after *ir.Function, opts Options) (Result, error) {
	version := cmp.Or(opts.LLVMVersion, before.Module.Version)
	source, sourceFault := compile(before, version)
	target, targetFault := compile(after, version)
	if err := cmp.Or(sourceFault, targetFault); err != nil {
		return Result{}, err
	}
	p := newPair(source, target)
	switch {
	case p.aligned && before.Text(before.Span) == after.Text(after.Span):
		return Result{Verdict: Proved, Detail: "unchanged", Unchanged: true}, nil
	case source.signature != target.signature:
		return Result{Verdict: Unsupported, Detail: "the two have different types"}, nil
	case source.obstacle != "" || target.obstacle != "":
		return Result{Verdict: Unsupported, Detail: cmp.Or(source.obstacle, target.obstacle)}, nil
	case !p.aligned:
	case p.misweighted() != ir.NoValue:
		return Result{Verdict: Refuted, Detail: "the weights of " + target.quote(p.misweighted()) + " are the wrong way round"}, nil
	case len(p.changed) == 0:
		return Result{Verdict: Proved, Detail: "every effect gets its operands from the same instructions"}, nil
	}
	t := newTester(p, opts)
	result := t.test()
	if result.Verdict == Refuted {
		return result, nil
	}
	if exhaustive, decided := t.tryEveryInput(); decided {
		return exhaustive, nil
	}
	if opts.Solver == "" || !p.aligned {
		return result, nil
	}
	return t.prove(ctx, result)
}
