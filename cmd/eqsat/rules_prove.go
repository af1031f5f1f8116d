package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/eqsat-go/eqsat/diag"
	"github.com/eqsat-go/eqsat/internal/check/prove"
	"github.com/eqsat-go/eqsat/rules"
)

const aboutProve = `Prove checks the rules in FILE, or the built-in ones, and says what it established at which types.
It tries every input of the small types itself, and gives the wide ones to z3 if that is in PATH.
The exit status is 1 if a rule is wrong or vacuous, or if at no type was every input covered.`

func runProve(ctx context.Context, args []string) error {
	flags := newFlags("rules prove [flags] [FILE]", aboutProve)
	asJSON := flags.Bool("json", false, "print the results as JSON")
	exportDir := flags.String("export", "", "also write each rule to `DIR`/NAME.ll, for Alive2")
	noZ3 := flags.Bool("no-z3", false, "only sample the wide types, even if z3 is installed")
	only := flags.String("only", "", "check just the rules and families with these `names`, separated by commas")
	threads := flags.Int("j", runtime.GOMAXPROCS(0), "use `N` threads; the result is the same for any N")
	operands, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	if *threads < 1 {
		return usagef("-j must be at least 1")
	}
	all, err := rulesOrBuiltin(operands)
	all = rules.WithoutSteps(all)
	if err == nil && *only != "" {
		all, err = rulesNamed(all, splitNames(*only))
	}
	if err == nil && *exportDir != "" {
		err = exportRules(*exportDir, all)
	}
	if err != nil {
		return err
	}
	prover := prove.New()
	prover.OnProof = noteSlowProof
	if *noZ3 {
		prover.Z3 = ""
	}
	results, err := proveAll(ctx, prover, all, *threads)
	if err != nil {
		return err
	}
	write := printProofs
	if *asJSON {
		write = printProofsAsJSON
	}
	failures := []error{write(results, prover.Z3 != "")}
	for _, result := range results {
		failures = append(failures, result.Err())
	}
	return errors.Join(failures...)
}

// noteSlowProof says what is being proved once that has taken a while. A log hears of it later than a person.
func noteSlowProof(what string) (done func()) {
	patience := 10 * time.Second
	if isTerminal(os.Stderr) {
		patience = 2 * time.Second
	}
	timer := time.AfterFunc(patience, func() { printNotes("still proving " + what) })
	return func() { timer.Stop() }
}

// rulesNamed keeps the rules that have one of the names, or whose family does.
func rulesNamed(all []*rules.Rule, names []string) ([]*rules.Rule, error) {
	var known []string
	for _, rule := range all {
		known = append(known, rule.Name, rule.Family)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, usageError{diag.Unknown("rule", name, known)}
		}
	}
	return slices.DeleteFunc(all, func(rule *rules.Rule) bool {
		return !slices.Contains(names, rule.Name) && !slices.Contains(names, rule.Family)
	}), nil
}

func exportRules(dir string, all []*rules.Rule) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, rule := range all {
		module, ok := prove.Export(rule)
		if !ok {
			continue // the report says why
		}
		if err := writeExport(filepath.Join(dir, rule.Name+".ll"), rule.Name, module); err != nil {
			return err
		}
	}
	return nil
}

func proveAll(ctx context.Context, prover *prove.Prover, all []*rules.Rule, threads int) ([]*prove.Result, error) {
	bar := newProgress("proving", len(all))
	defer bar.close()
	results := make([]*prove.Result, len(all))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(threads)
	for i, rule := range all {
		group.Go(func() (err error) {
			defer bar.step()
			results[i], err = prover.Prove(ctx, rule)
			if err == nil && results[i].Passed() {
				results[i].Hints = prover.Hints(rule)
			}
			return err
		})
	}
	return results, group.Wait()
}

func printProofs(results []*prove.Result, hasZ3 bool) error {
	var text strings.Builder
	for _, result := range results {
		fmt.Fprintln(&text, result)
	}
	fmt.Fprintln(&text)
	for _, method := range prove.Methods() {
		if slices.ContainsFunc(results, func(r *prove.Result) bool { return len(r.Types(method)) > 0 }) {
			fmt.Fprintf(&text, "%s = %s\n", method, method.Meaning())
		}
	}
	fmt.Fprintln(&text, "A verdict covers the types listed, and vectors of them if the rule keeps to its lanes.")
	if !hasZ3 {
		fmt.Fprintln(&text, "Z3 was not used, so the wide types were only sampled.")
	}
	fmt.Fprintln(&text, prove.Tally(results))
	return writeOutput("-", []byte(text.String()))
}

func printProofsAsJSON(results []*prove.Result, hasZ3 bool) error {
	type entry struct {
		Name string `json:"name"`
		Text string `json:"text"`
		*prove.Result
	}
	entries := make([]entry, len(results))
	for i, result := range results {
		entries[i] = entry{result.Rule.Name, result.Rule.Text, result}
	}
	return printJSON(struct {
		Z3    bool    `json:"z3"`
		Rules []entry `json:"rules"`
	}{hasZ3, entries})
}
