// Rulefuzz makes up rules, right and wrong, and has the optimizer apply each at types that the prover
// does not try by default. It prints every result that verify refutes.
//
//	go run ./bench/rulefuzz -n 10000
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/internal/check/verify"
	"github.com/eqsat-go/eqsat/ir"
	"github.com/eqsat-go/eqsat/rules"
	"github.com/eqsat-go/eqsat/targets"
)

func main() {
	count := flag.Uint64("n", 1000, "how many rules to try")
	first := flag.Uint64("seed", 0, "the first seed")
	verbose := flag.Bool("v", false, "say what became of each rule")
	flag.Parse()
	log.SetFlags(0)
	debug.SetGCPercent(1000) // little stays alive, so by default the collector would run all the time
	// No rule is met twice.
	if err := os.Setenv(prove.CacheVariable, "off"); err != nil {
		log.Fatal(err)
	}
	trials, err := campaign(context.Background(), *first, *count, optimize)
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range trials {
		if *verbose || t.fate == miscompiled {
			fmt.Printf("seed %d: %s: %s\n%s", t.seed, t.fate, t.rule.Text, t.evidence)
		}
	}
	counts := tally(trials)
	fmt.Printf("%d rules\n", len(trials))
	for _, f := range fates {
		fmt.Printf("%7d %s\n", counts[f], f)
	}
	if counts[miscompiled] > 0 {
		os.Exit(1)
	}
}

// A fate is what became of a rule. It has the first that is true of any of its functions.
type fate string

const (
	refused     fate = "refused as wrong at once"
	miscompiled fate = "applied, and verify refuted the result"
	heldBack    fate = "skipped as wrong at the function's types"
	applied     fate = "applied, and not refuted"
	unproved    fate = "skipped as unproved"
	idle        fate = "changed nothing"
)

var fates = []fate{refused, miscompiled, heldBack, applied, unproved, idle}

// A trial is a rule and the functions that it is offered, all made from one seed.
type trial struct {
	seed     uint64
	rule     *rules.Rule
	uses     []use
	fate     fate
	evidence string
}

// An optimizer returns the text of a trial's module after its rule is applied, and its notices.
type optimizer func(ctx context.Context, t *trial, text []byte) (output []byte, notices []string, err error)

// optimize leaves the built-in rules out, so that every change is the trial's own.
func optimize(ctx context.Context, t *trial, text []byte) ([]byte, []string, error) {
	options := eqsat.Options{Target: targets.Generic, Rules: []*rules.Rule{t.rule}, Threads: 1}
	options.Only = []string{t.rule.Name}
	result, err := eqsat.Optimize(ctx, text, options)
	if err != nil {
		return nil, nil, err
	}
	return result.Bytes(), result.SkippedRules, nil
}

func campaign(ctx context.Context, first, count uint64, apply optimizer) ([]*trial, error) {
	trials := make([]*trial, count)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range trials {
		group.Go(func() error {
			trials[i] = newTrial(first + uint64(i))
			if err := trials[i].run(ctx, apply); err != nil {
				return fmt.Errorf("seed %d: %s: %w", trials[i].seed, trials[i].rule.Text, err)
			}
			return nil
		})
	}
	return trials, group.Wait()
}

func tally(trials []*trial) map[fate]int {
	counts := map[fate]int{}
	for _, t := range trials {
		counts[t.fate]++
	}
	return counts
}

func newTrial(seed uint64) *trial {
	const usesPerRule = 2
	r, t := rand.New(rand.NewPCG(seed, 0)), &trial{seed: seed}
	for len(t.uses) == 0 {
		t.rule = randomRule(r)
		for range usesPerRule {
			if u, ok := randomUse(r, t.rule); ok {
				t.uses = append(t.uses, u)
			}
		}
	}
	return t
}

func (t *trial) run(ctx context.Context, apply optimizer) error {
	before := module(t.rule, t.rule.Left, t.uses)
	after, notices, err := apply(ctx, t, before)
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.File == t.rule.File.Name {
		t.fate = refused
		return nil
	}
	if err != nil {
		return err
	}
	refutation, err := refute(ctx, before, after)
	switch {
	case refutation != "":
		t.fate, t.evidence = miscompiled, fmt.Sprintf("%s\n%s; became\n%s", refutation, before, after)
	case strings.Contains(strings.Join(notices, "\n"), "it is wrong"):
		t.fate = heldBack
	case string(before) != string(after):
		t.fate = applied
	case len(notices) > 0:
		t.fate = unproved
	default:
		t.fate = idle
	}
	return err
}

// refute returns what verify has against a change, if anything.
func refute(ctx context.Context, before, after []byte) (string, error) {
	if string(before) == string(after) {
		return "", nil
	}
	source, sourceErr := ir.Parse(diag.File{Name: "before.ll", Text: before})
	target, targetErr := ir.Parse(diag.File{Name: "after.ll", Text: after})
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return "", err
	}
	results, err := verify.Modules(ctx, source, target, verify.Options{Trials: 300})
	for _, result := range results {
		if result.Verdict == verify.Refuted {
			return fmt.Sprint(result), nil
		}
	}
	return "", err
}
