package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eqsat-go/eqsat"
	"github.com/eqsat-go/eqsat/internal/tool/account"
	"github.com/eqsat-go/eqsat/internal/tool/launcher"
	"github.com/eqsat-go/eqsat/internal/tool/llccheck"
)

// remarksSuffix ends as LLVM's viewer expects, without taking the name of clang's own remarks.
const remarksSuffix = ".eqsat.opt.yaml"

// giveAccount writes what the flags ask for about a command that succeeded.
func (c *compilation) giveAccount(ctx context.Context, summary launcher.Summary) error {
	units := c.finalUnits(summary)
	elapsed := time.Since(c.start)
	for _, u := range units {
		record := u.record(summary)
		record.Seconds = elapsed.Seconds() / float64(len(units))
		record.AddedSeconds = (elapsed - summary.CompilerTime).Seconds() / float64(len(units))
		if c.stats && record.Straight != "" {
			fmt.Fprintf(os.Stderr, "file            %s\nstraight        %s\n", u.source, record.Straight)
		}
		if err := cmp.Or(c.writeRecord(ctx, record), c.writeRemarksBeside(ctx, u, summary)); err != nil {
			return err
		}
	}
	return nil
}

// finalUnits returns one unit for each source. It has a result only if that went into the output.
func (c *compilation) finalUnits(summary launcher.Summary) (units []unit) {
	add := func(u unit) {
		if !slices.ContainsFunc(units, func(other unit) bool { return other.source == u.source }) {
			units = append(units, u)
		}
	}
	for _, u := range c.units {
		if summary.Straight != "" {
			u.outcome = outcome{}
		}
		add(u)
	}
	// A compile's input is not the source where the driver keeps its intermediate files, so a
	// source without a unit was passed over only if there are too few.
	if len(units) < len(summary.Sources) {
		for _, path := range summary.Sources {
			add(unit{source: path})
		}
	}
	return units
}

func (u unit) record(summary launcher.Summary) account.Record {
	record := account.Record{Source: absolute(u.source), Output: absolute(summary.Output)}
	if u.Result == nil {
		record.Straight = cmp.Or(summary.Straight, "eqsat cannot read its language or its IR")
		return record
	}
	tally := llccheck.Sum(u.verdicts)
	record.Functions = len(u.Functions)
	record.Checked = u.verdicts != nil
	record.Undone = tally.Longer + tally.Slower + tally.Uncounted
	for i, f := range u.Functions {
		if f.Changes == 0 {
			continue
		}
		changed := account.Function{Name: f.Name, Saving: f.Before - f.After, Rules: rulesBehind(f)}
		if record.Checked {
			changed.Before, changed.After = u.verdicts[i].Before, u.verdicts[i].After
		}
		record.Changed = append(record.Changed, changed)
	}
	return record
}

// rulesBehind returns the rules that a function's changes rest on, each once.
func rulesBehind(f eqsat.Function) (names []string) {
	for _, rewrite := range f.Rewrites {
		names = append(names, rewrite.Rules...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// absolute makes the working directory of "", which is where outputs without a name go.
func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return full
}

func (c *compilation) writeRecord(ctx context.Context, record account.Record) error {
	if c.reportFolder == "" {
		return nil
	}
	return account.Write(ctx, c.reportFolder, record)
}

// writeRemarksBeside empties the remarks of an earlier build if the source went straight to the compiler.
func (c *compilation) writeRemarksBeside(ctx context.Context, u unit, summary launcher.Summary) error {
	if !c.wantsRemarks {
		return nil
	}
	path := u.remarksPath(summary)
	if u.Result != nil {
		return writeRemarks(ctx, path, u.outcome)
	}
	_, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // there are none
	}
	return writeOutput(path, nil)
}

// remarksPath names the remarks after the object, or after the source if no object is kept.
func (u unit) remarksPath(summary launcher.Summary) string {
	path := u.output
	if u.Result == nil && len(summary.Sources) == 1 {
		path = summary.Output
	}
	if !isRegularFile(path) {
		path = filepath.Base(u.source)
		if isRegularFile(summary.Output) {
			path = filepath.Join(filepath.Dir(summary.Output), path)
		}
	}
	return strings.TrimSuffix(path, filepath.Ext(path)) + remarksSuffix
}

func isRegularFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
