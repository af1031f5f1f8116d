package main

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/eqsat-go/eqsat/diag"
)

// A command is one word after "eqsat", or after a command that has commands of its own.
type command struct {
	name, summary string
	run           func(ctx context.Context, args []string) error
}

// dispatch runs the command that the first argument names.
func dispatch(ctx context.Context, parent string, table []command, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, overview(parent, table))
		return exitError(2)
	}
	if slices.Contains([]string{"help", "h"}, strings.TrimLeft(args[0], "-")) {
		if len(args) > 1 {
			return dispatch(ctx, parent, table, append(args[1:], "-h"))
		}
		_, err := fmt.Print(overview(parent, table))
		return err
	}
	var names []string
	for _, c := range table {
		if c.name == args[0] {
			return c.run(ctx, args[1:])
		}
		names = append(names, c.name)
	}
	return usageError{diag.Unknown("command", args[0], names)}
}

func overview(parent string, table []command) string {
	var text strings.Builder
	fmt.Fprintf(&text, "usage: %s COMMAND [flags] [arguments]\n\n", parent)
	for _, c := range table {
		fmt.Fprintf(&text, "  %-10s %s\n", c.name, c.summary)
	}
	fmt.Fprintf(&text, "\nRun \"%s COMMAND -h\" for a command's flags.\n", parent)
	return text.String()
}

// A flagSet reads one command's flags, before or after its operands.
type flagSet struct {
	*flag.FlagSet
	about string
}

// newFlags takes the synopsis after "eqsat ", and a paragraph on what the command does.
func newFlags(synopsis, about string) flagSet {
	set := flag.NewFlagSet(synopsis, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return flagSet{set, about}
}

// unlimited is the most operands of a command that takes any number.
const unlimited = 1 << 30

// parse returns the operands, of which there must be from least to most.
func (f flagSet) parse(args []string, least, most int) ([]string, error) {
	var operands []string
	for len(args) > 0 {
		if err := f.Parse(args); err != nil {
			return nil, f.explain(err)
		}
		rest := f.Args()
		if read := len(args) - len(rest); len(rest) == 0 || read > 0 && args[read-1] == "--" {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	if len(operands) < least || len(operands) > most {
		return nil, f.wrongOperands()
	}
	return operands, nil
}

func (f flagSet) wrongOperands() error {
	return usagef("wrong number of arguments\nusage: eqsat %s", f.Name())
}

func (f flagSet) explain(err error) error {
	if err == flag.ErrHelp { //nolint:errorlint // package flag returns it bare
		var help bytes.Buffer
		fmt.Fprintf(&help, "usage: eqsat %s\n\n%s\n\n", f.Name(), f.about)
		f.SetOutput(&help)
		f.PrintDefaults()
		return cmp.Or(writeOutput("-", help.Bytes()), err)
	}
	if typed, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: "); ok {
		var names []string
		f.VisitAll(func(known *flag.Flag) { names = append(names, "-"+known.Name) })
		err = diag.Unknown("flag", typed, names)
	}
	return usageError{err}
}

// isSet reports whether the command line gave a flag.
func (f flagSet) isSet(name string) (set bool) {
	f.Visit(func(given *flag.Flag) { set = set || given.Name == name })
	return set
}

// atMostOne refuses a command line that gives two of some flags.
func (f flagSet) atMostOne(names ...string) error {
	given := slices.DeleteFunc(names, func(name string) bool { return !f.isSet(name) })
	if len(given) > 1 {
		return usagef("-%s and -%s do not go together", given[0], given[1])
	}
	return nil
}

// splitNames reads a list that is joined by commas or spaces.
func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
