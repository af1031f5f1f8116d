package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/eqsat-go/eqsat/targets"
)

const aboutTargets = `Lists the built-in machines, each with the flags that make llc compile for it.
With a name, prints that machine's description, which -target FILE loads: see docs/targets.md.`

func runTargets(_ context.Context, args []string) error {
	flags := newFlags("targets [NAME]", aboutTargets)
	names, err := flags.parse(args, 0, 1)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return listTargets()
	}
	text, err := targets.Source(names[0])
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

func listTargets() error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, name := range targets.Names() {
		_, machine, err := targets.Named(name)
		if err != nil {
			return err
		}
		about := strings.Join(machine.LLC, " ")
		if name == targets.Generic {
			about = "no machine in particular"
		}
		fmt.Fprintf(table, "%s\t%s\n", name, about)
	}
	return table.Flush()
}
