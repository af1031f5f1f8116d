// Fuzz runs the differential fuzzer for as long as asked, and prints each failure, shrunk.
// An interrupt ends it early, with the totals so far.
//
//	go run ./bench/fuzz -n 1000000
//	go run ./bench/fuzz -n 21000 -write DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/fuzz"
	"github.com/eqsat-go/eqsat/internal/check/fuzz/irgen"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/internal/tool/llvmtool"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
)

var (
	count    = flag.Uint64("n", 100_000, "how many functions to try; with -write, how many changed ones to write")
	seed     = flag.Uint64("seed", 0, "the first seed")
	size     = flag.Int("size", 12, "the most operations in a function")
	trials   = flag.Int("trials", 32, "how many inputs each changed function is tested on")
	versions = flag.Int("versions", 1, "how many of -search-llc's versions to make of each function, keeping them all")
	folder   = flag.String("write", "", "make runnable functions, and write changed ones to `dir`/N-{before,after}.ll")
	verbose  = flag.Bool("v", false, "list the changed functions that are unsupported")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	debug.SetGCPercent(1000) // little stays alive, so by default the collector would run all the time
	opt, err := llvmtool.Find("opt")
	if err != nil {
		log.Fatal(err)
	}
	fuzzer := &fuzz.Fuzzer{Trials: *trials, Opt: opt, Optimize: optimize}
	fuzzer.Generate = irgen.Options{Size: *size, Runnable: *folder != "", Patterns: builtinPatterns()}
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(interrupted, stop) // a second interrupt does not wait for the round to end
	var c campaign
	for next := *seed; c.done() < *count && err == nil && interrupted.Err() == nil; {
		next, err = c.round(fuzzer, next)
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d functions, %.1f%% with addresses and loads, %.1f%% changed: %v\n",
		c.functions, c.percent(c.withAddresses), c.percent(c.changed()), c.tally)
	fmt.Printf("%d undecided differences among the unsupported, %d failures\n", c.suspects, c.failures)
	if c.failures > 0 {
		os.Exit(1)
	}
}

// builtinPatterns returns what the built-in rules match, so that a new rule is fuzzed without more ado.
func builtinPatterns() (patterns []irgen.Pattern) {
	for _, rule := range rules.Builtin() {
		for _, direction := range rule.Directions() {
			patterns = append(patterns, irgen.Pattern{Term: direction.From, Scope: &rule.Scope})
		}
	}
	return patterns
}

func optimize(ctx context.Context, module []byte, setting fuzz.Setting) ([]byte, error) {
	return search(ctx, module, setting, *versions)
}

// search keeps every one of some versions, each a variation of the last. The first is the optimizer's own.
func search(ctx context.Context, module []byte, setting fuzz.Setting, versions int) ([]byte, error) {
	optimizer, err := eqsat.NewOptimizer(ctx, eqsat.Options{
		Target: setting.Target, CustomTarget: setting.MadeUpTarget, Effort: setting.Effort,
		LLVMVersion: setting.LLVMVersion, IgnoreFastMath: setting.IgnoreFastMath, Threads: 1,
		OmitRules: !setting.NameRules,
	})
	if err != nil {
		return nil, err
	}
	result, err := optimizer.Search(ctx, diag.File{Text: module}, versions, func(*eqsat.Candidate) error { return nil })
	if err != nil {
		return nil, err
	}
	return result.Bytes(), nil
}

type campaign struct {
	tally                                        verify.Tally
	functions, withAddresses, suspects, failures uint64
}

func (c *campaign) percent(count uint64) float64 { return 100 * float64(count) / float64(c.functions) }

func (c *campaign) changed() (sum uint64) {
	for _, n := range c.tally.Verdicts {
		sum += uint64(n)
	}
	return sum
}

func (c *campaign) done() uint64 {
	if *folder != "" {
		return c.changed() + c.failures
	}
	return c.functions
}

// round runs a few batches for each processor and records them in order. It returns the next seed.
func (c *campaign) round(fuzzer *fuzz.Fuzzer, next uint64) (uint64, error) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	batches, starts := make([]fuzz.Batch, 4*runtime.GOMAXPROCS(0)), []uint64{next}
	for i := range batches {
		end := (next/fuzz.BatchSize + 1) * fuzz.BatchSize
		if *folder == "" {
			end = min(end, *seed+*count)
		}
		if first := next; first < end {
			group.Go(func() (err error) {
				batches[i], err = fuzzer.Run(context.Background(), first, end-first)
				return err
			})
			next, starts = end, append(starts, end)
		}
	}
	err := group.Wait()
	for i := 0; i+1 < len(starts) && c.done() < *count && err == nil; i++ {
		c.functions += starts[i+1] - starts[i]
		err = c.record(batches[i], starts[i])
	}
	return next, err
}

func (c *campaign) record(batch fuzz.Batch, first uint64) error {
	c.withAddresses += batch.WithAddresses
	for _, failure := range batch.Failures {
		c.failures++
		fmt.Println(failure)
	}
	var changed []int
	for i, result := range batch.Results {
		c.tally.Add(result)
		if !result.Unchanged {
			changed = append(changed, i)
		}
		if result.Suspect {
			c.suspects++
		}
		if *verbose && result.Verdict == verify.Unsupported {
			fmt.Println(result)
		}
	}
	if *folder == "" || changed == nil {
		return nil
	}
	if err := write(fmt.Sprint(first, "-before.ll"), batch.Before, changed); err != nil {
		return err
	}
	return write(fmt.Sprint(first, "-after.ll"), batch.After, changed)
}

// write saves some functions of a module.
func write(name string, text []byte, chosen []int) error {
	m, err := ir.Parse(diag.File{Name: name, Text: text})
	if err != nil {
		return err
	}
	text, err = m.Extract(chosen...)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(*folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(*folder, name), text, 0o666)
}
